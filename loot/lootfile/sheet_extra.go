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

// settleBoxColumn leaves out a lone "box" column that stands beside weights, which no box has.
func (s *lootSheet) settleBoxColumn() {
	box := s.column(boxRole)
	if box < 0 || stocksBoxes(extraColumns(s.rows.Header)) {
		return
	}
	for _, rec := range s.records {
		_, boxed := s.cell(rec, boxRole)
		_, weighted := s.cell(rec, sheet.Weight)
		if _, chanced := s.cell(rec, sheet.Chance); boxed && (weighted || chanced) {
			s.warnf(s.pos(rec.line, box), "column %d is left out, since a box has copies and this row has a weight or a chance: head it \"note\" if it is one", box+1)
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
			s.described = append(s.described, description{entry.Item, role, c.text, s.comma, s.pos(rec.line, c.column)})
		}
	}
}

// A description is a cell that gives an item its tags or its value.
type description struct {
	item  string
	role  sheet.Role
	text  string
	comma bool // is the decimal mark
	pos   loot.Pos
}

// addDescriptions runs once all files are read, since any of them may describe
// the same items. A cell that does not fit is only left out: it affects no roll.
func (ld *load) addDescriptions() {
	index, tagged := make(map[string]int), make(map[[2]string]bool)
	for i, item := range ld.rules.Items {
		index[item.ID] = i
		for _, tag := range item.Tags {
			tagged[[2]string{item.ID, tag}] = true
		}
	}
	for _, d := range ld.described {
		if d.item == "" || d.item == loot.Nothing {
			ld.warnf(d.pos, "%s is left out, since only an item has %s", sheet.Quote(d.text), d.role)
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
		switch value, fault := d.value(); {
		case fault != "":
			ld.warnf(d.pos, "the value %s %s, and is left out", sheet.Quote(d.text), fault)
		case item.Value != 0 && item.Value != value:
			ld.warnf(d.pos, "the value %s is left out, since %s already has %v: give it one value", sheet.Quote(d.text), sheet.Quote(d.item), item.Value)
		default:
			item.Value = value
			if n, _ := sheet.ParseNumber(d.text); n.Point != n.Comma && !d.comma && ld.Decimal == "" {
				ld.warnf(d.pos, "the value %s is read as %v; %s settles it", sheet.Quote(d.text), value, ld.field("Decimal"))
			}
		}
	}
}

func (d description) value() (value float64, fault string) {
	n, ok := sheet.ParseNumber(sheet.CutComment(d.text))
	if !ok {
		return 0, "is not a number"
	}
	if d.comma {
		n.Point = n.Comma
	}
	value, err := n.Point.Float()
	if err != nil {
		return 0, err.Error()
	}
	return value, ""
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
