package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

const (
	sheetPart   = "xl/worksheets/sheet1.xml"
	stringsPart = "xl/sharedStrings.xml"
	stylesPart  = "xl/styles.xml"
	bookPart    = "xl/workbook.xml"
)

func small(t testing.TB) []byte {
	return save(t, build(t, tab{"S", grid{{"item", "weight"}, {"a", shown{value: 0.25, code: "0.00"}}, {"b", 3}}}))
}

// rewrite returns a workbook with the text of each part changed. An empty part is left out.
func rewrite(t testing.TB, data []byte, change func(part, text string) string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range archive.File {
		r, err := f.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(r)
		require.NoError(t, err)
		if changed := change(f.Name, string(text)); changed != "" {
			header := &zip.FileHeader{Name: f.Name}
			if len(changed) > 1<<16 { // compressing small parts would take most of the fuzzer's time
				header.Method = zip.Deflate
			}
			part, err := w.CreateHeader(header)
			require.NoError(t, err)
			_, err = io.WriteString(part, changed)
			require.NoError(t, err)
		}
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

// refused checks that data gets an error, at the cost of little memory.
func refused(t *testing.T, data []byte, want string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := load(lootfile.Loader{}, data)
	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, err, want)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(64<<20), want)
}

func TestDamagedParts(t *testing.T) {
	var wide strings.Builder
	for line := 4; line < 2000; line++ {
		fmt.Fprintf(&wide, `<row r="%d"><c r="XFD%[1]d"><v>1</v></c></row>`, line)
	}
	book := small(t)
	for _, c := range []struct{ part, old, changed, want string }{
		{sheetPart, `<row r="3"`, `<row r="2147483647"`, "the limit of 1048576 rows"},
		{sheetPart, `<row r="3"`, `<row r="-1"`, "rows are out of order"},
		{sheetPart, `<row r="3"`, `<row r="2"`, "rows are out of order"},
		{sheetPart, `r="B3"`, `r="A3"`, "cells are out of order"},
		{sheetPart, `r="B3"`, `r="ZZZZZZ3"`, "cells are out of order"},
		{sheetPart, `r="B3"`, `r="B3" s="x"`, "style is not a number"},
		{sheetPart, `t="s"><v>3<`, `t="s"><v>-1<`, "f.xlsx:S!A3: the workbook is damaged (the text of this cell is missing)"},
		{sheetPart, `t="s"><v>3<`, `t="s"><v>99<`, "the text of this cell is missing"},
		{sheetPart, `<row r="3"`, `&<row r="3"`, "XML syntax error"},
		{sheetPart, `</sheetData></worksheet>`, ``, "unexpected EOF"},
		{sheetPart, `</sheetData>`, strings.Repeat("<a>", 1e6), "nests too deeply"},
		{sheetPart, `</sheetData>`, wide.String() + `</sheetData>`, "the limit of 20000000 cells"},
		{sheetPart, `</sheetData>`, `<row>` + strings.Repeat(`<c t="s"><v>4</v></c>`, 16_000) + `</row></sheetData>`, "f.xlsx:S!4: the row is longer than the limit"},
		{sheetPart, "", "", "the sheet S is missing"},
		{stringsPart, "", "", "the text of this cell is missing"},
		{stringsPart, `</sst>`, strings.Repeat("<si/>", 2_000_000) + `</sst>`, "the limit of 2000000 XML elements"},
		{stylesPart, `</cellXfs>`, strings.Repeat("<xf/>", 500_000) + `</cellXfs>`, "the limit of 500000 XML elements"},
		{sheetPart, `<row r="3"`, `<row r="3"` + strings.Repeat(` a=""`, 300_000), "the limit of 1 MiB for one text or tag"},
		{sheetPart, `<v>3</v>`, `<is>` + strings.Repeat("<r><t>"+strings.Repeat("x", 1000)+"</t></r>", 5000) + `</is>`, "the limit of 4 MiB of XML in one row"},
		{stylesPart, `</styleSheet>`, ``, "damaged"},
		{bookPart, "", "", "damaged"},
		{bookPart, `<sheet name="S" sheetId="1" r:id="rId1"></sheet>`, "", "it has no sheets"},
		{bookPart, `name="S"`, `name="S&#10;"`, "a sheet cannot have the name"},
		{relationsPart, "", "", "a workbook of another kind"},
	} {
		refused(t, rewrite(t, book, func(part, text string) string {
			if part == c.part {
				require.Contains(t, text, c.old)
				if c.old == "" {
					return ""
				}
				return strings.Replace(text, c.old, c.changed, 1)
			}
			return strings.Replace(text, "</sst>", "<si><t>"+strings.Repeat("x", 30_000)+"</t></si></sst>", 1)
		}), c.want)
	}
}

func TestDamagedArchives(t *testing.T) {
	book := libreOffice(t)
	refused(t, nil, "not an .xlsx workbook")
	refused(t, []byte("item,weight\na,1\n"), "rename it .csv")
	refused(t, []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "has a password")
	refused(t, book[:len(book)/2], "cut short")

	for size, want := range map[uint64]string{1 << 40: "the limit of 128 MiB when unpacked", 3: "damaged"} {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		part, err := w.CreateRaw(&zip.FileHeader{Name: sheetPart, CompressedSize64: 5, UncompressedSize64: size})
		require.NoError(t, err)
		_, err = io.WriteString(part, "12345")
		require.NoError(t, err)
		require.NoError(t, w.Close())
		refused(t, out.Bytes(), want)
	}

	// A changed bit is refused, or else lies where it changes nothing.
	whole, err := load(lootfile.Loader{}, book)
	require.NoError(t, err)
	for i := 0; i < len(book); i += 41 {
		flipped := bytes.Clone(book)
		flipped[i] ^= 1 << (i % 8)
		if set, err := load(lootfile.Loader{}, flipped); err == nil {
			assert.Equal(t, whole.Fingerprint(), set.Fingerprint(), "byte %d", i)
		}
	}
}

// FuzzParts changes the markup inside a sound archive, since no change to packed bytes gets past the checksums.
func FuzzParts(f *testing.F) {
	book, parts := small(f), []string{sheetPart, stringsPart, stylesPart, bookPart, relationsPart}
	book = rewrite(f, book, func(part, text string) string {
		if i := slices.Index(parts, part); i >= 0 {
			f.Add(uint8(i), text)
		} else if part != "_rels/.rels" {
			return "" // the theme alone would take most of each run
		}
		return text
	})
	_, err := load(lootfile.Loader{}, book)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, which uint8, changed string) {
		_, err := load(lootfile.Loader{}, rewrite(t, book, func(part, text string) string {
			if part == parts[int(which)%len(parts)] {
				return changed
			}
			return text
		}))
		if err != nil {
			var list *loot.ErrorList
			require.ErrorAs(t, err, &list)
			for _, e := range list.Errors {
				require.False(t, strings.ContainsAny(e.Error(), "\n\r\x1b"), "%q", e)
			}
		}
	})
}

// FuzzFormat checks that no format changes the digits of a value, unless it makes a date of it.
func FuzzFormat(f *testing.F) {
	for _, code := range []string{"0.0%", `0"‰";[Red]0`, "# ?/?", `[$-804]m"月"d"日"`, "General"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		cell, _ := parseFormat(code).spell("0.125", false)
		require.Contains(t, []string{"0.125", "12.5%", "0.125/1", "0.125%", "0.125‰", "0.125‱", sheet.UnclearFormat, "1/0.125", "03:00:00"}, cell)
	})
}
