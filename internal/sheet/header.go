package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Header is the rows that name a table's columns. It has none if the table
// starts with its data.
type Header struct {
	Rows    []Row  // the main one first
	roles   []Role // by column
	titles  []Row  // above it
	assumed bool   // the file has none, but is laid out like a loot sheet
	certain bool   // whether it has a name that we know or that the user gave
}

// add puts a row at the end of the header, where it gives roles to the columns that have none.
func (h *Header) add(row Row) {
	h.Rows = append(h.Rows, row)
	for column, cell := range row.Cells {
		if column == len(h.roles) {
			h.roles = append(h.roles, "")
		}
		if h.roles[column] == "" {
			h.roles[column] = RoleOf(cell)
		}
	}
}

// Width returns the number of columns that the header spans.
func (h Header) Width() int { return len(h.roles) }

// Name returns the header of a column, counted from 0.
func (h Header) Name(column int) string {
	for _, row := range h.Rows {
		if name := row.Cell(column); name != "" {
			return name
		}
	}
	return ""
}

// Role returns what a column holds, or "" if no header of it is known.
func (h Header) Role(column int) Role {
	if column < 0 || column >= len(h.roles) {
		return ""
	}
	return h.roles[column]
}

// Columns returns the columns that have one of the roles.
func (h Header) Columns(roles ...Role) (columns []int) {
	for column, role := range h.roles {
		if slices.Contains(roles, role) {
			columns = append(columns, column)
		}
	}
	return columns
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

// Unit returns how many of a column's bare numbers make 1, or "" if it has no unit.
func (h Header) Unit(column int) Number {
	for _, row := range h.Rows {
		if unit := unitOf(row.Cell(column)); unit != "" {
			return unit
		}
	}
	return ""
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
	at := namedHeader(rows, opts)
	if h.certain = at >= 0; !h.certain {
		if h.assumed = isBareLootSheet(rows); h.assumed {
			h.add(Row{Line: rows[0].Line, Cells: lootColumns})
			return h, rows
		}
		if at, h.certain = unnamedHeader(rows, opts); at < 0 {
			return h, rows
		}
	}
	h.add(uncommented(rows[at]))
	h.titles = slices.Clone(rows[:at])

	// A row that is not recognized still belongs if one below it is.
	end := at + 1
	for i := end; i < min(len(rows), at+1+extraRows) && (rows[i].Comment != NoComment || !HasValue(rows[i])); i++ {
		if rows[i].Comment == NoComment && h.continuedBy(rows[i]) {
			end = i + 1
		}
	}
	for _, row := range data(rows[at+1 : end]) {
		h.add(row)
	}
	// Translations above the main row can give its units.
	for i, row := range slices.Backward(h.titles) {
		if row.Comment != sure && row.Comment != legacy && row.filled() >= 2 && knownRoles(row.Cells) > 0 && !HasValue(row) {
			h.add(row)
			h.titles = slices.Delete(h.titles, i, i+1)
			break
		}
	}
	return h, rows[end:]
}

// namedHeader finds a row with two known names, or one that the user gave, or returns -1.
func namedHeader(rows []Row, opts Options) (at int) {
	at = -1
	best, seen := 0, 0
	for i, row := range rows {
		if row.Comment != NoComment {
			continue
		}
		if seen++; seen > titleRows || at >= 0 && (HasValue(row) || i > at+extraRows) {
			break
		}
		score := knownRoles(row.Cells)
		// Beside a number, "name" and "note" are data, unless a column is named for the weight.
		if slices.ContainsFunc(row.Cells, isNumber) && !slices.ContainsFunc(row.Cells, namesWeight) {
			score = 0
		}
		for _, option := range []string{opts.Item, opts.Weight} {
			if _, isPosition := position(option, len(row.Cells)); !isPosition && row.filled() >= 2 && len(matching(row, option)) > 0 {
				score += 2
			}
		}
		if score >= 2 && score > best {
			at, best = i, score
		}
	}
	return at
}

func namesWeight(cell string) bool {
	return slices.Contains([]Role{Weight, Chance}, RoleOf(cell))
}

var lootColumns = strings.Split("table,group,mode,rolls,unique,item,from,weight,chance,count,when,pity", ",")

// isBareLootSheet recognizes a loot sheet that has the standard columns and no header.
func isBareLootSheet(rows []Row) bool {
	if rows = data(rows); len(rows) == 0 || len(rows[0].Cells) != len(lootColumns) {
		return false
	}
	table, mode, item, from := rows[0].Cells[0], rows[0].Cells[2], rows[0].Cells[5], rows[0].Cells[6]
	return table != "" && slices.Contains([]string{"", "pick", "all", "first"}, Key(mode)) && (item == "") != (from == "")
}

// unnamedHeader picks the likeliest of the rows above the first that has a value, or returns -1.
func unnamedHeader(rows []Row, opts Options) (at int, certain bool) {
	at = -1
	best := 0
	for i, row := range rows {
		score := 0
		switch known := knownRoles(uncommented(row).Cells); {
		case row.Comment != NoComment:
			if known >= 2 { // "# item,weight" is how NumPy and gnuplot write a header
				score = 2 * known
			}
		case (row.filled() >= 2 || strings.Contains(row.text, "\u200b")) && HasValue(row):
			// Other cells may be numbers, where the stated column of weights starts with a word.
			if weight, ok := position(opts.Weight, len(row.Cells)); ok && at < 0 && word.MatchString(row.Cells[weight]) && Damage(row.Cells[weight]) == "" {
				return i, false
			}
			return at, best > 2
		case row.filled() >= 2 || row.Cells[0] == "":
			score = 1 + known
		}
		if score > best || score == best && score > 0 && row.filled() > rows[at].filled() {
			at, best = i, score
		}
	}
	return at, best > 2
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
	var exact, loose []int
	key := Key(option)
	for column, cell := range row.Cells {
		if cell == option && cell != "" {
			exact = append(exact, column)
		} else if key != "" && Key(cell) == key {
			loose = append(loose, column)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}
