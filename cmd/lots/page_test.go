package main

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const chineseNames = "testdata/names-zh.yaml"

// shown returns the text of a page, with a line for each paragraph or row.
func shown(page string) string {
	for _, step := range [][2]string{{`(?s)<style>.*</style>`, ""}, {`</t[hd]>`, " | "}, {`</(dt|dd|li)>`, " "}, {`<[^>]*>`, ""}, {` \| \n`, "\n"}} {
		page = regexp.MustCompile(step[0]).ReplaceAllString(page, step[1])
	}
	return html.UnescapeString(page)
}

func assertShows(t *testing.T, page string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		assert.Contains(t, shown(page), want)
	}
}

func TestPageForPlayers(t *testing.T) {
	o := lots(t, "odds", gacha, "-t", "pull", "--publish", "-", "--title", "Winter <Wishes>")
	assertShows(t, o.stdout,
		"\nWinter <Wishes>\n",
		"Any 10 rolls in a row give at least one legend or epic.",
		"Any 80 rolls in a row give at least one legend.",
		"Any 160 rolls in a row give at least one Ember Witch.",
		"A drop of legend here has a base chance of 50% to be Ember Witch. Of any 2 drops of legend in a row here, at least one is Ember Witch.",
		"in a run of rolls without legend, each one from number 60 on adds 4 percentage points to the chance of legend.",
		"Item | Base rate | Rate with pity |",
		"\nlegend total | 0.8% | 1.9",
		"\nEmber Witch | 0.4% | 1.3",
		"\nOther items\nStardust ×15 | 93.2% |")
	assert.NotRegexp(t, `\b(pull|witch|featured|level|season|track|attempt|crown)\b|Crown|<svg `, o.stdout[strings.Index(o.stdout, "</style>"):])
	assert.Contains(t, o.stderr, "unless --names has them: tag:epic, tag:legend")

	assertShows(t, succeed(t, "odds", gacha, "-t", "ten_pull", "--publish", "-", "--unit", "ten-pull"),
		"Every ten-pull gives at least one legend or epic.*", "* This holds if you make no other kind of draw", "Any 16 ten-pulls in a row give at least one Ember Witch.")
	assertShows(t, succeed(t, "odds", edited(t, gacha, "ramp: {60: 4%}, hard: 80, ", ""), "-t", "pull", "--publish", "-"),
		"Of any 2 drops of legend in a row here, at least one is Ember Witch.")
	assertShows(t, succeed(t, "odds", gacha, "-t", "summer", "--publish", "-"),
		"Your first 10 rolls give at least one Summer Crown.", "\nSummer Crown | 10% |", "\nGem ×10 | 3\nA draw that can give epic | 6\nAll prizes | 10")

	warned := lots(t, "odds", edited(t, gacha, "{item: knight}", "{item: knihgt}"), "-t", "pull", "--publish", "-")
	assert.Contains(t, warned.stderr, "warning:")
}

func TestPageNamesOneRoll(t *testing.T) {
	tenPull := tempFile(t, "t.yaml", "tables: {t: {groups: [{rolls: 10, entries: [{item: hero, chance: 3%}]}]}}")
	o := lots(t, "odds", tenPull, "--publish", "-", "--lang", "zh")
	assertShows(t, o.stdout, "26.258%", "每次整轮抽取可包含多次判定")
	assert.NotContains(t, o.stdout, "单次")
	assert.Contains(t, o.stderr, "--unit")
	assertShows(t, succeed(t, "odds", tenPull, "--publish", "-", "--lang", "zh", "--unit", "十连"), "每次十连至少获得一个")
	assertShows(t, succeed(t, "odds", banner, "--publish", "-", "--unit", "wish/wishes"), "one wish gives", "Any 90 wishes in a row")
}

func TestPageHasARowForEachPrize(t *testing.T) {
	rules := tempFile(t, "t.yaml", "tables: {t: {groups: [{entries: [{item: gem, weight: 90}, {item: gem, count: 1000}, {item: gold, weight: 9}]}]}}")
	assertShows(t, succeed(t, "odds", rules, "--publish", "-"), "Odds\n", "\ngem ×1,000 | 1% | 1 in 100\ngold | 9% | 1 in 11.11\ngem | 90% |")
	assertShows(t, succeed(t, "odds", edited(t, rules, "{entries:", "{rolls: 2, entries:"), "--publish", "-"), "Average count\n", "\ngold | 17.19% | 1 in 5.817 | 0.18\n")
}

func TestPageSaysWhatItsFiguresSuppose(t *testing.T) {
	o := lots(t, "odds", "-t", "t", "--publish", "-", tempFile(t, "rules.yaml", `
pity: {p: {hard: 10}}
tables:
  t: {chance: 50%, groups: [{entries: [{from: box, chance: 5%, pity: p}]}]}
  box: {groups: [{box: b, entries: [{from: extras, count: 2}]}]}
  extras: {groups: [{mode: all, entries: [{item: a, chance: 1%}, {item: b, chance: 2%}]}]}`))
	assertShows(t, o.stdout, "The base rate is for a full box", "supposes that no box runs out", "\n2 draws that can give a or b | 1\n")
	assert.Contains(t, o.stderr, "no guarantee for the hard limit of p")
}

func TestChinesePagesHaveNoEnglish(t *testing.T) {
	for _, args := range []string{
		"odds -t pull --publish -", "odds -t summer --publish -", "odds -t ogre --publish -",
		"odds -t ogre --var level=1..60 --until tag:epic --rolls 5 --html -",
		"simulate -t summer --until bow --until fan --rolls 5 -n 1000 --html -",
	} {
		o := lots(t, append(strings.Fields(args), gacha, "--lang", "zh", "--title", "冬日祈愿", "--names", chineseNames)...)
		require.Equal(t, exitOK, o.status, o.stderr)
		assert.NotContains(t, o.stderr, "--names")
		assert.Contains(t, o.stdout, `<html lang="zh-CN">`)
		text, _, _ := strings.Cut(shown(o.stdout), "规则版本")
		assert.NotRegexp(t, `[A-Za-z]`, text, args)
	}
	assertShows(t, succeed(t, "odds", gacha, "-t", "ogre", "--publish", "-", "--lang", "zh_CN", "--names", chineseNames), "等级 1 季节 冬季")
}

func TestPageForDesigner(t *testing.T) {
	dir := t.TempDir()
	designer, players := filepath.Join(dir, "designer.html"), filepath.Join(dir, "players.html")
	for range 2 { // each replaces its own kind
		succeed(t, "odds", gacha, "-t", "pull", "--until", "witch", "--copies", "2", "--rolls", "100", "--html", designer, "--publish", players)
	}
	assertShows(t, readFile(t, designer), "Any 160 rolls", "a new player's first 100 rolls", "\nEmber Witch ×2\n", "At most 320", "track featured, in table legend")
	assert.Equal(t, 1+3, strings.Count(readFile(t, designer), "<figure"), "the goal, and each track")
	assert.Equal(t, succeed(t, "odds", gacha, "-t", "pull", "--publish", "-"), readFile(t, players))

	page := succeed(t, "odds", gacha, "-t", "ogre", "--var", "level=1..60", "--html", "-")
	assertShows(t, page, "level 1 to 60", "Odds by level", "Lowest 2.5% Highest 25%", "Lowest 0% Highest 1%")
	assertShows(t, succeed(t, "odds", gacha, "-t", "epic", "--var", "level=1..3", "--html", "-"), "Storm Bow Chance | 50%")
}

func TestRangeWhoseTagsGoOutOfReach(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the limit on states")
	}
	t.Parallel()
	o := lots(t, "odds", "--var", "level=0..1", "--html", "-", tempFile(t, "rules.yaml", `
vars: {level: 0}
items: {a: {tags: [rare]}, b: {tags: [rare]}}
pity: {p: {hard: 3001}, q: {hard: 3011}}
tables:
  t:
    groups:
      - entries: [{item: a, chance: (1 - level) * 1%, pity: p}]
      - entries: [{item: b, chance: (1 - level) * 1%, pity: q}]
`))
	assert.Contains(t, o.stderr, "tags are left out")
	assertShows(t, o.stdout, "Odds by level")
	assert.NotContains(t, shown(o.stdout), "any rare")
}

func TestNamesOnPagesStayText(t *testing.T) {
	const attack = "<i id=injected>%s\u202e"
	rules := edited(t, hostile, "plain: {", "plain: {tags: [\"<i id=injected>\"], ", "chance: 10%", `chance: 'if(mood == "", 0, 10%)'`)
	names := tempFile(t, "names.json", `{"=1+1": "`+attack+`", "var:mood": "`+attack+`"}`)
	for _, flags := range [][]string{{"--publish", "-"}, {"--html", "-", "--rolls", "3", "--until", "=1+1", "--until", "tag:<i id=injected>"}} {
		for _, lang := range []string{"en", "zh"} {
			page := succeed(t, append([]string{"odds", rules, "--title", attack, "--names", names, "--lang", lang}, flags...)...)
			assert.NotRegexp(t, "<[a-z0-9]+ id=injected|<script|[\x1b\u202e]|%!|ZgotmplZ", page)
			assertShows(t, page, `<i id=injected>%s\u202e | `)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("witch: 魔女\ntag:legend: \"<script>\"\n1001: 7\n")
	f.Add("\ufeff{\"var:level\": \"\\u001b\"}")
	f.Fuzz(func(t *testing.T, names string) {
		o := lotsWithInput(t, names, "odds", gacha, "-t", "ogre", "--publish", "-", "--names", "-")
		require.NotRegexp(t, "<script|\x1b", o.stdout)
		require.NotContains(t, o.stderr, "\x1b")
		if o.status != exitOK {
			require.Contains(t, o.stderr, "standard input")
		}
	})
}
