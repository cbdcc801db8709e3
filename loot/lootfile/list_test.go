package lootfile_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/lootfile"
)

// readList returns "item=weight" for each item, or else the error; and the notes.
// In text, " / " ends a line.
func readList(l lootfile.Loader, name, text string) (result, notes string) {
	l.Note = func(message string) { notes += message + "\n" }
	list, err := l.ReadList(name, strings.NewReader(strings.ReplaceAll(text, " / ", "\n")))
	if err != nil {
		return err.Error(), notes
	}
	var entries []string
	for i, item := range list.Items {
		entries = append(entries, fmt.Sprintf("%s=%v", item, list.Weights[i]))
	}
	return strings.Join(entries, " "), notes
}

func TestListsWithOneReading(t *testing.T) {
	for text, want := range map[string]string{
		"card_id,weight,is_pickup / 501,60,false / 502,30,false / 503,10,true": "501=60 502=30 503=10",
		"is_pickup,card_id,weight / TRUE,501,60 / FALSE,502,30":                "501=60 502=30",
		"name,count2020 / Alpha,60 / Beta,40":                                  "Alpha=60 Beta=40",
		"Result,Weight / int32,int32 / 结果,权重 / 3001,60 / 3002,180":             "3001=60 3002=180",
		"item,weight / HAWAIʻI,1 / MAUI,3":                                     "HAWAIʻI=1 MAUI=3",

		"item,weight / a,1 127/128 / b,1":                    "a=1.9921875 b=1",
		"a   1 1/2 / b   1":                                  "a=1.5 b=1",
		"item,weight (%) / a,12 1/2 / b,50 / c,37 1/2%":      "a=0.125 b=0.5 c=0.375",
		"# Item Name drop rate / Big old axe 3 / Iron axe 1": "Big old axe=3 Iron axe=1",

		"Roll,Encounter / 1,Rats / 2,Bandits / 3,Ogre / 4,Dragon": "Rats=1 Bandits=1 Ogre=1 Dragon=1",
		"Roll,Encounter / 2,Bandits / 4,Dragon / 3,Ogre / 1,Rats": "Bandits=1 Dragon=1 Ogre=1 Rats=1",
		"Rats,01-60 / Bandits,61-90 / Ogre,91-00":                 "Rats=60 Bandits=30 Ogre=10",
		"d100,Encounter / 01-60,Rats / 61-00,Ogre":                "Rats=60 Ogre=40",
		"1d6,Foe,Number / 1,Rats,3 / 2,Bats,2 / 3–6,Rats,1":       "Rats=5 Bats=1",
		"61-00 Ogre / 01-59 Giant Rats / 60 Bats":                 "Ogre=40 Giant Rats=59 Bats=1",

		`{"ash": 3, "oak": 1}`:                             "ash=3 oak=1",
		`{"version": 1.125, "#1": "1,5", "items": "1/2",}`: "version=1.125 #1=1.5 items=0.5",
	} {
		got, _ := readList(lootfile.Loader{}, "f", text)
		assert.Equal(t, want, got, text)
	}
}

func TestListsThatAsk(t *testing.T) {
	for _, c := range []struct {
		text, ask string
		answer    lootfile.Loader
		want      string
	}{
		{
			"ANNA     6.000  6.000     1 / BERT     5.000 11.000     2 / CARL     4.000 15.000     3 / DORA     1.000 16.000     4",
			"Loader.Weight", lootfile.Loader{Weight: "2", Decimal: "."}, "ANNA=6 BERT=5 CARL=4 DORA=1",
		},
		{"gacha_id,character_id,weight / 1,501,60 / 1,502,40", `"gacha_id" or "character_id" could be the item: choose one with Loader.Item`, lootfile.Loader{Item: "2"}, "501=60 502=40"},
		{"rarity,hero,weight / R,Ann,6 / R,Bo,3 / SR,Cy,1", `"rarity" or "hero" could be the item`, lootfile.Loader{Item: "hero"}, "Ann=6 Bo=3 Cy=1"},
		{"rarity,weight,hero / R,6,Ann / R,3,Bo / SR,1,Cy", `"rarity" or "hero" could be the item`, lootfile.Loader{Item: "3"}, "Ann=6 Bo=3 Cy=1"},
		{"card_id,weight,rarity / 501,60,R / 502,3,SSR", `"card_id" or "rarity" could be the item`, lootfile.Loader{Item: "1"}, "501=60 502=3"},
		{"1,Rats / 2,Bandits / 3,Ogre", "column 1 counts up like 1, 2, 3", lootfile.Loader{Weight: "1"}, "Rats=1 Bandits=2 Ogre=3"},
		{"name,rank / Al,2 / Bo,3 / Cy,1", `if "rank" holds the weights, say so with Loader.Weight`, lootfile.Loader{Weight: "rank"}, "Al=2 Bo=3 Cy=1"},
		{",foe / 0,Rats / 1,Bandits / 2,Ogre", "column 1 counts up like 1, 2, 3", lootfile.Loader{Weight: "1"}, "Rats=0 Bandits=1 Ogre=2"},
		{"1-4,Rats,3 / 5-6,Ogre,1", "column 1 or column 3 could be the weight", lootfile.Loader{Weight: "1"}, "Rats=4 Ogre=2"},
		{
			"##,id,desc,shown,bonus, / ##,编号,描述,,奖励, / ,1,礼物,,Single,7001 / ,2,奖品,,Single,7002",
			"no column is headed as the weight", lootfile.Loader{Item: "3", Weight: "2"}, "礼物=1 奖品=2",
		},
		{"city,q1 / Lyon,60 / Nice,40", "name the column with Loader.Weight", lootfile.Loader{Weight: "2"}, "Lyon=60 Nice=40"},
		{"city,2020 census / Lyon,60 / Nice,40", "give that name to Loader.Weight", lootfile.Loader{Weight: "2020 census"}, "Lyon=60 Nice=40"},
		{"a;1,234 / b;7", "Loader.Decimal", lootfile.Loader{Decimal: ","}, "a=1.234 b=7"},
	} {
		got, _ := readList(lootfile.Loader{}, "f", c.text)
		assert.Contains(t, got, c.ask)
		assert.NotContains(t, got, "--")
		got, _ = readList(c.answer, "f", c.text)
		assert.Equal(t, c.want, got)
	}
	got, _ := readList(lootfile.Loader{Weight: "2"}, "f", "name,count2020 / Alpha,60 / Beta,40")
	assert.Equal(t, "Alpha=60 Beta=40", got)
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"Ash,,Esche / Oak,,Eiche":            "no column holds weights",
		"item,weight / a, / b,":              `f:1:2: the weights are in "weight", which is empty`,
		"item,weight / \u200b,5 / b,1":       "f:2:1: the weight \"5\" has no item, or only an invisible one",
		"a 1 1/2 / b 1":                      "cannot tell where the item ends",
		"Rats,01-60 / Ogre,62-00":            `f:2:2: "62-00" starts at 62 where 61 is next`,
		"Rats,1-3 / Ogre,3-6":                `f:2:2: "3-6" starts at 3 where 4 is next`,
		"d20,Foe / 1-9,Rats / 10-19,Ogre":    `f:3:1: the ranges end at 19, but the die is "d20"`,
		"2d6,Foe / 2,Rats / 3,Bats / 4,Ogre": `f:2:1: "2" starts at 2 where 1 is next`,
		"d4,Foe / 1,Rats / 2,Bats / 4,Ogre":  `f:4:1: "4" starts at 4 where 3 is next`,
		"d100,Foe / 00-49,Rats / 50-99,Ogre": `f:2:1: "00-49" starts at 0 where 1 is next`,
		"d6,Foe / 3-Jan,Rats / 4-6,Ogre":     `f:2:1: the weight "3-Jan" is a date`,
		`{"ash": 3, "ash": 1}`:               `duplicate key "ash"`,
		`{"ash": 3, / "oak": "lots"}`:        `f:2: the weight "lots" of "oak" is not a number`,
		`{"ash": {"weight": 3}}`:             "this is not a weight list",
	} {
		got, _ := readList(lootfile.Loader{}, "f", text)
		assert.Contains(t, got, want, text)
	}
}

func TestNoRowIsLeftOutInSilence(t *testing.T) {
	got, notes := readList(lootfile.Loader{}, "f", "Words / item weight / the 50 / # a 30 / // b 10 / # c 5 / # rare ones / item weight / of 10")
	assert.Equal(t, "the=50 of=10", got)
	assert.Equal(t, []string{`f:1: skipped "Words"`, `f:4: skipped "a 30"`, `f:5: skipped "b 10"`, `f:6: skipped "c 5"`, `f:8: skipped "item weight"`},
		regexp.MustCompile(`(?m)^f:\d+: skipped ".*"`).FindAllString(notes, -1))

	_, notes = readList(lootfile.Loader{}, "f", "item,weight / a,1"+strings.Repeat(" / # b,2", 500))
	assert.Equal(t, 21, strings.Count(notes, "\n"))
	assert.Contains(t, notes, "f: skipped 480 more titles, comments and rows of the header")
}

func TestColumnsAreToldUnlessTheHeaderNamesBoth(t *testing.T) {
	for _, c := range []struct {
		text   string
		loader lootfile.Loader
		want   string
	}{
		{"item,weight / a,1", lootfile.Loader{}, ""},
		{"city,pop / a,1", lootfile.Loader{Item: "city", Weight: "pop"}, "f: took \"city\" for the item and \"pop\" for the weight\n"},
		{"a,1", lootfile.Loader{}, "f: took column 1 for the item and column 2 for the weight\n"},
		{"city,weight / a,1", lootfile.Loader{}, ""},
		{"city,weight,size / a,1,2.5", lootfile.Loader{}, "f: took \"city\" for the item and \"weight\" for the weight\nf: read as a weight list, which has no use for \"size\"\n"},
		{"name,old,new / a,1,2", lootfile.Loader{Weight: "3"}, "f: took \"name\" for the item and \"new\" for the weight\n"},
	} {
		_, notes := readList(c.loader, "f", c.text)
		assert.Equal(t, c.want, notes)
	}
}

func TestMapsAreWeightLists(t *testing.T) {
	want := files{"t.csv": "ash,3\noak,1\n"}.fingerprint(t)
	assert.Equal(t, want, files{"t.json": `{"ash": 3, "oak": 1}`}.fingerprint(t))
	assert.Equal(t, want, files{"t.yaml": "ash: 3\noak: 1\n"}.fingerprint(t))
	got, notes := readList(lootfile.Loader{}, "t.yaml", "007: 3 / oak: 1")
	assert.Equal(t, "007=3 oak=1", got+notes)
}

func TestChancesAreNotScaledIntoOnePick(t *testing.T) {
	for name, text := range map[string]string{
		"f.csv": "1/1 potion\n1/2 horn\n1/10 helm\n", "f.tsv": "gold,100%\npotion,50%\n", "f.yaml": "gold: 100%\npotion: 50%\n",
	} {
		files{name: text}.assertFaults(t, name+" the chances add up to 1")
	}
}

func TestDataLeftOutReachesTheProgram(t *testing.T) {
	set, err := lootfile.LoadFS(files{"a.csv": "pool_id,item,weight\n1,tin,7\n", "b.csv": "Ores\nitem,weight\ntin,1\n# lead,2\n", "c.yaml": "# to do\nvars:\n"}.fs())
	require.NoError(t, err)
	assert.Equal(t, `a.csv: read as a weight list, which has no use for "pool_id"
c.yaml: the file defines nothing, so it has no effect: write rules in it, or remove it
`, warnings(set))
}

func TestWorkbooksNeedTheirPackage(t *testing.T) {
	_, err := lootfile.LoadFS(files{"f.xlsx": "PK\x03\x04"}.fs(), "f.xlsx")
	assert.ErrorContains(t, err, "import package loot/lootfile/xlsx")
}

func TestDoubtsAreRefused(t *testing.T) {
	for _, c := range []struct {
		text     string
		loader   lootfile.Loader
		ask      string
		settled  lootfile.Loader
		thenRead string // "" if it takes an edit
	}{
		{text: "gold: 1,500", ask: `add a first line "sep=," if it parts cells, or else "sep=:"`},
		{text: "a,1% / b,9 / c,90%", ask: `f:2:2: the weight "9" has no % sign`},
		{text: "a,0.5 / b, / c,0.4", ask: `f:2:2: "b" has no weight`},
		{text: "item,chance / a,1% / b,5%", ask: `add up to 6%, not 100%`, settled: lootfile.Loader{Weight: "chance"}, thenRead: "a=0.01 b=0.05"},
		{text: "table,item,weight / army,bullet,3 / town,tin,4", ask: `"table" makes this a loot sheet, which is rolled, as by lots roll`},
		{text: "item,weight,when / a,3,night / b,4,", ask: `"when" makes this a loot sheet`},
		{text: "item,weight,count / a,3,2 / b,4,1", ask: `"count" makes this a loot sheet`},
		{text: "oak,3 / ash,5 / yew,2", loader: lootfile.Loader{Weight: "3"}, ask: "there is no column 3"},
		{text: "name,pool_id / chest,9001 / crate,17", ask: `if "pool_id" holds the weights`, settled: lootfile.Loader{Weight: "pool_id"}, thenRead: "chest=9001 crate=17"},
		{
			text: "epic,ring,1 / epic,belt,2 / epic,cape,3", loader: lootfile.Loader{Item: "2"}, ask: "if column 3 holds the weights",
			settled: lootfile.Loader{Item: "2", Weight: "3"}, thenRead: "ring=1 belt=2 cape=3",
		},
		{text: "name,chance,check / ash,60%, / oak,40%, / ,,1.0", ask: `f:4:3: "1.0" stands in "check" of a row with no item and no weight`},
	} {
		got, _ := readList(c.loader, "f", c.text)
		assert.Contains(t, got, c.ask)
		if c.thenRead != "" {
			got, _ = readList(c.settled, "f", c.text)
			assert.Equal(t, c.thenRead, got)
		}
	}
	_, notes := readList(lootfile.Loader{}, "f", "pool_id,item,weight / 1,a,3 / 2,b,1")
	assert.Contains(t, notes, `has no use for "pool_id"`)
}

func TestEncodingsAreNeverGuessed(t *testing.T) {
	for label, name := range map[string]string{"shift_jis": "薬草", "big5": "藥草", "windows-1251": "меч", "gbk": "药草", "windows-1252": "épée"} {
		text := encode(t, label, "item,weight\nash,1\n"+name+",3\n")
		got, _ := readList(lootfile.Loader{}, "f", text)
		assert.Regexp(t, "^f:3: .*Loader.Encoding.*"+strings.Replace(label, "gbk", "gb18030", 1), got)
		got, _ = readList(lootfile.Loader{Encoding: label}, "f", text)
		assert.Equal(t, "ash=1 "+name+"=3", got)
	}
	files{"f.yaml": "ash: 1\ncaf\xe9: 3\n"}.assertFaults(t, "f.yaml:2 save the file as UTF-8")
}

func TestRecordsAreWeightLists(t *testing.T) {
	want := files{"t.csv": "mug,3\npen,1\n"}.fingerprint(t)
	for _, c := range [][2]string{
		{"t.json", `[{"name":"mug","weight":3},{"name":"pen","weight":1}]`},
		{"t.json", `[{"Weight": "3", "id": 7, "name": " mug "}, {"name": "pen", "Weight": 1, "tags": []}]`},
		{"t.yaml", "- name: mug\n  weight: 3\n- {name: pen, weight: 1}\n"},
		{"t.yaml", "- mug: 3\n- pen: 1\n"},
		{"t.yaml", "- {gift: mug, votes: 3}\n- {gift: pen, votes: 1}\n"},
	} {
		assert.Equal(t, want, files{c[0]: c[1]}.fingerprint(t), c[1])
		got, _ := readList(lootfile.Loader{}, "-", c[1])
		assert.Equal(t, "mug=3 pen=1", got, c[1])
	}
	files{"t.yaml": "- {name: mug, weight: 3}\n- {name: pen}\n"}.assertFaults(t, `t.yaml:2 "pen" has no weight`)
	files{"t.yaml": "- {name: mug, weight: 1,500}\n"}.assertFaults(t, `t.yaml:1:25 "500" is a key with no value`)
	files{"t.yaml": "- {name: mug, weight: 3, count: 2}\n"}.assertFaults(t, `t.yaml has no use for "count"`)
}
