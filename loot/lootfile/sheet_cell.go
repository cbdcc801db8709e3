package lootfile

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

var modeNames = map[string]loot.Mode{
	"pick": loot.Pick, "单选": loot.Pick, "权重": loot.Pick,
	"all": loot.All, "全部": loot.All, "独立": loot.All,
	"first": loot.First, "顺序": loot.First,
}

// value spells a cell as the rules do. After a fault, it returns "".
func (s *lootSheet) value(line int, c cell) string {
	col, pos := s.columns[c.column], s.pos(line, c.column)
	switch col.role {
	case sheet.Table, sheet.Group, sheet.Item, sheet.From, sheet.Pity, boxRole:
		name, fault := sheet.Name(c.text)
		if fault != "" {
			s.errorf(pos, "the %s %s", col.role, fault)
		} else if col.role == sheet.Item && name != loot.Nothing && strings.EqualFold(name, loot.Nothing) {
			s.doubtf(pos, "%s would be an item that drops: write %q, in lower case, to drop nothing, or write this table in YAML to keep the item", sheet.Quote(name), loot.Nothing)
		}
		return name
	case sheet.Mode:
		if mode, ok := modeNames[sheet.Key(c.text)]; ok {
			return string(mode)
		}
		return c.text
	case sheet.Unique, refillRole:
		yes, ok := truth(c.text)
		if !ok {
			s.errorf(pos, "%s must be yes or no, not %s", col.role, sheet.Quote(c.text))
		}
		if yes {
			return "yes"
		}
		return "no"
	}
	if damage := sheet.Damage(c.text); damage != "" {
		s.errorf(pos, "the %s %s", col.role, damage)
		return ""
	}
	parts := numberParts(c.text, col.role)
	switch col.role {
	case sheet.Count, sheet.Rolls, copiesRole, minRole, maxRole:
		return s.span(parts, c.text, pos)
	case sheet.When, sheet.TableWhen, sheet.GroupWhen:
		if lower := strings.ToLower(c.text); lower == "true" || lower == "false" {
			return lower // a spreadsheet puts these in capitals
		}
		return expression(c.text)
	}
	unit := s.rows.Header.Unit(c.column)
	if n, ok := s.number(parts[0]); ok {
		return string(n.Per(unit))
	}
	text := expression(c.text)
	if unit == "" {
		return text
	}
	if strings.ContainsAny(text, "%‰‱") {
		s.errorf(pos, "%s has a unit, and so has its column: leave one of them out", sheet.Quote(c.text))
		return ""
	}
	return "(" + text + ")/" + string(unit)
}

func (s *lootSheet) number(text string) (sheet.Number, bool) {
	n, ok := sheet.ParseNumber(text)
	if s.comma {
		return n.Comma, ok
	}
	return n.Point, ok
}

var threeDecimals = regexp.MustCompile(`\.\d{3}\b`)

// numeral returns a cell that may hold a number. A stored number has a decimal
// point whatever the file's style, so it is spelled to read only one way.
func numeral(row sheet.Row, column int) string {
	if column < len(row.Stored) && row.Stored[column] {
		return threeDecimals.ReplaceAllString(row.Cell(column), "${0}0")
	}
	return row.Cell(column)
}

// numberParts returns the pieces of a cell that may be numbers: both ends of a
// range, or else the whole.
func numberParts(text string, role sheet.Role) []string {
	// A leading apostrophe is how a spreadsheet is told not to make a date.
	text = strings.TrimPrefix(text, "'")
	if role == sheet.Count || role == sheet.Rolls {
		narrow := sheet.Narrow(text)
		for _, dash := range [...]string{"-", "..", "~", "〜"} {
			if low, high, ok := strings.Cut(narrow, dash); ok {
				return []string{strings.TrimSpace(low), strings.TrimSpace(high)}
			}
		}
	}
	return []string{text}
}

// span spells a count or a range plainly. What is neither is left to the compiler, as an expression.
func (s *lootSheet) span(parts []string, text string, pos loot.Pos) string {
	for i, part := range parts {
		n, ok := s.number(part)
		if !ok {
			return expression(strings.TrimPrefix(text, "'"))
		}
		parts[i] = string(n)
	}
	// Spreadsheets count days from 1900, which puts 2015 to 2039 here.
	if n, ok := wholeNumber(text); ok && 42005 <= n && n <= 51135 && n%100 != 0 {
		s.doubtf(pos, "%d may be a range like 2-4 that a spreadsheet took for a date; if it is meant, write %[1]d-%[1]d", n)
	}
	return strings.Join(parts, "-")
}

// expression undoes what a Chinese keyboard or autocorrect does to signs and
// quotes, and leaves what is between the quotes alone.
func expression(text string) string {
	var out strings.Builder
	var closers string // of the text that is open
	escaped := false
	for _, r := range norm.NFC.String(text) {
		switch {
		case escaped:
			escaped = false
		case closers != "" && strings.ContainsRune(closers, r):
			r, closers = rune(closers[0]), ""
		case closers != "":
			escaped = r == '\\'
		case r == '"' || r == '\'':
			closers = string(r)
		case strings.ContainsRune("“”„＂", r):
			r, closers = '"', `"“”＂`
		case strings.ContainsRune("‘’＇", r):
			r, closers = '\'', "'‘’＇"
		default:
			out.WriteString(sheet.Narrow(string(r)))
			continue
		}
		out.WriteRune(r)
	}
	return out.String()
}
