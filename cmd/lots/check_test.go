package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheck(t *testing.T) {
	assert.Contains(t, succeed(t, "check", boss, banner, monsters), "ok: 4 tables, 2 pity tracks")
	mixed := lotsWithInput(t, readFile(t, boss), "check", "-", banner, "--format", "json")
	assert.Equal(t, succeed(t, "check", boss, banner, "--format", "json"), mixed.stdout)

	broken := edited(t, boss, "95%", "150%", "from: common", "from: comon")
	o := lots(t, "check", broken, "--format", "json")
	assert.Equal(t, exitFailed, o.status)
	result := fromJSON[checkResult](t, o.stdout)
	assert.False(t, result.OK)
	require.Len(t, result.Errors, 2)
	assert.Equal(t, checkFault{File: broken, Line: 7, Column: 13, Message: result.Errors[0].Message}, result.Errors[0])
	assert.True(t, strings.HasPrefix(lines(o.stderr)[1], broken+":15:20: "), o.stderr)
	assert.Len(t, fromCSV(t, lots(t, "check", broken, "--format", "csv").stdout), 3)
}

func TestCheckWarnings(t *testing.T) {
	assert.Contains(t, succeed(t, "check", gacha, "--strict"), "ok: 6 tables, 3 pity tracks, 1 box\n")

	for _, c := range []struct {
		path, place, message string
	}{
		{edited(t, gacha, "{item: knight}", "{item: knihgt}"), ":25:", `"knight"`},
		{edited(t, gacha, "featured: {hard: 2}", "featured: {hard: 2}\n  spare: {hard: 5}"), ":15:", `"spare"`},
		{tempFile(t, "sheet.csv", "table,item,level\nt,a,5\n"), ":2:", "is left out"}, // the reader's note
	} {
		o := lots(t, "check", c.path)
		assert.Equal(t, exitOK, o.status)
		assert.Contains(t, o.stdout, "; 1 warning\n")
		require.Len(t, lines(o.stderr), 1)
		assert.Contains(t, o.stderr, c.path+c.place)

		assert.True(t, fromJSON[checkResult](t, succeed(t, "check", c.path, "--format", "json")).OK)
		o = lots(t, "check", c.path, "--strict", "--format", "json")
		assert.Equal(t, exitFailed, o.status)
		result := fromJSON[checkResult](t, o.stdout)
		assert.False(t, result.OK)
		assert.Empty(t, result.Errors)
		require.Len(t, result.Warnings, 1)
		assert.Equal(t, c.path, result.Warnings[0].File)
		assert.Contains(t, result.Warnings[0].Message, c.message)
		assert.Len(t, fromCSV(t, succeed(t, "check", c.path, "--format", "csv")), 1, "rules that pass have no rows")
		assert.Equal(t, "warning", fromCSV(t, lots(t, "check", c.path, "--strict", "--format", "csv").stdout)[1][4])
	}
}

func TestEveryCommandPrintsWarningsOnce(t *testing.T) {
	rules := tempFile(t, "t.yaml", "tables: {t: {groups: [{entries: [{item: a, chance: 60%}, {item: b, chance: 40%}, {item: c, weight: 5}]}]}}")
	receipts := tempFile(t, "log.jsonl", succeed(t, "roll", rules, "--receipt", "-"))
	for _, args := range [][]string{{"check"}, {"roll"}, {"odds"}, {"odds", "--publish", "-"}, {"simulate", "-n", "10"}, {"diff", rules}, {"replay", receipts}, {"audit", receipts}} {
		o := lots(t, append(args, rules)...)
		assert.Equal(t, exitOK, o.status, args)
		assert.Equal(t, 1, strings.Count(o.stderr, `"c" never drops`), args)
	}
}
