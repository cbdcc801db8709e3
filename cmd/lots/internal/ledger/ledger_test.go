package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

// shards returns a table that drops so many separate items, and reads a word for each.
func shards(t *testing.T, count string) *loot.Roller {
	t.Helper()
	set, err := loot.Compile(loot.Rules{
		Items:  []loot.Item{{ID: "red", NoStack: true}, {ID: "蓝", NoStack: true}},
		Tracks: []loot.Track{{Name: "red", Hard: 9}},
		Tables: []loot.Table{{Name: "bag", Groups: []loot.Group{{
			Rolls: count, Entries: []loot.Entry{{Item: "red", Chance: "10%", Pity: "red"}, {Item: "蓝"}},
		}}}},
	})
	require.NoError(t, err)
	roller, err := set.Roller("bag")
	require.NoError(t, err)
	return roller
}

// A pipe takes so many bytes, and then fails.
type pipe struct {
	bytes.Buffer
	room, longest int
}

func (p *pipe) Write(b []byte) (int, error) {
	p.longest = max(p.longest, len(b))
	n, _ := p.Buffer.Write(b[:min(len(b), p.room-p.Len())])
	if n < len(b) {
		return n, errors.New("closed")
	}
	return n, nil
}

// Wherever the output ends, in short rolls or in ones that span several
// batches, the state is the one that the last whole line's receipt leads to.
func TestFilesCoverThePrintedRolls(t *testing.T) {
	for _, count := range []string{"1-3", "1-4000"} {
		roller := shards(t, count)
		for room := 0; room < 12*pipeBuf; room += 4001 {
			statePath, receiptPath := filepath.Join(t.TempDir(), "state"), filepath.Join(t.TempDir(), "receipts")
			out := &pipe{room: room}
			l, err := Open(out, statePath, receiptPath)
			require.NoError(t, err)
			var last *loot.Receipt
			err = l.Run(1e9, alias.NewRand(uint64(room)), new(loot.State), func(src *alias.Rand, state *loot.State) (_ *loot.Receipt, err error) {
				last, err = roller.Record(src, nil, state)
				return last, err
			}, func(int64) error {
				for _, d := range last.Drops {
					fmt.Fprint(l, d.Item, strings.Repeat(" ", 400/len(last.Drops)))
				}
				fmt.Fprintln(l)
				return nil
			})
			require.EqualError(t, err, "closed")
			require.NoError(t, l.Save())
			l.Discard()

			assert.LessOrEqual(t, out.longest, pipeBuf)
			require.EqualValues(t, bytes.Count(out.Bytes(), []byte("\n")), l.Printed())
			if l.Printed() == 0 {
				assert.NoFileExists(t, statePath)
				continue
			}
			receipts, err := os.ReadFile(receiptPath)
			require.NoError(t, err)
			lines := bytes.SplitAfter(receipts, []byte("\n"))
			require.Len(t, lines, int(l.Printed())+1)
			require.NoError(t, json.Unmarshal(lines[l.Printed()-1], last))
			_, state, err := roller.Set().Replay(last)
			require.NoError(t, err)
			want, _ := json.Marshal(state)
			got, _ := os.ReadFile(statePath)
			assert.JSONEq(t, string(want), string(got))
		}
	}
}

func TestWriterAndReaderShareALimit(t *testing.T) {
	receipt, err := shards(t, "1000").Record(alias.NewRand(1), nil, new(loot.State))
	require.NoError(t, err)
	want, err := json.Marshal(receipt)
	require.NoError(t, err)

	defer func(old int64) { maxReceiptSize = old }(maxReceiptSize)
	for spare := range int64(5) {
		maxReceiptSize = int64(len(want)) + spare
		var log bytes.Buffer
		if err := WriteReceipt(&log, receipt); err != nil {
			assert.ErrorContains(t, err, "too large to replay")
			assert.Zero(t, log.Len())
			assert.Less(t, spare, int64(2))
			continue
		}
		require.Equal(t, string(want)+"\n", log.String())
		r := NewReader(strings.NewReader(strings.Repeat(log.String(), 3)))
		for _, want := range []error{nil, nil, nil, io.EOF} {
			_, err := r.Next()
			require.Equal(t, want, err)
		}
	}
}
