package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const summer = "testdata/summer.yaml"

// ask runs a command line without spaces in its arguments, and decodes its JSON.
func ask[T any](t *testing.T, line string) T {
	t.Helper()
	return fromJSON[T](t, succeed(t, append(strings.Fields(line), "--format", "json")...))
}

func TestOddsOfTagsAndValue(t *testing.T) {
	r := ask[oddsResult](t, "odds testdata/summer.yaml -t summer")
	require.Len(t, r.Tags, 1)
	assert.InEpsilon(t, 0.019, r.Tags[0].Chance, 1e-12)
	assert.InEpsilon(t, 50+27+1.8, float64(*r.Value), 1e-12)
	assert.Regexp(t, `(?s)tag:legend +1.9%.*Mean value of a roll: 78.8\n`, succeed(t, "odds", summer, "-t", "summer"))
	assert.Equal(t, "item,name,chance,mean,table_value\nbone,bone,0.6666666666666666,1,32\nsceptre,sceptre,0.01,0.01,32\ntag:legend,tag:legend,0.01,0.01,32\n",
		succeed(t, "odds", summer, "-t", "skeleton", "--format", "csv"))
	assert.NotRegexp(t, "tags|value|goal", succeed(t, "odds", banner, "--format", "json"))
}

func TestOddsOfAGoal(t *testing.T) {
	die := tempFile(t, "die.csv", "a,1\nb,1\nc,1\nd,1\ne,1\nf,1\n")
	args := strings.Fields("odds --format json --until a --until b --until c --until d --until e --until f")
	r := fromJSON[oddsResult](t, succeed(t, append(args, die)...))
	assert.InEpsilon(t, 14.7, float64(*r.Goal.Mean), 1e-12)
	assert.Len(t, r.Items, 6)

	line := "odds testdata/summer.yaml -t skeleton --until tag:legend --copies 3 --rolls 200"
	r = ask[oddsResult](t, line)
	assert.InDelta(t, 0.323321, float64(*r.Goal.Chance), 5e-7)
	assert.Equal(t, "sceptre", r.Items[0].Item)
	assert.Regexp(t, "(?s)3 copies of tag:legend:.*on average +chance within 200 rolls\n.* 300 +32.332%\n", succeed(t, strings.Fields(line)...))
}

func TestOddsOfABoxThatRunsOut(t *testing.T) {
	rules := edited(t, summer, "refill: true", "refill: false")
	assert.Contains(t, lots(t, "odds", rules, "-t", "summer").stderr, "empty in the long run")
	assert.Contains(t, lots(t, "simulate", rules, "-t", "summer", "-n", "100").stderr, "empty in the long run")
	assert.Empty(t, lots(t, "odds", rules, "-t", "skeleton").stderr)
	assert.InEpsilon(t, 0.1, oddsOf(t, rules, "-t", "summer", "--rolls", "10")["crown"].Chance, 1e-12)
}

func TestOddsAcrossARange(t *testing.T) {
	r := ask[struct{ Results []oddsResult }](t, "odds testdata/summer.yaml -t skeleton --var looting=0..3")
	require.Len(t, r.Results, 4)
	for i, result := range r.Results {
		assert.Equal(t, map[string]float64{"looting": float64(i)}, result.Vars)
		assert.InEpsilon(t, 1+float64(i)/2, result.Items[0].Mean, 1e-12)
	}
	assert.Regexp(t, `blade \(屠龙刀\) +1\.\.39 +0% .*\n +40\.\.60 +47.5%`, succeed(t, "odds", boss, "-t", "boss", "--var", "level=1..60", "--var", "luck=2"))
	rows := fromCSV(t, succeed(t, "odds", boss, "-t", "common", "--var", "level=-1..1", "--format", "csv"))
	assert.Equal(t, []string{"level", "item", "-1", "potion"}, append(rows[0][:2], rows[1][:2]...))

	text := tempFile(t, "text.yaml", "version: 1\nvars: {s: x}\ntables: {t: {groups: [{entries: [{item: a, when: s == \"1..3\"}]}]}}")
	assert.Equal(t, 1.0, oddsOf(t, text, "--var", "s=1..3")["a"].Chance, "a text has no range")
}

func TestEveryCommandReadsAVariableAlike(t *testing.T) {
	rules := tempFile(t, "rules.yaml", "vars: {level: 1}\ntables: {t: {groups: [{entries: [{item: a, count: level + 100}]}]}}")
	for _, args := range [][]string{
		{"roll", rules, "--seed", "1"},
		{"odds", rules},
		{"simulate", rules, "--seed", "1", "-n", "100"},
		{"diff", rules, edited(t, rules, "100", "101")},
		{"audit", tempFile(t, "totals.csv", "item,count\na,410\n"), rules, "--rolls", "10"},
	} {
		assert.Contains(t, succeed(t, append(args, "--var", "level=-59")...), "41", args)
		dashed := lots(t, append(args, "--var", "level=1-60")...)
		assert.Equal(t, exitUsage, dashed.status)
		assert.Contains(t, dashed.stderr, "a range has two dots, as in level=1..60")
		for _, value := range []string{"level=60-1", "level=0.5 - 2", "level=1%-5%"} {
			assert.Contains(t, lots(t, append(args, "--var", value)...).stderr, "is not one", args)
		}

		o := lots(t, append(args, "--var", "level=1..3")...)
		assert.Equal(t, args[0] == "roll" || args[0] == "audit", o.status == exitUsage && strings.Contains(o.stderr, "needs one value"), args)
	}
}

func TestWrongQuestions(t *testing.T) {
	for flags, want := range map[string]string{
		"--copies 2":                       "--copies needs --until",
		"--until gold --copies 0":          "at least 1",
		"--rolls 0":                        "at least 1",
		"--var level=9..1":                 "the lower first",
		"--var level=0.5..2":               "whole numbers",
		"--var level=1..99999":             "up to 10000 values",
		"--var level=1..2 --var luck=1..2": "only one variable",
		"--var level=1..2 --var level=5":   "no other value",
	} {
		for _, command := range []string{"odds", "simulate"} {
			o := lots(t, append([]string{command, boss, "-t", "boss"}, strings.Fields(flags)...)...)
			assert.Equal(t, exitUsage, o.status, flags)
			assert.Contains(t, o.stderr, want)
		}
	}
	assert.Contains(t, lots(t, "odds", boss, "-t", "boss", "--until", "gold", "--until", "muont").stderr, `did you mean "mount"`)
	assert.Contains(t, lots(t, "simulate", boss, "-t", "boss", "--rolls", "1e6").stderr, "raise --times")
}

func TestSimulateTakesTheSameQuestions(t *testing.T) {
	line := "simulate testdata/summer.yaml -t summer --until tag:legend --copies 2 --rolls 50 --var looting=0..1 --seed 1 -n 1e5"
	r := ask[struct{ Results []simulateResult }](t, line).Results
	require.Len(t, r, 2)
	exact := ask[oddsResult](t, "odds testdata/summer.yaml -t summer --until tag:legend --copies 2 --rolls 50")
	assert.Equal(t, *exact.Goal.Chance, r[0].Goal.Chance.Expected)
	assert.InDelta(t, float64(*exact.Goal.Chance), float64(r[0].Goal.Chance.Observed), 0.05)
	assert.InEpsilon(t, float64(*exact.Value), float64(r[0].Value.Observed), 0.1)
	assert.InEpsilon(t, exact.Tags[0].Chance, float64(r[0].Tags[0].Chance.Observed), 0.1)
	assert.Regexp(t, "(?s)at looting=1, .*tag:legend.*mean value.*chance within 50", succeed(t, strings.Fields(line)...))
	assert.Len(t, fromCSV(t, succeed(t, strings.Fields(line+" --format csv")...)), 1+2*5)
}

func TestSimulateEstimatesWhatOddsRefuses(t *testing.T) {
	var list strings.Builder
	var args []string
	for i := range 25 {
		fmt.Fprintf(&list, "card%d,1\n", i)
		args = append(args, "--until", fmt.Sprint("card", i))
	}
	args = append(args, tempFile(t, "cards.csv", list.String()), "--format", "json")
	assert.Contains(t, lots(t, append([]string{"odds"}, args...)...).stderr, "lots simulate with the same flags")
	o := lots(t, append([]string{"simulate", "-n", "1e5", "--seed", "1"}, args...)...)
	assert.Equal(t, exitFailed, o.status)
	r := fromJSON[simulateResult](t, o.stdout)
	assert.Equal(t, "unchecked", r.Verdict)
	assert.InEpsilon(t, 95.399, float64(r.Goal.Mean.Observed), 0.05)
}

func TestSimulateFailsIfOnlyATagIsUnchecked(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the limit on states")
	}
	// Each item depends on one track, and the tag on all of them together.
	var rules, entries string
	for i := range 24 {
		entries += fmt.Sprintf("{from: x%d},", i)
		rules += fmt.Sprintf(`items: {x%d: {tags: [rare]}}
pity: {x%[1]d: {hard: 5}}
tables: {x%[1]d: {groups: [{entries: [{item: x%[1]d, chance: 1%%, pity: x%[1]d}]}]}}
---
`, i)
	}
	rules += "tables: {t: {groups: [{entries: [" + entries + "]}]}}"
	o := lots(t, "simulate", "-t", "t", "-n", "1000", "--format", "json", tempFile(t, "rules.yaml", rules))
	r := fromJSON[simulateResult](t, o.stdout)
	assert.Equal(t, "too few rolls to tell", r.Items[0].Verdict)
	assert.Equal(t, "unchecked", r.Tags[0].Verdict)
	assert.Equal(t, "unchecked", r.Verdict)
	assert.Equal(t, exitFailed, o.status)
	assert.Contains(t, o.stderr, "out of reach")
}
