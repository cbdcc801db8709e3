package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	titleRows = 30 // the header is among this many rows
	extraRows = 5  // of types, units and translations, under it
)

// findHeader moves the header, and the titles above it, out of r.ahead.
func (r *Reader) findHeader() {
	rows := r.ahead
	at, certain := r.namedHeader()
	if at < 0 {
		if r.assumeLootHeader() {
			return
		}
		at, certain = r.unnamedHeader()
	}
	if at < 0 {
		return
	}
	main := rows[at]
	if main.Comment {
		main.Cells = r.uncommented(main)
	}
	if r.Spaced() {
		main.Cells = joinNames(main.Cells, rows[at+1:])
	}
	h := Header{certain: certain}
	h.add(main)
	for _, row := range rows[:at] {
		if !IsRemark(row.Cells[0]) {
			h.titles = append(h.titles, row)
		}
	}
	// A row that is not recognized still belongs if one below it is.
	end := at + 1
	for i := end; i < min(len(rows), at+1+extraRows) && (rows[i].Comment || !hasValue(rows[i])); i++ {
		if !rows[i].Comment && h.continuedBy(rows[i]) {
			end = i + 1
		}
	}
	for _, row := range rows[at+1 : end] {
		if row.Comment {
			continue
		}
		if !h.continuedBy(row) {
			r.Notef(row.Line, "skipped %s as part of the header", quoteRow(row))
		}
		h.add(row)
	}
	// Translations above the main row can give its units.
	for _, row := range slices.Backward(h.titles) {
		if row.filled() >= 2 && knownRoles(row.Cells) > 0 && !hasValue(row) {
			h.add(row)
			break
		}
	}
	r.header, r.ahead = h, rows[end:]
}

// joinNames puts together the headers that spaces have split, such as "drop rate"
// and "chance (%)". "item name" is one only if some row is too short for two.
func joinNames(cells []string, below []Row) []string {
	shortest := len(cells)
	for _, row := range below {
		if !row.Comment && hasValue(row) {
			shortest = min(shortest, len(row.Cells))
		}
	}
	cells = slices.Clone(cells)
	for i := len(cells) - 2; i >= 0 && len(cells) > 2; i-- {
		first, second := cells[i], cells[i+1]
		isUnit := RoleOf(first) != "" && unitOf(second) != "" && Key(unitPattern.ReplaceAllString(Narrow(second), "")) == ""
		isPair := Key(first) != "" && Key(second) != "" && roles[Key(first+second)] != "" && (RoleOf(first) == "" || shortest < len(cells))
		if isUnit || isPair {
			cells = join(cells, i, 1)
		}
	}
	return cells
}

// namedHeader finds a row with two known names, or one that the user gave.
func (r *Reader) namedHeader() (at int, found bool) {
	at = -1
	best, seen := 0, 0
	for i, row := range r.ahead {
		if row.Comment {
			continue
		}
		if seen++; seen > titleRows || at >= 0 && (hasValue(row) || i > at+extraRows) {
			break
		}
		score := knownRoles(row.Cells)
		// Beside a number, "name" and "note" are data, unless a column is named for the weight.
		if slices.ContainsFunc(row.Cells, isNumber) && !slices.ContainsFunc(row.Cells, namesWeight) {
			score = 0
		}
		for _, option := range []string{r.Item, r.Weight} {
			if _, isPosition := position(option, len(row.Cells)); !isPosition && row.filled() >= 2 && len(matching(row, option)) > 0 {
				score += 2
			}
		}
		if score >= 2 && score > best {
			at, best = i, score
		}
	}
	return at, at >= 0
}

func namesWeight(cell string) bool {
	role := RoleOf(cell)
	return role == Weight || role == Chance
}

// assumeLootHeader recognizes a loot sheet that has the standard columns and no header.
func (r *Reader) assumeLootHeader() bool {
	standard := strings.Split("table,group,mode,rolls,unique,item,from,weight,chance,count,when,pity", ",")
	first := slices.IndexFunc(r.ahead, func(row Row) bool { return !row.Comment })
	if first < 0 || len(r.ahead[first].Cells) != len(standard) {
		return false
	}
	row := r.ahead[first]
	table, mode, item, from := row.Cells[0], row.Cells[2], row.Cells[5], row.Cells[6]
	if table == "" || !slices.Contains([]string{"", "pick", "all", "first"}, Key(mode)) || (item == "") == (from == "") {
		return false
	}
	r.header.certain = true
	r.header.add(Row{Line: row.Line, Cells: standard})
	r.Notef(row.Line, "there is no header, so the columns are taken to be %s", strings.Join(standard, ", "))
	return true
}

// unnamedHeader picks the likeliest of the rows above the first that has a value.
func (r *Reader) unnamedHeader() (at int, certain bool) {
	at = -1
	best := 0
	for i, row := range r.ahead {
		score := 0
		switch cells := r.uncommented(row); {
		case row.Comment:
			// "# item,weight" is how NumPy and gnuplot write a header.
			if known := knownRoles(cells); known >= 2 && (!r.Spaced() || known == len(cells)) {
				score = 2 * known
			}
		case row.filled() >= 2 && hasValue(row):
			return at, best > 2
		case row.filled() >= 2 || row.Cells[0] == "":
			score = 1 + knownRoles(cells)
		}
		// A title split at its spaces has several cells too, but comes first.
		if score > best || score == best && score > 0 && (r.Spaced() || row.filled() > r.ahead[at].filled()) {
			at, best = i, score
		}
	}
	return at, best > 2
}

// uncommented returns a row's cells without the comment mark.
func (r *Reader) uncommented(row Row) []string {
	if !row.Comment || row.Cells[0] == "#" && !r.Spaced() {
		return row.Cells
	}
	cells := slices.Clone(row.Cells)
	if cells[0] = trim(strings.TrimLeft(cells[0], "#/")); cells[0] == "" && r.Spaced() {
		return cells[1:]
	}
	return cells
}

// continuedBy reports whether a row with no values holds types, units or translations.
func (h Header) continuedBy(row Row) bool {
	var words, marks, sides, others int
	for column, cell := range row.Cells {
		switch role, key := h.Role(column), Key(cell); {
		case cell == "":
		case typePattern.MatchString(key) || RoleOf(cell) != "":
			words++
		case strings.Trim(unitPattern.ReplaceAllString(Narrow(cell), ""), "-:=/()[] ") == "":
			marks++
		case key == "c" || key == "s": // for client or server
			sides++
		case (role == Weight || role == Chance) && translatedWeight.MatchString(key):
			return true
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

// hasValue reports whether a row holds a number, or an attempt at one.
func hasValue(row Row) bool {
	return slices.ContainsFunc(row.Cells, looksLikeValue)
}

func looksLikeValue(cell string) bool {
	text := strings.TrimLeft(Narrow(cell), "+-.,~<>≈$€£¥ ")
	if text != "" && isDigits(text[:1]) || Damage(cell) != "" {
		return true
	}
	switch strings.ToLower(text) {
	case "nan", "inf", "infinity", "∞", "n/a", "na", "null", "tbd", "todo", "?":
		return true
	}
	return false
}

// position reads an option as the number of a column, and returns it counted from 0.
func position(option string, width int) (int, bool) {
	n, err := strconv.Atoi(option)
	return n - 1, err == nil && 1 <= n && n <= width
}

// matching returns the columns of a row that an option names: exactly if any
// does, or else apart from case, spacing and units.
func matching(row Row, option string) []int {
	if option == "" {
		return nil
	}
	var exact, loose []int
	key := Key(option)
	for column, cell := range row.Cells {
		if cell == option {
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
