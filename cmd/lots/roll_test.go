package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/alias/alias/loot"
)

func TestRollFormats(t *testing.T) {
	rules := tempFile(t, "rules.yaml", `
version: 1
vars: {open: true, zone: cave}
tables:
  chest:
    when: open and zone != "a=b,c"
    groups: [{mode: all, entries: [{item: gold, count: 1200}, {item: key}]}]
`)
	for _, c := range []struct{ flags, want string }{
		{"", "gold x1200, key\n"},
		{"--var open=false", "nothing\n"},
		{"--format json", `{"drops":[{"item":"gold","count":1200},{"item":"key","count":1}]}` + "\n"},
		{"--format json --var zone=a=b,c", `{"drops":[]}` + "\n"},
		{"--format csv -n 2", "roll,item,count\n1,gold,1200\n1,key,1\n2,gold,1200\n2,key,1\n"},
		{"--format csv --var open=false", "roll,item,count\n1,nothing,0\n"},
		{"--each", "roll 1: gold x1200, key\n   1. gold x1200\n   2. key\n"},
		{"--each --format json --var open=false", `{"drops":[],"results":[]}` + "\n"},
		{"--each --format csv", "roll,item,count,pull,tables,forced\n1,gold,1200,1,chest,false\n1,key,1,2,chest,false\n"},
		{"--each --format csv --var open=false", "roll,item,count,pull,tables,forced\n1,nothing,0,,,\n"},
	} {
		assert.Equal(t, c.want, succeed(t, append([]string{"roll", rules}, strings.Fields(c.flags)...)...))
	}
}

func TestExplainChangesNothing(t *testing.T) {
	args := []string{"roll", boss, "-t", "boss", "--var", "level=50", "-n", "50", "--seed", "3", "--format", "json"}
	plain, explained := lines(succeed(t, args...)), lines(succeed(t, append(args, "--explain")...))
	require.Len(t, explained, 50)
	for i := range plain {
		got := fromJSON[rollResult](t, explained[i])
		assert.Equal(t, fromJSON[rollResult](t, plain[i]).Drops, got.Drops)
		assert.NotEmpty(t, got.Explanation)
	}
	assert.Contains(t, succeed(t, append(args, "--explain", "--format", "text")...), "level >= 40")
}

func TestEachListsTheSameRollInOrder(t *testing.T) {
	args := []string{"roll", gacha, "-t", "ten_pull", "-n", "30", "--seed", "3", "--format", "json"}
	plain, each := lines(succeed(t, args...)), succeed(t, append(args, "--each")...)
	forced := 0
	for i, line := range lines(each) {
		got := fromJSON[rollResult](t, line)
		assert.Equal(t, fromJSON[rollResult](t, plain[i]).Drops, got.Drops)
		require.Len(t, got.Results, 10)
		for pull, r := range got.Results {
			assert.Equal(t, pull+1, r.Pull)
			if r.Forced {
				forced++
				assert.Len(t, r.Tables, 3)
			}
		}
	}
	assert.Positive(t, forced)

	receipts := filepath.Join(t.TempDir(), "receipts")
	assert.Equal(t, each, succeed(t, append(args, "--each", "--receipt", receipts)...))
	assert.Equal(t, each, succeed(t, "replay", receipts, gacha, "--each", "--format", "json"))
	assert.Contains(t, succeed(t, "replay", receipts, gacha, "--each"), ", from pull > epic, forced by pity\n")
}

func TestStateCarriesABox(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state")
	var all string
	for range 4 {
		receipts := filepath.Join(t.TempDir(), "receipts")
		args := []string{"roll", gacha, "-t", "summer", "-n", "3", "--explain", "--state", state, "--receipt", receipts}
		rolled := succeed(t, args...)
		assert.Equal(t, rolled, succeed(t, "replay", receipts, gacha, "--explain"))
		all += rolled
	}
	for drop, want := range map[string]int{": crown\n": 1, ": gem x10\n": 3, ": nothing\n": 2} {
		assert.Len(t, regexp.MustCompile(`roll \d`+drop).FindAllString(all, -1), want, drop)
	}
	assert.Contains(t, readFile(t, state), `"version":2`)
}

// rollsIn returns how many rolls of the counter table a state file has seen.
func rollsIn(t *testing.T, path string) int {
	t.Helper()
	return int(fromJSON[*loot.State](t, readFile(t, path)).Counter("rolls"))
}

func TestStateCarriesPity(t *testing.T) {
	rules := edited(t, counter, "1000000000", "5")
	state := filepath.Join(t.TempDir(), "player.json")
	assert.Contains(t, lots(t, "roll", rules, "-n", "3", "--state", state).stderr, "new player")
	assert.Equal(t, 3, rollsIn(t, state))

	succeed(t, "roll", banner, "--state", state)
	assert.Equal(t, 3, rollsIn(t, state), "other rules keep a track they do not know")

	assert.Equal(t, "jackpot", lines(succeed(t, "roll", rules, "-n", "3", "--state", state))[1])
	assert.Equal(t, 1, rollsIn(t, state))
}

func TestWrongStateIsKept(t *testing.T) {
	receipt := filepath.Join(t.TempDir(), "receipt.json")
	succeed(t, "roll", banner, "--receipt", receipt)
	for _, content := range []string{"", "\n", `{"version":1,`, `{"version":99}`, `{"name":"app"}`, `[]`, `null`, "item,weight\n", readFile(t, receipt)} {
		state := tempFile(t, "player.json", content)
		o := lots(t, "roll", counter, "--state", state)
		assert.Equal(t, exitFailed, o.status, content)
		assert.Contains(t, o.stderr, state)
		assert.Empty(t, o.stdout)
		assert.Equal(t, content, readFile(t, state))
	}
}

func TestSavedFilesSurviveWindowsEditors(t *testing.T) {
	dir := t.TempDir()
	state, receipts := filepath.Join(dir, "player.json"), filepath.Join(dir, "receipts.jsonl")
	rolled := succeed(t, "roll", counter, "-n", "3", "--state", state, "--receipt", receipts)
	toUTF16 := func(s string) string {
		s, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		require.NoError(t, err)
		return s
	}
	for _, save := range []func(string) string{
		toUTF16,
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		resaved := tempFile(t, "player.json", save(readFile(t, state)))
		succeed(t, "roll", counter, "--state", resaved)
		assert.Equal(t, 4, rollsIn(t, resaved))
		assert.Equal(t, rolled, lotsWithInput(t, save(readFile(t, receipts)), "replay", "-", counter).stdout)
	}
}

func TestReplay(t *testing.T) {
	var receipts string
	for _, flags := range [][]string{{"--explain"}, {"--format", "csv"}, {"--format", "json"}} {
		receipts = filepath.Join(t.TempDir(), "receipts.jsonl")
		rolled := succeed(t, append([]string{"roll", banner, "-n", "200", "--receipt", receipts}, flags...)...)
		assert.Equal(t, rolled, succeed(t, append([]string{"replay", receipts, banner}, flags...)...))
	}
	whole := readFile(t, receipts)
	array := " [\n" + strings.Join(lines(whole), ",\n") + "\n]\n"
	assert.Equal(t, succeed(t, "replay", receipts, banner), succeed(t, "replay", tempFile(t, "array.json", array), banner))
	for message, args := range map[string][]string{
		"receipt 1: .*other rules":      {receipts, edited(t, banner, "0.6%", "0.7%")},
		`receipt \d+: .*bad receipt`:    {edited(t, receipts, `"shard"`, `"star"`), banner},
		"receipt 201: the file ends in": {tempFile(t, "cut.json", array[:len(array)-2]), banner},
		"receipt 200: the file ends in": {tempFile(t, "cut.jsonl", whole[:len(whole)-10]), banner},
	} {
		o := lots(t, append([]string{"replay"}, args...)...)
		assert.Equal(t, exitFailed, o.status)
		assert.Regexp(t, message, o.stderr)
	}
}

func FuzzSavedFiles(f *testing.F) {
	f.Add(`{"version":1,"pity":{"five":80}}`)
	f.Add("\xff\xfe[\x00]\x00")
	f.Add(`[{"version":1,"fingerprint":"\u001b","table":"banner","vars":{},"state":{"version":1,"pity":{}},"words":[],"drops":[]}]`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, args := range [][]string{{"replay", "-", counter}, {"odds", boss, "-t", "common", "--state", "-"}} {
			o := lotsWithInput(t, content, args...)
			require.Contains(t, []int{exitOK, exitFailed}, o.status)
			require.NotContains(t, o.stderr, "\x1b")
			if o.status == exitFailed {
				require.Contains(t, o.stderr, "standard input")
			}
		}
	})
}

// A fullDisk takes so many bytes, and then fails.
type fullDisk struct {
	strings.Builder
	room int
}

func (d *fullDisk) Write(p []byte) (int, error) {
	n := min(len(p), d.room-d.Len())
	d.Builder.Write(p[:n])
	if n < len(p) {
		return n, errors.New("disk full")
	}
	return n, nil
}

// requireSaved checks that dir holds just a state and a log, which are in step, and
// that their first rolls are those that were printed. It returns how many there are.
func requireSaved(t *testing.T, dir, printed string) int {
	t.Helper()
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 2)
	saved := succeed(t, "replay", filepath.Join(dir, "receipts"), counter)
	require.True(t, strings.HasPrefix(saved, printed))
	require.Equal(t, len(lines(saved)), rollsIn(t, filepath.Join(dir, "state")))
	return len(lines(saved))
}

func endlessRolls(dir string) []string {
	return []string{"roll", counter, "-n", "1e8", "--seed", "1", "--state", filepath.Join(dir, "state"), "--receipt", filepath.Join(dir, "receipts")}
}

func TestOutputFailsPartWay(t *testing.T) {
	for _, room := range []int{0, 3, 25, 4096} {
		dir := t.TempDir()
		stdout := &fullDisk{room: room}
		var stderr strings.Builder
		assert.Equal(t, exitFailed, run(t.Context(), endlessRolls(dir), nil, stdout, &stderr))
		assert.Contains(t, stderr.String(), "disk full")
		saved := requireSaved(t, dir, stdout.String())
		assert.Contains(t, stderr.String(), plural(saved, "roll")+" saved, of which the last")
	}
}

func TestRollFailsPartWay(t *testing.T) {
	rules := tempFile(t, "rules.yaml", `
version: 1
vars: {zero: 0}
pity: {rolls: {hard: 4}}
tables:
  top: {groups: [{entries: [{from: broken, chance: 0%, pity: rolls}, {item: coin}]}]}
  broken: {groups: [{entries: [{item: gem, weight: 1 / zero}]}]}
`)
	state := filepath.Join(t.TempDir(), "player.json")
	o := lots(t, "roll", rules, "-t", "top", "-n", "9", "--state", state)
	assert.Equal(t, exitFailed, o.status)
	assert.Regexp(t, "roll 4: .*division by zero", o.stderr)
	assert.Equal(t, "coin\ncoin\ncoin\n", o.stdout)
	assert.Equal(t, 3, rollsIn(t, state))
}
