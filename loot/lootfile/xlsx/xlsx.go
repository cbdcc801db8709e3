// Package xlsx lets package lootfile read the workbooks of Excel, WPS and
// LibreOffice. Import it for its effect:
//
//	import _ "github.com/alias/alias/loot/lootfile/xlsx"
//
// Each sheet of an .xlsx or .xlsm file then loads as a CSV file of the
// sheet's name would. A cell gives the value that it stores, not the one that it
// shows, and a formula the result that was saved with it.
//
// The repository's docs/files.md has the details and the limits.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot/lootfile/internal/workbook"
)

func init() { workbook.Open = open }

// Limits, beside those of package sheet. docs/files.md states them all.
const (
	maxSheets    = 2_000
	maxRowMarkup = 4 << 20
	maxCells     = 20_000_000 // in all sheets, counting the empty ones before the last of each row
)

const relationsPart = "xl/_rels/workbook.xml.rels"

// mostElements returns how many XML elements a part may have, or 0 if it is never
// decoded. The library holds all but the sheets decoded, at many times their size.
func mostElements(part string) int {
	switch part = strings.ToLower(part); {
	case part == relationsPart:
		return 2 * maxSheets
	case path.Dir(part) == "xl/worksheets":
		return workbook.MaxBytes
	case part == "xl/sharedstrings.xml" || part == "xl/calcchain.xml":
		return 2_000_000
	case path.Ext(part) == ".rels" || path.Ext(part) == ".xml" && (path.Dir(part) == "xl" || path.Dir(part) == "xl/theme"):
		return 500_000
	}
	return 0
}

// A book is an open workbook. The library passes over damage and trusts the
// sizes that a file states, so nothing reaches it that has not been checked.
type book struct {
	*excelize.File
	formats map[int]format // by style
	strings []string
	cells   int
	text    int64 // bytes in those cells
}

func open(data []byte) (pages []workbook.Page, fault *sheet.Error) {
	defer recoverPanic(&fault)
	if fault := checkArchive(data); fault != nil {
		return nil, fault
	}
	// With equal limits, it writes no temporary files and so needs no closing.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		RawCellValue: true, UnzipSizeLimit: workbook.MaxBytes, UnzipXMLSizeLimit: workbook.MaxBytes,
	})
	if err != nil {
		return nil, damaged(err.Error())
	}
	b := &book{File: file, formats: readFormats(file)}
	var relations struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	if err := xml.Unmarshal(b.part(relationsPart), &relations); err != nil {
		return nil, damaged(err.Error())
	}
	parts := make(map[string]string)
	for _, r := range relations.Relationship {
		if parts[r.ID] = path.Join("xl", r.Target); path.IsAbs(r.Target) {
			parts[r.ID] = path.Clean(r.Target)[1:]
		}
		if kind := path.Base(r.Type); (kind == "styles" || kind == "sharedStrings") && !strings.EqualFold(parts[r.ID], "xl/"+kind+".xml") {
			return nil, misplaced(parts[r.ID]) // the library would go on without it
		}
	}
	sheets := file.WorkBook.Sheets.Sheet
	if len(sheets) == 0 {
		return nil, damaged("it has no sheets")
	} else if len(sheets) > maxSheets {
		return nil, tooLarge(maxSheets, "sheets")
	}
	names, markup := make(map[string]bool), 0
	for _, s := range sheets {
		key := strings.ToLower(s.Name)
		if key == "" || names[key] || strings.ContainsFunc(key, unicode.IsControl) {
			return nil, damaged("a sheet cannot have the name " + s.Name)
		}
		names[key] = true
		part := b.part(parts[s.ID])
		if markup += len(part); len(part) == 0 || markup > workbook.MaxBytes {
			return nil, damaged("the sheet " + s.Name + " is missing, or the same as another")
		}
		pages = append(pages, workbook.Page{Name: s.Name, Rows: (&page{book: b, part: part}).next})
	}
	if b.strings, err = b.readStrings(); err != nil {
		return nil, damaged(err.Error())
	}
	return pages, nil
}

// part returns a file of the archive, or nil.
func (b *book) part(name string) []byte {
	stored, _ := b.Pkg.Load(name)
	data, _ := stored.([]byte)
	return data
}

// checkArchive unpacks each part without keeping it, to try its size and checksum.
func checkArchive(data []byte) *sheet.Error {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return sheet.Errorf(0, 0, "the workbook has a password, or is an old .xls: save it as .xlsx with no password")
	} else if !bytes.HasPrefix(data, []byte("PK")) {
		return sheet.Errorf(0, 0, "this is not an .xlsx workbook, whatever its name: if it is text, rename it .csv")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged("it is cut short, or still being saved")
	}
	left, isWorkbook := uint64(workbook.MaxBytes), false
	for _, f := range archive.File {
		if f.UncompressedSize64 > left {
			return tooLarge(workbook.MaxBytes>>20, "MiB when unpacked")
		}
		left -= f.UncompressedSize64
	}
	for _, f := range archive.File {
		var markup markupMeter
		r, err := f.Open()
		if err == nil {
			_, err = io.Copy(&markup, r) // fails at the first byte past the stated size
		}
		name := strings.ReplaceAll(f.Name, `\`, "/")
		switch most := mostElements(name); {
		case err != nil:
			return damaged(name + ": " + err.Error())
		case most > 0 && markup.elements > most:
			return tooLarge(most, "XML elements in "+sheet.Quote(name))
		case most > 0 && markup.longest > sheet.MaxLineBytes:
			return tooLarge(sheet.MaxLineBytes>>20, "MiB for one text or tag in "+sheet.Quote(name))
		}
		if path.Base(name) == path.Base(relationsPart) && name != relationsPart {
			return misplaced(name)
		}
		isWorkbook = isWorkbook || name == relationsPart
	}
	if !isWorkbook {
		return sheet.Errorf(0, 0, "this is a zip archive, or a workbook of another kind such as .ods: save it as .xlsx or CSV")
	}
	return nil
}

// A markupMeter measures the XML that is written to it, without parsing it.
type markupMeter struct {
	elements int
	longest  int // stretch from one < to the next
	stretch  int
}

func (m *markupMeter) Write(p []byte) (int, error) {
	for _, c := range p {
		if m.stretch++; c == '<' {
			m.stretch = 0
		} else if m.stretch == 1 && c != '/' {
			m.elements++
		}
		m.longest = max(m.longest, m.stretch)
	}
	return len(p), nil
}

func damaged(cause string) *sheet.Error {
	return sheet.Errorf(0, 0, "the workbook is damaged (%s): open it in a spreadsheet and save it again", strings.Trim(sheet.Quote(cause), `"`))
}

func misplaced(part string) *sheet.Error {
	return sheet.Errorf(0, 0, "the workbook keeps its part %s where spreadsheets do not: open it in one and save it again", sheet.Quote(part))
}

func tooLarge(limit int, what string) *sheet.Error {
	return sheet.Errorf(0, 0, "the workbook passes the limit of %d %s: split it, or save the sheet as CSV", limit, what)
}

// recoverPanic turns a panic of the library into a fault.
func recoverPanic(fault **sheet.Error) {
	if recover() != nil {
		*fault = damaged("its parts do not fit together")
	}
}
