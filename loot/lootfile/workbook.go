package lootfile

import (
	"io"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile/internal/workbook"
)

// readWorkbook adds each table of a workbook to the load, as a CSV file of the sheet's name would be.
func (ld *load) readWorkbook(name string, r io.Reader) {
	ld.eachSheet(name, r, func(at loot.Pos, rows *sheet.Reader) {
		before := len(ld.errs.Errors)
		if ld.readSheet(at, rows); len(ld.errs.Errors) > before && !namesItems(rows.Header) {
			ld.errorf(at, `if this sheet holds no drops, start its name with "# " to leave it out`)
		}
	})
}

// onlySheet starts to read the one table of a workbook. After a fault, it returns nil.
func (ld *load) onlySheet(name string, r io.Reader) (only *sheet.Reader, at loot.Pos) {
	var names []string
	ld.eachSheet(name, r, func(pos loot.Pos, rows *sheet.Reader) {
		only, at, names = rows, pos, append(names, sheet.Quote(pos.Sheet))
	})
	if len(names) > 1 {
		ld.errorf(loot.Pos{File: name}, "several sheets could be the list: choose one of %s with %s", strings.Join(names, ", "), ld.field("Sheet"))
		return nil, at
	}
	return only, at
}

// eachSheet visits the sheet that the user chose, or else all that are not notes.
func (ld *load) eachSheet(name string, r io.Reader, visit func(loot.Pos, *sheet.Reader)) {
	pages, found := ld.choosePages(name, r), false
	for _, page := range pages {
		at := loot.Pos{File: name, Sheet: page.Name}
		if sheet.IsRemark(page.Name) && ld.Sheet == "" {
			ld.notef(at, "skipped, since its name marks it as a comment")
			continue
		}
		switch rows, err := sheet.NewReader(page.Rows, ld.options(at)); {
		case err != nil:
			ld.fail(at, err)
			return
		case len(rows.First)+len(rows.Header.Rows) == 0:
		case len(pages) > 1 && isNotes(rows):
			ld.leftOutf(at, `skipped, since it has neither numbers nor a header for items: start its name with "# " if it holds notes`)
		default:
			found = true
			visit(at, rows)
		}
	}
	if !found && pages != nil {
		ld.giveUpf(loot.Pos{File: name}, "no sheet has a header for items, or numbers that could be weights")
	}
}

func namesItems(h sheet.Header) bool {
	return len(h.Columns(sheet.Item, sheet.Table, sheet.From, sheet.Weight, sheet.Chance)) > 0
}

// isNotes reports whether a sheet has no number that could be a weight, and no header
// of a loot sheet. One known heading is not enough, since it could be a legend's.
func isNotes(rows *sheet.Reader) bool {
	for _, row := range rows.First {
		for column, cell := range row.Cells {
			if role := rows.Header.Role(column); (sheet.IsWeight(cell) || sheet.IsBroken(cell)) && role != sheet.Version && role != sheet.Serial {
				return false
			}
		}
	}
	return len(rows.Header.Columns(sheet.Item, sheet.ItemName, sheet.Table, sheet.From, sheet.Weight, sheet.Chance)) < 2
}

// choosePages opens a workbook. After a fault, it returns nil.
func (ld *load) choosePages(name string, r io.Reader) []workbook.Page {
	at := loot.Pos{File: name}
	if workbook.Open == nil {
		ld.giveUpf(at, "this is a workbook: save it as CSV, or have the program import package loot/lootfile/xlsx")
		return nil
	}
	data, ok := ld.readAll(name, r, workbook.MaxBytes, "a workbook")
	if !ok {
		return nil
	}
	pages, err := workbook.Open(data)
	if ld.fail(at, err); err != nil {
		return nil
	}
	if ld.Sheet == "" {
		return pages
	}
	var names []string
	for i, page := range pages {
		if strings.EqualFold(page.Name, ld.Sheet) { // as spreadsheets compare them
			return pages[i : i+1]
		}
		names = append(names, sheet.Quote(page.Name))
	}
	ld.giveUpf(at, "there is no sheet %s: give %s one of %s", sheet.Quote(ld.Sheet), ld.field("Sheet"), strings.Join(names, ", "))
	return nil
}
