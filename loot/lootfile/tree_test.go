package lootfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/lootfile"
)

// withEntry returns a file whose one entry starts at line 6, column 7.
func withEntry(entry string) string {
	return "vars: {hard: false, luck: 0, kill: x}\ntables:\n t:\n  groups:\n  - entries:\n    - " + entry + "\n"
}

const someTable = "tables: {t: {groups: [{entries: [{item: a}]}]}}\n"

func TestSpellingsOfOneTable(t *testing.T) {
	want := files{"f.yaml": `tables: {t: {groups: [{rolls: 2, unique: true, entries: [{item: "007", weight: 1}, {item: "🐉/", weight: 3}]}]}}`}.fingerprint(t)
	for name, text := range map[string]string{
		"floats.yaml":    "version: 1.0\ntables: {t: {groups: [{rolls: 2.0, unique: yes, mode: Pick, name: , entries: [{item: 007, weight: 1.0}, {item: 🐉/, weight: 3e0}]}]}}",
		"merges.yaml":    "x-a: &a {weight: 3, item: z}\nx-b: &b {weight: 9, count: 1}\ntables: {t: {groups: [{<<: {rolls: 2}, unique: True, entries: [{item: !!str 007}, {<<: [*a, *b], item: 🐉/}]}]}}",
		"directive.yaml": "%YAML 1.2\n# loot\n---\ntables: {t: {groups: [{rolls: 2, unique: true, entries: [{item: 007}, {item: 🐉/, weight: 3}]}]}}",
		"documents.yaml": "---\nvars:\n---\ntables: {t: {groups: [{rolls: 2, unique: true, entries: [{item: 007}, {item: 🐉/, weight: 3}]}]}}\n---\n",
		"escapes.json":   "{\"tables\":\t{\"t\"\n:{\"groups\":[{\"rolls\":2.0,\"unique\":true,\n\t\"entries\":[{\"item\":\"007\"},{\"item\":\"\\ud83d\\udc09\\/\",\"weight\":3}]}]}}}",
		"editor.json":    "// a \"note\n{\"$schema\": \"http://x/*\", /* b */ \"tables\": {\"t\": {\"groups\": [{\"rolls\": \"2\", \"unique\": true, \"entries\": [{\"item\": \"007\",}, {\"item\": \"🐉/\", \"weight\": 3}, // c\n]}]}}}",
	} {
		assert.Equal(t, want, files{name: text}.fingerprint(t), name)
	}
}

func TestScalarsStayAsTyped(t *testing.T) {
	set, _, err := files{"f.yaml": `
vars: {a: 25%, b: "5", c: no, d: TRUE, e: -1e3, f: "", g: 2024-02-04, h: 010}
items:
  1.50: {name: true, meta: {z: 007, y: [1.50, ~, True, "1", 2024-02-04, 12345678901234567890], 1: {}}}
` + someTable}.load(lootfile.Loader{})
	require.NoError(t, err)
	var vars []string
	for name, value := range set.NewVars().All() {
		text, err := value.MarshalJSON()
		require.NoError(t, err)
		vars = append(vars, name+"="+string(text))
	}
	assert.Equal(t, `a=0.25 b="5" c="no" d=true e=-1000 f="" g="2024-02-04" h=10`, strings.Join(vars, " "))
	assert.Equal(t, "true", set.Item("1.50").Name)
	assert.Equal(t, `{"z":"007","y":[1.50,null,true,"1","2024-02-04",12345678901234567890],"1":{}}`, string(set.Item("1.50").Meta))
}

func TestYAMLFaults(t *testing.T) {
	for text, want := range map[string]string{
		withEntry("item: a\n      when: !hard"):                                    `7:13 YAML takes "!hard" for a tag: put the whole value in quotes`,
		withEntry("item: a\n      when: ! hard"):                                   `7:13 YAML takes "!" for a tag`,
		withEntry("item: a\n      when: &w ! hard"):                                `7:13 YAML takes "!" for a tag`,
		withEntry("item: a\n      when: !\n        hard"):                          `7:13 YAML takes "!" for a tag`,
		withEntry("{item: 龙, when: ! hard}"):                                       `6:23 YAML takes "!" for a tag`,
		withEntry("item: a\n      when: !hard and luck > 1"):                       "7:13 in quotes",
		withEntry("item: a\n      when: !hard && luck > 1"):                        "7:13 in single quotes",
		withEntry("{item: a, when: !hard}"):                                        "6:23 quotes",
		withEntry("item: a\n      when: \"fire\" == kill"):                         "7:13 in single quotes",
		withEntry("{item: a, weight: min(1, luck), count: 2}"):                     `6:25 a comma splits "min(1, luck)" inside braces: put the whole value in quotes`,
		withEntry("{item: a, weight: max(1, 2, luck) * 2}"):                        `6:25 a comma splits "max(1, 2, luck) * 2"`,
		withEntry("{item: a, count: 1,000}"):                                       `6:24 a comma splits the number "1,000"`,
		withEntry("{item: a, chance: 0,5}"):                                        `6:25 a comma splits the number "0,5"`,
		withEntry("{item: a, weight:5}"):                                           "6:17 an ordinary space after it",
		withEntry("{itme: a}"):                                                     `6:8 unknown key "itme" (did you mean "item"?)`,
		withEntry("{item: a, colour: red}"):                                        "6:17 an entry has item, from, weight",
		withEntry("item: a\n      item: b"):                                        `7:7 duplicate key "item", first given at line 6`,
		withEntry("item: a\n      weight:"):                                        "7:14 weight is empty",
		withEntry("{item: null}"):                                                  `6:14 put "null" in quotes if that is a name`,
		withEntry("{item: a, count: [2, 4]}"):                                      "6:24 count must be a single value, not a list",
		withEntry("sword"):                                                         `6:7 an entry must be a set of keys and values, not "sword"`,
		withEntry("item: a\n      count: 2\n     weight: 1"):                       "8:6 not valid YAML",
		withEntry("item: a\n\tweight: 1"):                                          "7:1 indent with spaces",
		withEntry("item: Sword: long"):                                             "6:13 a value that has a colon",
		withEntry("item: \x1b[0m"):                                                 "6:13 control characters",
		withEntry("*nowhere"):                                                      "6:5 unknown anchor",
		"version:\u00a01\n" + someTable:                                            "1:9 no-break",
		"version:\u00a01\n\n# boss\n" + someTable:                                  "1:9 no-break",
		"%YAML 1.2\n" + someTable:                                                  "1:1 a line of --- under it",
		"version：1\n" + someTable:                                                  "1:8 full-width colon",
		"version: 2\nplanets: 9\n":                                                 "1:10 version 2 is newer",
		"version: one\n" + someTable:                                               `1:10 version "one" is not a whole number`,
		"common: &c {}\n" + someTable:                                              "1:1 start it with x-",
		"vars: {a: }\n" + someTable:                                                "1:11 needs a default",
		"vars: {a: .inf}\n" + someTable:                                            "1:11 finite",
		"pity: {p: {hard: 0}}\n" + someTable:                                       "1:18 hard must be a whole number from 1",
		"pity: {p: {ramp: {1.5: 1%}}}\n" + someTable:                               "1:19 must be a whole number",
		"pity: {p: {ramp: {1: 1%, 1.0: 2%}}}\n" + someTable:                        "1:26 two ramps",
		"pity: {p: {resets: q}}\n" + someTable:                                     `1:20 unknown track "q"`,
		"items: {a: {stack: maybe}}\n" + someTable:                                 "1:20 stack must be true or false",
		"items: {a: {meta: {k: 1, k: 2}}}\n" + someTable:                           "1:26 duplicate key",
		"x-a: &a [*a]\n":                                                           "1:10 inside its own anchor",
		"tables: [a]\n":                                                            "1:9 tables must be a set of keys and values, not a list",
		"tables: {t: {groups: {entries: []}}}\n":                                   "1:22 groups must be a list",
		"- a\n":                                                                    "1:1 a loot file must be",
		"x-e: &e {item: a, oops: 1}\ntables: {t: {groups: [{entries: [*e, *e]}]}}": "1:19 unknown key",
	} {
		t.Run(want, func(t *testing.T) { files{"f.yaml": text}.assertFaults(t, "f.yaml:"+want) })
	}
	files{"f.yaml": " \n"}.assertFaults(t, "f.yaml the file is empty")
	files{"f.yaml": withEntry("item: a! b\n      when: luck > 1 && ! hard # ! no")}.fingerprint(t)
}

func TestJSONFaults(t *testing.T) {
	for text, want := range map[string]string{
		"{\"tables\": {\n\t\"龙\": {\"groups\": [{\"entries\": [{\"item\": \"a\", \"item\": \"b\"}]}]}}}": `2:46 duplicate key "item"`,
		`{"tables": {"t": {"groups": [{"entries": [{"item": "a", "weight": null}]}]}}}`:                  "1:67 weight is null",
		"{/* 龙 */ \"a\" 1}": "1:14 not valid JSON",
		"{\n\"a\": “b”}":    `2:6 unexpected "“"`,
		`{"a": [1,,2]}`:     "1:10 not valid JSON",
		`{} {}`:             "1:4 not valid JSON",
		`{"a": 1 /* open`:   "1:9 not valid JSON",
		`{"tables": {`:      "1:13 unexpected end",
		`{"version": 2.0}`:  "1:13 version 2 is newer",
		`["coin"]`:          "1:1 a loot file must be",
	} {
		t.Run(want, func(t *testing.T) { files{"f.json": text}.assertFaults(t, "f.json:"+want) })
	}
}

func TestTreeLimits(t *testing.T) {
	refused := func(name, text, want string) {
		t.Helper()
		_, _, err := files{name: text}.load(lootfile.Loader{})
		require.ErrorContains(t, err, want)
	}
	bomb, merges, chain := "x-0: &a0 [x]\n", "x-0: &a0 {k: v}\n", "x-0: &a0 x\n"
	for i := 1; i <= 120; i++ {
		many := strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9)
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, many)
		merges += fmt.Sprintf("x-%d: &a%[1]d {<<: [%s]}\n", i, many)
		chain += fmt.Sprintf("x-%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	long := "x-a: &a " + strings.Repeat("x", 1<<17) + "\nitems: {a: {meta: [" + strings.Repeat("*a,", 2000) + "]}}"
	for _, text := range []string{bomb, merges, long} {
		refused("f.yaml", text, "aliases expand to more than the limit of 500000 values")
	}
	refused("f.yaml", chain, "deeper than the limit of 100")
	for _, name := range []string{"f.yaml", "f.json"} {
		nested := func(depth int) string {
			return `{"tables": {"t": {"groups": [{"entries": [{"item": "a"}]}]}}, "items": {"a": {"meta": ` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}}}"
		}
		files{name: nested(97)}.fingerprint(t)
		refused(name, nested(98), "deeper than the limit of 100")
		refused(name, nested(20_000), "deeper than the limit of 100")
		refused(name, "["+strings.Repeat("1,", 1_000_000)+"]", "more than the limit of 1000000 lines, commas")
		refused(name, strings.Repeat(" ", 16<<20+1), "larger than the limit of 16 MiB")
	}
	refused("f.yaml", strings.Repeat(strings.Repeat("- ", 90)+"a\n", 40_000), "more than the limit of 1000000 lines")
	refused(strings.Repeat("d/", 33)+"f.csv", "a,1", "folders nest deeper than the limit of 32")
}

func TestConditionsInCapitals(t *testing.T) {
	const rules = "tables: {t: {when: %[1]s, groups: [{when: %[1]s, entries: [{item: True, when: %[2]s}]}]}}"
	assert.Equal(t,
		files{"f.yaml": fmt.Sprintf(rules, "true", "false")}.fingerprint(t),
		files{"f.yaml": fmt.Sprintf(strings.Replace(rules, "True", "'True'", 1), "True", "FALSE")}.fingerprint(t))
}

func BenchmarkLoad(b *testing.B) {
	for _, form := range []struct{ name, head, table, tail string }{
		{"f.yaml", "tables:\n", "  t%d:\n    groups:\n      - entries:\n          - {item: a%[1]d, weight: 3}\n          - {item: b, chance: 5%%, count: 2-4}\n", ""},
		{"f.json", `{"tables":{`, `"t%d":{"groups":[{"entries":[{"item":"a%[1]d","weight":3},{"item":"b","chance":"5%%","count":"2-4"}]}]},`, "}}"},
		{"f.csv", "table,item,weight,chance,count\n", "t%d,a%[1]d,3,,\n,b,,5%%,2-4\n", ""},
	} {
		for _, tables := range []int{1000, 10_000} {
			var text strings.Builder
			for i := range tables {
				fmt.Fprintf(&text, form.table, i)
			}
			fsys := files{form.name: form.head + text.String() + form.tail}.fs()
			b.Run(fmt.Sprintf("%s/%d", form.name[2:], tables), func(b *testing.B) {
				for b.Loop() {
					_, err := lootfile.LoadFS(fsys)
					require.NoError(b, err)
				}
			})
		}
	}
}
