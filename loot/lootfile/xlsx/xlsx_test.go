package xlsx

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

// testdata/libreoffice.xlsx is the sample as LibreOffice saves it, with its formula worked out:
//
//	go test -run TestSample -sample /tmp/libreoffice.xlsx
//	soffice --headless --convert-to xlsx --outdir testdata /tmp/libreoffice.xlsx
var samplePath = flag.String("sample", "", "write the sample workbook to this file")

type (
	// A shown is a number with a format: one that is built in, or a code.
	shown struct {
		value float64
		id    int
		code  string
	}
	formula string
	grid    [][]any
	tab     struct {
		name string
		rows grid
	}
)

func build(t testing.TB, tabs ...tab) *excelize.File {
	f := excelize.NewFile()
	require.NoError(t, f.SetSheetName("Sheet1", tabs[0].name))
	for _, tab := range tabs {
		_, err := f.NewSheet(tab.name)
		require.NoError(t, err)
		for y, row := range tab.rows {
			for x, value := range row {
				at, _ := excelize.CoordinatesToCellName(x+1, y+1)
				switch v := value.(type) {
				case formula:
					require.NoError(t, f.SetCellFormula(tab.name, at, string(v)))
				case shown:
					style := &excelize.Style{NumFmt: v.id}
					if v.code != "" {
						style.CustomNumFmt = &v.code
					}
					id, err := f.NewStyle(style)
					require.NoError(t, err)
					require.NoError(t, f.SetCellValue(tab.name, at, v.value))
					require.NoError(t, f.SetCellStyle(tab.name, at, at, id))
				default:
					require.NoError(t, f.SetCellValue(tab.name, at, v))
				}
			}
		}
	}
	return f
}

func save(t testing.TB, f *excelize.File) []byte {
	buffer, err := f.WriteToBuffer()
	require.NoError(t, err)
	return buffer.Bytes()
}

func load(l lootfile.Loader, data []byte) (*loot.Set, error) {
	return l.LoadFS(fstest.MapFS{"f.xlsx": {Data: data}}, "f.xlsx")
}

func sample(t testing.TB, twelve any) []byte {
	f := build(t,
		tab{"Notes", grid{{"Changes"}, {"Version", "Description"}, {1.1, "Rarer crown"}}},
		tab{"Boss", grid{
			{"Drops of the boss"},
			{},
			{"group", "mode", "unique", "item", "from", "weight", "chance (%)", "count"},
			{"always", "all", nil, "crown", nil, nil, shown{value: 0.0025, id: 9}},
			{nil, nil, nil, "gold", nil, nil, 12.5, "200-500"},
			{nil, nil, nil, "gem", nil, nil, shown{value: 0.125, id: 12}, shown{value: 1500, id: 3}},
			{"# ring", nil, nil, "ring"},
			{"prize", "pick", true, "007", nil, twelve},
			{nil, nil, nil, nil, "宝箱", shown{value: 1.234, code: "0.0"}},
		}},
		tab{"宝箱", grid{{"物品", "权重"}, {shown{value: 1234567890123, id: 11}, 3}, {"金币", "1,5"}}},
		tab{"Old", grid{{"item", "weight"}, {"relic", 1}}},
		tab{"Empty", nil},
	)
	require.NoError(t, f.MergeCell("Boss", "A4", "A6"))
	require.NoError(t, f.MergeCell("Boss", "A1", "H1"))
	require.NoError(t, f.SetSheetVisible("Old", false))
	return save(t, f)
}

func libreOffice(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/libreoffice.xlsx")
	require.NoError(t, err)
	return data
}

func TestSampleLoadsAsItsCSVFilesDo(t *testing.T) {
	if *samplePath != "" {
		require.NoError(t, os.WriteFile(*samplePath, sample(t, formula("3*4")), 0o600))
	}
	want, err := lootfile.LoadFS(fstest.MapFS{
		"Boss.csv": {Data: []byte("group,mode,unique,item,from,weight,chance,count\nalways,all,,crown,,,0.25%,\n,,,gold,,,12.5%,200-500\n,,,gem,,,1/8,1500\nprize,pick,yes,007,,12,,\n,,,,宝箱,1.234,,\n")},
		"宝箱.csv":   {Data: []byte("item,weight\n1234567890123,3\n金币,1.5\n")},
		"Old.csv":  {Data: []byte("relic,1\n")},
	})
	require.NoError(t, err)
	for saver, data := range map[string][]byte{"excelize": sample(t, 12), "LibreOffice": libreOffice(t)} {
		var notes []string
		set, err := load(lootfile.Loader{Note: func(message string) { notes = append(notes, message) }}, data)
		require.NoError(t, err, saver)
		assert.Equal(t, want.Fingerprint(), set.Fingerprint(), saver)
		assert.Equal(t, []string{
			`f.xlsx:Notes: skipped, since it has neither numbers nor a header for items: start its name with "# " if it holds notes`,
			`f.xlsx:Boss!1: skipped "Drops of the boss" as a title`,
			`f.xlsx:Boss!7: skipped "# ring   ring" as a comment`,
		}, notes, saver)
		assert.Len(t, set.Warnings(), 1)
	}
}

func TestCellsGiveWhatTheyStore(t *testing.T) {
	for _, c := range []struct {
		cell any
		want float64
	}{
		{shown{value: 0.0025, id: 9}, 0.0025},
		{shown{value: 0.07, code: "0.0%;[Red]-0.0%"}, 0.07},
		{shown{value: 0.5, code: `0.0"%"`}, 0.005},
		{shown{value: 5, code: `0\‰`}, 0.005},
		{shown{value: 0.25, code: "# ???/???"}, 0.25},
		{shown{value: 2.6, code: `0" days"`}, 0.026},
		{shown{value: 1.125, id: 1}, 0.01125},
		{shown{value: 12.5, id: 12}, 0.125},
		{shown{value: 128, code: `"1/"0`}, 1.0 / 128},
		{shown{value: 128, code: `\1\/#,##0`}, 1.0 / 128},
		{shown{value: 128, code: `"1 in "0`}, 1.0 / 128},
		{1e-7, 1e-9},
		{1.234e30, 1.234e28},
		{"1/8", 0.125},
	} {
		data := save(t, build(t, tab{"S", grid{{"item", "chance (%)"}, {1.001, c.cell}}}))
		list, err := lootfile.Loader{Decimal: ",", Weight: "2"}.ReadList("f", bytes.NewReader(data))
		require.NoError(t, err)
		assert.Equal(t, []string{"1.001"}, list.Items)
		assert.InEpsilon(t, c.want, list.Weights[0], 1e-15, "%v", c.cell)
	}
}

func TestItemsKeepTheirSpelling(t *testing.T) {
	rows := grid{{"item", "weight"}}
	for _, item := range []any{
		shown{value: 0.25, id: 20}, shown{value: 0.5, id: 20}, shown{value: 46057, id: 14}, shown{value: 46057.75, id: 22},
		1.2000000000000002, 123456789012001,
	} {
		rows = append(rows, []any{item, 1})
	}
	list, err := lootfile.Loader{}.ReadList("f", bytes.NewReader(save(t, build(t, tab{"S", rows}))))
	require.NoError(t, err)
	assert.Equal(t, []string{"06:00:00", "12:00:00", "2026-02-04", "2026-02-04 18:00:00", "1.2", "123456789012001"}, list.Items)
}

// TestCellsOfOtherWriters tries the markup of Excel, WPS and libraries that excelize does not write.
func TestCellsOfOtherWriters(t *testing.T) {
	const item, one = `<c t="inlineStr"><is><t>c</t></is></c>`, `<c><v>1</v></c>`
	for _, c := range []struct{ cells, settings, want string }{
		{`<c t="inlineStr"><is><r><t>Iron</t></r><r><rPr><b/></rPr><t> Axe</t></r><rPh><t>x</t></rPh></is></c>` + one, "", "Iron Axe] [0.25 3 1]"},
		{item + `<c><f>1.1*100</f><v>110.00000000000001</v></c>`, "", "3 110]"},
		{`<c><v>0.33333333333333331</v></c>` + one, "", "0.3333333333333333] [0.25 3 1]"},
		{item + `<c><f>1-1</f><v>0</v></c>`, "", "3 0]"},
		{item + `<c><f>1+2</f><v>0</v></c>`, `<calcPr fullCalcOnLoad="1"/>`, "S!B4: the weight is a formula with no saved result"},
		{item + `<c><f>1+2</f><v></v></c>`, "", "S!B4: the weight is a formula with no saved result"},
		{item + `<c s="2"><v>44595</v></c>`, `<workbookPr date1904="1"/>`, `S!B4: the weight "2026-02-04" is a date`},
		{item + `<c t="d"><v>2026-02-04T00:00:00Z</v></c>`, "", `S!B4: the weight "2026-02-04" is a date`},
		{`<c t="e"><v>#GETTING_DATA</v></c>` + one, "", `S!A4: the item "#ERROR! #GETTING_DATA" is a spreadsheet's error value`},
	} {
		changes := strings.NewReplacer(
			`</sheetData>`, `<row hidden="1">`+c.cells+`</row></sheetData>`,
			`</cellXfs>`, `<xf numFmtId="14"/></cellXfs>`,
			`</workbook>`, c.settings+`</workbook>`,
		)
		list, err := lootfile.Loader{}.ReadList("f", bytes.NewReader(rewrite(t, small(t), func(_, text string) string { return changes.Replace(text) })))
		assert.Contains(t, fmt.Sprint(list, err), c.want)
	}
}

func TestFaultsNameTheSheetAndTheCell(t *testing.T) {
	for want, count := range map[string]any{
		`the count "2026-02-04" is a date`:            shown{value: 46057, id: 16},
		`the count "2026-02-05" is a date`:            shown{value: 46058, code: `m"月"d"日"`},
		`the count "06:00:00" is a date`:              shown{value: 0.25, id: 20},
		"the count is a formula with no saved result": formula("1+1"),
		`the count "#REF!" is a spreadsheet's error`:  "#REF!",
		`table "Boss", group 1, entry 2: count "2.5"`: 2.5,
	} {
		_, err := load(lootfile.Loader{}, save(t, build(t, tab{"Boss", grid{4: {nil, "item", "weight", "count"}, {nil, "a", 1, 1}, {nil, "b", 1, count}}})))
		assert.ErrorContains(t, err, "f.xlsx:Boss!D7: "+want)
	}
	_, err := load(lootfile.Loader{}, save(t, build(t, tab{"S", grid{{"item", "weight"}, {1.23456789012346e17, 1}}})))
	assert.ErrorContains(t, err, `f.xlsx:S!A2: the item "1.23456789012346E+17" is a long id`)
	for column, letters := range map[int]string{1: "A", 26: "Z", 27: "AA", 702: "ZZ", 16384: "XFD"} {
		assert.Equal(t, "f:S!"+letters+"3", loot.Pos{File: "f", Sheet: "S", Line: 3, Column: column}.String())
	}
}

func TestChoosingASheet(t *testing.T) {
	read := func(l lootfile.Loader, data []byte) string {
		list, err := l.ReadList("f.xlsx", bytes.NewReader(data))
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(list.Items)
	}
	bare, notes := tab{"Bare", grid{{`"#1"`, 1}, {"b", 2}}}, tab{"Notes", grid{{"Ask", "Kim"}}}
	assert.Contains(t, read(lootfile.Loader{}, libreOffice(t)), `choose one of "Boss", "宝箱", "Old" with Loader.Sheet`)
	assert.Contains(t, read(lootfile.Loader{Sheet: "x"}, libreOffice(t)), `there is no sheet "x": give Loader.Sheet one of "Notes", "Boss"`)
	assert.Equal(t, "[relic]", read(lootfile.Loader{Sheet: "old"}, libreOffice(t)))
	assert.Equal(t, "[#1 b]", read(lootfile.Loader{}, save(t, build(t, bare, tab{name: "Sheet2"}))))
	assert.Equal(t, "[#1 b]", read(lootfile.Loader{Weight: "2"}, save(t, build(t, notes, bare))))
	assert.Equal(t, "[#1 b]", read(lootfile.Loader{}, save(t, build(t, notes, bare))))
	assert.Contains(t, read(lootfile.Loader{}, save(t, build(t, tab{name: "S"}))), "no sheet has a header")
}

func TestOnlyThisPackageLinksTheLibrary(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "../../..", "../..", "..").Output()
	require.NoError(t, err)
	assert.Contains(t, string(deps), "alias/loot/lootfile\n")
	assert.NotContains(t, string(deps), "xuri")
	assert.NotContains(t, string(deps), "archive/zip")
}

func BenchmarkLoad(b *testing.B) {
	rows := grid{{"table", "item", "weight", "count"}}
	for i := range 100_000 {
		rows = append(rows, []any{fmt.Sprint("t", i/10), fmt.Sprint("item", i), 1 + i%100, "2-4"})
	}
	data := save(b, build(b, tab{"S", rows}))
	for b.Loop() {
		_, err := load(lootfile.Loader{}, data)
		require.NoError(b, err)
	}
}
