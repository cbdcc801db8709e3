package sheet

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An outcome is all that reading a list gives, as text. Its notes leave out the one that names the columns.
type outcome struct{ list, notes, errors string }

func place(line, column int) string {
	return strings.ReplaceAll(fmt.Sprintf("f:%d:%d: ", line, column), ":0", "")
}

func read(in io.Reader, opts Options) (List, outcome) {
	var notes, faults, entries []string
	opts.Notef = func(line int, format string, args ...any) {
		if message := fmt.Sprintf(format, args...); !strings.HasSuffix(message, "for the weight") {
			notes = append(notes, place(line, 0)+message)
		}
	}
	var list List
	r, err := NewTextReader(in, opts)
	errs := []*Error{err}
	if err == nil {
		list, errs = r.ReadList(MaxLines, nil)
	}
	for _, err := range errs {
		if err.Cause != nil {
			err.Message = err.Cause.Error()
		}
		faults = append(faults, place(err.Line, err.Column)+err.Message)
	}
	for i, item := range list.Items {
		entries = append(entries, fmt.Sprintf("%s=%.10g", item, list.Weights[i]))
	}
	return list, outcome{strings.Join(entries, "|"), strings.Join(notes, "\n"), strings.Join(faults, "\n")}
}

func readText(text string, opts Options) outcome {
	_, got := read(strings.NewReader(text), opts)
	return got
}

func TestFormsOfOneList(t *testing.T) {
	for name, text := range map[string]string{
		"clean":                "item,weight\nIron Sword,12.5\nshield,1500\n",
		"no header":            "Iron Sword,12.5\nshield,1500",
		"CRLF":                 "item,weight\r\nIron Sword,12.5\r\nshield,1500\r\n",
		"CR":                   "item,weight\rIron Sword,12.5\rshield,1500\r",
		"mixed line ends":      "item,weight\r\nIron Sword,12.5\rshield,1500\n\x1a",
		"semicolons":           "item;weight\nIron Sword;12,5\nshield;1.500\n",
		"semicolons, bare":     "Iron Sword;12,5\nshield;1 500,0\n",
		"tabs":                 "Iron Sword\t12.5\nshield\t1,500\n",
		"padded tabs":          "Iron Sword \t 12.5\nshield \t 1500\n",
		"tabs to line up":      "item\t\tweight\nIron Sword\t12.5\nshield\t\t1500\n",
		"tabs and spaces":      "Iron Sword\t12.5\nshield 1500\n",
		"comma and tab":        "Iron Sword,\t12.5\nshield,\t1500\n",
		"single spaces":        "Iron Sword 12.5\nshield 1500\n",
		"spaces and header":    "item weight\nIron Sword 12.5\nshield 1,500\n",
		"spaces, weight 1st":   "12.5 Iron Sword\n1500 shield\n",
		"spaces and quotes":    "\"Iron Sword\" 12.5 # sharp\nshield 1500\n",
		"spaces and title":     "Drops of the boss\nitem weight\nIron Sword 12.5\nshield 1500\n",
		"spaces before a unit": "item weight (%)\nIron Sword 1250\nshield 150000\n",
		"header again":         "item,weight\nIron Sword,12.5\nItem,WEIGHT\nshield,1500\n",
		"aligned":              "Item Name    Weight\nIron Sword     12,5\nshield        1.500\n",
		"dashes and signs":     "Iron Sword - 12.5\nshield = 1500\n",
		"full-width colons":    "Iron Sword：12.5\nshield：1500\n",
		"uniq -c":              "   12.5 Iron Sword\n   1500 shield\n",
		"Markdown":             "| item | weight |\n|---|--:|\n| Iron Sword | 12.5 |\n| shield | 1500 |\n",
		"code fence":           "```csv\nitem,weight\nIron Sword,12.5\nshield,1500\n```\n",
		"full-width commas":    "Iron Sword，１２．５\nshield，１５００\n",
		"Excel's hint":         "sep=;\nitem;weight\nIron Sword;12.5\nshield;1500\n",
		"all in quotes":        "\"item\",\"weight\"\n\"Iron Sword\", \"12.5\"\n\"shield\",\"1,500\"\n",
		"blank rows":           "\n\nitem,weight\n\n  \nIron Sword,12.5\n,\nshield,1500\n,,\n\n",
		"stray spaces":         " item , weight \n Iron Sword\u00a0, 12.5\u3000\nshield,\u200b1500\n",
		"empty columns":        ",item,weight,,\n,Iron Sword,12.5,,\n,shield,1500,,\n",
		"comments":             "# it's \"odd\n// two\n#three\nitem,weight\nIron Sword,12.5 # sharp\n# bow,3\n\"# a, b\",\nshield,1500,# round\n",
		"long preamble":        strings.Repeat("# licence\n\n", 50_000) + "Iron Sword;12.5\nshield;1500\n",
		"long interlude":       "item;weight\n" + strings.Repeat("# old row\n\n", 50_000) + "Iron Sword;12.5\nshield;1500\n",
		"colons":               "Iron Sword: 12.5\nshield: 1500\n",
		"colons and header":    "item: weight\nIron Sword: 12.5\nshield: 1500\n",
		"colons and commas":    "Iron Sword: 12,5\nshield: 1500\n",
		"bars and commas":      "| Iron Sword | 12,5 |\n| shield | 1500,0 |\n",
		"aligned row numbers":  "#  item        weight\n1  Iron Sword  12.5\n2  shield      1500\n",
		"hint under a comment": "# saved\n\"sep=|\",\nIron Sword|12.5\nshield|1500\n",
		"title of known names": "Items, weights\nitem;weight\nIron Sword;12.5\nshield;1500\n",
		"qualified weight":     "物品名称,出现权重,等级\nIron Sword,12.5,1\nshield,1500,2\n",
		"comment as header":    "# item,weight,level\nIron Sword,12.5,1\nshield,1500,2\n",
		"title":                "Drops for 2024,\n,\nItem,WEIGHT\nIron Sword,12.5\nshield,1500\n",
		"title with a comma":   "Drops, by boss\nitem;weight\nIron Sword;12.5\nshield;1500\n",
		"types":                "item,weight\nstring,float\nIron Sword,12.5\nshield,1500\n",
		"translation below":    "item,weight\n道具的名字,抽中的权值\nstring,int\ncs,s\nIron Sword,12.5\nshield,1500\n",
		"translation above":    "物品,权重\nitem,weight\nIron Sword,12.5\nshield,1500\n",
		"types above":          "string,int\nitem,weight\nIron Sword,12.5\nshield,1500\n",
		"Luban":                "##var,name,weight\n##type,string,int\n,Iron Sword,12.5\n,shield,1500\n",
		"units row":            "item,weight\n,-\nIron Sword,12.5\nshield,1500\n",
		"two-line header":      "\"item\n物品\",\"weight\n权重\"\nIron Sword,12.5\nshield,1500\n",
		"weight first":         "weight,item\n12.5,Iron Sword\n1500,shield\n",
		"weight first, bare":   "12.5,Iron Sword\n1500,shield\n",
		"notes":                "note,item,weight,level\n\"a,\nb\",Iron Sword,12.5,3\n,shield,1500,4\n",
		"Chinese":              "序号,名称,数量,权重,备注\n1,Iron Sword,1,12.5,\n2,shield,2,1500,好\n",
		"Chinese, count only":  "物品,数量\nIron Sword,12.5\nshield,1500\n",
		"row numbers":          "#,item,weight\n1,Iron Sword,12.5\n2,shield,1500\n",
		"pandas":               ",weight\nIron Sword,12.5\nshield,1500\n",
		"year column":          "item,weight,2024\nIron Sword,12.5,1\nshield,1500,2\n",
		"repeats":              "Iron Sword,10\nshield,1500\nIron Sword,2.5\n",
		"two files joined":     "\ufeffitem,weight\nIron Sword,12.5\n\ufeffitem,weight\nshield,1500\n",
		"unit":                 "item,weight (%)\nIron Sword,1250\nshield,150000%\n",
	} {
		t.Run(name, func(t *testing.T) {
			want := outcome{list: "Iron Sword=12.5|shield=1500"}
			got := readText(text, Options{})
			want.notes = got.notes
			assert.Equal(t, want, got)
			_, trickled := read(iotest.OneByteReader(strings.NewReader(text)), Options{})
			assert.Equal(t, want, trickled)
		})
	}
}

func TestListsAndTheirNotes(t *testing.T) {
	for _, c := range []struct {
		text       string
		opts       Options
		list, note string
	}{
		{text: "id,weight\n007,1\n7,2\n1e3,3\n=\"0042\",4\n", list: "007=1|7=2|1e3=3|0042=4"},
		{text: "5,1001\n7,1002\n", opts: Options{Weight: "1"}, list: "1001=5|1002=7"},
		{text: "caf\u00e9,1\ncafe\u0301,2\n", list: "café=3"},
		{text: "The \"Big\" One,9\n6\" nail,2\n\"say \"\"hi\"\"\",3\n\"#1 fan\",4\n", list: `The "Big" One=9|6" nail=2|say "hi"=3|#1 fan=4`},
		{text: "name,5\nweight,3\nnote,2\nstring,1\nc,4\n", list: "name=5|weight=3|note=2|string=1|c=4"},
		{text: "a,0\nb,-0\nc,1\n", list: "a=0|b=0|c=1"},
		{text: "a,25%\nb,1/128\nc,1e-4%\nd,5‰\n", list: "a=0.25|b=0.0078125|c=1e-06|d=0.005"},
		{text: "物品,概率（万分比）\na,2500\nb,75%\n", list: "a=0.25|b=0.75"},
		{text: "item,chance\n,%\na,25\nb,75\n", list: "a=0.25|b=0.75", note: `f:2: skipped "%" as part of the header`},
		{text: "a,\"1,234\"\nb,\"4,779,736\"\n", list: "a=1234|b=4779736"},
		{text: "a,1.234\nb,5\n", list: "a=1.234|b=5"},
		{text: "name,People 2020\na,5\n", list: "a=5"},
		{text: "a;1,234\nb;7\na;1\nc;0,5\n", list: "a=2.234|b=7|c=0.5"},
		{text: "a;1,234\nb;7\n", opts: Options{Decimal: ","}, list: "a=1.234|b=7"},
		{text: "a;1,234\nb;7\n", opts: Options{Decimal: "."}, list: "a=1234|b=7"},
		{text: strings.Repeat("a;1,000\n", sampleRows) + "b;0.5\n", list: "a=200000|b=0.5"},
		{text: strings.Repeat("a;1\n", sampleRows) + "b;0,5\n", list: "a=200|b=0.5"},
		{text: "a 500\nb 1,5\n", list: "a=500|b=1.5"},
		{text: "sep=,\nLevel 1,250\nLevel 2,100\n", list: "Level 1=250|Level 2=100"},
		{text: "Level 1,0.5\nLevel 2,0\n", list: "Level 1=0.5|Level 2=0"},
		{text: "Potion 2 10\nIron Sword 5\n", list: "Potion 2=10|Iron Sword=5"},
		{text: "Iron Sword 10\nGold Coin 5\n", list: "Iron Sword=10|Gold Coin=5"},
		{text: "fruit,votes\napple,3\n", list: "apple=3"},
		{text: "fruit,votes\napple,3\n", opts: Options{Weight: "Votes"}, list: "apple=3"},
		{text: "city,2010,2020\nLyon,1,2\n", opts: Options{Weight: "2020"}, list: "Lyon=2"},
		{text: "city,code,old,new\nLyon,LY,1,2\n", opts: Options{Item: "code", Weight: "4"}, list: "LY=2"},
		{text: "minecraft:stone: 3\nPotion 2: 1,5\n", list: "minecraft:stone=3|Potion 2=1.5"},
		{text: "weight: item: note\n3: c: \n1: Potion 2: very rare\n", list: "c=3|Potion 2=1"},
		{text: "item | weight\n\"a\" | \"1,5\" \n\"b\"\" | c\" | 2\n", list: `a=1.5|b" | c=2`},
		{text: "item   weight   level\nPotion 2   5   1\nash   7   2\n", opts: Options{Weight: "2"}, list: "Potion 2=5|ash=7"},
		{text: "weight (%) card\n3 oak\n20 ash\n", list: "oak=0.03|ash=0.2"},
		{text: "the,90\ntotal,7\nzebra,1\n", list: "the=90|total=7|zebra=1", note: `f:2: took "total" for an item`},
		{text: "Grade B- 5\nAxe - Red 2\n", list: "Grade B-=5|Axe - Red=2"},
		{text: "Smith, Jo 5\nDoe, Al 3\nBo 1\n", list: "Smith, Jo=5|Doe, Al=3|Bo=1"},
		{text: "a,0.5\nb,1.5\nc,2.5\n", list: "a=0.5|b=1.5|c=2.5"},
		{text: "1st prize 1\n2nd prize 3\n", list: "1st prize=1|2nd prize=3"},
		{text: ";权重 物品ID\n5 1001\n15 1002\n", list: "1001=5|1002=15"},
		{text: "\"Item Name\" Weight\nIron Sword 5\nGold Coin 1\n", list: "Iron Sword=5|Gold Coin=1"},
		{text: "item weight note\nbow 5 long\nPotion 2 10\n", opts: Options{Weight: "2"}, list: "bow=5|Potion=2"},
		{text: "item name weight\n1001 sword 5\n", list: "1001=5"},
		{text: ";a;1\n;b;2\n", list: "a=1|b=2"},
		{text: "POÇÃO,1\nsummer,1\n总督,2\n", list: "POÇÃO=1|summer=1|总督=2"},
		{text: "fruit votes\nstring int\napple 3\n", opts: Options{Weight: "votes"}, list: "apple=3", note: `f:2: skipped "string int"`},
		{text: "#fruit,votes\napple,3\n", opts: Options{Weight: "votes"}, list: "apple=3"},
		{text: "Drop table for the boss\nItem Population\nbow 5\n", list: "bow=5", note: `f:1: skipped "Drop table for the boss" as a title`},
		{text: "Tier: 5  1/10\nTier: 7  1/2\n", list: "Tier: 5=0.1|Tier: 7=0.5"},
		{text: "   12 Iron Sword\n    3 Long Bow\n", opts: Options{Item: "2"}, list: "Iron Sword=12|Long Bow=3"},
		{text: "# city weight\n1 Rome 20\n2 New York 5\n", opts: Options{Item: "city"}, list: "Rome=20|New York=5"},
		{text: " #  city      weight\n 4  Rome      20\n 7  New York  5\n", opts: Options{Item: "city"}, list: "Rome=20|New York=5"},
		{text: "# id name weight\n1 Long Bow 5\n2 Iron Sword 3\n", list: "Long Bow=5|Iron Sword=3"},
		{text: "Table: items\nname: weight\n1001: 7\n", list: "1001=7", note: `f:1: skipped "Table items"`},
		{text: "item,weight\nring,3\nHeal half of your total,1\n", list: "ring=3|Heal half of your total=1"},
		{text: "a,1\nTotal Recall,1\n", list: "a=1|Total Recall=1"},
	} {
		t.Run(c.text, func(t *testing.T) {
			got := readText(c.text, c.opts)
			assert.Empty(t, got.errors)
			assert.Equal(t, c.list, got.list)
			assert.Contains(t, got.notes, c.note)
			assert.Equal(t, c.note == "", got.notes == "", got.notes)
		})
	}
}

func TestRefusedLists(t *testing.T) {
	for _, c := range []struct {
		text string
		opts Options
		want string
	}{
		{text: "a\t5\nb\t125472s\nc\t1\n", want: `f:2:2: the weight "125472s" of "b" is not a number`},
		{text: "a 5\nb 125472s\nc 1\n", want: `f:2:2: the weight "125472s" of "b" is not a number`},
		{text: "a,12s\nb,5\nc,1\n", want: `f:1:2: the weight "12s"`},
		{text: "a,l00\nb,5\n", want: `f:1:2: "l00" is not a number`},
		{text: "a,about 40\nb,5\n", want: `f:1:2: "about 40" is not a number`},
		{text: "name,x10\nb,5\n", want: `f:1:2: "x10" is not a number`},
		{text: "a,\nb,5\n", want: `f:1:2: "a" has no weight`},
		{text: "a\nb,5\n", want: `f:1:2: "a" has no weight`},
		{text: "item,weight\nstring,\nb,5\n", want: `f:2:2: "string" has no weight`},
		{text: "item,weight\nc,-\nb,5\n", want: `f:2:2: the weight "-"`},
		{text: "item,weight\nsword,long\nb,5\n", want: `f:2:2: the weight "long"`},
		{text: "item,weight\n剑,概率待定\nb,5\n", want: `f:2:2: the weight "概率待定"`},
		{text: "Drops 2024\nb\t5\n", want: `f:1:2: "Drops 2024" has no weight`},
		{text: "a,NaN\nb,5\n", want: `f:1:2: the weight "NaN"`},
		{text: "a,1\nb,inf\n", want: `f:2:2: the weight "inf"`},
		{text: "a,1\nb,0x10\n", want: `f:2:2: the weight "0x10"`},
		{text: "a,1\nb,−2\n", want: `f:2:2: the weight "−2" of "b" is negative`},
		{text: "a,1\nb,1e999\n", want: "is too large"},
		{text: "a,1\nb,1e-999\n", want: "is too small to tell from 0"},
		{text: "a,1\nb,1/0\n", want: "divides by zero"},
		{text: "a,1e308\na,1e308\n", want: `f: the sum of the weights of "a" is too large`},
		{text: "a,1\nb,28-Jan\n", want: `f:2:2: the weight "28-Jan" is a date`},
		{text: "a,1\nb,1月8日\n", want: "is a date"},
		{text: "a,1\nb,#DIV/0!\n", want: `f:2:2: the weight "#DIV/0!" is a spreadsheet's error value`},
		{text: "a,1\n#N/A,2\n", want: `f:2:1: the item "#N/A" is a spreadsheet's error value`},
		{text: "1,a\n#REF!,b\n", want: `f:2:1: the weight "#REF!"`},
		{text: "item,weight\n1.23457E+11,2\n", want: "f:2:1: the item \"1.23457E+11\" is a long id"},
		{text: "a,1\n#1 fan,2\n", want: `f:2:1: "#1 fan" could be an item or a comment`},
		{text: "#1 fan,2\nfruit,votes\na,1\n", want: `f:1:1: "#1 fan" could be an item or a comment`},
		{text: "#f00,1\n#0f0,2\n", want: `f:1:1: "#f00" could be an item or a comment`},
		{text: "a,2\nb,1\nTotal,3\n", want: `f:3:1: "Total" looks like a sum`},
		{text: "a,1\nb,2\n合计：,99\n", want: `f:3:1: "合计：" looks like a sum`},
		{text: "TOTAL (all),3\na,1\nb,2\n", want: `f:1:1: "TOTAL (all)" looks like a sum`},
		{text: "a,1\nb,2\nSubtotal,3\nc,4\nSubtotal,4\nd,9\n", want: `f:3:1: "Subtotal" looks like a sum`},
		{text: "a,2\nb,1\n合 计,3\n", want: "looks like a sum"},
		{text: "a,2\nb,1\n总概率,3\n", want: "looks like a sum"},
		{text: "a,2\nb,1\nＴＯＴＡＬ,3\n", want: "looks like a sum"},
		{text: "a,2\nb,1\n**Total weight**,3\n", want: "looks like a sum"},
		{text: "a,1\nb,2\nWeapons Total,3\nc,9\n", want: `f:3:1: "Weapons Total" looks like a sum`},
		{text: "no,item,weight\n1,a,1\n2,b,3\nTotal,2,4\n", want: `f:4:1: "Total" looks like a sum`},
		{text: "sword,-\nbow,3\n", want: `f:1:2: "-" is not a number`},
		{text: "剑,待定\n盾,3\n", want: `f:1:2: "待定" is not a number`},
		{text: "sword 10\nPotion 1 000\n", want: "cannot tell where the item ends"},
		{text: "item,weight,\na,12,5%\n", want: `the number could be "12" or "12,5%"`},
		{text: "item,chance (1 in)\na,128\n", want: "write the cell like 5% or 1/128"},
		{text: "item,概率(1/N)\na,128\n", want: "write the cell like 5% or 1/128"},
		{text: "a,1\nb,#####\n", want: "too narrow a column"},
		{text: "1,a\n#####,b\n", want: "too narrow a column"},
		{text: "item,weight,item,weight\na,1,b,2\n", want: "column 1 or column 3 could be the item"},
		{text: "a,2\nb,1\n,3\n", want: `f:3:1: the weight "3" has no item`},
		{text: "a,1\nSource: census\n", want: `f:2:2: "Source: census" has no weight`},
		{text: "city,old,new\nLyon,1,2\n", want: `f:1: "old" or "new" could be the weight: choose one with --weight`},
		{text: "item,weight,chance\na,1,2\n", want: `"weight" or "chance" could be the weight`},
		{text: "1,a,5\n2,b,6\n", want: "column 1 or column 3 could be the weight"},
		{text: "item,物品,weight\na,b,1\n", want: "could be the item: choose one with --item"},
		{text: "city,old,new\nLyon,1,2\n", opts: Options{Weight: "nwe"}, want: `there is no column "nwe": choose "city" or "old" or "new" with --weight`},
		{text: "a,1\n", opts: Options{Weight: "3"}, want: "there is no column 3"},
		{text: "a,1\n", opts: Options{Weight: "2", Item: "2"}, want: "give two different columns"},
		{text: "item,weight\nOhio,11,536,504\n", want: `f:2:3: the number could be "11" or "11,536"`},
		{text: "item,weight,note\na,1,234,big\n", want: `f:2:3: the number could be "1" or "1,234"`},
		{text: "weight,item\n1,Sword, long\n", want: "f:2:3:"},
		{text: "item,weight,\na,1,\nb,1,234\n", want: "f:3:3:"},
		{text: "item,weight,note\na,1,\nb,2,\nc,1,234,\n", want: `f:4:3: the number could be "1" or "1,234"`},
		{text: "a,7\nb,2,500\nc,3,500\n", want: `f:2:3: the number could be "2" or "2,500"`},
		{text: "item weight note\nPotion 10 red\n", want: "the weight is the first or the last word"},
		{text: "item weight note\nPotion 2 10 red\n", want: "f:1: the header has 3 words, but spaces set a row apart into 4 cells"},
		{text: "   item  weight\n0   ash       3\n1   oak       1\n", want: "f:1: the header has 2 words"},
		{text: "ash,1 in 100\noak,1 in 5\n", want: `f:1:2: the weight "1 in 100" of "ash" is not a number`},
		{text: "axe;Level 5\nbow;Level 2\n", want: "no column holds weights"},
		{text: "金币：1,500\n宝石：2,000\n", want: `or else "sep=："`},
		{text: "gold=1,500\ngem=2,000\n", want: `or else "sep=="`},
		{text: "0,1\nash,3\noak,5\n", want: `f:1:2: "0 1" could be a header or a row`},
		{text: ",0\nash,3\noak,5\n", want: `f:1:2: "0" could be a header or a row`},
		{text: "1. ash\n2. oak\n", want: "counts up like 1, 2, 3"},
		{text: "1.0,ash\n2.0,oak\n3.0,yew\n", want: "counts up like 1, 2, 3"},
		{text: "1001,ash\n1002,oak\n1003,yew\n", want: "counts up like 1, 2, 3"},
		{text: "a,3\nb,1\nTotale,4\n", want: "looks like a sum"},
		{text: "a,3\nb,1\n합계,4\n", want: "looks like a sum"},
		{text: "a;1,234\nb;7\n", want: `f:1:2: "1,234" could be 1234 or 1.234`},
		{text: strings.Repeat("a;1.234\n", sampleRows) + "b;0,5\n", want: `give --decimal ","`},
		{text: "a;1.234\nb;7\n", want: `f:1:2: "1.234" could be 1.234 or 1234`},
		{text: "a\t4,779,736\nb\t71,23\n", want: `f:2:2: "71,23" has another decimal mark than "4,779,736" on line 1`},
		{text: "a,1\n\"b,2\nc,3\n", want: "f:2:1: a quote opens here and does not close"},
		{text: "a,1\n\"b,2\n\"c\",3\n", want: "f:2:1: a quote opens here and does not close"},
		{text: "a,1\n\"b,2\nc\",3\n", want: "runs over several lines"},
		{text: "weight item note\n5 oak very rare\n", want: "f:1: the header has 3 words, but spaces set a row apart into 2 cells"},
		{text: "pool_id,card,weight\n1,501,5\n1,502,7\n", want: `"pool_id" or "card" could be the item`},
		{text: "item,weight,level,note\na,1,5,30,\nb,3,30,\n", want: `f:2:3: the number could be "1" or "1,5"`},
		{text: "a,1\nb,\"2", want: "f:2:2: a quote opens here and does not close"},
		{text: "", want: "f: there are no items"},
		{text: "item,weight\n", want: "f: there are no items"},
		{text: "a\nb\n", want: "no column holds weights"},
		{text: "1\n2\n", want: "there are weights but no items"},
		{text: "a,0\nb,0\n", want: "every weight is 0"},
		{text: "a,1\n" + strings.Repeat("x", MaxLineBytes+5) + ",1\n", want: "f:2: the line is longer than the limit of 1 MiB"},
		{text: "a,1" + strings.Repeat(",", MaxColumns), want: "more than the limit of 16384 cells"},
		{text: "a,1\n" + strings.Repeat("b,x\n", 50), want: "f:21: stopped here after 20 errors"},
	} {
		t.Run(Quote(c.text), func(t *testing.T) {
			got := readText(c.text, c.opts)
			assert.Contains(t, got.errors, c.want)
			assert.Empty(t, got.list)
		})
	}
}

func TestChancesThatDoNotAddUp(t *testing.T) {
	for text, want := range map[string]string{
		"a,25%\nb,25%\n":                 "50%",
		"1/10 a\n1/5 b\n":                "30%",
		"item,chance\na,60%\na,60%\n":    "120%",
		"item,chance (%)\na,150\nb,25\n": "175%",
		"item,drop %\na,10\nb,5\n":       "15",
		"item,%\na,60\nb,40\n":           "",
		"item,chance\na,99%\n":           "99%",
		"item,chance\na,25\nb,25\n":      "50",
		"item,chance\na,2500\nb,7500\n":  "",
		"a,33%\nb,33%\nc,33%\n":          "",
		"item,weight\na,25%\nb,25%\n":    "",
		"a,0.25\nb,0.25\n":               "",
	} {
		list, got := read(strings.NewReader(text), Options{})
		assert.Empty(t, got.errors)
		assert.Equal(t, want, list.BadSum, text)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	_, got := read(&endless{text: strings.Repeat("x", 4096)}, Options{})
	assert.Contains(t, got.errors, "the line is longer than the limit")

	_, got = read(io.MultiReader(strings.NewReader("a,1\n\"b"), &endless{text: strings.Repeat("text\n", 1000)}), Options{})
	assert.Contains(t, got.errors, "f:2:1: a quote opens here and does not close")

	for want, nearLimit := range map[string]func(*textSource){
		"more than the limit of 25000000 lines": func(s *textSource) { s.lines = MaxLines - 10 },
		"larger than the limit of 2 GiB":        func(s *textSource) { s.size = MaxBytes - 100 },
	} {
		source := &textSource{Options: Options{Notef: func(int, string, ...any) {}}}
		r, err := source.open(&endless{text: strings.Repeat("a,1\n", 1000)})
		require.Nil(t, err)
		nearLimit(source)
		_, errs := r.ReadList(MaxLines, nil)
		require.Len(t, errs, 1)
		assert.Contains(t, errs[0].Message, want)
	}
}

func TestFailedReadIsNotAShortList(t *testing.T) {
	broken := errors.New("disk on fire")
	for _, rows := range []int{0, 3, 100_000} {
		_, got := read(io.MultiReader(strings.NewReader(strings.Repeat("a,1\n", rows)+"b,"), iotest.ErrReader(broken)), Options{})
		assert.Equal(t, outcome{errors: "f: disk on fire"}, got)
	}
}

// heapWatcher notes the largest live heap that it sees while it is read.
type heapWatcher struct {
	io.Reader
	reads int
	peak  uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (w *heapWatcher) Read(p []byte) (int, error) {
	if w.reads++; w.reads%500 == 0 {
		w.peak = max(w.peak, liveHeap())
	}
	return w.Reader.Read(p)
}

func TestMemoryFollowsItemsNotRows(t *testing.T) {
	const rows = 100_000
	row := "item,1," + strings.Repeat("n", 92) + "\n"
	before := liveHeap()
	w := &heapWatcher{Reader: io.LimitReader(&endless{text: strings.Repeat(row, 40)}, rows*int64(len(row)))}
	_, got := read(w, Options{Item: "1", Weight: "2"})
	assert.Equal(t, outcome{list: "item=100000"}, got)
	require.NotZero(t, w.peak)
	assert.Less(t, w.peak, before+1<<20)
}

// TestRandomListsSurviveSaving writes lists in random forms, past the rows that are sampled.
func TestRandomListsSurviveSaving(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	for range 100 {
		delimiter, end, swap := pick(",", ";", "\t", "   "), pick("\n", "\r\n", "\r"), rng.IntN(2) == 0
		var text strings.Builder
		write := func(item, weight string) {
			cells := []string{item, weight}
			for i, cell := range cells {
				if strings.ContainsAny(cell, `"#`) || i == 0 && strings.ContainsAny(cell, ",;") || strings.Contains(cell, delimiter) || rng.IntN(9) == 0 {
					cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
				}
			}
			if swap {
				cells[0], cells[1] = cells[1], cells[0]
			}
			text.WriteString(cells[0] + delimiter + cells[1] + end + pick("", "", "", end, "# note"+end))
		}
		if rng.IntN(2) == 0 {
			write(pick("item", "NAME", "物品"), pick("Weight", "权重"))
		}
		want, decimal := map[string]float64{}, pick(".", ",")
		for range 1 + rng.IntN(2*sampleRows) {
			item := pick("sword", "龙", "épée", "#one", `6" nail`, "a,b", "c;d") + pick("", " of fire", "_x") + fmt.Sprintf("%c", 'a'+rng.IntN(26))
			weight := float64(1+rng.IntN(4000)) / 4
			want[item] += weight
			write(item, strings.Replace(fmt.Sprint(weight), ".", decimal, 1))
		}
		list, got := read(strings.NewReader(text.String()), Options{})
		require.Empty(t, got.errors+got.notes, text.String())
		require.Len(t, list.Items, len(want), text.String())
		for i, item := range list.Items {
			require.Equal(t, want[item], list.Weights[i], "%q in %q", item, text.String())
		}
	}
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{
		"item,weight\na,1\n\"b\nc\",2%\n", "# c\r1/2;x\r1.234,5;y\r", "T\n\nname weight note\na b 1 c\n", "\xff\xfea\x00\t\x001\x00",
		"\xce\xef\xc6\xb7,\xc8\xa8\xd6\xd8\nstring,int\n\xbd\xa3,5\nTotal,5", "sep=|\n=\"01\"|1e3", "a\t\t1\nbb\t2\n",
		"d100,foe\n01-60,a\n61-00,b\n", "# item name drop rate\n1 a b 1 1/2 c\n; 3\n\" 4\nx   5.000 11.000\n", "id,weight,ok\n1,2,true\n",
		"a:b: 1,5\n\"c\" : 2\n", "item   weight (%)\n\"a\" ,2\n",
	} {
		f.Add([]byte(seed), "", "")
		f.Add([]byte(seed), "name", "2")
	}
	f.Fuzz(func(t *testing.T, data []byte, item, weight string) {
		opts := Options{Item: item, Weight: weight}
		list, got := read(strings.NewReader(string(data)), opts)
		require.NotEqual(t, got.list == "", got.errors == "", "a list or errors, never both")
		seen := map[string]bool{"": true}
		for i, w := range list.Weights {
			require.True(t, w >= 0 && !math.IsInf(w, 0))
			require.False(t, seen[list.Items[i]])
			seen[list.Items[i]] = true
		}
		for _, message := range strings.Split(got.notes+"\n"+got.errors, "\n") {
			require.True(t, message == "" || strings.HasPrefix(message, "f:"), "one line each: %q", message)
			require.NotContains(t, message, "\x1b")
		}
		_, trickled := read(iotest.OneByteReader(strings.NewReader(string(data))), opts)
		require.Equal(t, got, trickled)
	})
}

func BenchmarkReadList(b *testing.B) {
	const rows = 100_000
	for name, format := range map[string]string{
		"commas": "item%d,%d.5\n", "semicolons": "道具%d;%d,5\n", "spaces": "long w%d %d\n", "quotes": "\"item%d\",\"1,%03d,000\"\n", "percent": "item%d\t%d%%\n",
	} {
		var text strings.Builder
		for i := range rows {
			fmt.Fprintf(&text, format, i, i*7%1000)
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				r, err := NewTextReader(strings.NewReader(text.String()), Options{Notef: func(int, string, ...any) {}})
				require.Nil(b, err)
				list, _ := r.ReadList(MaxLines, nil)
				require.Len(b, list.Items, rows)
			}
		})
	}
}
