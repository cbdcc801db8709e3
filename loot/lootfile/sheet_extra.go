package lootfile

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// These headers are everyday words, under which a game may keep data of its own.
// So they never make a row the header, and count only where they fit the sheet.
const (
	minRole    sheet.Role = "min"
	maxRole    sheet.Role = "max"
	boxRole    sheet.Role = "box"
	refillRole sheet.Role = "refill"
	copiesRole sheet.Role = "copies"
	tagsRole   sheet.Role = "tags"
	valueRole  sheet.Role = "value"
)

// extraHeaders holds the headers of each, as sheet.Key spells them.
var extraHeaders = map[sheet.Role]string{
	minRole:    "min minimum mincount countmin minqty qtymin minquantity quantitymin minamount amountmin minnum 最小数量 最小數量 最少数量 数量下限 數量下限",
	maxRole:    "max maximum maxcount countmax maxqty qtymax maxquantity quantitymax maxamount amountmax maxnum 最大数量 最大數量 最多数量 数量上限 數量上限",
	boxRole:    "box 箱子",
	refillRole: "refill 补满 補滿",
	copiesRole: "copies 份数 份數",
	tagsRole:   "tags tag 标签 標籤",
	valueRole:  "value 价值 價值",
}

// extraColumns returns which of those roles each column has, or "".
func extraColumns(h sheet.Header) []sheet.Role {
	roles := make([]sheet.Role, h.Width())
	for _, row := range h.Rows {
		for role, keys := range extraHeaders {
			column := slices.IndexFunc(row.Cells, func(cell string) bool {
				first, _, _ := strings.Cut(cell, "\n")
				return slices.Contains(strings.Fields(keys), sheet.Key(first))
			})
			if column >= 0 && h.Role(column) == "" && roles[column] == "" && !slices.Contains(roles, role) {
				roles[column] = role
			}
		}
	}
	ranged := slices.Contains(roles, minRole) && slices.Contains(roles, maxRole) && len(h.Columns(sheet.Count)) == 0
	boxed := slices.Contains(roles, boxRole)
	for column, role := range roles {
		if !ranged && (role == minRole || role == maxRole) || !boxed && (role == copiesRole || role == refillRole) {
			roles[column] = ""
		}
	}
	return roles
}

func stocksBoxes(roles []sheet.Role) bool {
	return slices.Contains(roles, copiesRole) || slices.Contains(roles, refillRole)
}

// settleBoxColumn refuses a lone "box" column that stands beside weights, which no box has.
func (s *lootSheet) settleBoxColumn() {
	box := s.column(boxRole)
	if box < 0 || stocksBoxes(extraColumns(s.rows.Header)) {
		return
	}
	for _, rec := range s.records {
		_, boxed := s.cell(rec, boxRole)
		_, weighted := s.cell(rec, sheet.Weight)
		if _, chanced := s.cell(rec, sheet.Chance); boxed && (weighted || chanced) {
			s.doubtf(s.pos(rec.line, box), "a box has copies, but this row has a weight or a chance: head that column \"copies\", or this one \"note\" if it is one")
			s.columns[box].role = ""
			return
		}
	}
}

// addExtras gives an entry the count that its min and max make, and describes its item.
func (s *lootSheet) addExtras(entry *loot.Entry, rec record) {
	low, hasLow := s.cell(rec, minRole)
	high, hasHigh := s.cell(rec, maxRole)
	switch {
	case hasLow && hasHigh:
		if a, b := s.value(rec.line, low), s.value(rec.line, high); a != "" && b != "" {
			entry.Count, entry.Origin.Fields["count"] = a+".."+b, s.pos(rec.line, low.column)
		}
	case hasLow:
		s.errorf(s.pos(rec.line, s.column(maxRole)), "the row has a min but no max: give both, the same for a fixed count, or neither for 1")
	case hasHigh:
		s.errorf(s.pos(rec.line, s.column(minRole)), "the row has a max but no min: give both, the same for a fixed count, or neither for 1")
	}
	for _, role := range []sheet.Role{tagsRole, valueRole} {
		if c, ok := s.cell(rec, role); ok {
			s.described = append(s.described, description{entry.Item, role, c.text, s.pos(rec.line, c.column)})
		}
	}
}

// A description is a cell that gives an item its tags or its value.
type description struct {
	item string
	role sheet.Role
	text string
	pos  loot.Pos
}

func describes(role sheet.Role) bool { return role == tagsRole || role == valueRole }

// valueCell returns the cell that holds an item's value, and lets it show the decimal mark.
func valueCell(rows *sheet.Reader, row sheet.Row, column int) string {
	text := numeral(row, column)
	if n, ok := sheet.ParseNumber(sheet.CutComment(text)); ok {
		rows.Observe(n, text, row, column)
	}
	return text
}

// describe keeps the descriptions of one sheet, with each value spelled as its decimal mark says.
func (ld *load) describe(at loot.Pos, rows *sheet.Reader, described []description) {
	comma, err := rows.DecimalComma()
	ld.fail(at, err)
	for _, d := range described {
		if n, ok := sheet.ParseNumber(sheet.CutComment(d.text)); ok && d.role == valueRole {
			if d.text = string(n.Point); comma {
				d.text = string(n.Comma)
			}
		} else if d.role == valueRole {
			ld.leftOutf(d.pos, "the value %s is not a number, and is left out", sheet.Quote(d.text))
			continue
		}
		ld.described = append(ld.described, d)
	}
}

// addDescriptions runs once all files are read, since any of them may describe
// the same items.
func (ld *load) addDescriptions() {
	index, tagged := make(map[string]int), make(map[[2]string]bool)
	for i, item := range ld.rules.Items {
		index[item.ID] = i
		for _, tag := range item.Tags {
			tagged[[2]string{item.ID, tag}] = true
		}
	}
	for _, d := range ld.described {
		if len(tagged) > maxTags {
			ld.errorf(d.pos, "the items have more than the limit of %d tags in all: remove some", maxTags)
			return
		} else if d.item == "" || d.item == loot.Nothing {
			ld.leftOutf(d.pos, "%s is left out, since only an item has %s", sheet.Quote(d.text), d.role)
			continue
		}
		i, known := index[d.item]
		if !known {
			i, index[d.item] = len(ld.rules.Items), len(ld.rules.Items)
			ld.rules.Items = append(ld.rules.Items, loot.Item{ID: d.item, Origin: &loot.Origin{Pos: d.pos}})
		}
		item := &ld.rules.Items[i]
		if d.role == tagsRole {
			for _, tag := range splitTags(d.text) {
				if !tagged[[2]string{d.item, tag}] {
					item.Tags, tagged[[2]string{d.item, tag}] = append(item.Tags, tag), true
				}
			}
			continue
		}
		switch value, err := sheet.Number(d.text).Float(); {
		case err != nil:
			ld.doubtf(d.pos, "the value %s %v", sheet.Quote(d.text), err)
		case item.Value != 0 && item.Value != value:
			ld.doubtf(d.pos, "%s has the value %s here but %v elsewhere: give it one value", sheet.Quote(d.item), d.text, item.Value)
		default:
			item.Value = value
		}
	}
}

// splitTags returns the tags that are written in one text.
func splitTags(text string) (tags []string) {
	for tag := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|，；、\n", r) }) {
		if tag = norm.NFC.String(strings.Join(strings.Fields(tag), " ")); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}
