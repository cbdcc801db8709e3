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

// readWeights reads the rest of rows as a weight list, and reports its faults.
func (ld *load) readWeights(at loot.Pos, rows *sheet.Reader, visit func(item string, row sheet.Row)) (list sheet.List, ok bool) {
	list, errs := rows.ReadList(visit)
	for _, e := range errs {
		if h := rows.Header.Rows; len(h) > 0 && h[0].Line == 0 {
			e.Column = 0 // the header is that of mapRows, and a map has no cells to count
		}
	}
	ld.fail(at, errs...)
	return list, len(errs) == 0
}

// addList adds a weight list as a table of one pick.
func (ld *load) addList(at loot.Pos, rows *sheet.Reader) {
	extra := extraColumns(rows.Header)
	var described []description
	list, ok := ld.readWeights(at, rows, func(item string, row sheet.Row) {
		for column, role := range extra {
			if text := row.Numeral(column); text != "" && len(extra) > 2 && (role == tagsRole || role == valueRole) {
				described = append(described, description{item: item, role: role, text: text, pos: loot.Pos{File: at.File, Sheet: at.Sheet, Line: row.Line, Column: column + 1}})
			}
		}
	})
	if !ok {
		return
	}
	switch {
	case list.Scaled == "":
	case list.Chances:
		ld.errorf(at, "the chances add up to %s, and a weight list would scale them to 100%%: head the column \"weight\" if that is meant, or add a \"mode\" column with pick or all to keep them as they are", list.Scaled)
	default:
		ld.warnf(at, scaledNote, list.Scaled)
	}
	for _, d := range described {
		if d.comma = list.Comma; slices.Contains(list.Unread, d.pos.Column-1) { // "value" may head the weights
			ld.described = append(ld.described, d)
		}
	}
	unread := slices.DeleteFunc(list.Unread, func(column int) bool { return extra[column] == tagsRole || extra[column] == valueRole })
	if len(unread) > 0 && ld.Item == "" && ld.Weight == "" {
		// They may hold counts or tables under a name that we don't know.
		ld.warnf(at, "read as a weight list, which has no use for %s", rows.Describe(unread...))
	}
	entries := make([]loot.Entry, len(list.Items))
	for i, item := range list.Items {
		entries[i] = loot.Entry{Item: item, Weight: strconv.FormatFloat(list.Weights[i], 'g', -1, 64)}
	}
	ld.rules.Tables = append(ld.rules.Tables, loot.Table{Name: ld.tableName(at), Groups: []loot.Group{{Entries: entries}}, Origin: &loot.Origin{Pos: at}})
}

// isWeightMap reports whether a document maps items to weights. Rules nest, and it does not.
func isWeightMap(root *yaml.Node) bool {
	numbers := 0
	for i := 1; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		value := resolve(root.Content[i])
		if value.Kind != yaml.ScalarNode {
			return false
		}
		if _, ok := sheet.ParseNumber(value.Value); ok && !strings.HasPrefix(root.Content[i-1].Value, "x-") {
			numbers++
		}
	}
	return numbers > 0
}

func hasKey(mapping *yaml.Node, key string) bool {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return true
		}
	}
	return false
}

// onlyMap starts to read a YAML or JSON file that has to be a weight list.
func (ld *load) onlyMap(name string, r io.Reader, form format) *sheet.Reader {
	switch t, roots := ld.openTree(name, r, form); {
	case ld.partial:
	case len(roots) == 1 && isWeightMap(roots[0]):
		return t.mapRows(roots[0])
	default:
		ld.errorf(loot.Pos{File: name}, `this is not a weight list, which in YAML or JSON maps each item to its weight, as in {"ash": 3, "oak": 1}`)
	}
	return nil
}

// mapRows presents a map of items to weights as a table.
func (t *tree) mapRows(root *yaml.Node) *sheet.Reader {
	pairs, _ := t.pairs(root, "a weight list")
	at := loot.Pos{File: t.name}
	opts := t.options(at)
	opts.Item, opts.Weight = "key", "value"
	rows := []sheet.Row{{Cells: []string{opts.Item, opts.Weight}}}
	for _, p := range pairs {
		if p.name == "$schema" {
			continue
		}
		t.untagged(p.value)
		isDecimal := p.value.Tag == "!!float" && strings.Contains(p.value.Value, ".")
		rows = append(rows, sheet.Row{Line: p.key.Line, Cells: []string{p.name, p.value.Value}, Stored: []bool{false, isDecimal}})
	}
	reader, err := sheet.NewReader(sheet.Rows(rows, nil), opts)
	t.fail(at, err)
	return reader
}
