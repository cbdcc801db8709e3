package main

import (
	"strings"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// A diffResult is the JSON of lots diff, for one setting of the variables.
type diffResult struct {
	Vars       map[string]float64 `json:"vars,omitempty"`
	Size       figure             `json:"size"`
	Worst      figure             `json:"worst"`
	Losses     []string           `json:"losses"`
	Tables     []tableDiff        `json:"tables"`
	Tracks     []trackDiff        `json:"tracks"`
	Boxes      []boxDiff          `json:"boxes"`
	Guarantees []guaranteeDiff    `json:"guarantees"`
	Hidden     []hiddenEdit       `json:"hidden"`
	Probes     []probeDiff        `json:"probes"`

	changes *odds.Changes
}

type tableDiff struct {
	Table       string      `json:"table"`
	Change      string      `json:"change"`
	Items       []itemDiff  `json:"items"`
	Base        []itemDiff  `json:"base,omitempty"`
	Emptied     []itemDiff  `json:"emptied,omitempty"`
	Tags        []itemDiff  `json:"tags,omitempty"`
	Value       *figureDiff `json:"value,omitempty"`
	Conditional bool        `json:"conditional"`
	Error       string      `json:"error,omitempty"`
	Skipped     []string    `json:"skipped,omitempty"`
}

type itemDiff struct {
	Item string     `json:"item,omitempty"`
	Tag  string     `json:"tag,omitempty"`
	Old  chanceMean `json:"old"`
	New  chanceMean `json:"new"`
	Size figure     `json:"size"`
}

type chanceMean struct {
	Chance figure `json:"chance"`
	Mean   figure `json:"mean"`
}

type figureDiff struct {
	Old figure `json:"old"`
	New figure `json:"new"`
}

type trackDiff struct {
	Track   string   `json:"track"`
	Change  string   `json:"change"`
	NewName string   `json:"new_name,omitempty"`
	ResetBy []string `json:"reset_by,omitempty"`
}

type boxDiff struct {
	Box       string      `json:"box"`
	Change    string      `json:"change"`
	NewName   string      `json:"new_name,omitempty"`
	Tickets   *figureDiff `json:"tickets,omitempty"`
	Prizes    []prizeDiff `json:"prizes,omitempty"`
	Restocked bool        `json:"restocked,omitempty"`
	Size      figure      `json:"size"`
}

type prizeDiff struct {
	Item   string `json:"item,omitempty"`
	From   string `json:"from,omitempty"`
	Count  string `json:"count"`
	Before int64  `json:"old"`
	After  int64  `json:"new"`
}

type guaranteeDiff struct {
	Table  string `json:"table"`
	Target string `json:"target"`
	Track  string `json:"track,omitempty"`
	Box    string `json:"box,omitempty"`
	figureDiff
	Size figure `json:"size"`
}

type hiddenEdit struct {
	Table string `json:"table,omitempty"`
	Edit  string `json:"edit"`
}

type probeDiff struct {
	Table      string                `json:"table"`
	Vars       map[string]loot.Value `json:"vars"`
	Items      []itemDiff            `json:"items"`
	Base       []itemDiff            `json:"base,omitempty"`
	Guarantees []guaranteeDiff       `json:"guarantees,omitempty"`
	Error      string                `json:"error,omitempty"`
}

// listOf converts a list, to one that is never null in JSON.
func listOf[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, x := range list {
		converted[i] = convert(x)
	}
	return converted
}

func newItemDiff(c odds.ItemChange) itemDiff {
	side := func(i odds.Item) chanceMean { return chanceMean{figure(i.Chance), figure(i.Mean)} }
	return itemDiff{Item: c.After.ID, Old: side(c.Before), New: side(c.After), Size: figure(c.Size())}
}

func newTagDiff(c odds.ItemChange) itemDiff {
	d := newItemDiff(c)
	d.Item, d.Tag = "", d.Item
	return d
}

func newGuaranteeDiff(g odds.GuaranteeChange) guaranteeDiff {
	return guaranteeDiff{g.Table, g.Target, g.Track, g.Box, figureDiff{figure(g.Before), figure(g.After)}, figure(g.Size())}
}

func changedFigure(before, after float64) *figureDiff {
	if before == after {
		return nil
	}
	return &figureDiff{figure(before), figure(after)}
}

func newDiffResult(vars map[string]float64, c *odds.Changes) diffResult {
	return diffResult{
		changes: c, Vars: vars, Size: figure(c.Size()), Worst: figure(c.Worst()), Losses: append([]string{}, c.Losses...),
		Tables: listOf(c.Tables, func(t odds.TableChange) tableDiff {
			return tableDiff{
				t.Table, t.Kind.String(), listOf(t.Items, newItemDiff), listOf(t.Base, newItemDiff), listOf(t.Emptied, newItemDiff), listOf(t.Tags, newTagDiff),
				changedFigure(t.ValueBefore, t.ValueAfter), t.Conditional, errorText(t.Err), listOf(t.Skipped, errorText),
			}
		}),
		Tracks: listOf(c.Tracks, func(t odds.TrackChange) trackDiff { return trackDiff{t.Track, t.Kind.String(), t.NewName, t.ResetBy} }),
		Boxes: listOf(c.Boxes, func(b odds.BoxChange) boxDiff {
			prizes := listOf(b.Prizes, func(p odds.PrizeChange) prizeDiff { return prizeDiff(p) })
			return boxDiff{b.Box, b.Kind.String(), b.NewName, changedFigure(b.Before, b.After), prizes, b.Restocked, figure(b.Size())}
		}),
		Guarantees: listOf(c.Guarantees, newGuaranteeDiff),
		Hidden:     listOf(c.Hidden, func(h odds.HiddenEdit) hiddenEdit { return hiddenEdit(h) }),
		Probes: listOf(c.Probes, func(p odds.Probe) probeDiff {
			return probeDiff{p.Table, p.Vars, listOf(p.Items, newItemDiff), listOf(p.Base, newItemDiff), listOf(p.Guarantees, newGuaranteeDiff), errorText(p.Err)}
		}),
	}
}

// A diffRow is a row of CSV. A pair of figures with no chance goes in the columns of the means.
type diffRow struct {
	table, item, track, change string
	chances, means             *figureDiff
	size, note                 string
}

func (r diffRow) cells() []string {
	cells := []string{r.table, r.item, r.track, r.change}
	for _, pair := range []*figureDiff{r.chances, r.means} {
		if pair == nil {
			cells = append(cells, "", "")
		} else {
			cells = append(cells, pair.Old.String(), pair.New.String())
		}
	}
	return append(cells, r.size, r.note)
}

func (r diffResult) csv() (header []string, rows [][]string) {
	return strings.Fields("table item track change old_chance new_chance old_mean new_mean size note"), listOf(diffRows(r.changes), diffRow.cells)
}

func diffRows(c *odds.Changes) (rows []diffRow) {
	// items adds a copy of a row for each item.
	items := func(row diffRow, prefix string, changes []odds.ItemChange) {
		for _, d := range listOf(changes, newItemDiff) {
			row.item, row.size = prefix+d.Item, d.Size.String()
			row.chances, row.means = &figureDiff{d.Old.Chance, d.New.Chance}, &figureDiff{d.Old.Mean, d.New.Mean}
			rows = append(rows, row)
		}
	}
	for _, t := range c.Tables {
		row := diffRow{table: t.Table, change: t.Kind.String(), note: errorText(t.Err)}
		if row.note == "" && t.Conditional {
			row.note = "depends on variables"
		}
		if len(t.Items) == 0 {
			rows = append(rows, row)
		}
		items(row, "", t.Items)
		items(row, tagPrefix, t.Tags)
		items(diffRow{table: t.Table, change: "base"}, "", t.Base)
		items(diffRow{table: t.Table, change: "emptied"}, "", t.Emptied)
		if value := changedFigure(t.ValueBefore, t.ValueAfter); value != nil {
			rows = append(rows, diffRow{table: t.Table, change: "value", means: value})
		}
		for _, err := range t.Skipped {
			rows = append(rows, diffRow{table: t.Table, change: "skipped", note: err.Error()})
		}
	}
	for _, t := range c.Tracks {
		rows = append(rows, diffRow{track: t.Track, change: t.Kind.String(), note: t.NewName})
		for _, table := range t.ResetBy {
			rows = append(rows, diffRow{table: table, track: t.Track, change: "resets"})
		}
	}
	for _, b := range c.Boxes {
		rows = append(rows, diffRow{track: b.Box, change: "box " + b.Kind.String(), means: changedFigure(b.Before, b.After), size: figure(b.Size()).String(), note: b.NewName})
		for _, p := range b.Prizes {
			rows = append(rows, diffRow{item: describePrize(p), track: b.Box, change: "prize", means: &figureDiff{figure(p.Before), figure(p.After)}})
		}
	}
	for _, loss := range c.Losses {
		rows = append(rows, diffRow{change: "loss", note: loss})
	}
	for _, g := range c.Guarantees {
		rows = append(rows, diffRow{g.Table, g.Target, g.Track + g.Box, "guarantee", nil, changedFigure(g.Before, g.After), figure(g.Size()).String(), guaranteeUnit(g)})
	}
	for _, h := range c.Hidden {
		rows = append(rows, diffRow{table: h.Table, change: "hidden", note: h.Edit})
	}
	for _, p := range c.Probes {
		row := diffRow{table: p.Table, change: "probe", note: describeSettings(p.Vars)}
		for _, g := range p.Guarantees {
			rows = append(rows, diffRow{g.Table, g.Target, "", "probe guarantee", nil, changedFigure(g.Before, g.After), figure(g.Size()).String(), row.note})
		}
		items(diffRow{table: p.Table, change: "probe base", note: row.note}, "", p.Base)
		if items(row, "", p.Items); p.Err != nil {
			row.note += ": " + p.Err.Error()
			rows = append(rows, row)
		}
	}
	return rows
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
