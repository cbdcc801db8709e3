package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDiff(t *testing.T) {
	assert.Equal(t, "No change in the odds.\n", succeed(t, "diff", boss, boss, "--fail-above", "0"))

	likelier := edited(t, boss, "0.05%", "0.5%", "800-1200", "1100")
	assert.Equal(t, `table boss changed
  gold: mean count 950 → 1,045 (+10%)
  mount: 1 in 2,105 → 1 in 210.5 (+900%)
`, succeed(t, "diff", boss, likelier))
	succeed(t, "diff", boss, likelier, "--fail-above", "900%")
	o := lots(t, "diff", boss, likelier, "--fail-above", "899%", "--format", "csv")
	assert.Equal(t, exitFailed, o.status)
	assert.Contains(t, o.stderr, "largest change is 900%")
	assert.Len(t, fromCSV(t, o.stdout), 3)
	assert.InEpsilon(t, 9, fromJSON[struct{ Size float64 }](t, succeed(t, "diff", boss, likelier, "--format", "json")).Size, 1e-9)

	shared := succeed(t, "diff", boss, edited(t, boss, "potion, weight: 3", "potion, weight: 1"))
	assert.Regexp(t, "(?s)table boss changed.*table common changed.*arrow: 1 in 4 → 1 in 2", shared)

	gated := edited(t, boss, "1 + luck", "3 + luck")
	assert.Contains(t, succeed(t, "diff", boss, gated), "try other --var values")
	assert.Contains(t, succeed(t, "diff", boss, gated, "--var", "level=40"), "blade: 1 in 4.211 → 1 in 2.105")

	o = lots(t, "diff", banner, edited(t, banner, "five", "top"), "--fail-above", "1000%")
	assert.Equal(t, exitFailed, o.status)
	assert.Contains(t, o.stdout, "pity track five renamed to top")
}

func TestDiffOfWeightLists(t *testing.T) {
	o := lotsWithInput(t, "a,1\nb,1\n", "diff", "-", tempFile(t, "new.csv", "a,1\nb,3\n"), "--fail-above", "50%")
	require.Equal(t, exitOK, o.status, o.stderr)
	assert.Contains(t, o.stdout, "a: 1 in 2 → 1 in 4 (-50%)")
}

// stopped runs a diff that must fail at a threshold, in every format.
func stopped(t *testing.T, threshold string, args ...string) (text outcome, data diffResult, rows [][]string) {
	t.Helper()
	run := func(format string) outcome {
		o := lots(t, append([]string{"diff", "--fail-above", threshold, "--format", format}, args...)...)
		require.Equal(t, exitFailed, o.status, o.stdout)
		return o
	}
	return run("text"), fromJSON[diffResult](t, run("json").stdout), fromCSV(t, run("csv").stdout)
}

func TestDiffJudgesEachEdit(t *testing.T) {
	const giant = "../../examples/loot/boss.yaml"
	succeed(t, "diff", giant, edited(t, giant, "400-650", "400-651"), "--fail-above", "1%")
	succeed(t, "diff", giant, edited(t, giant, "0.1%", "0.101%"), "--fail-above", "1%", "--var", "heroic=true")

	text, data, _ := stopped(t, "10%", giant, edited(t, giant, "400-650", "400-651", "0.1%", "10%"))
	assert.Contains(t, text.stdout, "hidden by the variables: table frost_giant: group 3 (mount), entry 1 (mammoth): chance 0.001 → 0.1\n")
	assert.Contains(t, text.stdout, "with heroic=true, table frost_giant changes more: mammoth, base rate: 1 in 1,000 → 1 in 10 ")
	assert.Contains(t, text.stderr, "these variables hide")
	assert.Len(t, data.Hidden, 1)

	text, data, _ = stopped(t, "30%", giant, edited(t, giant, "5 + luck", "5.01 + 2 * luck"))
	assert.Contains(t, text.stderr, "with other variables, the largest change is")
	assert.Less(t, data.Size, figure(0.01))
	assert.Greater(t, data.Worst, figure(0.3))
}

func TestDiffOfAGuarantee(t *testing.T) {
	rules := tempFile(t, "rules.yaml", "version: 1\npity: {p: {hard: 100}}\ntables: {t: {groups: [{entries: [{item: a, chance: 5%, pity: p}]}]}}")
	text, data, rows := stopped(t, "1%", rules, edited(t, rules, "100", "1000"))
	assert.Contains(t, text.stdout, "guarantee of a in table t, in attempts of track p: 100 → 1,000 (+900%)\n")
	assert.Equal(t, []guaranteeDiff{{"t", "a", "p", "", figureDiff{100, 1000}, 9}}, data.Guarantees)
	assert.Contains(t, rows, []string{"t", "a", "p", "guarantee", "", "", "100", "1000", "9", "attempts of track p"})

	rules = tempFile(t, "vip.yaml", "vars: {vip: false}\npity: {p: {hard: 9}}\ntables: {t: {chance: 'if(vip, 1, 0.5)', groups: [{entries: [{item: a, chance: 5%, pity: p}]}]}}")
	text, data, rows = stopped(t, "10%", rules, edited(t, rules, "1, 0.5", "0.99, 0.501"))
	assert.Contains(t, text.stdout, "with vip=true, table t changes more: guarantee of a in table t, in rolls: 9 → none\n")
	assert.Len(t, data.Probes[0].Guarantees, 1)
	assert.Equal(t, "probe guarantee", rows[len(rows)-3][3])
}

func TestDiffOfABox(t *testing.T) {
	text, data, _ := stopped(t, "1000%", summer, edited(t, summer, "box: summer", "box: autumn"))
	assert.Equal(t, "box summer renamed to autumn\nloss: the new rules lack the box \"summer\", so what players took from it no longer counts\n", text.stdout)
	assert.Equal(t, "autumn", data.Boxes[0].NewName)

	text, _, _ = stopped(t, "10%", summer, edited(t, summer, "{item: crown}", "{item: crown, copies: 2}"))
	assert.Regexp(t, "(?s)tag:legend: .*mean value of a roll: 78.8 → ", text.stdout)

	text, data, rows := stopped(t, "1000%", summer, edited(t, summer, "{item: crown}", "{item: crown, count: 2}"))
	assert.Contains(t, text.stdout, "box summer changed\n  copies of crown: 1 → 0\n  copies of crown (count 2): 0 → 1\n")
	assert.Contains(t, text.stdout, `loss: the box "summer" trades one prize for another`)
	assert.True(t, data.Boxes[0].Restocked)
	assert.Contains(t, rows, []string{"", "crown", "summer", "prize", "", "", "1", "0", "", ""})
}

func TestDiffAcrossARange(t *testing.T) {
	heavier := edited(t, boss, "1 + luck", "1.01 + luck")
	args := []string{"diff", boss, heavier, "--var", "level=1..60", "--fail-above", "2%"}
	assert.Regexp(t, `(?s)^level=1\.\.39\n.*\nlevel=40\.\.60\n  table boss changed\n    blade: `, succeed(t, args...))
	assert.Len(t, fromJSON[struct{ Results []diffResult }](t, succeed(t, append(args, "--format", "json")...)).Results, 60)
	stopped(t, "2%", boss, heavier, "--var", "level=1..39")
}

func TestDiffFailsWhereAReloadDoes(t *testing.T) {
	rules := tempFile(t, "chest.yaml", "vars: {luck: 0}\ntables: {chest: {groups: [{entries: [{item: a}]}]}}")
	for loss, next := range map[string]string{
		`the new rules lack the variable "luck"`: edited(t, rules, "luck: 0", ""),
		`the new rules lack the table "chest"`:   tempFile(t, "crate.yaml", strings.ReplaceAll(readFile(t, rules), "chest", "crate")),
	} {
		text, data, rows := stopped(t, "1000%", rules, next)
		assert.Equal(t, "loss: "+loss+"\n", text.stdout)
		assert.Equal(t, []string{loss}, data.Losses)
		assert.Equal(t, loss, rows[1][9])
	}
}

func TestDiffOfBaseRatesAndResets(t *testing.T) {
	text, data, _ := stopped(t, "5%", banner, edited(t, banner, "0.6%", "0%", "74: 6%", "58: 3%"))
	assert.Contains(t, text.stdout, "  star, base rate: 1 in 166.7 → never\n")
	assert.Equal(t, "star", data.Tables[0].Base[0].Item)

	text, data, _ = stopped(t, "5%", banner, edited(t, banner, "tables:", "tables:\n  free: {groups: [{entries: [{item: coin, pity: five}]}]}"))
	assert.Contains(t, text.stdout, "pity track five changed\n  table free can now reset it")
	assert.Equal(t, []string{"free"}, data.Tracks[0].ResetBy)
}

func TestDiffOpensOldRulesThatNoLongerLoad(t *testing.T) {
	old := edited(t, gacha, "chance: 0.8%, pity: legend", "chance: 0.8%")
	o := lots(t, "diff", old, gacha)
	assert.Equal(t, exitOK, o.status)
	assert.Contains(t, o.stderr, "warning: ")
	o = lots(t, "diff", gacha, old)
	assert.Equal(t, exitFailed, o.status)
	assert.Contains(t, o.stderr, "gets less than it states")
}
