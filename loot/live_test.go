package loot_test

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot"
)

func TestReloadCanBeRefused(t *testing.T) {
	const whole = `tables:
  t: {groups: [{entries: [{item: a}]}]}
  u: {groups: [{box: b, entries: [{item: a, count: x}]}, {entries: [{item: a, pity: p}]}]}
pity: {p: {hard: 5}}
vars: {x: 1}`
	rules := whole
	live := must(loot.NewLive(func() (*loot.Set, error) { return parse(rules) }))
	first := live.Current()

	rules, _, _ = strings.Cut(whole, "  u:")
	var lost *loot.ErrorList
	require.ErrorAs(t, live.Reload(), &lost)
	assert.Len(t, lost.Errors, 5)
	assert.ErrorContains(t, lost, must(parse(rules)).Fingerprint())
	assert.Error(t, live.ReloadAccepting(""))
	assert.Error(t, live.ReloadAccepting(first.Fingerprint()))

	no := errors.New("no")
	assert.Same(t, no, live.ReloadIf(func(old, next *loot.Set) error {
		assert.Same(t, first, old)
		assert.Equal(t, []string{"t"}, next.Tables())
		return no
	}))
	assert.Same(t, first, live.Current())

	rules = strings.Replace(whole, "x: 1", "x: 2, y: 0", 1)
	require.NoError(t, live.ReloadIf(loot.NothingLost))
	assert.NotSame(t, first, live.Current())

	rules, _, _ = strings.Cut(whole, "  u:")
	require.NoError(t, live.ReloadAccepting(must(parse(rules)).Fingerprint()))
	assert.Equal(t, []string{"t"}, live.Current().Tables())
}

func TestWhatIsLost(t *testing.T) {
	const rules = `vars: {level: 1, spare: 0}
pity: {p: {hard: 5}}
tables:
  chest: {groups: [{entries: [{item: gem, chance: 1%, pity: p}, {from: junk, when: level > 1}, {item: nothing, weight: 9}]}]}
  junk: {groups: [{entries: [{item: rag}, {item: bone}]}]}
  fair: {groups: [{box: b, refill: false, entries: [{item: crown}, {item: gold, count: 10}, {item: gold, count: 20}]}]}`
	for _, c := range []struct {
		want   string // the first loss, or "" for none
		oldNew []string
	}{
		{`lack the variable "spare"`, []string{", spare: 0", ""}},
		{`"spare" held a number, and now holds a text`, []string{"spare: 0", "spare: x"}},
		{`lack the track "p"`, []string{"{p:", "{q:", "pity: p", "pity: q"}},
		{`"chest" has lost a use of the track "p"`, []string{", pity: p", ""}},
		{`lack the box "b"`, []string{"box: b", "box: c"}},
		{`the box "b" now refills`, []string{"false", "true"}},
		{`the box "b" trades one prize`, []string{"count: 10", "count: 11"}},
		{`the box "b" trades one prize`, []string{"count: 10", "count: 20"}},
		{`lack the table "fair"`, []string{"fair", "fete"}},
		{`"junk" has lost an entry that drops "bone"`, []string{", {item: bone}", ""}},
		{`"junk" has lost an entry that drops "bone"`, []string{"bone", "bone, weight: 0"}},
		{`"junk" has lost an entry that drops "bone"`, []string{"bone", "bone, count: 0"}},
		{`"junk" has lost an entry that drops "bone"`, []string{"rag", "rag, chance: 100%"}},
		{`"junk" has lost an entry that drops "bone"`, []string{"junk: {", "junk: {chance: 0, "}},
		{`"fair" has lost an entry that drops "crown"`, []string{"crown", "crown, copies: 0"}},
		{`"chest" has lost an entry that drops "bone"`, []string{"from: junk", "item: rag"}},
		{`"chest" has lost an entry that rolls "junk"`, []string{"level > 1", "level > 1 and level < 0"}},
		{`"fair" has lost an entry that drops "gold"`, []string{", {item: gold, count: 20}", ""}},
		{`"p" has lost its hard limit`, []string{"hard: 5", ""}},
		{"", []string{"bone", "bone, count: 2"}},
		{"", []string{"{item: rag}, {item: bone}", "{item: rag, chance: 60%}, {item: bone, chance: 40%}"}},
		{"", []string{"  chest: {", "  chest: {groups: [{entries: [{from: inner}]}]}\n  inner: {"}},
		{`"chest" has lost a chance to drop "nothing"`, []string{", {item: nothing, weight: 9}", ""}},
		{"", []string{", {item: nothing, weight: 9}", "", "when:", "chance: 10%, when:"}},
		{"", []string{"{from: junk,", "{item: rag}, {item: bone,"}},
		{"", []string{"1%", "0", "level > 1", "level > 99", "hard: 5", "hard: 500"}},
		{"", []string{"{item: crown}", "{item: crown, copies: 2}, {item: hat}"}},
	} {
		err := loot.NothingLost(must(parse(rules)), must(parse(strings.NewReplacer(c.oldNew...).Replace(rules))))
		if c.want == "" {
			assert.NoError(t, err, c.oldNew)
		} else if first := new(loot.Error); assert.ErrorAs(t, err, &first, c.oldNew) {
			assert.Contains(t, first.Msg, c.want)
		}
	}
}

func TestNoExampleReloadsWithItsLastLinesCut(t *testing.T) {
	for _, name := range []string{"boss", "festival"} {
		text := strings.TrimSpace(string(must(os.ReadFile("../examples/loot/" + name + ".yaml"))))
		whole, loaded := must(parse(text)), 0
		for end, char := range text {
			if char != '\n' {
				continue
			}
			if cut, err := parse(text[:end]); err == nil {
				loaded++
				assert.Error(t, loot.NothingLost(whole, cut), text[:end])
			}
		}
		assert.Positive(t, loaded, name)
	}
}

func TestNoCutMakesARarePrizeCertain(t *testing.T) {
	const start = `pity: {p: {hard: 50}}
tables:
  junk: {groups: [{entries: [{item: rag}, {item: gem, chance: 1%, pity: p}]}]}
  boss:
    groups:
      - {mode: all, entries: [{item: gold}, {item: claw, chance: 40%}, {from: junk}]}
      - entries:
          - {item: hat, chance: 5%}
          - item: crown
`
	for _, end := range []string{
		"          - {item: nothing, weight: 99}",
		"          - {item: gold, weight: 99}",
		"          - {item: rag, weight: 99}",
		"          - {from: junk, weight: 99}",
		"          - {item: hat, count: 2}",
		"            chance: 1%",
		"            chance: 1%\n        mode: all",
		"        chance: 1%",
		"    chance: 1%",
		"            pity: p",
	} {
		whole, cut := must(parse(start+end)), must(parse(start))
		assert.ErrorContains(t, loot.NothingLost(whole, cut), `the table "boss"`, end)
	}
}

func TestJoinedEntriesAreNoLoss(t *testing.T) {
	const rules = "tables: {t: {groups: [{box: b, entries: [{item: a}, {item: b, copies: 2}]}]}}"
	split := strings.Replace(rules, "b, copies: 2}", "b}, {item: b}", 1)
	assert.NoError(t, loot.NothingLost(must(parse(split)), must(parse(rules))))
}

func TestZeroValuesNameTheirConstructor(t *testing.T) {
	for constructor, zero := range map[string]reflect.Value{
		"Compile": reflect.ValueOf(new(loot.Set)), "Set.Roller": reflect.ValueOf(new(loot.Roller)), "NewLive": reflect.ValueOf(new(loot.Live)),
	} {
		for i := range zero.NumMethod() {
			method := zero.Method(i)
			var args []reflect.Value
			for j := range method.Type().NumIn() {
				switch in := method.Type().In(j); in.Kind() {
				case reflect.Pointer:
					args = append(args, reflect.New(in.Elem()))
				case reflect.Interface:
					args = append(args, reflect.ValueOf(lucky))
				default:
					args = append(args, reflect.Zero(in))
				}
			}
			func() {
				defer func() { assert.Contains(t, recover(), constructor, zero.Type().Method(i).Name) }()
				method.Call(args)
			}()
		}
	}
}
