package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Header is the rows that name a table's columns. It has none if the table
// starts with its data.
type Header struct {
	Rows     []Row // the main one first
	headings []heading
}

// A heading is what the header says of one column. Each part is from the first row that gives it.
type heading struct {
	name    string
	role    Role
	unit    Number
	strange string // a heading with a unit that we don't know
}

func (h *Header) add(row *Row, as mark) {
	row.mark = as
	h.Rows = append(h.Rows, *row)
	h.headings = append(h.headings, make([]heading, max(0, len(row.Cells)-h.Width()))...)
	for column, cell := range row.Cells {
		c := &h.headings[column]
		c.name, c.role, c.unit = cmp.Or(c.name, cell), cmp.Or(c.role, RoleOf(cell)), cmp.Or(c.unit, unitOf(cell))
		if hasStrangeUnit(cell, c.role) {
			c.strange = cell
		}
	}
}

// Width returns the number of columns that the header spans.
func (h Header) Width() int { return len(h.headings) }

// Name returns the header of a column, counted from 0.
func (h Header) Name(column int) string { return at(h.headings, column).name }

// Role returns what a column holds, or "" if no header of it is known.
func (h Header) Role(column int) Role { return at(h.headings, column).role }

// Unit returns how many of a column's bare numbers make 1, or "" if it has no unit.
func (h Header) Unit(column int) Number { return at(h.headings, column).unit }

// CheckUnit refuses a cell that has no unit of its own, if we don't know its column's.
func (h Header) CheckUnit(line, column int, cell string) *Error {
	if c := at(h.headings, column); c.strange != "" && !strings.ContainsAny(Narrow(cell), "%‰‱/") {
		return Errorf(line, column+1, "the unit in the heading %s is not known, so %s has no meaning: give a unit such as (%%) or (1/10000), or none, or write the cell like 5%% or 1/128", Quote(c.strange), Quote(cell))
	}
	return nil
}

// Columns returns the columns that have one of the roles.
func (h Header) Columns(roles ...Role) []int {
	return where(h.Width(), func(column int) bool { return slices.Contains(roles, h.Role(column)) })
}

// ItemColumns returns the columns with the best claim to be the item.
func (h Header) ItemColumns() []int {
	for _, role := range []Role{Item, ItemName, ItemID} {
		if columns := h.Columns(role); len(columns) > 0 {
			return columns
		}
	}
	return nil
}

// IsLabel reports whether a column's heading says that its numbers are not weights.
func (h Header) IsLabel(column int) bool {
	role, name := h.Role(column), h.Name(column)
	return role != "" && role != Count || idPattern.MatchString(name) || labelPattern.MatchString(Key(name))
}

func (h Header) repeatedBy(row Row) bool {
	return slices.ContainsFunc(h.Rows, func(header Row) bool { return slices.EqualFunc(header.Cells, row.Cells, strings.EqualFold) })
}

// extraRows is how many rows of types, units and translations may stand under the main one.
const extraRows = 5

// findHeader returns the header among the first rows of a table, and marks its rows and the titles.
func findHeader(rows []Row, opts Options) (h Header) {
	main := mainRow(rows, opts)
	if main < 0 {
		return h
	}
	h.add(&rows[main], header)

	// A row that is not recognized still belongs if one below it is.
	var pending []*Row
	for i := main + 1; i < min(len(rows), main+1+extraRows) && !rows[i].isData(); i++ {
		if rows[i].mark != unmarked {
			continue
		}
		if pending = append(pending, &rows[i]); h.continuedBy(rows[i]) {
			for _, row := range pending {
				h.add(row, subheader)
			}
			pending = nil
		}
	}
	// Translations above the main row can give its units.
	for i, row := range rows[:main] {
		if row.mark != comment && row.filled() >= 2 && knownRoles(row.Cells) > 0 && !row.hasValue() {
			h.add(&rows[i], subheader)
		}
		rows[i].mark = cmp.Or(rows[i].mark, title)
	}
	return h
}

// mainRow returns the row that names the most columns, or -1. If it names two,
// anything may stand above it. Otherwise it is the fullest row of words above all values.
func mainRow(rows []Row, opts Options) int {
	const named = 2 * MaxColumns
	main, best, belowValues := -1, 0, false
	for i, row := range rows {
		claim := opts.names(row) * MaxColumns
		switch {
		case row.mark != unmarked: // NumPy and gnuplot write "# item,weight"
			if claim < named || belowValues {
				continue
			}
			claim = named - 1
		case best >= named && (row.hasValue() || i > main+extraRows):
			return main
		case claim >= named:
			claim += min(1, count(row.Cells, namesWeight)) // a weight breaks a tie
		case belowValues || row.hasValue() || row.filled() < 2 && row.Cells[0] != "": // pandas leaves the first heading empty
			belowValues = belowValues || row.isData() && row.filled() >= 2
			continue
		default:
			claim += row.filled()
		}
		if claim > best {
			main, best = i, claim
		}
	}
	return main
}

// names counts the known names in a row, and twice each that the user gave.
func (o Options) names(row Row) (n int) {
	// Beside a number, "name" and "note" are data, unless a column is named for the weight.
	if !slices.ContainsFunc(row.Cells, isNumber) || slices.ContainsFunc(row.Cells, namesWeight) {
		n = knownRoles(row.Cells)
	}
	for _, option := range []string{o.Item, o.Weight} {
		// A number is a column's place, unless it is long enough to be a year that heads one.
		if (!isDigits(option) || len(option) >= 4) && row.filled() >= 2 && len(matching(row, option)) > 0 {
			n += 2
		}
	}
	return n
}

func namesWeight(cell string) bool {
	role := RoleOf(cell)
	return role == Weight || role == Chance
}

// continuedBy reports whether a row with no values holds types, units, translations or a program's field names.
func (h Header) continuedBy(row Row) bool {
	var words, marks, others int
	for column, cell := range row.Cells {
		switch role, key := h.Role(column), Key(cell); {
		case cell == "":
		case (role == Weight || role == Chance) && (namesWeight(cell) || translatedWeight.MatchString(key)):
			return true
		case typePattern.MatchString(key) || RoleOf(cell) != "":
			words++
		case strings.Trim(unitPattern.ReplaceAllString(Narrow(cell), ""), "-:=/()[] ") == "":
			marks++
		case role == Item || role == ItemName || role == ItemID || role == From:
			// Below a row of types, "outId" is the name of a field. Any other item makes the row data.
			if len(h.Rows) > 1 && idPattern.MatchString(cell) && row.filled() == h.Rows[0].filled() {
				return true
			}
			others += 2
		case role != Remark:
			others++
		}
	}
	// A lone word is an item that lacks its weight.
	return others == 0 && words == 0 && marks > 0 || words >= 2 && words >= others
}

var translatedWeight = regexp.MustCompile(`^\p{Han}*([权權][重值]?|率|比[重例]?)$`)

// matching returns the columns of a row that an option names: exactly if any
// does, or else apart from case, spacing and units.
func matching(row Row, option string) []int {
	exact, key := slices.Contains(row.Cells, option), Key(option)
	return where(len(row.Cells), func(column int) bool {
		cell := row.Cells[column]
		return cell != "" && cell == option || !exact && key != "" && Key(cell) == key
	})
}
