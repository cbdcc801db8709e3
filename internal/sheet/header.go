package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Header is the rows that name a table's columns. It has none if the table
// starts with its data.
type Header struct {
	Rows     []Row // the main one first
	headings []heading
	certain  bool // whether it has a name that we know or that the user gave
}

// A heading is what the header says of one column. Each part is from the first row that gives it.
type heading struct {
	name string
	role Role
	unit Number
}

func (h *Header) add(row Row) {
	h.Rows = append(h.Rows, row)
	h.headings = append(h.headings, make([]heading, max(0, len(row.Cells)-h.Width()))...)
	for column, cell := range row.Cells {
		old := h.headings[column]
		h.headings[column] = heading{cmp.Or(old.name, cell), cmp.Or(old.role, RoleOf(cell)), cmp.Or(old.unit, unitOf(cell))}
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

func (h Header) repeatedBy(row Row) bool {
	return slices.ContainsFunc(h.Rows, func(header Row) bool { return slices.EqualFunc(header.Cells, row.Cells, strings.EqualFold) })
}

const (
	titleRows = 30 // the header is among this many rows
	extraRows = 5  // of types, units and translations, under it
)

// findHeader parts the first rows of a table into its header and the rows below.
func findHeader(rows []Row, opts Options) (h Header, below []Row) {
	main, claim := mainHeader(rows, opts)
	if main < 0 {
		return h, rows
	}
	h.certain = claim > 2
	h.add(uncommented(rows[main]))

	// A row that is not recognized still belongs if one below it is.
	end := main + 1
	for i := end; i < min(len(rows), main+1+extraRows) && (rows[i].Comment != NoComment || !HasValue(rows[i])); i++ {
		if rows[i].Comment == NoComment && h.continuedBy(rows[i]) {
			end = i + 1
		}
	}
	for _, row := range data(rows[main+1 : end]) {
		h.add(row)
	}
	// Translations above the main row can give its units.
	for _, row := range slices.Backward(rows[:main]) {
		if row.Comment != sure && row.Comment != legacy && row.filled() >= 2 && knownRoles(row.Cells) > 0 && !HasValue(row) {
			h.add(row)
			break
		}
	}
	return h, rows[end:]
}

// mainHeader returns the row with the best claim to be the header, or -1. A row that
// names two columns may have anything above it; any other stands above all values.
func mainHeader(rows []Row, opts Options) (main, best int) {
	const named = 100 // outranks any other claim
	main = -1
	above, seen := true, 0
	for i, row := range rows {
		names, claim := opts.names(uncommented(row)), 0
		if row.Comment == NoComment {
			if seen++; best > named && (HasValue(row) || i > main+extraRows) {
				break
			}
		}
		switch {
		case names >= 2 && row.Comment == NoComment && seen <= titleRows:
			claim = named + 2*names + min(1, count(row.Cells, namesWeight)) // a weight breaks a tie
		case !above:
		case row.Comment != NoComment:
			if names = max(names, knownRoles(row.Cells)); names >= 2 { // "# item,weight" is how NumPy and gnuplot write a header
				claim = 2 * names
			}
		case (row.filled() >= 2 || strings.Contains(row.text, "\u200b")) && HasValue(row):
			// Other cells may be numbers, where the stated column of weights starts with a word.
			if weight, ok := position(opts.Weight, len(row.Cells)); ok && main < 0 && word.MatchString(row.Cells[weight]) && Damage(row.Cells[weight]) == "" {
				claim = 1
			}
			above = false
		case row.filled() >= 2 || row.Cells[0] == "":
			claim = 1 + names
		}
		if claim > best || claim == best && 0 < claim && claim < named && row.filled() > rows[main].filled() {
			main, best = i, claim
		}
	}
	return main, best
}

// names counts the known names in a row, and twice each that the user gave.
func (o Options) names(row Row) (n int) {
	// Beside a number, "name" and "note" are data, unless a column is named for the weight.
	if !slices.ContainsFunc(row.Cells, isNumber) || slices.ContainsFunc(row.Cells, namesWeight) {
		n = knownRoles(row.Cells)
	}
	for _, option := range []string{o.Item, o.Weight} {
		if _, isPosition := position(option, len(row.Cells)); !isPosition && row.filled() >= 2 && len(matching(row, option)) > 0 {
			n += 2
		}
	}
	return n
}

func namesWeight(cell string) bool {
	return slices.Contains([]Role{Weight, Chance}, RoleOf(cell))
}

var lootColumns = strings.Split("table,group,mode,rolls,unique,item,from,weight,chance,count,when,pity", ",")

// isBareLootRow recognizes the first row of a loot sheet that has the standard columns and no header.
func isBareLootRow(row Row) bool {
	table, mode, item, from := row.Cell(0), row.Cell(2), row.Cell(5), row.Cell(6)
	return len(row.Cells) == len(lootColumns) && table != "" && slices.Contains([]string{"", "pick", "all", "first"}, Key(mode)) && (item == "") != (from == "")
}

// continuedBy reports whether a row with no values holds types, units or translations.
func (h Header) continuedBy(row Row) bool {
	var words, marks, sides, others int
	for column, cell := range row.Cells {
		switch role, key := h.Role(column), Key(cell); {
		case cell == "":
		case (role == Weight || role == Chance) && (namesWeight(cell) || translatedWeight.MatchString(key)):
			return true
		case typePattern.MatchString(key) || RoleOf(cell) != "":
			words++
		case strings.Trim(unitPattern.ReplaceAllString(Narrow(cell), ""), "-:=/()[] ") == "":
			marks++
		case key == "c" || key == "s": // for client or server
			sides++
		case role == Item || role == ItemName || role == ItemID || role == From:
			others += 2 // an item by any other name makes the row data
		case role != Remark:
			others++
		}
	}
	// A lone word is an item that lacks its weight.
	return others == 0 && (words+sides >= 2 || words+sides == 0 && marks > 0) || words >= 2 && words >= others
}

var translatedWeight = regexp.MustCompile(`^\p{Han}*([权權][重值]?|率|比[重例]?)$`)
var word = regexp.MustCompile(`^[^#]*?(\pL{3}|\p{Han})`)

// HasValue reports whether a row holds a number, or an attempt at one.
func HasValue(row Row) bool {
	return slices.ContainsFunc(row.Cells, looksLikeValue)
}

func looksLikeValue(cell string) bool {
	text := strings.TrimLeft(Narrow(cell), "+-.,~<>≈$€£¥ ")
	return text != "" && isDigits(text[:1]) && (isDigits(text) || !diePattern.MatchString(text)) || Damage(cell) != "" ||
		slices.Contains([]string{"nan", "inf", "infinity", "∞", "n/a", "na", "null", "tbd", "todo", "?"}, strings.ToLower(text))
}

// position reads an option as the number of a column, and returns it counted from 0.
func position(option string, width int) (int, bool) {
	n, err := strconv.Atoi(option)
	return n - 1, err == nil && 1 <= n && n <= width
}

// named returns the columns that an option names, by number or by header.
func (h Header) named(option string, width int) (columns []int) {
	if column, ok := position(option, max(width, h.Width())); ok {
		return []int{column}
	}
	for i := 0; i < len(h.Rows) && columns == nil; i++ {
		columns = matching(h.Rows[i], option)
	}
	return columns
}

// matching returns the columns of a row that an option names: exactly if any
// does, or else apart from case, spacing and units.
func matching(row Row, option string) []int {
	if option != "" && slices.Contains(row.Cells, option) {
		return where(len(row.Cells), func(column int) bool { return row.Cells[column] == option })
	}
	key := Key(option)
	return where(len(row.Cells), func(column int) bool { return key != "" && Key(row.Cells[column]) == key })
}
