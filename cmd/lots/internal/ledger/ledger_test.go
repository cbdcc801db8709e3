package ledger

import (
	"bytes"
	"encoding/json"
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

// counting returns a table whose track "rolls" counts its rolls, and that reads so many words.
func counting(t testing.TB, words string) *loot.Roller {
	t.Helper()
	set, err := loot.Compile(loot.Rules{
		Tracks: []loot.Track{{Name: "rolls"}},
		Tables: []loot.Table{{Name: "bag", Groups: []loot.Group{
			{Entries: []loot.Entry{{Item: "never", Chance: "0", Pity: "rolls"}}},
			{Rolls: words, Entries: []loot.Entry{{Item: "red"}, {Item: "蓝"}}},
		}}},
	})
	require.NoError(t, err)
	roller, err := set.Roller("bag")
	require.NoError(t, err)
	return roller
}

func receiptLine(t testing.TB, words string) string {
	receipt, err := counting(t, words).Record(alias.NewRand(1), nil, new(loot.State))
	require.NoError(t, err)
	line, err := json.Marshal(receipt)
	require.NoError(t, err)
	return string(line) + "\n"
}

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestRollsAreSavedBeforeTheyAreShown(t *testing.T) {
	statePath, logPath := filepath.Join(t.TempDir(), "state"), filepath.Join(t.TempDir(), "log")
	shown, batches := 0, 0
	l, err := Open(t.Context(), writerFunc(func(p []byte) {
		shown, batches = shown+bytes.Count(p, []byte("\n")), batches+1
		assert.Equal(t, shown, strings.Count(content(t, logPath), "\n"))
		assert.JSONEq(t, fmt.Sprintf(`{"version":1,"pity":{"rolls":%d}}`, shown), content(t, statePath))
	}), statePath, logPath, nil)
	require.NoError(t, err)
	defer l.Close()
	roller, src, state := counting(t, "1-3"), alias.NewRand(1), new(loot.State)
	for range 2000 {
		receipt, err := roller.Record(src, nil, state)
		require.NoError(t, err)
		fmt.Fprintln(&l.Text, receipt.Drops)
		require.NoError(t, l.Add(receipt, state))
	}
	require.NoError(t, l.Flush(state))
	assert.Equal(t, 2000, shown)
	assert.Less(t, batches, 10)

	// The state waits for the log.
	require.NoError(t, os.Chmod(logPath, 0o444))
	require.NoError(t, l.Add(new(loot.Receipt), new(loot.State)))
	require.ErrorContains(t, l.Flush(new(loot.State)), "cannot write "+logPath)
	assert.Contains(t, content(t, statePath), "2000")
}

func mended(t *testing.T, text string) (string, error) {
	path := filepath.Join(t.TempDir(), "log")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	err := mendLog(path, func(string, ...any) {})
	return content(t, path), err
}

func TestTornLineIsRemoved(t *testing.T) {
	for words, step := range map[string]int{"2": 1, "1000": 997} {
		line := receiptLine(t, words)
		for _, before := range []string{"", line + line} {
			for cut := 0; cut < len(line)-1; cut += step {
				got, err := mended(t, before+line[:cut])
				require.NoError(t, err)
				require.Equal(t, before, got)
			}
		}
	}
}

func TestOnlyALogIsAppendedTo(t *testing.T) {
	line := receiptLine(t, "2")
	bare := strings.TrimSpace(line)
	for text, want := range map[string]string{bare: line, "\ufeff" + line: "\ufeff" + line, bare + "\r\n\r\n": bare + "\r\n\r\n", "\n": "\n"} {
		got, err := mended(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"notes", "null\n", "[" + bare + "]", line + "notes\n", "notes\n" + line[:40], `{"version":1,"pity":{}}`, "\xff\xfe{\x00}\x00\n\x00"} {
		got, err := mended(t, text)
		assert.ErrorContains(t, err, "its last line is not a receipt", text)
		assert.Equal(t, text, got)
	}
}

func FuzzMendLog(f *testing.F) {
	line := receiptLine(f, "2")
	f.Add(line + line[:50])
	f.Add("\ufeff" + line + " ")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := mended(t, text)
		if err != nil {
			require.Equal(t, text, got)
		}
		require.True(t, strings.HasPrefix(got, text[:strings.LastIndexByte(text, '\n')+1]), "no whole line is lost")
	})
}

func TestReceiptsAreReadWithinALimit(t *testing.T) {
	line := receiptLine(t, "1000")
	defer func(old int64) { maxReceiptSize = old }(maxReceiptSize)
	maxReceiptSize = int64(len(line))
	r := NewReader(strings.NewReader(strings.Repeat(line, 3)))
	for _, want := range []error{nil, nil, nil, io.EOF} {
		_, err := r.Next()
		require.Equal(t, want, err)
	}
	maxReceiptSize /= 2
	_, err := NewReader(strings.NewReader(line)).Next()
	assert.ErrorContains(t, err, "too large")
}
