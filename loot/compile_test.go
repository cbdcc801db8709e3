package loot_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/allocs"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

func faults(t *testing.T, rules ...loot.Rules) *loot.ErrorList {
	t.Helper()
	set, err := loot.Compile(rules...)
	require.Nil(t, set)
	var list *loot.ErrorList
	require.ErrorAs(t, err, &list)
	return list
}

func picking(name string, entries ...loot.Entry) loot.Table {
	return loot.Table{Name: name, Groups: []loot.Group{{Entries: entries}}}
}

func TestBadGroups(t *testing.T) {
	type E = []loot.Entry
	for want, g := range map[string]loot.Group{
		"has no entries":                     {},
		`mode "pik" (did you mean "pick"?)`:  {Mode: "pik", Entries: E{{Item: "a", Chance: "1"}, {Item: "b", Chance: "1"}}},
		"unique needs mode pick":             {Mode: loot.All, Unique: true, Entries: E{{Item: "a"}}},
		"a weight needs mode pick":           {Mode: loot.First, Entries: E{{Item: "a", Weight: "2"}}},
		"both a weight and a chance":         {Entries: E{{Item: "a", Weight: "2", Chance: "1"}}},
		"both an item and a table":           {Entries: E{{Item: "a", From: "t"}}},
		"needs an item":                      {Entries: E{{}}},
		"not valid UTF-8":                    {Entries: E{{Item: "\xff"}}},
		`weight "1 - 2" is negative`:         {Entries: E{{Item: "a", Weight: "1 - 2"}}},
		"too close to zero":                  {Entries: E{{Item: "a", Weight: "1e-350"}}},
		"out of range":                       {Entries: E{{Item: "a", Weight: "1e999999999"}}},
		`over 100% (did you mean "5%"?)`:     {Entries: E{{Item: "a", Chance: "5"}}},
		`"1 + 1e-30" is over 100%`:           {Chance: "1 + 1e-30", Entries: E{{Item: "a"}}},
		`chance "-1%" is negative`:           {Entries: E{{Item: "a", Chance: "-1%"}}},
		"entry 2: with this entry":           {Entries: E{{Item: "a", Chance: "60%"}, {Item: "b", Chance: "50%"}, {Item: "c", Chance: "1%"}}},
		"add up to just over 100%":           {Entries: E{{Item: "a", Chance: "1"}, {Item: "b", Chance: "1e-30"}}},
		`"lavel" (did you mean "level"?)`:    {When: "lavel > 3", Entries: E{{Item: "a"}}},
		"put it in quotes":                   {When: "level == fire", Entries: E{{Item: "a"}}},
		"but a boolean is needed":            {Entries: E{{Item: "a", When: "level"}}},
		"runs backward; write 2-4":           {Rolls: "4-2", Entries: E{{Item: "a"}}},
		`count "-1" is not a whole number`:   {Entries: E{{Item: "a", Count: "-1"}}},
		`count "1.5" is not a whole number`:  {Entries: E{{Item: "a", Count: "1.5"}}},
		`count "1e19" is not a whole number`: {Entries: E{{Item: "a", Count: "1e19"}}},
		`"stead" (did you mean "steady"?)`:   {Entries: E{{Item: "a", Pity: "stead"}}},
		"appears twice":                      {Entries: E{{Item: "a", Pity: "steep"}, {Item: "b", Pity: "steep"}}},
		`adds "6" to this entry's chance`:    {Entries: E{{Item: "a", Chance: "1%", Pity: "steep"}}},
		"needs a constant chance":            {Entries: E{{Item: "a", Chance: "level", Pity: "steady"}}},
		"prd needs a chance of 0 or":         {Entries: E{{Item: "a", Chance: "1e-200", Pity: "steady"}}},
		`cycle: "t" -> "t"`:                  {Entries: E{{From: "t", Count: "0"}}},
		"10000003 steps; the limit":          {Entries: E{{Item: "sword", Count: "1-1e7"}}},
		"can drop 10000000000000000000":      {Rolls: "2", Entries: E{{Item: "a", Count: "5e18"}}},
		"over 1.8e19 steps":                  {Rolls: "9e18", Entries: E{{Item: "sword", Count: "9e18"}}},
	} {
		list := faults(t, loot.Rules{
			Vars:   []loot.Var{{Name: "level"}},
			Items:  []loot.Item{{ID: "sword", NoStack: true}},
			Tracks: []loot.Track{{Name: "steady", PRD: true}, {Name: "steep", Ramp: []loot.Ramp{{From: 1, Add: "6"}}}},
			Tables: []loot.Table{{Name: "t", Groups: []loot.Group{g}}},
		})
		assert.Len(t, list.Errors, 1, want)
		assert.ErrorContains(t, list, want)
	}
}

func TestBadDeclarations(t *testing.T) {
	track := func(t loot.Track) loot.Rules {
		t.Name = "p"
		return loot.Rules{Tracks: []loot.Track{t}}
	}
	for want, rules := range map[string]loot.Rules{
		"letters, digits":             {Vars: []loot.Var{{Name: "not"}}},
		"not a finite number":         {Vars: []loot.Var{{Name: "y", Default: loot.Number(math.NaN())}}},
		`variable "x": defined twice`: {Vars: []loot.Var{{Name: "x"}}},
		"reserved":                    {Items: []loot.Item{{ID: loot.Nothing}}},
		`item "a": defined twice`:     {Items: []loot.Item{{ID: "a"}, {ID: "a"}}},
		"not valid JSON":              {Items: []loot.Item{{ID: "a", Meta: []byte("{")}}},
		"name is empty":               {Tables: []loot.Table{picking(" ", loot.Entry{Item: "a"})}},
		"has no groups":               {Tables: []loot.Table{{Name: "u"}}},
		"hard is -1":                  track(loot.Track{Hard: -1}),
		"prd does not go":             track(loot.Track{Hard: 3, PRD: true}),
		`unknown track "q"`:           track(loot.Track{Resets: []string{"q"}}),
		"starts at attempt 0":         track(loot.Track{Ramp: []loot.Ramp{{Add: "1"}}}),
		"two ramps":                   track(loot.Track{Ramp: []loot.Ramp{{From: 2, Add: "1"}, {From: 2, Add: "1"}}}),
		"must be a constant":          track(loot.Track{Ramp: []loot.Ramp{{From: 2, Add: "x"}}}),
		"is negative":                 track(loot.Track{Ramp: []loot.Ramp{{From: 2, Add: "-1%"}}}),
	} {
		list := faults(t, loot.Rules{Vars: []loot.Var{{Name: "x"}}, Tables: []loot.Table{picking("t", loot.Entry{Item: "a"})}}, rules)
		assert.Len(t, list.Errors, 1, want)
		assert.ErrorContains(t, list, want)
	}
	assert.ErrorContains(t, faults(t), "no tables")
}

func TestEveryErrorHasItsPlace(t *testing.T) {
	at := func(file string, line int) *loot.Origin {
		return &loot.Origin{Pos: loot.Pos{File: file, Line: line, Column: 1}, Fields: map[string]loot.Pos{"from": {File: file, Line: line, Column: 9}}}
	}
	a := picking("a", loot.Entry{From: "b", Origin: at("one", 2)}, loot.Entry{Item: "x", Weight: "-1", Origin: at("one", 3)})
	b := picking("b", loot.Entry{From: "a", Origin: at("two", 5)})
	again := picking("a", loot.Entry{From: "c"})
	a.Origin, again.Origin = at("one", 1), at("two", 7)
	assert.EqualError(t, faults(t, loot.Rules{Tables: []loot.Table{b, a}}, loot.Rules{Tables: []loot.Table{again}}),
		`one:3:1: table "a", group 1, entry 2: weight "-1" is negative
two:5:9: table "b", group 1, entry 1: tables roll each other in a cycle: "a" -> "b" -> "a"
two:7:1: table "a": defined twice, first at one:1:1
two:7:1: table "a", group 1, entry 1: unknown table "c"`)
}

func TestErrorsAreCapped(t *testing.T) {
	list := faults(t, loot.Rules{Tables: []loot.Table{picking("t", make([]loot.Entry, plan.MaxErrors+5)...)}})
	assert.Len(t, list.Errors, plan.MaxErrors)
	assert.True(t, strings.HasSuffix(list.Error(), "\nand 5 more errors"))

	var merged loot.ErrorList
	merged.Merge(nil)
	assert.NoError(t, merged.Err())
	merged.Merge(assert.AnError)
	merged.Merge(list.Errors[0])
	merged.Merge(fmt.Errorf("loading: %w", list))
	assert.Equal(t, 7, merged.Omitted)
}

// chain returns n tables, each of which rolls the next as the group says.
func chain(n int, group loot.Group, width int) loot.Rules {
	tables := []loot.Table{picking(strconv.Itoa(n), loot.Entry{Item: "prize"})}
	for i := 1; i < n; i++ {
		group.Entries = nil
		for range width {
			group.Entries = append(group.Entries, loot.Entry{From: strconv.Itoa(i + 1)})
		}
		tables = append(tables, loot.Table{Name: strconv.Itoa(i), Groups: []loot.Group{group}})
	}
	return loot.Rules{Tables: tables}
}

func TestNesting(t *testing.T) {
	top := func(rules loot.Rules) []loot.Drop {
		return roll(t, must(must(loot.Compile(rules)).Roller("1")), lucky, nil, nil)
	}
	assert.Equal(t, []loot.Drop{{"prize", 1}}, top(chain(plan.MaxNesting, loot.Group{}, 1)))
	assert.Equal(t, []loot.Drop{{"prize", 1}}, top(chain(200, loot.Group{}, 2)), "2^199 paths, of which a roll takes one")
	assert.Equal(t, []loot.Drop{{"prize", 8}}, top(chain(4, loot.Group{Mode: loot.All}, 2)))

	for want, rules := range map[string]loot.Rules{
		"nest 10001 deep from here; the limit is 10000": chain(plan.MaxNesting+5, loot.Group{}, 1),
		"steps; the limit is 10000000":                  chain(7, loot.Group{Rolls: "100"}, 1),
		"one roll can take":                             chain(200, loot.Group{Mode: loot.All}, 2),
	} {
		list := faults(t, rules)
		assert.Len(t, list.Errors, 1, "only the lowest table that is over")
		assert.ErrorContains(t, list, want)
	}
}

func TestManyUnlikeChancesAddUpQuickly(t *testing.T) {
	entries := make([]loot.Entry, 3000)
	for i := range entries {
		entries[i] = loot.Entry{Item: "a", Chance: "1/" + strconv.Itoa(1_000_003+2*i)}
	}
	must(loot.Compile(loot.Rules{Tables: []loot.Table{picking("t", entries...)}}))
	entries = append(entries, loot.Entry{Item: "b", Chance: "99.8%"})
	assert.ErrorContains(t, faults(t, loot.Rules{Tables: []loot.Table{picking("t", entries...)}}), "add up to 100.099")
}

func TestSetDoesNotShareMemory(t *testing.T) {
	rules := loot.Rules{Items: []loot.Item{{ID: "a", Meta: []byte("1")}}, Tables: []loot.Table{picking("t", loot.Entry{Item: "a"})}}
	set := must(loot.Compile(rules))
	rules.Items[0].Meta[0], rules.Tables[0].Groups[0].Entries[0].Item = '2', "b"
	set.Item("a").Meta[0], set.Tables()[0] = '3', "u"
	assert.Equal(t, loot.Item{ID: "a", Name: "a", Meta: []byte("1")}, set.Item("a"))
	assert.Equal(t, []string{"t"}, set.Tables())
	assert.Equal(t, []loot.Drop{{"a", 1}}, roll(t, must(set.Roller("t")), lucky, nil, nil))
}

// A step that compared or copied a megabyte would make the bound on steps idle.
func TestLongTextsAreRefused(t *testing.T) {
	for _, rules := range []func(string) loot.Rules{
		func(s string) loot.Rules { return loot.Rules{Tables: []loot.Table{picking(s, loot.Entry{Item: "a"})}} },
		func(s string) loot.Rules { return loot.Rules{Tables: []loot.Table{picking("u", loot.Entry{Item: s})}} },
		func(s string) loot.Rules {
			return loot.Rules{Tables: []loot.Table{{Name: "u", Groups: []loot.Group{{Name: s, Entries: []loot.Entry{{Item: "a"}}}}}}}
		},
		func(s string) loot.Rules { return loot.Rules{Tracks: []loot.Track{{Name: s}}} },
		func(s string) loot.Rules { return loot.Rules{Vars: []loot.Var{{Name: s}}} },
		func(s string) loot.Rules { return loot.Rules{Vars: []loot.Var{{Name: "v", Default: loot.Text(s)}}} },
	} {
		base := loot.Rules{Tables: []loot.Table{picking("t", loot.Entry{Item: "a"})}}
		_, err := loot.Compile(base, rules(strings.Repeat("x", 1024)))
		assert.NoError(t, err)
		_, err = loot.Compile(base, rules(strings.Repeat("x", 1025)))
		assert.ErrorContains(t, err, "1025 bytes long; the limit is 1024")
	}
}

func TestCopiesThatDoNotStackAreAllocatedAtOnce(t *testing.T) {
	r := must(must(loot.Compile(loot.Rules{
		Items:  []loot.Item{{ID: "a", NoStack: true}},
		Tables: []loot.Table{picking("t", loot.Entry{Item: "a", Count: "10000"})},
	})).Roller("t"))
	assert.LessOrEqual(t, allocs.Count(func() func() {
		return func() { must(r.Roll(nil, lucky, nil, nil)) }
	}), 3)
}

func BenchmarkCompileList(b *testing.B) {
	for _, n := range []int{1e5, 1e6} {
		entries := make([]loot.Entry, n)
		for i := range entries {
			entries[i] = loot.Entry{Item: strconv.Itoa(i), Weight: strconv.Itoa(i%1000) + ".5"}
		}
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(loot.Compile(loot.Rules{Tables: []loot.Table{picking("t", entries...)}}))
			}
		})
	}
}

func TestTimesOfDayMustAgreeInForm(t *testing.T) {
	load := func(now, start string) (*loot.Set, error) {
		return parse(oneGroup(`vars: {now: "`+now+`"}`, `{entries: [{item: a, when: 'now >= "`+start+`"'}]}`))
	}
	for start, forms := range map[string]struct{ good, bad []string }{
		"2027-03-09 18:00:00": {
			[]string{"2027-03-09 09:00:00", "2027-03-09 09:00:00.25 +0000 UTC", "never"},
			[]string{"2027-03-09T09:00:00", "2027-03-09 9:00:00", "2027-03-09 18:00", "2027-03-09", "2027-03-09 06:00:00 PM"},
		},
		"2027-03-09T18:00":     {[]string{"2027-03-09T09:00:30Z"}, []string{"2027-03-09 19:00"}},
		"2027-03-09T18:00:00Z": {[]string{"2027-03-09T09:00:00.000Z"}, []string{"2027-03-09T19:00:00+08:00", "2027-03-09T19:00:00"}},
	} {
		for _, now := range forms.good {
			_, err := load(now, start)
			assert.NoError(t, err)
		}
		for _, now := range forms.bad {
			_, err := load(now, start)
			assert.ErrorContains(t, err, `write it as "YYYY-MM-DD`+start[10:11]+"hh:mm", now)
		}
	}
	_, err := load("", "2027-03-09 9:00")
	assert.ErrorContains(t, err, "YYYY-MM-DD hh:mm:ss")
}
