package lootfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
	"github.com/alias/alias/loot/internal/spell"
)

// lootRoles are the columns of a loot sheet.
var lootRoles = []sheet.Role{
	sheet.Item, sheet.Weight, sheet.Chance, sheet.Count, sheet.Table, sheet.Group, sheet.Mode, sheet.Rolls, sheet.Unique, sheet.From,
	sheet.When, sheet.Pity, sheet.TableChance, sheet.TableWhen, sheet.GroupChance, sheet.GroupWhen, sheet.Version,
}

// readSheet adds a loot sheet, or a weight list, to the load.
func (ld *load) readSheet(at loot.Pos, rows *sheet.Reader) {
	if !ld.isLootSheet(rows.Header) {
		ld.addList(at, rows)
		return
	}
	s := &lootSheet{load: ld, at: at, rows: rows}
	if s.readHeader() && s.readRows() {
		s.addTables()
	} else {
		ld.partial = true
	}
}

// isLootSheet reports whether a header has more to say than an item and its weight.
func (ld *load) isLootSheet(h sheet.Header) bool {
	if len(h.Columns(sheet.Table, sheet.From)) > 0 {
		return true
	}
	if ld.Item != "" || ld.Weight != "" {
		return false
	}
	numbers := len(h.Columns(sheet.Weight, sheet.Chance))
	if extra := extraColumns(h); slices.Contains(extra, minRole) && numbers > 0 || slices.Contains(extra, boxRole) && h.Width() > 2 && (numbers == 0 || stocksBoxes(extra)) {
		return true
	}
	if len(h.Columns(sheet.Count)) > 0 && numbers > 0 || len(h.Columns(sheet.Weight)) > 0 && len(h.Columns(sheet.Chance)) > 0 {
		return true
	}
	for i := range h.Width() {
		if numbers > 0 && misspelling(h, i, []sheet.Role{sheet.Table, sheet.Chance, sheet.Count, sheet.Rolls, sheet.When}) != "" {
			return true // so that it is reported, and not left out as a note
		}
	}
	return len(h.Columns(lootRoles...)) > len(h.Columns(sheet.Item, sheet.Weight, sheet.Chance, sheet.Count))
}

// misspelling returns a hint if a column's header is near the name of one of the roles, or "".
func misspelling(h sheet.Header, column int, roles []sheet.Role) string {
	key := sheet.Key(h.Name(column))
	if h.Role(column) != "" || slices.Contains(nearMisses, key) {
		return ""
	}
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = string(role)
	}
	return spell.Hint(key, names)
}

// nearMisses are usual headers in game data that are spelled much like a role.
var nearMisses = []string{"code", "model", "height", "city"}

// tableName names the table of a file or a sheet that has no column for that.
func (ld *load) tableName(at loot.Pos) string {
	base := filepath.Base(at.File)
	return norm.NFC.String(cmp.Or(at.Sheet, ld.Table, strings.TrimSuffix(base, filepath.Ext(base)), base))
}

// A lootSheet is a table with a row for each entry. Its rows are all read
// before any is understood, since the last may show what 1,234 means in the first.
type lootSheet struct {
	*load
	at      loot.Pos // the file, and the sheet in it
	rows    *sheet.Reader
	columns []column
	width   int // up to the last column that has a header
	records []record
	numbers sheet.Numbers
	comma   bool // is the decimal mark
}

type column struct {
	role    sheet.Role // "" for a column that is left out
	unit    sheet.Number
	unknown bool // is left out, and the user has yet to be told
}

// A record is the cells of a row that count and are not empty.
type record struct {
	line  int
	cells []cell
}

type cell struct {
	column int
	text   string
}

func (s *lootSheet) pos(line, column int) loot.Pos {
	return loot.Pos{File: s.at.File, Sheet: s.at.Sheet, Line: line, Column: column + 1}
}

func (s *lootSheet) readHeader() bool {
	h := s.rows.Header
	line, items := h.Rows[0].Line, h.ItemColumns()
	s.columns = make([]column, h.Width())
	first, extra := make(map[sheet.Role]int), extraColumns(h)
	ok := true
	for i := range s.columns {
		if h.Name(i) != "" {
			s.width = i + 1
		}
		role := h.Role(i)
		if slices.Contains(items, i) {
			role = sheet.Item
		}
		if extra[i] != "" {
			role = extra[i]
		} else if !slices.Contains(lootRoles, role) {
			s.columns[i].unknown = role == ""
			continue
		}
		if earlier, twice := first[role]; twice {
			s.errorf(s.pos(line, i), "%s is the %s, and so is column %d: rename or remove one", sheet.Quote(h.Name(i)), role, earlier+1)
			ok = false
		}
		first[role] = i
		s.columns[i] = column{role: role, unit: h.Unit(i)}
	}
	var absent []sheet.Role
	for _, role := range lootRoles {
		if _, ok := first[role]; !ok {
			absent = append(absent, role)
		}
	}
	if slices.Contains(extra, boxRole) {
		absent = append(absent, slices.DeleteFunc([]sheet.Role{copiesRole, refillRole}, func(role sheet.Role) bool { return slices.Contains(extra, role) })...)
	}
	// Left out, a misspelled chance would make every drop certain.
	for i := range s.columns {
		if hint := misspelling(h, i, absent); hint != "" && extra[i] == "" {
			s.errorf(s.pos(line, i), "unknown column %s%s; head it \"note\" if it is one", sheet.Quote(h.Name(i)), hint)
			s.columns[i].unknown = false
		}
	}
	if len(items) == 0 && slices.Contains(absent, sheet.From) {
		s.errorf(s.pos(line, 0), "a loot sheet needs a column headed \"item\" or \"from\"; to read this as a weight list, name its columns with %s and %s", s.field("Item"), s.field("Weight"))
		return false
	}
	return ok
}

func (s *lootSheet) readRows() bool {
	size, ok := 0, true
	err := s.rows.Each(func(row sheet.Row) bool {
		// A comment may be a row that was switched off; a title is no row.
		return row.Comment != sheet.NoComment && len(row.Cells) > 1 && slices.ContainsFunc(row.Cells[1:], func(text string) bool { return text != "" })
	}, func(row sheet.Row) bool {
		for _, text := range row.Cells {
			size += len(text) + 1
		}
		if ok = len(s.records) < maxSheetRows && size <= maxSheetBytes; !ok {
			s.errorf(s.pos(row.Line, 0), "the sheet passes the limit of %d rows or %d MiB: split it into several files", maxSheetRows, maxSheetBytes>>20)
		}
		ok = ok && s.readRow(row)
		return ok
	})
	if !ok {
		return false
	}
	if err == nil {
		s.comma, err = s.rows.DecimalComma(&s.numbers)
	}
	if err != nil {
		s.fail(s.at, err)
		return false
	}
	if len(s.records) == 0 {
		s.errorf(s.at, "the sheet has a header but no rows")
	}
	return len(s.records) > 0
}

// readRow keeps a row's cells, and reports whether the sheet can be read on.
func (s *lootSheet) readRow(row sheet.Row) bool {
	if err := s.rows.Complete(row); err != nil {
		s.fail(s.at, err)
		return len(s.errs.Errors) < plan.MaxErrors
	}
	rec := record{line: row.Line}
	for i, text := range row.Cells {
		if text == "" {
			continue
		}
		for i >= len(s.columns) && !s.rows.Delimited() {
			s.columns = append(s.columns, column{unknown: true})
		}
		// Under no header, a number is the tail of one that its comma has cut.
		if _, isNumber := sheet.ParseNumber(text); i >= len(s.columns) || i >= s.width && isNumber && s.rows.Delimited() {
			if !sheet.IsRemark(text) {
				s.errorf(s.pos(row.Line, i), "%s is past the last column: put double quotes around a cell that has a comma in it, or add a \"note\" column", sheet.Quote(text))
			}
			break
		}
		c := &s.columns[i]
		if c.unknown {
			s.leaveOut(s.pos(row.Line, i), s.rows.Header.Name(i), text)
			c.unknown = false
		}
		switch c.role {
		case "":
			continue
		case valueRole:
			text = row.Numeral(i)
		case sheet.Table, sheet.Group, sheet.Item, sheet.From, sheet.Pity, boxRole, tagsRole:
			if sheet.IsRemark(text) {
				continue
			}
		case sheet.Version:
			if !s.readVersion(text, s.pos(row.Line, i)) {
				return false
			}
			continue
		default:
			if text = sheet.CutComment(row.Numeral(i)); text == "" {
				continue
			}
			if err := s.rows.CheckCut(row, i); err != nil {
				s.fail(s.at, err)
				return len(s.errs.Errors) < plan.MaxErrors
			}
			for _, part := range numberParts(text, c.role) {
				if n, ok := sheet.ParseNumber(part); ok {
					s.numbers.Add(n, part, row.Line, i)
				}
			}
		}
		rec.cells = append(rec.cells, cell{i, text})
	}
	if len(rec.cells) > 0 {
		s.records = append(s.records, rec)
	}
	return true
}

// leaveOut tells of an unknown column, at its first cell. If that looks like the
// only chance there is, going on would make all entries alike.
func (s *lootSheet) leaveOut(pos loot.Pos, header, text string) {
	if sheet.IsShare(text) && header != "" && s.column(sheet.Weight) < 0 && s.column(sheet.Chance) < 0 {
		s.errorf(pos, "the sheet has no weights or chances, unless they are under %s: head that column \"weight\", \"chance\" or \"note\"", sheet.Quote(header))
	} else {
		s.warnf(pos, "column %d, headed %s, is not one of a loot sheet's and is left out", pos.Column, sheet.Quote(header))
	}
}
