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

// entryRoles are the columns whose empty cell has a meaning of its own, whatever stands above it.
var entryRoles = []sheet.Role{sheet.Chance, sheet.Count, sheet.When, sheet.Pity, minRole, copiesRole}

// readSheet adds a loot sheet, or a weight list, to the load.
func (ld *load) readSheet(at loot.Pos, rows *sheet.Reader) {
	const usual = "table,group,mode,rolls,unique,item,from,weight,chance,count,when,pity"
	if len(rows.Header.Rows) == 0 && len(rows.First) > 0 && len(rows.First[0].Cells) == 12 && ld.Weight == "" {
		ld.giveUpf(at, "there is no header: if this is a loot sheet, add one, such as %s; if it is a list, give %s", usual, ld.field("Weight"))
		return
	} else if ld.lootColumn(rows.Header) < 0 {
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

// lootColumn returns a column by which a header has more to say than an item and its weight, or -1.
func (ld *load) lootColumn(h sheet.Header) int {
	if columns := h.Columns(sheet.Table, sheet.From); len(columns) > 0 {
		return columns[0]
	}
	extra, weights := extraColumns(h), h.Columns(sheet.Weight)
	weighted := len(h.Columns(sheet.Weight, sheet.Chance)) > 0
	for column := 0; column < h.Width() && ld.Item == "" && ld.Weight == ""; column++ {
		var makesLoot bool
		switch role := cmp.Or(extra[column], h.Role(column)); role {
		case sheet.Item, sheet.Weight:
		case sheet.Chance:
			makesLoot = len(weights) > 0
		case sheet.Count, minRole:
			makesLoot = weighted
		case boxRole:
			makesLoot = h.Width() > 2 && (!weighted || stocksBoxes(extra))
		case "": // so that it is reported, and not left out
			makesLoot = weighted && misspelling(h, column, []sheet.Role{sheet.Table, sheet.Chance, sheet.Count, sheet.Rolls, sheet.When}) != ""
		default:
			makesLoot = slices.Contains(lootRoles, role)
		}
		if makesLoot {
			return column
		}
	}
	return -1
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
	at        loot.Pos // the file, and the sheet in it
	rows      *sheet.Reader
	columns   []column
	width     int // up to the last column that has a header
	records   []record
	described []description
	comma     bool // is the decimal mark
}

type column struct {
	role    sheet.Role // "" for a column that is left out
	unknown bool       // is left out, and the user has yet to be told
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
	if s.rows.Spaced() {
		s.errorf(s.pos(line, 0), "this is a loot sheet, whose cells spaces cannot set apart: use commas, semicolons or tabs, and leave a cell empty in place of -")
		return false
	}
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
		s.columns[i] = column{role: role}
	}
	expected := lootRoles
	if slices.Contains(extra, boxRole) {
		expected = slices.Concat(expected, []sheet.Role{copiesRole, refillRole})
	}
	absent := slices.DeleteFunc(slices.Clone(expected), func(role sheet.Role) bool { return s.column(role) >= 0 })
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
	size, ok, faults := 0, true, len(s.errs.Errors)
	err := s.rows.Each(func(row sheet.Row) bool {
		// A comment may be a row that was switched off; a title is no row.
		return row.Line > s.rows.Header.Rows[0].Line && slices.ContainsFunc(row.Cells[1:], func(text string) bool { return text != "" })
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
		s.comma, err = s.rows.DecimalComma()
	}
	if s.fail(s.at, err); len(s.records) == 0 && len(s.errs.Errors) == faults {
		s.errorf(s.at, "the sheet has a header but no rows")
	}
	return err == nil && len(s.records) > 0
}

// readRow keeps a row's cells, and reports whether the sheet can be read on.
func (s *lootSheet) readRow(row sheet.Row) bool {
	if err := s.rows.CheckWidth(row, s.width); err != nil {
		s.fail(s.at, err)
		return len(s.errs.Errors) < plan.MaxErrors
	}
	rec := record{line: row.Line}
	for i, text := range row.Cells {
		if text == "" {
			continue
		}
		for i >= len(s.columns) {
			s.columns = append(s.columns, column{unknown: !sheet.IsRemark(text)})
		}
		c := &s.columns[i]
		if c.unknown {
			s.leaveOut(s.pos(row.Line, i), s.rows.Header.Name(i), text)
			c.unknown = false
		}
		if slices.Contains(row.Tall, i) && slices.Contains(entryRoles, c.role) && !slices.Contains(row.Tall, s.column(sheet.Item)) {
			s.doubtf(s.pos(row.Line, i), "the %s is merged over several rows, and could be meant for each or for the first: unmerge it, and fill the cell of each row that it is for", c.role)
		}
		switch c.role {
		case "":
			continue
		case valueRole:
			text = valueCell(s.rows, row, i)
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
			if text = sheet.CutComment(numeral(row, i)); text == "" {
				continue
			}
			if err := cmp.Or(s.rows.CheckCut(row, i), s.rows.Header.CheckUnit(row.Line, i, text)); err != nil {
				s.fail(s.at, err)
				return len(s.errs.Errors) < plan.MaxErrors
			}
			for _, part := range numberParts(text, c.role) {
				if n, ok := sheet.ParseNumber(part); ok {
					s.rows.Observe(n, part, row, i)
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

// leaveOut tells of an unknown column, at its first cell. If that could be the
// only weight or chance there is, going on would make all entries alike.
func (s *lootSheet) leaveOut(pos loot.Pos, header, text string) {
	weighted := max(s.column(sheet.Weight), s.column(sheet.Chance), s.column(copiesRole)) >= 0
	if !weighted && header != "" && sheet.IsWeight(text) && !s.rows.Header.IsLabel(pos.Column-1) {
		s.doubtf(pos, "the sheet has no weights or chances, unless they are under %s: head that column \"weight\", \"chance\" or \"note\"", sheet.Quote(header))
	} else {
		s.leftOutf(pos, "column %d, headed %s, is not one of a loot sheet's and is left out", pos.Column, sheet.Quote(header))
	}
}
