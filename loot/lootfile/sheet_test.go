package lootfile_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/lootfile"
)

const sheetVars = "vars: {luck: 0, kill: x}\n"

func TestFormsOfOneSheet(t *testing.T) {
	want := files{"f.yaml": sheetVars + `tables: {boss: {groups: [
  {name: a, mode: all, entries: [{item: gold, chance: 12.5%, count: 800-1200}]},
  {name: b, rolls: 2, unique: true, entries: [{item: 007, weight: 1500, when: kill == "火（大）"}, {item: string, weight: 1 + luck}]}]}}`}.fingerprint(t)
	const (
		header = "table,group,mode,rolls,unique,item,weight,chance,count,when\n"
		rows   = "boss,a,all,,,gold,,12.5%,800-1200,\n,b,,2,yes,007,1500,,,kill == \"火（大）\"\n,,,,,string,1 + luck,,,\n"
	)
	for name, text := range map[string]string{
		"clean":        header + rows,
		"title, types": "Drops v3,,,\n\n" + strings.ToUpper(header) + "string,string,enum,int,bool,string,float,float,string,string\n# comment\n" + rows + ",,,,\n",
		"Chinese":      "掉落表,分组,模式,次数,不重复,物品,权重,概率（万分比）,数量,条件,备注\nboss,a,独立,,,gold,,１２５０,８００～１２００,,金币\n,b,单选,２,是,007,1500,,,kill＝＝“火（大）”,\n,,,,,string,1＋luck,,,,\n",
		"unit above":   "表,组,模式,次数,唯一,物品,权重,概率(%),数量,条件\n" + header + strings.Replace(rows, "12.5%", "12.5", 1),
		"unit 1/10000": strings.Replace(header, "chance", "chance (1/10000)", 1) + strings.Replace(rows, "12.5%", "1250", 1),
		"German":       strings.ReplaceAll(header, ",", ";") + "boss;a;All;;FALSCH;gold;;12,5 %;800 - 1.200;TRUE\n;b;;2,0;WAHR;007;1.500;;;kill == '火（大）'\n;;;;;string;1 + luck;;;\n",
		"filled down":  header + "boss,a,all,,,gold,,1/8,'800-1200,\nboss,b,pick,2,yes,007,\"1,500\",,,kill == \"火（大）\"\nboss,b,pick,2.0,TRUE,string,1 + luck # lucky,,,\n",
		"out of order": header + "boss,a,all,,,,,,,\n,b,,,,007,1500,,,kill == \"火（大）\"\n,a,,,,gold,,0.125,800..1200,\n,b,,2,yes,string,1 + luck,,,\n",
		"no table":     "Item ID,Name,Count,Chance,Weight,Group,Mode,Rolls,Unique,When\ngold,Gold,800-1200,12.5%,,a,all,,,\n007,Spy,,,1500,b,,2,x,kill == \"火（大）\"\nstring,,,,1 + luck,,,,,\n",
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, want, files{"boss.csv": text, "vars.yaml": sheetVars}.fingerprint(t))
		})
	}
}

func TestListOrSheet(t *testing.T) {
	for text, entries := range map[string]string{
		"item,weight\na,1\nb,3\na,1\n":            "{item: a, weight: 2}, {item: b, weight: 3}",
		"item,count\na,1\nb,3\n":                  "{item: a, weight: 1}, {item: b, weight: 3}",
		"item,chance\na,25%\nb,75%\n":             "{item: a, weight: 0.25}, {item: b, weight: 0.75}",
		"a,1e-6\nnothing,1e30\n":                  "{item: a, weight: 1e-6}, {item: nothing, weight: 1e30}",
		"物品,权重,数量\na,1,2-4\na,3,5\n":              "{item: a, weight: 1, count: 2-4}, {item: a, weight: 3, count: 5}",
		"item,weight,chance\na,,5%\nb,1,\n":       "{item: a, chance: 5%}, {item: b, weight: 1}",
		"item,chance (%),mode\na,2 + luck,pick\n": "{item: a, chance: (2 + luck) / 100}",
		"table,item\nt,a\n,string\n,b\n":          "{item: a}, {item: string}, {item: b}",
	} {
		want := files{"f.yaml": sheetVars + "tables: {t: {groups: [{entries: [" + entries + "]}]}}"}.fingerprint(t)
		assert.Equal(t, want, files{"t.csv": text, "vars.yaml": sheetVars}.fingerprint(t), text)
	}
}

func TestSheetFaults(t *testing.T) {
	for text, want := range map[string]string{
		"table,item,count\nt,a,4-Feb\n":                 `:2:3 the count "4-Feb" is a date`,
		"table,item,count\nt,a,2月4日\n":                  ":2:3 is a date",
		"table,item,chance\nt,a,2026/1/3\n":             ":2:3 is a date",
		"table,item,weight\nt,a,2026-02-04\n":           ":2:3 is a date",
		"table,item,weight\nt,a,125472s\n":              `:2:3 "125472s"`,
		"table,item,weight\nt,a,#DIV/0!\n":              ":2:3 error value",
		"table,item,weight\nt,#N/A,1\n":                 ":2:2 error value",
		"table,item,chance\nt,a,5\n":                    `:2:3 (did you mean "5%"?)`,
		"table,item,chance (%)\nt,a,1% + 1\n":           ":2:3 has a unit, and so has its column",
		"table,item,chanse\nt,a,5%\n":                   `:1:3 unknown column "chanse" (did you mean "chance"?)`,
		"item,weight,cuont\na,5,2-4\n":                  `:1:3 unknown column "cuont" (did you mean "count"?)`,
		"table,item,weight,权重\nt,a,1,2\n":               ":1:4 and so is column 3",
		"table,weight\nt,1\n":                           `:1:1 needs a column headed "item" or "from"`,
		"table,item,weight\nt,a,1\nTotal,,1\n":          `:3:1 "Total" looks like a sum`,
		"table,item,weight\nt,a,1\n,合计,1\n":             ":3:2 looks like a sum",
		"table,item,weight\nt,a,1\n,,2\n":               ":3:3 needs an item",
		"table,item\n,a\nt,b\n":                         ":2:1 the first row must name its table",
		"table,mode,item\nt,all,a\n,pick,b\n":           `:3:2 mode is "pick" here but "all" on line 2`,
		"table,table_chance,item\nt,5%,a\nt,6%,b\n":     ":3:2 name a new table",
		"table,mode,item\nt,al,a\n":                     `:2:2 (did you mean "all"?)`,
		"table,unique,item\nt,maybe,a\n":                ":2:2 unique must be yes or no",
		"table,item,weight\nt,a,1,500\n":                `:2:4 "500" is past the last column`,
		"table,item,weight,\nt,a,1,500\n":               `:2:4 "500" is past the last column`,
		"table;item;weight\nt;a;1,500\n":                ":2:3 could be 1500 or 1.500",
		"table item weight chance\nt a 1 -\nt b - 5%\n": ":1 use commas",
		"table  item  weight\nt  a  1\n":                ":1:1 spaces cannot set apart",
		"table,item,weight\nt,a,5\n,b,\n":               `:3:2 "b" has no weight`,
		"table,item,weight\nt,a,1%\n,b,9\n,c,90%\n":     `:3:3 "9" has no % sign`,
		"table,item,count\nt,a,46057\n":                 ":2:3 46057 may be a range",
		"item,chance\na,5\nb,10\n":                      " the chances add up to 15,",
		"table,item\nt,Nothing\n":                       `:2:2 "Nothing" would be an item that drops`,
		"table,item\nboss,a\nBoss,b\n":                  `:3:1 "Boss" differs from "boss"`,
		"table,group,item\nt,g,a\n,ｇ,b\n":               `:3:2 "ｇ" differs from "g"`,
		"table,item\nt,a\n#t,b\n":                       `:3:1 "#t" could be an item or a comment`,
		"table,item\n\xc1\xfa,\xbd\xa3\n":               ":2 name its encoding with Loader.Encoding",
		"table,item,weight,box\nt,a,2,gold\n":           ":2:4 a box has copies",
		"table,item,value\nt,a,2\n,a,3\n":               ":3:3 give it one value",
		"table,item,chance (per kill)\nt,a,1\n":         ":2:3 is not known",
		"table,item,version\nt,a,2\n":                   ":2:3 version 2 is newer",
		"table,item,odds\nt,a,25%\n":                    `:2:3 unless they are under "odds"`,
		"item,Drop %,mode\nkey,1,all\n":                 `:2:2 unless they are under "Drop %"`,
		"table,item,Gewicht\nt,a,30\n,b,10\n":           `:2:3 unless they are under "Gewicht"`,
		"item,chance,mode\n物品,满值10000,模式\nkey,1,all\n":  `:3:2 the heading "满值10000" is not known`,
		"table,item,count\nt,a,#####\n":                 ":2:3 too narrow a column",
		"table,item,count\nt,a,#3\n":                    `:2:3 count "#3"`,
		"item,weight,count,note\na,1,500,2,\nb,1,1,\n":  `:2:3 the number could be "1" or "1,500"`,
		"table,x,item\n,y\n":                            " has a header but no rows",
		"table,item\n":                                  " has a header but no rows",
		"item,chance\na,5%\nb,10%\n":                    " the chances add up to 15%",
		"\xd0\xcf\x11\xe0\xa1":                          " an old or locked workbook",
		"PK\x03\x04":                                    " save it as CSV",
	} {
		t.Run(want, func(t *testing.T) { files{"f.csv": text}.assertFaults(t, "f.csv"+want) })
	}
}

func TestSheetNotes(t *testing.T) {
	for text, want := range map[string]string{
		"table,item,level\nt,a,5\n,b,6\n":     `f.csv:2:3: column 3, headed "level", is not one of a loot sheet's`,
		"table,item,rarity,weight\nt,a,5,1\n": `f.csv:2:3: column 3, headed "rarity", is not one of a loot sheet's`,
		"d6,item,count\n1-4,a,2\n5-6,b,1\n":   `f.csv: read as a weight list, which has no use for "count"`,
		"table,item\nt,a\n# t,b\n":            `f.csv:3: skipped "# t b" as a comment`,
	} {
		_, notes, err := files{"f.csv": text}.load(lootfile.Loader{})
		require.NoError(t, err)
		assert.Contains(t, notes, want)
	}
}

func TestSheetLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads two million rows")
	}
	files{"f.csv": "table,item\n" + strings.Repeat("t,a\n", 250_001)}.assertFaults(t, "f.csv:250002:1 the limit of 250000 rows")

	var tagged strings.Builder
	for i := range 125_002 {
		tagged.WriteString("t,i" + strconv.Itoa(i) + ",a;b;c;d;e;f;g;h\n")
	}
	files{"f.csv": "table,item,tags\n" + tagged.String()}.assertFaults(t, "f.csv:125003:3 the limit of 1000000 tags")

	var list strings.Builder
	for i := range 2_000_001 {
		list.WriteString("i" + strconv.Itoa(i) + ",5\n")
	}
	files{"f.csv": list.String()}.assertFaults(t, "f.csv:2000001 the limit of 2000000 items")
}

func TestAmountsAndBoxesInSheets(t *testing.T) {
	const gold = "{mode: all, entries: [{item: gold, chance: 100%, count: 200-500}]}"
	for text, groups := range map[string]string{
		"table,mode,item,chance,min,max\nt,all,gold,100%,200,500\n":     gold,
		"掉落表,模式,物品,概率,最小数量,最大数量\nt,独立,gold,100%,200,500\n":              gold,
		"item,weight,Min Count,Max Count\na,1,2,2\nb,3,,\nc,1,0,luck\n": "{entries: [{item: a, count: 2}, {item: b, weight: 3}, {item: c, count: 0..luck}]}",
		"table,rolls,item,count\nt,1＋luck,a,0..2 + luck\n,,b,'1～luck\n": "{rolls: 1 + luck, entries: [{item: a, count: 0..2 + luck}, {item: b, count: 1..luck}]}",
		"table,item,count\nt,a,\"max(1,luck)\"\n,b,(5 - luck)\n":        "{entries: [{item: a, count: 'max(1, luck)'}, {item: b, count: (5 - luck)}]}",
		"box,refill,item,copies\nbag,yes,a,\n,,b,\"1,000.0\"\n":         "{box: bag, refill: true, entries: [{item: a}, {item: b, copies: 1000}]}",
		"table,group,box,item,weight\nt,x,bag,a,\n,,,b,\n,y,,c,2\n":     "{name: x, box: bag, entries: [{item: a}, {item: b}]}, {name: y, entries: [{item: c, weight: 2}]}",

		// A game's own columns of these names are still left out.
		"table,item,weight,max\nt,a,2,9\n":                 "{entries: [{item: a, weight: 2}]}",
		"table,item,weight,count,min,max\nt,a,3,2,10,20\n": "{entries: [{item: a, weight: 3, count: 2}]}",
		"item,copies\na,2\nb,3\n":                          "{entries: [{item: a, weight: 2}, {item: b, weight: 3}]}",
		"item,weight,value\na,2,x\na,3,7\n":                "{entries: [{item: a, weight: 5}]}",
	} {
		want := files{"f.yaml": sheetVars + "tables: {t: {groups: [" + groups + "]}}"}.fingerprint(t)
		assert.Equal(t, want, files{"t.csv": text, "vars.yaml": sheetVars}.fingerprint(t), text)
	}
	for text, want := range map[string]string{
		"table,item,min,max\nt,a,2,\n":        ":2:4 has a min but no max",
		"table,item,min,max\nt,a,5,2\n":       ":2:3 runs backward",
		"table,item,count\nt,a,1-luck\n":      ":2:3 could be a range or a subtraction",
		"table,box,item,copeis\nt,b,a,2\n":    `:1:4 (did you mean "copies"?)`,
		"box,item,copies,weight\nb,a,2,3\n":   ":2:4 weight",
		"box,refill,item\nb,sometimes,a\n":    ":2:2 refill must be yes or no",
		"box,item,copies\nb,a,1\nother,c,1\n": `:3:1 box is "other" here but "b" on line 2`,
	} {
		t.Run(want, func(t *testing.T) { files{"f.csv": text, "vars.yaml": sheetVars}.assertFaults(t, "f.csv"+want) })
	}
}

func TestTagsAndValuesInSheets(t *testing.T) {
	set, _, err := files{
		"a.csv":  "table,item,tags,value\nt,crown,\"legend, hat\",5000\n,gem,,0.5\n,gem,,0.5\n,rock,,priceless\n",
		"b.csv":  "物品;权重;标签;价值\nore;1;metal;1,5\n",
		"c.csv":  "item,value\ntin,3\n",
		"z.yaml": "items:\n  crown: {name: Crown, tags: [gold]}\n  tin:\n    tags: metal, soft",
	}.load(lootfile.Loader{})
	require.NoError(t, err)
	assert.Equal(t, "Crown", set.Item("crown").Name)
	assert.ElementsMatch(t, []string{"gold", "legend", "hat"}, set.Item("crown").Tags)
	assert.Equal(t, []string{"metal"}, set.Item("ore").Tags)
	assert.ElementsMatch(t, []string{"metal", "soft"}, set.Item("tin").Tags)
	for item, want := range map[string]float64{"crown": 5000, "gem": 0.5, "rock": 0, "ore": 1.5, "tin": 0} {
		assert.Equal(t, want, set.Item(item).Value, item)
	}
	assert.Equal(t, `a.csv:5:4: the value "priceless" is not a number, and is left out
`, warnings(set))
}

func TestUnitsAndFieldNamesInChineseHeaders(t *testing.T) {
	for text, group := range map[string]string{
		"物品,掉率(万分),模式\nkey,1,all\n":  "mode: all, entries: [{item: key, chance: 0.01%}]",
		"物品,掉率(千分),模式\nkey,1,all\n":  "mode: all, entries: [{item: key, chance: 0.1%}]",
		"物品,掉率(百万分),模式\nkey,1,all\n": "mode: all, entries: [{item: key, chance: 0.0001%}]",

		"物品,数量,权重\nstring,number,number\noutId,outNum,share\nash,1,8\noak,2,2\n": "entries: [{item: ash, weight: 8}, {item: oak, weight: 2, count: 2}]",
	} {
		assert.Equal(t, files{"f.yaml": "tables: {t: {groups: [{" + group + "}]}}"}.fingerprint(t), files{"t.csv": text}.fingerprint(t), text)
	}
	files{"t.csv": "物品,掉率(亿分),模式\nkey,1,all\n"}.assertFaults(t, "t.csv:2:2 is not known")
}

func TestWeightsOnTwoScales(t *testing.T) {
	group := func(entries string) files {
		return files{"f.yaml": "tables: {t: {groups: [{entries: [\n" + entries + "]}]}}"}
	}
	for want, f := range map[string]files{
		`f.yaml:2:42 "9" has no % sign`: group("{item: a, weight: 1%}, {item: b, weight: 9}, {item: c, weight: 90%}"),
		`f.yaml:2:1 "a" has no weight`:  group("{item: a}, {item: b, weight: 0.5}, {item: c, weight: 0.4}"),
	} {
		f.assertFaults(t, want)
		_, _, err := f.load(lootfile.Loader{ForReplay: true})
		assert.NoError(t, err, "a game may have run these rules")
	}
	assert.Equal(t, group("{item: a, weight: 1}, {item: b, weight: 0.001}").fingerprint(t), group("{item: a}, {item: b, weight: 0.001}").fingerprint(t))
}
