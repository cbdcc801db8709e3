package lootfile

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// readWeights reads the rest of rows as a weight list, and reports its faults and the columns
// that it leaves out. Those whose role is in extra are not left out: visit takes their cells.
func (ld *load) readWeights(at loot.Pos, rows *sheet.Reader, maxItems int, extra []sheet.Role, visit func(item string, row sheet.Row)) (list sheet.List, ok bool) {
	h := rows.Header
	list, errs := rows.ReadList(maxItems, visit)
	for _, e := range errs {
		if len(h.Rows) > 0 && h.Rows[0].Line == 0 {
			e.Column = 0 // the header is that of listRows, and YAML has no cells to count
		}
	}
	if list.BadSum != "" && ld.Weight == "" {
		errs = append(errs, sheet.Errorf(0, 0, `the chances add up to %s, not 100%%: if they are weights, to be scaled, say so with %s %s; to keep them as they are, add a "mode" column with pick or all, and roll the sheet as loot`,
			list.BadSum, ld.field("Weight"), strings.TrimPrefix(rows.Describe(list.Columns[1]), "column ")))
	}
	if ld.fail(at, errs...); len(errs) > 0 {
		return list, false
	}
	var unread []int
	for column := range h.Width() {
		used := slices.Contains(list.Columns[:], column) || column < len(extra) && describes(extra[column])
		if !used && h.Name(column) != "" && !slices.Contains([]sheet.Role{sheet.Remark, sheet.Serial, sheet.ItemName, sheet.ItemID}, h.Role(column)) {
			unread = append(unread, column)
		}
	}
	if len(unread) > 0 && ld.Item == "" && ld.Weight == "" {
		// They may hold counts or tables under a name that we don't know.
		ld.leftOutf(at, "read as a weight list, which has no use for %s", rows.Describe(unread...))
	}
	return list, true
}

// addList adds a weight list as a table of one pick.
func (ld *load) addList(at loot.Pos, rows *sheet.Reader) {
	extra := extraColumns(rows.Header)
	var described []description
	list, ok := ld.readWeights(at, rows, maxListItems, extra, func(item string, row sheet.Row) {
		for column, role := range extra {
			if text := row.Cell(column); text != "" && len(extra) > 2 && describes(role) {
				if role == valueRole {
					text = valueCell(rows, row, column)
				}
				described = append(described, description{item, role, text, loot.Pos{File: at.File, Sheet: at.Sheet, Line: row.Line, Column: column + 1}})
			}
		}
	})
	if !ok {
		return
	}
	// "value" may head the weights.
	ld.describe(at, rows, slices.DeleteFunc(described, func(d description) bool { return slices.Contains(list.Columns[:], d.pos.Column-1) }))
	entries := make([]loot.Entry, len(list.Items))
	for i, item := range list.Items {
		entries[i] = loot.Entry{Item: item, Weight: strconv.FormatFloat(list.Weights[i], 'g', -1, 64)}
	}
	ld.rules.Tables = append(ld.rules.Tables, loot.Table{Name: ld.tableName(at), Groups: []loot.Group{{Entries: entries}}, Origin: &loot.Origin{Pos: at}})
}

func (ld *load) readList(name string, r io.Reader) *List {
	at := loot.Pos{File: name}
	var rows *sheet.Reader
	switch form, r := ld.sniff(name, r); {
	case form == 0:
	case form == workbookFormat:
		rows, at = ld.onlySheet(name, r)
	case ld.Sheet != "":
		ld.errorf(at, "this is not a workbook, so it has no sheet %s", sheet.Quote(ld.Sheet))
	case form == sheetFormat:
		rows = ld.textRows(at, r)
	default:
		t, roots := ld.openTree(name, r, form)
		if isList(roots) {
			rows = t.listRows(roots[0])
		} else if !ld.partial {
			ld.errorf(at, `this is not a weight list, such as {"ash": 3} or [{"name": "ash", "weight": 3}]: loot rules are rolled, as by lots roll`)
		}
	}
	if rows == nil {
		return nil
	}
	if column := ld.lootColumn(rows.Header); column >= 0 && rows.Header.Width() > 2 {
		at.Line = rows.Header.Rows[0].Line
		ld.errorf(at, `the column %s makes this a loot sheet, which is rolled, as by lots roll: to draw from it as a weight list, head that column "note"`, rows.Describe(column))
		return nil
	}
	if list, _ := ld.readWeights(at, rows, sheet.MaxLines, nil, nil); ld.err() == nil {
		return &List{list.Items, list.Weights}
	}
	return nil
}

// isList reports whether a file is a list of records, or maps items to weights. Rules nest, and such a map does not.
func isList(roots []*yaml.Node) bool {
	if len(roots) != 1 {
		return false
	}
	root, found := roots[0], false
	if root.Kind == yaml.SequenceNode {
		return len(root.Content) > 0 && resolve(root.Content[0]).Kind == yaml.MappingNode
	}
	for i := 1; i < len(root.Content); i += 2 {
		value := resolve(root.Content[i])
		if value.Kind != yaml.ScalarNode {
			return false
		}
		_, isNumber := sheet.ParseNumber(value.Value)
		found = found || isNumber && !strings.HasPrefix(root.Content[i-1].Value, "x-")
	}
	return found
}

// listRows presents a map or a list of records as a table, whose header stands on no line.
func (t *tree) listRows(root *yaml.Node) *sheet.Reader {
	at := loot.Pos{File: t.name}
	var keys []string
	var rows []sheet.Row
	opts := t.options(at)
	columns := make(map[string]int)
	add := func(line int, fields ...pair) {
		row := sheet.Row{Line: line}
		for _, f := range fields {
			if _, known := columns[f.name]; !known && len(columns) < maxRecordKeys {
				columns[f.name], keys = len(columns), append(keys, f.name)
			} else if !known {
				t.faultf(f.key, "the records have more than the limit of %d different keys", maxRecordKeys)
				return
			}
			if sheet.IsWeight(f.name) && isNull(f.value) && f.value.Value == "" {
				t.faultf(f.key, "%s is a key with no value: if a comma has cut it from a number, remove the comma or put the number in quotes", sheet.Quote(f.name))
			}
			more := len(columns) - len(row.Cells)
			row.Cells, row.Stored = append(row.Cells, make([]string, more)...), append(row.Stored, make([]bool, more)...)
			if n := f.value; t.untagged(n) && (n == f.key || !isNull(n)) { // what nests has no text
				text := n.Value
				if n != f.key { // as a cell of a sheet is
					text = strings.TrimSpace(text)
				}
				row.Cells[columns[f.name]], row.Stored[columns[f.name]] = text, n.Tag == "!!float"
			}
		}
		rows = append(rows, row)
	}
	maps := []*yaml.Node{root}
	if root.Kind == yaml.SequenceNode {
		maps = root.Content
	}
	// A record has two keys or more. A list of "- ash: 3" is a map in parts.
	records := root.Kind == yaml.SequenceNode && slices.ContainsFunc(maps, func(n *yaml.Node) bool { return len(resolve(n).Content) > 2 })
	for _, n := range maps {
		pairs, _ := t.pairs(resolve(n), "a part of a weight list")
		if records {
			add(n.Line, pairs...)
			continue
		}
		opts.Item, opts.Weight, opts.Notef = "key", "value", func(int, string, ...any) {} // there are no columns to speak of
		for _, p := range pairs {
			if p.name != "$schema" {
				add(p.key.Line, pair{"key", p.key, p.key}, pair{"value", p.key, p.value})
			}
		}
	}
	return sheet.NewRecordReader(keys, rows, opts)
}
