package lootfile

import (
	"slices"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// A sheetTable is a table whose rows may still come.
type sheetTable struct {
	loot.Table
	groups []*sheetGroup
	byName map[string]*sheetGroup
	alike  spellings
	last   *sheetGroup // which an empty group cell continues
}

type sheetGroup struct {
	loot.Group
	mode, unique, refill string
}

// addTables turns the sheet's records into tables.
func (s *lootSheet) addTables() {
	s.settleBoxColumn()
	var tables []*sheetTable
	var table *sheetTable
	byName, alike := make(map[string]*sheetTable), make(spellings)
	for _, rec := range s.records {
		if s.isTotal(rec) {
			continue
		}
		name, pos := s.named(rec, sheet.Table)
		if name == "" && table == nil {
			name = s.tableName(s.at)
			if at := s.column(sheet.Table); at >= 0 && s.namesATable() {
				s.errorf(s.pos(rec.line, at), "the first row must name its table: an empty cell continues the table above")
			}
		}
		if name != "" {
			if table = byName[name]; table == nil {
				s.checkLookalike(alike, name, pos)
				table = &sheetTable{Table: loot.Table{Name: name, Origin: newOrigin(pos)}, byName: make(map[string]*sheetGroup), alike: make(spellings)}
				tables, byName[name] = append(tables, table), table
			}
		}
		s.addRecord(table, rec)
	}
	s.describe(s.at, s.rows, s.described)
	for _, t := range tables {
		for _, g := range t.groups {
			g.Mode, g.Unique, g.Refill = loot.Mode(g.mode), g.unique == "yes", g.refill == "yes"
			s.checkWeights(g.Group, true)
			t.Groups = append(t.Groups, g.Group)
		}
		s.rules.Tables = append(s.rules.Tables, t.Table)
	}
}

// spellings holds the first of the names that differ only in case or width.
type spellings map[string]string

// checkLookalike refuses a new name that is probably an old one, as
// autocorrect or a Chinese keyboard changed it.
func (s *lootSheet) checkLookalike(seen spellings, name string, pos loot.Pos) {
	key := strings.ToLower(sheet.Narrow(name))
	if first, ok := seen[key]; ok {
		s.doubtf(pos, "%s differs from %s only in case or width: spell them alike if they are one, or else write them in YAML", sheet.Quote(name), sheet.Quote(first))
	} else {
		seen[key] = name
	}
}

func newOrigin(pos loot.Pos) *loot.Origin {
	return &loot.Origin{Pos: pos, Fields: make(map[string]loot.Pos)}
}

func (s *lootSheet) column(role sheet.Role) int {
	return slices.IndexFunc(s.columns, func(c column) bool { return c.role == role })
}

func (s *lootSheet) cell(rec record, role sheet.Role) (c cell, ok bool) {
	for _, c := range rec.cells {
		if s.columns[c.column].role == role {
			return c, true
		}
	}
	return cell{}, false
}

func (s *lootSheet) namesATable() bool {
	return slices.ContainsFunc(s.records, func(rec record) bool {
		_, ok := s.cell(rec, sheet.Table)
		return ok
	})
}

// named returns the name in a record's cell and its place, or "" and the place of the record.
func (s *lootSheet) named(rec record, role sheet.Role) (string, loot.Pos) {
	if c, ok := s.cell(rec, role); ok {
		return s.value(rec.line, c), s.pos(rec.line, c.column)
	}
	return "", s.pos(rec.line, rec.cells[0].column)
}

// isTotal reports a row of sums.
func (s *lootSheet) isTotal(rec record) bool {
	label, ok := s.cell(rec, sheet.Item)
	if _, rollsTable := s.cell(rec, sheet.From); !ok && !rollsTable {
		label = rec.cells[0]
	}
	if !sheet.IsTotal(label.text) {
		return false
	}
	s.errorf(s.pos(rec.line, label.column), "%s looks like a sum of other rows, not an entry: delete the row, or start it with \"# \"", sheet.Quote(label.text))
	return true
}

func (s *lootSheet) addRecord(table *sheetTable, rec record) {
	name, pos := s.named(rec, sheet.Group)
	// A row that only sets up its table starts no group.
	group := func() *sheetGroup {
		if table.last == nil {
			s.checkLookalike(table.alike, name, pos)
			table.last = &sheetGroup{Group: loot.Group{Name: name, Origin: newOrigin(pos)}}
			table.groups, table.byName[name] = append(table.groups, table.last), table.last
		}
		return table.last
	}
	if name != "" {
		table.last = table.byName[name]
		group()
	}
	var entry loot.Entry
	for _, c := range rec.cells {
		role, at := s.columns[c.column].role, s.pos(rec.line, c.column)
		switch role {
		case "", sheet.Table, sheet.Group, minRole, maxRole, tagsRole, valueRole:
			continue
		}
		switch value := s.value(rec.line, c); role {
		case sheet.TableChance:
			s.set(&table.Chance, table.Origin, role, value, at)
		case sheet.TableWhen:
			s.set(&table.When, table.Origin, role, value, at)
		case sheet.GroupChance:
			s.set(&group().Chance, group().Origin, role, value, at)
		case sheet.GroupWhen:
			s.set(&group().When, group().Origin, role, value, at)
		case sheet.Mode:
			s.set(&group().mode, group().Origin, role, value, at)
		case sheet.Rolls:
			s.set(&group().Rolls, group().Origin, role, value, at)
		case sheet.Unique:
			s.set(&group().unique, group().Origin, role, value, at)
		case boxRole:
			s.set(&group().Box, group().Origin, role, value, at)
		case refillRole:
			s.set(&group().refill, group().Origin, role, value, at)
		default:
			if entry.Origin == nil {
				entry.Origin = newOrigin(at)
			}
			if value == "" && (role == sheet.Item || role == sheet.From) {
				entry.Item = standInEntry.Item
				continue
			}
			*entryField(&entry, string(role)), entry.Origin.Fields[string(role)] = value, at
		}
	}
	if entry.Origin != nil {
		s.addExtras(&entry, rec)
		group().Entries = append(group().Entries, entry)
	}
}

// set gives a table or group a setting, which any of its rows may hold, and several if they agree.
func (s *lootSheet) set(field *string, origin *loot.Origin, role sheet.Role, value string, at loot.Pos) {
	owner, key, ok := strings.Cut(string(role), "_")
	if !ok {
		owner, key = "group", owner
	}
	switch {
	case value == "":
	case *field == "":
		*field, origin.Fields[key] = value, at
	case *field != value && !sameNumber(*field, value):
		s.errorf(at, "%s is %s here but %s on line %d: give it once, or name a new %s on this row", role, sheet.Quote(value), sheet.Quote(*field), origin.Fields[key].Line, owner)
	}
}

func sameNumber(a, b string) bool {
	x, _, okA := floatOf(a)
	y, _, okB := floatOf(b)
	return okA && okB && x == y
}
