package term

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"gold":                 "gold",
		"屠龙刀":                  "屠龙刀",
		"👩\u200d🚀 \ufffd":      "👩\u200d🚀 \ufffd",
		"\x1b[2Jx\a":           `\x1b[2Jx\a`,
		"a\r\nb\tc\x7f":        `a\r\nb\tc\x7f`,
		"\u009b31m":            `\u009b31m`,
		"\x9b31m":              `\x9b31m`,
		"a\u202eb\u2066\u061c": `a\u202eb\u2066\u061c`,
		"a\u2028b":             `a\u2028b`,
	} {
		assert.Equal(t, want, Clean(in))
	}
}

func TestCleanCell(t *testing.T) {
	for in, want := range map[string]string{
		"gold":       "gold",
		"half-plate": "half-plate",
		"-5":         "-5",
		"-1.5e-07":   "-1.5e-07",
		"=1+1":       "'=1+1",
		"+1 sword":   "'+1 sword",
		"-2+3":       "'-2+3",
		"@SUM(A1)":   "'@SUM(A1)",
		" \u3000=1":  "' \u3000=1",
		"＝1":         "'＝1",
		"\t=1":       `\t=1`,
		"a;=1;b":     "a;'=1;b",
	} {
		assert.Equal(t, want, CleanCell(in))
	}
}

func FuzzClean(f *testing.F) {
	f.Add("a\x1b[0m\u202e\xff\u0085\x7f=屠")
	f.Fuzz(func(t *testing.T, s string) {
		clean := Clean(s)
		require.True(t, utf8.ValidString(clean))
		require.False(t, strings.ContainsFunc(clean, unsafe))
		require.Equal(t, clean, Clean(clean))
		require.NotRegexp(t, `^\s*[=@]`, CleanCell(s))

		data, err := json.Marshal(s)
		require.NoError(t, err)
		line, err := JSONLine(s)
		require.NoError(t, err)
		require.JSONEq(t, string(data), string(line))
		require.False(t, bytes.ContainsFunc(line[:len(line)-1], unsafe))
	})
}

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{"0", Count(0)},
		{"999", Count(999)},
		{"-100,000", Count(-100000)},
		{"9,223,372,036,854,775,807", Count(int64(math.MaxInt64))},
		{"950", Number(950)},
		{"1,234,568", Number(1234567.8)},
		{"-0.00012346", Number(-0.000123456)},
		{"1.5e-09", Number(1.5e-9)},
		{"53.438%", Percent(math.Nextafter(0.534375, 0))},
		{"0%", Percent(0)},
		{"1.6052%", Percent(0.016052052)},
		{"99.99999%", Percent(0.9999999)},
		{"100%", Percent(1 - 1e-15)},
		{"1e-28%", Percent(1e-30)},
		{"never", OneIn(0)},
		{"1 in 2,000", OneIn(0.0005)},
		{"1 in 62.3", OneIn(0.016052052)},
		{"1 in 1.00001", OneIn(0.99999)},
		{"1 in 1", OneIn(1)},
	} {
		assert.Equal(t, c[0], c[1])
	}
}

func sampleTable() *Table {
	return &Table{
		Columns: []Column{{Title: "item"}, {Title: "count", Right: true}},
		Rows: []Row{
			{Cells: []string{"屠龙刀", "1"}, Bar: 1e-9},
			{Cells: []string{"e\u0301pe\u0301e", "20"}, Bar: 0.11, Style: Red},
			{Cells: []string{"🗡️\x1b", "1,000,000"}},
		},
	}
}

func printed(t *Table, s Screen) string {
	var b strings.Builder
	t.Print(&b, s)
	return b.String()
}

func TestTableLinesUpWideCharacters(t *testing.T) {
	assert.Equal(t, ""+
		"item        count\n"+
		"屠龙刀          1  ▏\n"+
		"e\u0301pe\u0301e           20  ██▎\n"+
		"🗡️\\x1b  1,000,000\n",
		printed(sampleTable(), Screen{}))
}

func TestTableColor(t *testing.T) {
	assert.Contains(t, printed(sampleTable(), Screen{Terminal: true, Color: true}), "\x1b[31me\u0301pe")
	assert.NotContains(t, printed(sampleTable(), Screen{Terminal: true}), "\x1b")
}

func TestTableFitsTheScreen(t *testing.T) {
	table := sampleTable()
	name := strings.Repeat("很长的名字", 10)
	table.Rows = append(table.Rows, Row{Cells: []string{name, "7"}, Bar: 1})
	for width := 27; width < 120; width++ {
		out := printed(table, Screen{Terminal: true, Width: width})
		assert.Contains(t, out, "1,000,000", "numbers are never cut")
		for line := range strings.SplitSeq(out, "\n") {
			require.LessOrEqual(t, uniseg.StringWidth(line), width, out)
		}
	}
	assert.Contains(t, printed(table, Screen{}), name, "a pipe gets whole names")
}

func TestDetectPipe(t *testing.T) {
	assert.Equal(t, Screen{}, Detect(new(bytes.Buffer)))
	f, err := os.Create(t.TempDir() + "/out")
	require.NoError(t, err)
	assert.Equal(t, Screen{}, Detect(f))
	require.NoError(t, f.Close())
}

type lockedBuffer struct {
	mu sync.Mutex
	b  bytes.Buffer
}

func (l *lockedBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.Write(p)
}

func (l *lockedBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.String()
}

func TestProgress(t *testing.T) {
	var pipe, terminal, spinner lockedBuffer
	silent := StartProgress(&pipe, Screen{}, "drawing", 10)
	spin := StartProgress(&spinner, Screen{Terminal: true}, "loading", 0)
	bar := StartProgress(&terminal, Screen{Terminal: true, Width: 80}, "drawing", 1<<62)
	bar.Add(1 << 61)
	require.Eventually(t, func() bool {
		return strings.Contains(terminal.String(), "50%") && strings.Contains(spinner.String(), "loading")
	}, 30*time.Second, 10*time.Millisecond)
	bar.Add(1)
	require.Eventually(t, func() bool {
		return strings.Contains(terminal.String(), "drawing 2,305,843,009,213,693,953")
	}, 30*time.Second, 10*time.Millisecond, "the bar moves within one percent")
	for _, p := range []*Progress{silent, spin, bar, bar} {
		p.Stop()
	}
	assert.Empty(t, pipe.String())
	assert.True(t, strings.HasSuffix(terminal.String(), "\r"), "the bar is erased")
}
