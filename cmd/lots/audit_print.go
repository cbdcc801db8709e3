package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// An auditResult is what lots audit prints.
type auditResult struct {
	Verdict     string         `json:"verdict"`
	Receipts    int64          `json:"receipts"` // 0 for totals
	Rejected    int64          `json:"rejected"`
	Rejections  []rejection    `json:"rejections"` // the first few
	Impossible  []string       `json:"impossible"`
	Doubts      []string       `json:"doubts"`
	Assumes     string         `json:"assumes,omitempty"`
	Links       odds.Links     `json:"links"`
	FirstBroken *rejection     `json:"first_broken_link,omitempty"`
	Tables      []auditedTable `json:"tables"`

	set *loot.Set
}

type auditedTable struct {
	Table   string `json:"table"`
	Rolls   int64  `json:"rolls"`
	Verdict string `json:"verdict"`
	observations

	report *odds.Report
}

func newAuditResult(set *loot.Set, f *odds.Findings) *auditResult {
	r := &auditResult{Verdict: f.Verdict.String(), Rejections: []rejection{}, Impossible: append([]string{}, f.Impossible...), Tables: []auditedTable{}, set: set}
	r.Doubts, r.Links = append([]string{}, f.Doubts...), f.Links
	for _, name := range slices.Sorted(maps.Keys(f.Tables)) {
		t := f.Tables[name]
		r.Tables = append(r.Tables, auditedTable{name, t.Rolls, t.Verdict.String(), observe(set, t), t})
	}
	return r
}

// printAudit prints the figures, and returns an error that names all that is wrong.
func (a *app) printAudit(log string, r *auditResult) error {
	var faults []error
	switch a.format {
	case formatJSON:
		faults = append(faults, printJSON(a.out, r))
	case formatCSV:
		printCSV(a.out, append([]string{"table", "rolls"}, observationColumns...)...)
		for _, t := range r.Tables {
			for _, row := range t.rows() {
				printCSV(a.out, append([]string{t.Table, itoa(t.Rolls)}, row...)...)
			}
		}
	default:
		a.printAuditText(r)
	}
	if saving := describeLinks(r.Links); saving != "" && a.format != formatText {
		a.notef("%s", saving)
	}
	if r.Assumes != "" {
		a.notef("this assumes that %s; receipts need no such assumption", r.Assumes)
	}
	for _, t := range r.Tables {
		switch {
		case t.report.Limit != nil:
			faults = append(faults, fmt.Errorf("table %q is unchecked: %w", t.Table, t.report.Limit))
		case slices.ContainsFunc(t.report.Items, func(o odds.Observation) bool { return o.Verdict == odds.Unchecked }):
			faults = append(faults, errors.New("items under pity or in a box are unchecked, since totals do not show how long each player rolled; audit receipts, or say how many --players rolled"))
		}
		if t.report.Verdict == odds.Disagrees {
			faults = append(faults, fmt.Errorf("the drops of table %q disagree with the exact odds", t.Table))
		}
	}
	for _, doubt := range r.Doubts {
		faults = append(faults, errors.New(doubt))
	}
	if r.FirstBroken != nil {
		faults = append(faults, fmt.Errorf("%s: receipt %d has the first %s", log, r.FirstBroken.Receipt, r.FirstBroken.Reason))
	}
	for _, rejected := range r.Rejections {
		faults = append(faults, fmt.Errorf("%s: receipt %d: %s", log, rejected.Receipt, rejected.Reason))
	}
	if r.Rejected > 0 {
		faults = append(faults, fmt.Errorf("%s of %s did not replay", term.Count(r.Rejected), plural(r.Receipts, "receipt")))
	}
	for _, item := range r.Impossible {
		faults = append(faults, fmt.Errorf("%s has %q where the rules cannot drop it", log, item))
	}
	return errors.Join(faults...)
}

func (a *app) printAuditText(r *auditResult) {
	for i, t := range r.Tables {
		if i > 0 {
			fmt.Fprintln(a.out)
		}
		if r.Receipts > 0 {
			a.printLine(term.Plain, "Table %s, %s. Chance of at least one in a roll.", t.Table, plural(t.Rolls, "receipt"))
			a.printObservations(r.set, t.report)
		} else {
			a.printLine(term.Plain, "Table %s, %s. Total counts.", t.Table, plural(t.Rolls, "roll"))
			a.printTotals(r, t.report)
		}
	}
	if saving := describeLinks(r.Links); saving != "" {
		a.printLine(term.Plain, "%s", saving)
	}
	if len(r.Doubts) > 0 {
		a.printLine(term.Red, "The verdict is in doubt, so the audit fails.")
	}
	if r.Rejected > 0 && len(r.Tables) > 0 {
		a.printLine(term.Red, "That leaves out %s that did not replay.", plural(r.Rejected, "receipt"))
	}
}

// describeLinks says whether the audit could check that players' states are saved.
// It is empty if no receipt has any to save.
func describeLinks(l odds.Links) string {
	const unchecked = "Saving of pity and boxes was not checked"
	checked := fmt.Sprintf("Saving of pity and boxes was checked for %s, and failed for %s.", plural(l.Checked, "receipt"), term.Count(l.Broken))
	switch {
	case l.Checked > 0 && l.Unnamed > 0:
		return fmt.Sprintf(`%s It was not checked for %s with no "player".`, checked, plural(l.Unnamed, "receipt"))
	case l.Checked > 0:
		return checked
	case l.Unnamed > 0:
		return unchecked + `: that needs a "player" on each receipt.`
	case l.First > 0:
		return unchecked + ": no player has a second receipt."
	}
	return ""
}

func (a *app) printTotals(r *auditResult, totals *odds.Report) {
	total := func(mean float64) string { return term.Number(mean * float64(totals.Rolls)) }
	table := term.Table{Columns: append(estimateColumns("item"), columns("verdict")...)}
	for _, o := range totals.Items {
		cells := newEstimate(o.Mean).text(label(o.ID, r.set.Item(o.ID).Name), total)
		table.Rows = append(table.Rows, term.Row{Cells: append(cells, shortVerdict(o.Verdict)), Style: verdictStyles[o.Verdict]})
	}
	summary, style := report.English.Summary(totals), cmp.Or(verdictStyles[totals.Verdict], term.Bold)
	if len(r.Impossible) > 0 {
		summary, style = fmt.Sprintf("Disagrees: the rules cannot drop %s.", someOf(r.Impossible)), term.Red
	} else if totals.Verdict == odds.Unchecked && totals.Limit == nil {
		summary = "Items under pity or in a box are unchecked. None of the others disagrees."
	}
	a.printTable(table)
	fmt.Fprintln(a.out)
	a.printLine(style, "%s", summary)
}
