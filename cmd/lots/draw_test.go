package main

import (
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
)

func TestDrawGivesTheLibrarysDraws(t *testing.T) {
	names := strings.Fields("slime goblin wolf skeleton troll wyvern dragon")
	table, err := alias.New([]int{40, 25, 15, 10, 6, 3, 1})
	require.NoError(t, err)
	sampler := table.Sampler(7)
	want := make([]string, 20_001) // several batches and chunks
	tally := make(map[string]int)
	for i := range want {
		want[i] = names[sampler.Sample()]
		tally[want[i]]++
	}

	args := []string{"draw", monsters, "-n", "20001", "--seed", "7"}
	o := lots(t, args...)
	assert.Equal(t, want, lines(o.stdout))
	assert.Equal(t, "lots: kernel "+alias.Kernel()+"\n", o.stderr)
	assert.Equal(t, append([]string{"item"}, want...), lines(succeed(t, append(args, "--format", "csv")...)))
	assert.Equal(t, `{"item":"`+want[0]+`"}`, lines(succeed(t, append(args, "--format", "json")...))[0])

	args = append(args, "--counts")
	text := lines(succeed(t, args...))
	rows := fromCSV(t, succeed(t, append(args, "--format", "csv")...))
	object := fromJSON[struct{ Items []struct{ Count int } }](t, succeed(t, append(args, "--format", "json")...))
	for i, name := range names {
		assert.Equal(t, name+"\t"+strconv.Itoa(tally[name]), text[i])
		assert.Equal(t, []string{name, strconv.Itoa(tally[name])}, rows[i+1][:2])
		assert.Equal(t, tally[name], object.Items[i].Count)
	}

	assert.Len(t, lines(succeed(t, "draw", monsters)), 1)
	assert.Empty(t, succeed(t, "draw", monsters, "-n", "0"))
}

func TestDrawDistinct(t *testing.T) {
	const list = "item,weight\na,4\nnever,0\nb,1\n"
	o := lotsWithInput(t, list, "draw", "-", "--distinct", "-n", "2")
	assert.ElementsMatch(t, []string{"a", "b"}, lines(o.stdout))
	o = lotsWithInput(t, list, "draw", "-", "--distinct", "-n", "3")
	assert.Equal(t, outcome{"", "lots: standard input: cannot draw 3 distinct items: only 2 can be drawn\n", exitFailed}, o)
}

func TestDrawFileFlags(t *testing.T) {
	const list = "town,code,adults,children\nAsh,A,\"1,200,000\",0\nElm,E,0,5\n"
	o := lotsWithInput(t, list, "draw", "-", "--item", "town")
	assert.Equal(t, exitFailed, o.status)
	assert.Regexp(t, "adults.*children.*--weight", o.stderr)
	assert.Equal(t, "Ash\n", lotsWithInput(t, list, "draw", "-", "--item", "town", "--weight", "adults").stdout)
	assert.Equal(t, "E\n", lotsWithInput(t, list, "draw", "-", "--item", "code", "--weight", "4").stdout)

	const gbk = "\xce\xef\xc6\xb7,\xc8\xa8\xd6\xd8\n\xbd\xf0\xb1\xd2,1\n"
	o = lotsWithInput(t, gbk, "draw", "-")
	assert.Equal(t, exitFailed, o.status)
	assert.Regexp(t, "standard input:1: .*--encoding.*gb18030", o.stderr)
	o = lotsWithInput(t, gbk, "draw", "-", "--encoding", "gbk")
	assert.Equal(t, "金币\n", o.stdout)
	assert.NotContains(t, o.stderr, "--encoding")
}

func TestWorkbooks(t *testing.T) {
	const folder = "../../loot/lootfile/xlsx/testdata"
	const book = folder + "/libreoffice.xlsx"
	o := lots(t, "draw", book)
	assert.Equal(t, exitFailed, o.status)
	assert.Contains(t, o.stderr, `choose one of "Boss", "宝箱", "Old" with --sheet`)
	assert.Equal(t, "1234567890123\t0\n金币\t0\n", succeed(t, "draw", book, "--sheet", "宝箱", "--counts", "-n", "0"))

	assert.Equal(t, succeed(t, "check", book), succeed(t, "check", folder))
	o = lots(t, "check", book, "--format", "json")
	assert.Contains(t, o.stdout, `"sheet":"Notes"`)
}

// A measuringWriter discards its input, and presses Ctrl-C after enough. It notes
// the allocations from its first write on: those of starting up vary, with sync.Pool.
type measuringWriter struct {
	left        int
	first, last runtime.MemStats
}

func (w *measuringWriter) Write(p []byte) (int, error) {
	if w.first.TotalAlloc == 0 {
		runtime.ReadMemStats(&w.first)
	}
	if w.left -= len(p); w.left < 0 {
		runtime.ReadMemStats(&w.last)
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestDrawStreamsInConstantMemory(t *testing.T) {
	out := &measuringWriter{left: 8 << 20}
	assert.Equal(t, exitFailed, run(t.Context(), []string{"draw", monsters, "-n", "1e18"}, nil, out, new(strings.Builder)))
	assert.Less(t, out.last.TotalAlloc-out.first.TotalAlloc, uint64(256<<10))
}
