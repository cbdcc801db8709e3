package lootfile

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"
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
func (ld *load) readSheet(name string, r io.Reader) {
	rows, err := sheet.NewReader(name, r, ld.options())
	if err != nil {
		ld.fail(err)
		return
	}
	if !ld.isLootSheet(rows.Header()) {
		ld.addList(name, rows)
		return
	}
	s := &lootSheet{load: ld, name: name, rows: rows}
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

// tableName names the table of a file that has no column for that.
func tableName(file string) string {
	base := filepath.Base(file)
	if stem := strings.TrimSuffix(base, filepath.Ext(base)); stem != "" {
		base = stem
	}
	return norm.NFC.String(base)
}

// addList adds a weight list as a table of one pick.
func (ld *load) addList(name string, rows *sheet.Reader) {
	origin := &loot.Origin{Pos: loot.Pos{File: name}}
	list, errs := rows.ReadList()
	if len(errs) > 0 {
		ld.fail(errs...)
		return
	}
	switch {
	case list.Scaled == "":
	case list.Chances:
		ld.errorf(origin.Pos, "the chances add up to %s, and a weight list would scale them to 100%%: head the column \"weight\" if that is meant, or add a \"mode\" column with pick or all to keep them as they are", list.Scaled)
	default:
		ld.notef(origin.Pos, scaledNote, list.Scaled)
	}
	if list.Unread != "" && ld.Item == "" && ld.Weight == "" {
		// They may hold counts or tables under a name that we don't know.
		ld.notef(origin.Pos, "read as a weight list, which has no use for %s", list.Unread)
	}
	entries := make([]loot.Entry, len(list.Items))
	for i, item := range list.Items {
		entries[i] = loot.Entry{Item: item, Weight: strconv.FormatFloat(list.Weights[i], 'g', -1, 64)}
	}
	ld.rules.Tables = append(ld.rules.Tables, loot.Table{Name: tableName(name), Groups: []loot.Group{{Entries: entries}}, Origin: origin})
}

// A lootSheet is a CSV file with a row for each entry. Its rows are all read
// before any is understood, since the last may show what 1,234 means in the first.
type lootSheet struct {
	*load
	name    string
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
	return loot.Pos{File: s.name, Line: line, Column: column + 1}
}

func (s *lootSheet) readHeader() bool {
	h := s.rows.Header()
	line, items := h.Rows[0].Line, h.ItemColumns()
	s.columns = make([]column, h.Width())
	first := make(map[sheet.Role]int)
	ok := true
	for i := range s.columns {
		if h.Name(i) != "" {
			s.width = i + 1
		}
		role := h.Role(i)
		if slices.Contains(items, i) {
			role = sheet.Item
		}
		if !slices.Contains(lootRoles, role) {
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
	// Left out, a misspelled chance would make every drop certain.
	for i := range s.columns {
		if hint := misspelling(h, i, absent); hint != "" {
			s.errorf(s.pos(line, i), "unknown column %s%s; head it \"note\" if it is one", sheet.Quote(h.Name(i)), hint)
			s.columns[i].unknown = false
		}
	}
	if len(items) == 0 && slices.Contains(absent, sheet.From) {
		s.errorf(s.pos(line, 0), "a loot sheet needs a column headed \"item\" or \"from\"; to read this as a weight list, name its columns with --item and --weight")
		return false
	}
	return ok
}

func (s *lootSheet) readRows() bool {
	size := 0
	for row, ok := s.rows.Next(); ok; row, ok = s.rows.Next() {
		if row.Comment {
			if first := row.Cells[0]; !sheet.IsRemark(first) && len(row.Cells) > 1 {
				s.notef(s.pos(row.Line, 0), "skipped the row of %s as a comment; if that is a name, put it in double quotes", sheet.Quote(first))
			}
			continue
		}
		for _, text := range row.Cells {
			size += len(text) + 1
		}
		if len(s.records) == maxSheetRows || size > maxSheetBytes {
			s.errorf(s.pos(row.Line, 0), "the sheet passes the limit of %d rows or %d MiB: split it into several files", maxSheetRows, maxSheetBytes>>20)
			return false
		}
		if !s.readRow(row) {
			return false
		}
	}
	err := s.rows.Err()
	if err == nil {
		s.comma, err = s.rows.DecimalComma(&s.numbers)
	}
	if err != nil {
		s.fail(err)
		return false
	}
	if len(s.records) == 0 {
		s.errorf(loot.Pos{File: s.name}, "the sheet has a header but no rows")
	}
	return len(s.records) > 0
}

// readRow keeps a row's cells, and reports whether the sheet can be read on.
func (s *lootSheet) readRow(row sheet.Row) bool {
	if s.rows.Spaced() && len(row.Cells) != len(s.columns) {
		s.giveUpf(s.pos(row.Line, 0), "the row has %d cells and the header %d, and spaces cannot show which is which: write - for an empty cell and put double quotes around a name with spaces, or save the sheet as CSV", len(row.Cells), len(s.columns))
		return len(s.errs.Errors) < plan.MaxErrors
	}
	rec := record{line: row.Line}
	for i, text := range row.Cells {
		if text == "" || text == "-" && s.rows.Spaced() {
			continue
		}
		// Under no header, a number is the tail of one that its comma has cut.
		if _, isNumber := sheet.ParseNumber(text); i >= len(s.columns) || i >= s.width && isNumber {
			if !sheet.IsRemark(text) {
				s.errorf(s.pos(row.Line, i), "%s is past the last column: put double quotes around a cell that has a comma in it, or add a \"note\" column", sheet.Quote(text))
			}
			break
		}
		c := &s.columns[i]
		if c.unknown {
			s.leaveOut(s.pos(row.Line, i), s.rows.Header().Name(i), text)
			c.unknown = false
		}
		switch c.role {
		case "":
			continue
		case sheet.Table, sheet.Group, sheet.Item, sheet.From, sheet.Pity:
			if sheet.IsRemark(text) {
				continue
			}
		case sheet.Version:
			if !s.readVersion(text, s.pos(row.Line, i)) {
				return false
			}
			continue
		default:
			if text = sheet.CutComment(text); text == "" {
				continue
			}
			if err := s.rows.CheckCut(row, i); err != nil {
				s.fail(err)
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
	n, isNumber := sheet.ParseNumber(text)
	isShare := isNumber && (!n.Point.Bare() || strings.HasPrefix(string(n.Point), "0."))
	if isShare && header != "" && s.column(sheet.Weight) < 0 && s.column(sheet.Chance) < 0 {
		s.errorf(pos, "the sheet has no weights or chances, unless they are under %s: head that column \"weight\", \"chance\" or \"note\"", sheet.Quote(header))
	} else {
		s.notef(pos, "column %d, headed %s, is not one of a loot sheet's and is left out", pos.Column, sheet.Quote(header))
	}
}
