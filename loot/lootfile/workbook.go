package lootfile

import (
	"io"
	"slices"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile/internal/workbook"
)

// readWorkbook adds each table of a workbook to the load, as a CSV file of the sheet's name would be.
func (ld *load) readWorkbook(name string, r io.Reader) {
	ld.eachSheet(name, r, ld.readSheet)
}

// onlySheet starts to read the one table of a workbook. After a fault, it returns nil.
func (ld *load) onlySheet(name string, r io.Reader) (only *sheet.Reader, at loot.Pos) {
	var names []string
	ld.eachSheet(name, r, func(pos loot.Pos, rows *sheet.Reader) {
		only, at, names = rows, pos, append(names, pos.Sheet)
	})
	if len(names) > 1 {
		ld.errorf(loot.Pos{File: name}, "several sheets could be the list: choose one of %s with %s", quoteAll(names), ld.field("Sheet"))
		return nil, at
	}
	return only, at
}

// eachSheet visits the sheet that the user chose, or else the visible ones that
// hold a table. A sheet that is alone in its workbook is taken to hold one.
func (ld *load) eachSheet(name string, r io.Reader, visit func(loot.Pos, *sheet.Reader)) {
	pages := ld.choosePages(name, r)
	var others []loot.Pos
	var other *sheet.Reader
	found := false
	for _, page := range pages {
		at := loot.Pos{File: name, Sheet: page.Name}
		rows, err := sheet.NewReader(page.Rows, ld.options(at))
		switch {
		case err != nil:
			ld.fail(at, err)
			return
		case len(rows.First)+len(rows.Header.Rows) == 0:
		case isTable(rows):
			found = true
			visit(at, rows)
		default:
			others, other = append(others, at), rows
		}
	}
	if !found && len(others) == 1 {
		visit(others[0], other)
		return
	}
	for _, at := range others {
		ld.warnf(at, "skipped, since no header names its items or weights: add one, or hide the sheet if it holds notes")
	}
	switch {
	case found || pages == nil:
	case len(others) > 0:
		ld.giveUpf(loot.Pos{File: name}, "no sheet has a header that names its items or weights: add one, or choose a sheet with %s", ld.field("Sheet"))
	default:
		ld.giveUpf(loot.Pos{File: name}, "there are no rows to read in the workbook")
	}
}

// isTable reports whether a header or an option shows that a sheet holds a weight
// list or loot. With no number in the sheet, one such word could be a legend's.
func isTable(rows *sheet.Reader) bool {
	named := func(roles ...sheet.Role) int { return len(rows.Header.Columns(roles...)) }
	if !slices.ContainsFunc(rows.First, sheet.HasValue) {
		return named(sheet.Item, sheet.ItemName, sheet.Table, sheet.From, sheet.Weight, sheet.Chance) >= 2
	}
	return named(sheet.Item, sheet.Table, sheet.From, sheet.Weight, sheet.Chance) > 0 ||
		named(sheet.ItemName, sheet.ItemID) > 0 && named(sheet.Count) > 0 || rows.WeightIsStated()
}

// choosePages opens a workbook. After a fault, it returns nil.
func (ld *load) choosePages(name string, r io.Reader) []workbook.Page {
	at := loot.Pos{File: name}
	if workbook.Open == nil {
		ld.giveUpf(at, "this is a workbook: save it as CSV, or have the program import package loot/lootfile/xlsx")
		return nil
	}
	if err := ld.options(at).Check(); err != nil {
		ld.giveUpf(at, "%v", err)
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
		return slices.DeleteFunc(pages, func(page workbook.Page) bool {
			if page.Hidden {
				ld.notef(loot.Pos{File: name, Sheet: page.Name}, "skipped, since it is hidden")
			}
			return page.Hidden
		})
	}
	var names []string
	for i, page := range pages {
		if strings.EqualFold(page.Name, ld.Sheet) { // as spreadsheets compare them
			return pages[i : i+1]
		}
		names = append(names, page.Name)
	}
	ld.giveUpf(at, "there is no sheet %s: give %s one of %s", sheet.Quote(ld.Sheet), ld.field("Sheet"), quoteAll(names))
	return nil
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = sheet.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
