package loot_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

// warnings returns the warnings of rules or, after "refused: ", their errors.
func warnings(t *testing.T, yaml string) string {
	t.Helper()
	set, err := parse(yaml)
	if err != nil {
		return "refused: " + err.Error()
	}
	var lines []string
	for _, w := range set.Warnings() {
		assert.NotEmpty(t, w.Advice, w)
		assert.Equal(t, "r.yaml", w.Pos.File, w)
		assert.Positive(t, w.Pos.Line, w)
		lines = append(lines, w.String())
	}
	return strings.Join(lines, "\n")
}

// assertWarnings takes, for each group, a part of its only warning or "" for none.
// After "refused: " comes a part of its only error.
func assertWarnings(t *testing.T, head string, groups map[string]string) {
	t.Helper()
	for group, want := range groups {
		got := warnings(t, oneGroup(head, group))
		if want == "" {
			assert.Empty(t, got, group)
		}
		want, refused := strings.CutPrefix(want, "refused: ")
		assert.Equal(t, refused, strings.HasPrefix(got, "refused: "), "%s: %s", group, got)
		assert.Contains(t, got, want, group)
		assert.NotContains(t, got, "\n", group)
	}
}

func TestRefusesAShutOutTier(t *testing.T) {
	const banner = `pity: {sr: {hard: 10}}
tables:
  t:
    groups:
      - entries:
          - {item: SSR, chance: 3%}
          - {item: SR, chance: 5%, pity: sr}
          - {item: R}`
	assert.Equal(t, `refused: r.yaml:6:33: table "t", group 1, entry 1: "SSR" cannot drop on a roll that track "sr" forces, so it gets less than it states; `+
		`give it an empty track of its own, as with "pity: top" here and "top: {}" under pity`, warnings(t, banner))

	mended := strings.NewReplacer("{sr:", "{top: {}, sr:", "3%", "3%, pity: top").Replace(banner)
	assert.Empty(t, warnings(t, mended))
	assertRates(t, table(t, mended), map[string]float64{"SSR": 0.03})

	const sr = "{item: SR, chance: 5%, pity: p}"
	assertWarnings(t, "vars: {event: false}\npity: {p: {hard: 10}}", map[string]string{
		`{entries: [` + sr + `, {item: SSR, chance: 3%}, {item: R}]}`:                                         `refused: under pity, and list it before "SR"`,
		`{entries: [{item: SSR, weight: 3}, {item: SR, weight: 5, pity: p}, {item: R, weight: 92}]}`:          "refused: give it a chance in place of a weight",
		`{entries: [{item: SSR, chance: 3%, when: event}, ` + sr + `]}`:                                       "refused: less than it states; give",
		`{entries: [{item: A, chance: 4%}, {item: SSR, chance: 1%}, ` + sr + `]}`:                             `refused: "SSR" cannot`,
		`{entries: [{item: SSR, chance: 3%}, {item: spark, chance: 0, pity: p}]}`:                             `refused: "SSR" cannot`,
		`{mode: first, entries: [{item: SSR, chance: 3%}, ` + sr + `, {item: R}]}`:                            `refused: "SSR" cannot`,
		`{mode: all, entries: [{item: SSR, chance: 3%}, ` + sr + `]}`:                                         "",
		`{entries: [{item: SSR, chance: 3%, when: false}, ` + sr + `]}`:                                       "",
		`{entries: [{item: R, chance: 95%}, ` + sr + `]}`:                                                     "",
		`{entries: [` + sr + `, {item: R, chance: 20%}, {item: hat}, {item: N, weight: 99}]}`:                 "",
		`{entries: [{item: spark, chance: 0, pity: p}, {item: SSR, chance: 3%}]}`:                             `refused: "SSR" cannot`,
		`{entries: [{item: R, chance: 40%}, {item: SR, chance: 12%}, {item: SSR, chance: 3%, pity: p}]}`:      "",
		`{entries: [{item: SSR, chance: 3%, when: event}, {item: SR, chance: 5%, pity: p, when: event}]}`:     `refused: "SSR" cannot`,
		`{entries: [{item: SSR, chance: 3%, when: event}, {item: SR, chance: 5%, pity: p, when: not event}]}`: "",
		`{entries: [{item: up, chance: 75%, pity: p}, {item: a, chance: 25%}]}`:                               "",
	})
	assertWarnings(t, "pity: {p: {ramp: {9: 50%}}}", map[string]string{
		`{entries: [` + sr + `, {item: SSR, chance: 1%}]}`: `refused: "SSR" cannot drop`,
		`{entries: [{item: SSR, chance: 1%}, ` + sr + `]}`: "",
	})
	assertWarnings(t, "pity: {p: {ramp: {9: 1%}}}", map[string]string{`{entries: [` + sr + `, {item: SSR, chance: 1%}]}`: ""})
	assertWarnings(t, "pity: {p: {hard: 10}, q: {hard: 90}}", map[string]string{
		`{entries: [` + sr + `, {item: SSR, chance: 1%, pity: q}]}`: `refused: states; list it before "SR"`,
		`{entries: [{item: SSR, chance: 1%, pity: q}, ` + sr + `]}`: "",
		`{entries: [{item: SSR, chance: 8%, pity: q}, ` + sr + `]}`: "", // a rate-up: with its guarantee, SR is still the commoner
	})
}

func TestPastRulesOpenForReplay(t *testing.T) {
	rules := loot.Rules{
		Vars:   []loot.Var{{Name: "luck", Default: loot.Number(0)}, {Name: "now", Default: loot.Text("2027-03-09T09:00")}},
		Tracks: []loot.Track{{Name: "sr", Hard: 10}},
		Tables: []loot.Table{
			picking("t", loot.Entry{Item: "SSR", Chance: "3%"}, loot.Entry{Item: "SR", Chance: "5%", Pity: "sr"}, loot.Entry{Item: "R"}),
			picking("u", loot.Entry{Item: "a", Chance: "5 + luck", When: `now > "2027-03-09 9:00"`}),
		},
	}
	_, err := loot.Compile(rules)
	require.Error(t, err)
	set := must(loot.CompileForReplay(rules))
	assert.Len(t, set.Warnings(), 2)
	assertRates(t, must(set.Roller("t")), map[string]float64{"SSR": 0.027644})
	assertRates(t, must(set.Roller("u")), map[string]float64{"a": 1})
}

func TestWarnsOfAMisspeltItem(t *testing.T) {
	const head = "items: {sword: {}, iron_helm: {}, gem1: {}, potion_s: {}, bow: {}, orb: {}, 红色药水: {}}"
	for item, meant := range map[string]string{
		"swrod": "sword", "Sword": "sword", "swords": "sword", "sord": "sword", "sward": "sword", "iron-helm": "iron_helm", "obr": "orb",
		"sword": "", "sword2": "", "sword+": "", "gem2": "", "potion_m": "", "box": "", "蓝色药水": "", "shield": "", "1001": "",
	} {
		want := ""
		if meant != "" {
			want = fmt.Sprintf("entry 5: %q drops as an item of its own, with no description; did you mean %q?", item, meant)
		}
		group := fmt.Sprintf("{entries: [{item: sword}, {item: bow}, {item: 红色药水}, {item: hat}, {item: %s}, {item: %[1]s}]}", item)
		assertWarnings(t, head, map[string]string{group: want})
	}
}

func TestWarnsOfAnUnusedTrack(t *testing.T) {
	assertWarnings(t, "pity: {p: {hard: 5, resets: q},\n q: {hard: 9}}", map[string]string{
		`{entries: [{item: a, pity: p}]}`: `r.yaml:2:2: track "q": no entry uses it`,
	})
}

func TestWarnsOfChances(t *testing.T) {
	const rest = "{item: b, chance: 60%}, {item: c, chance: 1%}"
	assertWarnings(t, "vars: {luck: 0, level: 1, hard: false, night: false, zone: cave}", map[string]string{
		`{entries: [{item: a, chance: 5 + luck}]}`:  `refused: chance "5 + luck" is 500% with the default variables`,
		`{chance: 5 + luck, entries: [{item: a}]}`:  `refused: group 1: chance "5 + luck"`,
		`{entries: [{item: a, chance: 5% + luck}]}`: "",
		`{entries: [{item: a, weight: 5 + luck}]}`:  "",

		`{entries: [{item: a, chance: 5 + luck, when: hard}]}`:         "refused: is 500%",
		`{entries: [{item: a, chance: 9 / level, when: level >= 20}]}`: "",
		`{entries: [{item: a, chance: 5 + level, when: level >= 20}]}`: "refused: is 600%",

		`{entries: [{item: a, chance: 'if(hard, 2, 1%)'}]}`:                                             "is 200% with hard = true",
		`{entries: [{item: a, chance: 'if(hard, level / 1000, 1%)'}]}`:                                  "",
		`{entries: [{item: a, chance: 'if(level > 50, 60%, 10%)'}, ` + rest + `]}`:                      "with level = 51 they add up to 121%",
		`{entries: [{item: a, chance: 'if(hard, 60%, 10%)'}, {item: b, chance: 'if(hard, 10%, 60%)'}]}`: "",

		`{entries: [{item: a, chance: 60%, when: hard}, ` + rest + `]}`:                                     `with hard = true they add up to 121%, and "c" then never drops`,
		`{entries: [{item: a, chance: 60%, when: level > 40 and zone == "sea"}, ` + rest + `]}`:             `with level = 41 and zone = "sea" they`,
		`{entries: [{item: a, chance: 60% + luck}, ` + rest + `]}`:                                          `refused: with the default variables they add up to 121%, and "c" then never drops`,
		`{when: night, entries: [{item: a, chance: 60%, when: hard}, {item: b, chance: 60%}]}`:              `with hard = true and night = true they add up to 120%, and "b" then gets less`,
		`{when: not hard, entries: [{item: a, chance: 60%, when: hard}, ` + rest + `]}`:                     "never true",
		`{entries: [{item: a, chance: 60%, when: level < 9}, {item: b, chance: 60%, when: level >= 9}]}`:    "",
		`{entries: [{item: a, chance: 10% + luck}, {item: b, chance: 20% + luck}, {item: c, chance: 70%}]}`: "",
		`{mode: all, entries: [{item: a, chance: 60%, when: hard}, ` + rest + `]}`:                          "",
	})
	assert.Contains(t, warnings(t, "vars: {luck: 0}\ntables: {t: {chance: 5 + luck, groups: [{entries: [{item: a}]}]}}"), `table "t": chance`)
}

func TestWarnsOfWhatIsNeverPaid(t *testing.T) {
	assertWarnings(t, "vars: {n: 1e9, hard: false}", map[string]string{
		`{mode: first, entries: [{item: a}, {item: b, chance: 1%}]}`:                         `"b" never drops, because an entry before it always hits`,
		`{mode: first, entries: [{item: a, when: hard}, {item: b, chance: 1%}]}`:             "",
		`{box: b, rolls: 3, entries: [{item: a, copies: 2}]}`:                                "has 2 tickets, so it never pays all 3 rolls",
		`{box: b, rolls: 3, refill: true, entries: [{item: a, copies: 2}]}`:                  "",
		`{rolls: n, entries: [{item: a}]}`:                                                   "with the default variables, one roll can take",
		`{entries: [{item: a, chance: 60%}, {item: b, chance: 40%}, {item: c, weight: 5}]}`:  `"c" never drops, because the chances in its group add up to 100%`,
		`{entries: [{item: a, chance: 60%}, {item: b, chance: 39.9999999999%}, {item: c}]}`:  "",
		`{entries: [{item: a, chance: 60%}, {item: b, chance: 40%, when: hard}, {item: c}]}`: "",
		`{rolls: 2, unique: true, entries: [{item: a, chance: 100%}, {item: c}]}`:            "",
		`{entries: [{item: a, count: n}]}`:                                                   "",
	})
	assertWarnings(t, "pity: {p: {hard: 5}, q: {hard: 9}}", map[string]string{
		`{mode: first, entries: [{item: a, pity: p}, {item: b, chance: 0, pity: q}]}`:            `"b" never drops`,
		`{mode: first, entries: [{item: a, chance: 0, pity: p}, {item: c}, {item: b, pity: q}]}`: "",
	})
}

func TestWarnsOfAConditionThatNeverHolds(t *testing.T) {
	const head = `vars: {today: "2026-01-01", level: 1, hard: false, zone: cave}`
	for when, want := range map[string]string{
		`today >= "2026-12-25" and today <= "2026-01-05"`: "never true",
		`today >= "2026-12-25" or today <= "2026-01-05"`:  "",
		`zone == "a" and hard and zone == "b"`:            "never true",
		`zone != "a" and zone != "b"`:                     "",
		`hard and not hard`:                               "never true",
		`5 < level and level <= 5`:                        "never true",
		`5 <= level and level <= 5`:                       "",
		`level > 5 and level < 6`:                         "",
		`false`:                                           "",
	} {
		assertWarnings(t, head, map[string]string{"{entries: [{item: a, when: '" + when + "'}]}": want})
	}
	assertWarnings(t, head, map[string]string{
		`{when: level < 9, entries: [{item: a, when: level > 20}]}`:   `entry 1: when "level > 20" is never true`,
		`{when: hard and not hard, entries: [{item: a, when: hard}]}`: `group 1: when`,
	})
}

func TestWarningsHaveNotesAndACap(t *testing.T) {
	rules := loot.Rules{Tables: []loot.Table{picking("t", loot.Entry{Item: "a"})}}
	note := loot.Warning{Pos: loot.Pos{File: "a.csv", Line: 2}, Effect: "read as GBK"}
	assert.Equal(t, []loot.Warning{note}, must(loot.Compile(rules, loot.Rules{Notes: []loot.Warning{note}})).Warnings())
	assert.Equal(t, "a.csv:2: read as GBK", note.String())

	for i := range 1500 {
		rules.Tracks = append(rules.Tracks, loot.Track{Name: strconv.Itoa(i)})
	}
	found := must(loot.Compile(rules)).Warnings()
	require.Len(t, found, 1001)
	assert.Contains(t, fmt.Sprint(found), "more warnings than the 1000 listed")
}

func TestExamplesHaveNoWarnings(t *testing.T) {
	assert.Empty(t, must(lootfile.Load("../examples/loot")).Warnings())
}

func TestWarnsOfARampWithNoRoom(t *testing.T) {
	assertWarnings(t, "pity: {p: {ramp: {74: 6%}, hard: 90}}", map[string]string{
		`{entries: [{item: b, chance: 99%}, {item: a, chance: 1%, pity: p}]}`: `the ramp never raises the chance of "a"`,
		`{entries: [{item: a, chance: 1%, pity: p}, {item: b, chance: 99%}]}`: "",
		`{entries: [{item: b}, {item: a, chance: 1%, pity: p}]}`:              "",
	})
}
