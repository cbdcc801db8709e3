package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/lootfile"
)

func readList(data []byte) string {
	list, err := lootfile.Loader{}.ReadList("f.xlsx", bytes.NewReader(data))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(list.Items, list.Weights)
}

// replace changes texts in all parts of a workbook, and in their names.
func replace(t *testing.T, data []byte, extra map[string]string, oldAndNew ...string) []byte {
	changes := strings.NewReplacer(oldAndNew...)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	add := func(name, text string) string {
		part, err := w.Create(changes.Replace(name))
		require.NoError(t, err)
		_, err = part.Write([]byte(changes.Replace(text)))
		require.NoError(t, err)
		return text
	}
	rewrite(t, data, add)
	for name, text := range extra {
		add(name, text)
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestNoCellIsDroppedOrGarbled(t *testing.T) {
	book := save(t, build(t, tab{"S", grid{{"item", "weight"}, {"ash", 6}, {"oak", 3}, {"yew", 1}}}))
	const whole = "[ash oak yew] [6 3 1]"
	for _, c := range []struct {
		changes []string
		want    string
	}{
		{[]string{`<c r="A3"`, `<c s="" r="A3"`, `<c r="B3"`, `<c s="" r="B3"`}, whole},
		{[]string{">ash<", ">gem_xD83D__xDD34_<", ">oak<", ">gem_xD83D__xDD35_<"}, "[gem🔴 gem🔵 yew] [6 3 1]"},
		{[]string{">ash<", ">a_x005F_x0041_<"}, "[a_x0041_ oak yew] [6 3 1]"},
		{[]string{"</sheetData>", `</sheetData><mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="B2:B3"/></mergeCells>`}, "[ash yew] [6 1]"},
		{[]string{"styles.xml", "styles2.xml"}, `f.xlsx: the workbook keeps its part "xl/styles2.xml" where spreadsheets do not`},
		{[]string{"xl/", ""}, `f.xlsx: the workbook keeps its part "_rels/workbook.xml.rels" where spreadsheets do not`},
	} {
		changed := replace(t, book, nil, c.changes...)
		require.NotEqual(t, replace(t, book, nil), changed, c.changes)
		assert.Contains(t, readList(changed), c.want)
	}

	// The bytes of a macro may look like endless markup.
	macros := map[string]string{"xl/vbaProject.bin": "\xd0\xcf\x11\xe0" + strings.Repeat("<\x00", 600_000)}
	assert.Equal(t, whole, readList(replace(t, book, macros)))
}

func TestFormatsThatPrintASignAreUnderstoodOrRefused(t *testing.T) {
	const refused = "f.xlsx:S!B2: the weight has a number format that prints %, ‰ or / in a way that is not understood"
	for code, want := range map[string]string{
		`0.0"% chance"`:       "[a] [0.005]",
		`[=0]"-";0.0"%"`:      "[a] [0.005]",
		`[<1]0.0"‰";0.0"%"`:   refused,
		`0\.00"%"`:            refused,
		`0"/128"`:             refused,
		`0.0" per kill";0"%"`: "[a] [0.5]",
	} {
		assert.Contains(t, readList(save(t, build(t, tab{"S", grid{{"item", "weight"}, {"a", shown{value: 0.5, code: code}}}}))), want, code)
	}
}

func TestStoredNumbersShowNoDecimalMark(t *testing.T) {
	assert.Contains(t, readList(save(t, build(t, tab{"S", grid{{"a", 12.5}, {"b", "1.500"}}}))), `S!B2: "1.500" could be 1.500 or 1500`)
}

func TestListBesideNotes(t *testing.T) {
	list, notes := tab{"Spawns", grid{{"monster", "share"}, {"slime", 3}, {"wolf", 1}}}, tab{"Read me", grid{{"Who", "What"}, {"Kim", "More wolves"}}}
	assert.Equal(t, "[slime wolf] [3 1]", readList(save(t, build(t, list, notes))))

	notes.rows = append(notes.rows, []any{"Days left", 5})
	assert.Contains(t, readList(save(t, build(t, list, notes))), "several sheets could be the list")
	notes.name = "# Read me"
	assert.Equal(t, "[slime wolf] [3 1]", readList(save(t, build(t, list, notes))))
}

func TestFoldersHoldWorkbooks(t *testing.T) {
	folder := fstest.MapFS{"ores.csv": {Data: []byte("tin,1\n")}, "drops.xlsm": {Data: sample(t, 12)}}
	set, err := lootfile.LoadFS(folder)
	require.NoError(t, err)
	assert.Equal(t, []string{"Boss", "Old", "ores", "宝箱"}, set.Tables(), "Old is hidden")

	folder["drops.csv"] = folder["ores.csv"]
	_, err = lootfile.LoadFS(folder)
	assert.ErrorContains(t, err, "drops.xlsm: this workbook lies beside drops.csv")
}

func TestMergedCellIsNotLeftToTheFirstRow(t *testing.T) {
	for areas, want := range map[string]string{
		"D2:D3":       "f.xlsx:S!D2: the chance is merged over several rows",
		"A2:A3 B2:B3": "", // these hold for the rows below anyway
		"C3:C4 D3:D4": "", // one tall entry
	} {
		f := build(t, tab{"S", grid{{"table", "mode", "item", "chance"}, {"t", "all", "ash", "30%"}, {nil, nil, "oak", "5%"}}})
		for area := range strings.FieldsSeq(areas) {
			require.NoError(t, f.MergeCell("S", area[:2], area[3:]))
		}
		if _, err := load(lootfile.Loader{}, save(t, f)); want == "" {
			assert.NoError(t, err, areas)
		} else {
			assert.ErrorContains(t, err, want)
		}
	}
}
