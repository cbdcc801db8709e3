package loot_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
)

func bossReceipt(set *loot.Set) *loot.Receipt {
	return must(must(set.Roller("boss")).Record(rand.NewChaCha8([32]byte{2}), nil, stateOf(map[string]int64{"mount": 14})))
}

func TestReplayRefusesAChangedReceipt(t *testing.T) {
	set := goldenSet(t)
	for want, change := range map[string]func(*loot.Receipt){
		"needs more than":  func(r *loot.Receipt) { r.Words = r.Words[:2] },
		"reads only":       func(r *loot.Receipt) { r.Words = append(r.Words, 1) },
		"gives drop 1":     func(r *loot.Receipt) { r.Words[1] ^= 1 << 63 },
		"as none":          func(r *loot.Receipt) { r.Drops = nil },
		"roll gives none":  func(r *loot.Receipt) { r.Drops = append(r.Drops, loot.Drop{Item: "blade", Count: 1}) },
		"random words":     func(r *loot.Receipt) { r.State = nil },
		"unknown table":    func(r *loot.Receipt) { r.Table = "bass" },
		"unknown variable": func(r *loot.Receipt) { r.Vars["cheat"] = loot.Bool(true) },
		"lacks the var":    func(r *loot.Receipt) { delete(r.Vars, "luck") },
		"holds a boolean":  func(r *loot.Receipt) { r.Vars["hard"] = loot.Number(1) },
	} {
		receipt := bossReceipt(set)
		change(receipt)
		_, _, err := set.Replay(receipt)
		assert.ErrorIs(t, err, loot.ErrBadReceipt, want)
		assert.ErrorContains(t, err, want)
		_, err = set.Explain(receipt)
		assert.ErrorIs(t, err, loot.ErrBadReceipt, want)
	}
	_, _, err := must(boss()).Replay(bossReceipt(set))
	assert.ErrorIs(t, err, loot.ErrOtherRules)
}

func TestNilSourceIsFresh(t *testing.T) {
	r := table(t, oneGroup("", `{entries: [{item: a, count: 1-1000000000000000000}]}`))
	counts := map[int64]bool{}
	for _, src := range []rand.Source{nil, (*alias.Rand)(nil)} {
		receipt := must(r.Record(src, nil, nil))
		_, _, err := r.Set().Replay(receipt)
		require.NoError(t, err)
		var out loot.Outcome
		require.NoError(t, r.RollEach(&out, src, nil, nil))
		counts[receipt.Drops[0].Count], counts[out.Drops[0].Count], counts[roll(t, r, src, nil, nil)[0].Count] = true, true, true
	}
	assert.Len(t, counts, 6)
}

func TestReceiptKeepsItsPlayer(t *testing.T) {
	receipt := bossReceipt(goldenSet(t))
	added := strings.Replace(string(must(json.Marshal(receipt))), "{", `{"player":"安娜",`, 1)
	require.NoError(t, json.Unmarshal([]byte(added), receipt))
	assert.Equal(t, "安娜", receipt.Player)
	assert.JSONEq(t, added, string(must(json.Marshal(receipt))))

	receipt.Player = "\xff"
	_, err := json.Marshal(receipt)
	assert.ErrorIs(t, err, loot.ErrBadReceipt)
}

func TestDateInAnotherFormIsRefusedButReplays(t *testing.T) {
	r := table(t, oneGroup(`vars: {now: "2027-03-10 00:00:00"}`, `{entries: [{item: a, when: now >= "2027-03-09 18:00:00"}]}`))
	receipt := must(r.Record(nil, nil, nil))
	for _, now := range []string{"2027-03-09T09:00:00", "2027-03-09 9:00:00"} {
		assert.Error(t, r.Set().NewVars().Set("now", loot.Text(now)))
		receipt.Vars["now"] = loot.Text(now)
		_, _, err := r.Set().Replay(receipt)
		assert.NoError(t, err, "a receipt holds what the game really passed")
	}
}

func TestTooManyDropsChangeNothing(t *testing.T) {
	r := table(t, oneGroup("pity: {p: {}}\nitems: {b: {stack: false}}",
		`{entries: [{item: a, chance: 0, pity: p}]}, {chance: 50%, entries: [{item: b, count: 1000001}]}`))
	state := new(loot.State)
	receipt := must(r.Record(constant(1<<63), nil, state))
	drops, err := r.Roll(nil, constant(0), nil, state)
	assert.ErrorContains(t, err, "the limit is 1000000 in one roll")
	assert.Empty(t, drops)
	assert.EqualValues(t, 1, state.Counter("p"))

	receipt.Words, receipt.Drops = []uint64{0}, slices.Repeat([]loot.Drop{{Item: "b", Count: 1}}, 1000001)
	_, _, err = r.Set().Replay(receipt)
	assert.NoError(t, err, "a stored receipt of such a roll still replays")
}

func TestBadReceiptJSON(t *testing.T) {
	good := string(must(json.Marshal(bossReceipt(goldenSet(t)))))
	for old, text := range map[string]string{
		`{"version":1,"f`: `{"version":2,"f`,
		`"table":"boss",`: ``,
		`"words":["`:      `"words":["0`,
		`"hard":true`:     `"hard":null`,
		`"mount":14`:      `"mount":-1`,
		`"drops":`:        `"seed":1,"drops":`,
	} {
		require.Contains(t, good, old)
		var receipt loot.Receipt
		assert.ErrorIs(t, json.Unmarshal([]byte(strings.Replace(good, old, text, 1)), &receipt), loot.ErrBadReceipt, text)
		assert.Zero(t, receipt)
	}
}

func FuzzReceipt(f *testing.F) {
	set := goldenSet(f)
	f.Add(must(json.Marshal(bossReceipt(set))))
	f.Fuzz(func(t *testing.T, data []byte) {
		var receipt, again loot.Receipt
		if json.Unmarshal(data, &receipt) != nil || receipt.State == nil {
			return
		}
		require.NoError(t, json.Unmarshal(must(json.Marshal(receipt)), &again))
		_, _, errFast := set.Replay(&receipt)
		_, errGeneral := set.Explain(&again)
		require.Equal(t, errFast, errGeneral)
	})
}

func TestFingerprint(t *testing.T) {
	rules := strings.ReplaceAll(string(must(os.ReadFile("testdata/rules.yaml"))), "\r", "")
	after := func(edit [2]string) string {
		require.Contains(t, rules, edit[0])
		set, err := parse(strings.Replace(rules, edit[0], edit[1], 1))
		require.NoError(t, err, edit)
		return set.Fingerprint()
	}
	original := goldenSet(t).Fingerprint()
	for _, edit := range [][2]string{
		{"# The golden", "# Our golden"}, {"95%", "19/20"}, {"0.5‰", "5‱"}, {"weight: 55", "weight: 5.5e1"},
		{"* 3%", "* 0.03"}, {"500-900", "500 ~ 900.0"}, {"{item: a}", "{item: a, weight: 1, count: 1-1, when: true}"},
		{"30 and kill", "(30) && kill"}, {`"ice"`, "'ice'"}, {"name: gear", "mode: pick"}, {"blade.png", "new.png"},
		{"level: 45, luck: 0.3", "luck: 0.30, level: 45"}, {"3: 0.1%, 6: 7%", "6: 7%, 3: 1‰"}, {"[epic]", "[epic, epic]"},
	} {
		assert.Equal(t, original, after(edit), edit)
	}
	seen := map[string]bool{original: true}
	for _, edit := range [][2]string{
		{"level: 45", "level: 46"}, {"kill: fire", "kill: ice"}, {"stack: false", "stack: true"},
		{"3: 0.1%", "4: 0.1%"}, {"6: 7%", "6: 8%"}, {"hard: 15", "hard: 16"}, {"[epic]", "[crit]"}, {"prd: true", "prd: false"},
		{"95%", "95.0000000001%"}, {"500-900", "501-900"}, {"500-900", "500-901"}, {"item: horn", "item: horns"},
		{"rolls: 2", "rolls: 3"}, {"unique: true", "unique: false"}, {"7 + 3", "7 - 3"}, {"3 * luck", "3 * level"},
		{"> 30", ">= 30"}, {`"ice"`, `"icy"`}, {"from: junk", "from: legend"}, {"from: junk", "item: junk"},
		{"item: nothing", "item: something"}, {"when: hard", "when: not hard"}, {"pity: mount", "pity: epic"},
		{"mode: first", "mode: all"}, {"chance: 2/3", "chance: 1/3"}, {"weight: 0.7", "chance: 0.7"}, {"< 10", "< 11"},
		{"{item: a}, {item: b}", "{item: b}, {item: a}"}, {"  ten_pull:", "  ten_pulls:"},
	} {
		fingerprint := after(edit)
		assert.False(t, seen[fingerprint], edit)
		seen[fingerprint] = true
	}

	quarter := func(weight string) string {
		return table(t, oneGroup("vars: {x: 1}", "{entries: [{item: a, weight: "+weight+"}]}")).Set().Fingerprint()
	}
	assert.Equal(t, quarter("x * 25%"), quarter("x * 1/4"))

	a := loot.Rules{Tables: []loot.Table{{Name: "a", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "x"}, {From: "b"}}}}}}}
	b := loot.Rules{Tables: []loot.Table{{Name: "b", Groups: []loot.Group{{Entries: []loot.Entry{{Item: "y"}}}}}}}
	assert.Equal(t, must(loot.Compile(a, b)).Fingerprint(), must(loot.Compile(b, a)).Fingerprint())
}

func explain(r *loot.Roller) loot.Explanation {
	return must(r.Set().Explain(must(r.Record(lucky, nil, nil))))
}

func TestExplanationIsBounded(t *testing.T) {
	steps := explain(table(t, oneGroup("", `{rolls: 60000, entries: [{item: a}]}, {entries: [{item: b}]}`)))
	require.Len(t, steps, 100_001)
	assert.Equal(t, loot.StepNote, steps[100_000].Kind)

	steps = explain(table(t, oneGroup("", "{entries: ["+strings.Repeat("{item: a},", 101)+"]}")))
	assert.Equal(t, "table t\n  group 1 (pick, only the hits of 101 entries are shown)\n    a: 0.990099%, hit\n    drop a x1\n", steps.String())
}

func TestExplanationKeepsNamesHarmless(t *testing.T) {
	text := explain(table(t, oneGroup("", `{name: "a\nb", entries: [{item: "\e[2J\u202e"}]}`))).String()
	assert.Equal(t, 4, strings.Count(text, "\n"))
	assert.Contains(t, text, `drop "\x1b[2J\u202e" x1`)
}
