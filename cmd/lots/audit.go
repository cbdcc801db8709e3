package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/ledger"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type auditFlags struct {
	tableFlags
	rolls, players count // both 0 for a log of receipts
}

func (a *app) auditCommand() *cobra.Command {
	f := auditFlags{tableFlags: tableFlags{past: true}}
	cmd := &cobra.Command{
		Use:   "audit LOG PATH...",
		Short: "Compare what a live game dropped with its rules",
		Long: `Compare what a game dropped with the exact odds of its rules.

LOG holds receipts. Each is replayed, and judged by its own variables and prior
state, so the test is sound under pity. If a receipt names its "player", that
state must be the one that the player's last roll left. With --rolls, LOG is
instead a list of item ids and their total counts.

The exit status is 0 only if everything could be checked, and each item either
agrees or has too few rolls to tell.`,
		Example: `  lots audit receipts.jsonl rules/
  zcat receipts.jsonl.gz | lots audit - rules/ --table banner
  lots audit totals.csv rules/ --table dragon --var level=50 --rolls 250000`,
		Args: needArgs("LOG", "PATH..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch given := cmd.Flags().Changed; {
			case given("rolls") && f.rolls == 0:
				return usagef("--rolls must be at least 1")
			case f.rolls == 0 && (given("var") || given("players")):
				return usagef("--var and --players go with --rolls; a receipt has its own variables and state")
			case given("players") && (f.players == 0 || f.players > min(f.rolls, math.MaxInt32)):
				return usagef("--players must be from 1 to %d", min(f.rolls, math.MaxInt32))
			case f.rolls > 0:
				return a.auditTotals(args[0], args[1:], f)
			}
			return a.auditReceipts(args[0], args[1:], f.table)
		},
	}
	f.register(a, cmd)
	cmd.Flag("table").Usage = "the `TABLE` that the totals are of, or the only one whose receipts count"
	cmd.Flag("var").Usage = "with --rolls: set a variable, as `NAME=VALUE`; may be repeated"
	cmd.Flags().Var(&f.rolls, "rolls", "LOG lists the total counts of N rolls")
	cmd.Flags().Var(&f.players, "players", "with --rolls and pity: assume that N new players shared the rolls evenly")
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// maxNamed is how many rejected receipts an audit names.
const maxNamed = 20

// A receiptAudit is an audit of a log, under way or done.
type receiptAudit struct {
	*odds.Audit
	table         string // if not empty, the receipts of others are skipped
	read, skipped int64
	rejected      int64
	firstRejected []rejection
	firstBroken   *rejection // of the links
	torn          string     // the doubt about a log that ends in a part of a receipt
}

type rejection struct {
	Receipt int64  `json:"receipt"` // from 1, so the line in a log of one to a line
	Reason  string `json:"reason"`
}

func (a *app) auditReceipts(path string, rulePaths []string, table string) error {
	file, err := a.open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	set, err := a.loadPastRules(rulePaths...)
	if err == nil && table != "" {
		_, err = set.Roller(table)
	}
	if err != nil {
		return err
	}

	audit := &receiptAudit{Audit: odds.NewAudit(set), table: table}
	progress := a.progress("auditing, bytes", sizeOf(file))
	switch err := a.readLog(audit, ledger.NewReader(io.TeeReader(file, progress))); {
	case err != nil:
		return fmt.Errorf("%s: %w", displayName(path), err)
	case audit.read == 0:
		return fmt.Errorf("%s holds no receipt", displayName(path))
	case audit.read == audit.skipped:
		return fmt.Errorf("%s holds no receipt of table %q", displayName(path), table)
	case audit.skipped > 0:
		a.notef("%s of other tables skipped", plural(audit.skipped, "receipt"))
	}
	findings := audit.Findings()
	if audit.torn != "" {
		findings.Doubts, findings.Verdict = append(findings.Doubts, audit.torn), findings.Verdict.And(odds.Unchecked)
	}
	result := newAuditResult(set, findings)
	result.FirstBroken = audit.firstBroken
	if result.Receipts, result.Rejected = audit.read-audit.skipped, audit.rejected; audit.rejected > 0 {
		result.Rejections, result.Verdict = audit.firstRejected, odds.Disagrees.String()
	}
	return a.printAudit(displayName(path), result)
}

func (audit *receiptAudit) reject(reason string) {
	if audit.rejected++; audit.rejected <= maxNamed {
		audit.firstRejected = append(audit.firstRejected, rejection{audit.read, reason})
	}
}

// readLog goes on past a receipt that is wrong, if the next can be found. It gives
// up on a log that starts with nothing but such.
func (a *app) readLog(audit *receiptAudit, log *ledger.Reader) error {
	anyRead := false
	for more := true; more && (anyRead || audit.read < maxNamed); {
		receipt, err := log.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if failed := new(fs.PathError); errors.As(err, &failed) {
			return failed.Err // no fault of the game's
		} else if errors.Is(err, ledger.ErrCutShort) && anyRead { // no fault in any roll
			audit.torn = fmt.Sprintf("receipt %d: %v", audit.read+1, err)
			break
		}
		audit.read++
		switch anyRead = anyRead || err == nil; {
		case err != nil:
			audit.reject(err.Error())
			if more = errors.Is(err, loot.ErrBadReceipt) || log.SkipLine(); !more && anyRead {
				a.notef("nothing after receipt %d could be read", audit.read)
			}
		case audit.table != "" && receipt.Table != audit.table:
			audit.skipped++
			audit.Skip(receipt)
		default:
			switch err := audit.Add(a.ctx, receipt); {
			case errors.Is(err, loot.ErrBadReceipt) || errors.Is(err, loot.ErrOtherRules):
				audit.reject(err.Error())
			case errors.Is(err, odds.ErrBrokenLink):
				audit.firstBroken = cmp.Or(audit.firstBroken, &rejection{audit.read, err.Error()})
			case err != nil:
				return fmt.Errorf("receipt %d: %w", audit.read, err)
			}
		}
	}
	if !anyRead && audit.read > 0 {
		return fmt.Errorf("receipt 1: %s\nif this is a list of items and their total counts, give --rolls N", audit.firstRejected[0].Reason)
	}
	return nil
}

func (a *app) auditTotals(path string, rulePaths []string, f auditFlags) error {
	counts, err := a.loadTotals(path)
	if err != nil {
		return err
	}
	q, err := a.loadTable(rulePaths, f.tableFlags)
	if err != nil {
		return err
	}
	a.progress("computing", 0)
	findings, err := odds.AuditTotals(a.ctx, q, odds.Totals{Rolls: int64(f.rolls), Counts: counts, Players: int(f.players)})
	if err != nil {
		return err
	}
	result, report := newAuditResult(q.Roller.Set(), findings), findings.Tables[q.Roller.Name()]
	var missing []string
	for _, o := range report.Items {
		if name := q.Roller.Set().Item(o.ID).Name; name != o.ID && slices.Contains(findings.Impossible, name) {
			return fmt.Errorf("%s: %q is the name of an item; list it by its id, %q", displayName(path), name, o.ID)
		}
		if _, ok := counts[o.ID]; !ok && o.Mean.Expected != 0 {
			missing = append(missing, o.ID)
		}
	}
	if missing != nil {
		a.notef("not in %s, so taken never to have dropped: %s", displayName(path), someOf(missing))
	}
	if f.players > 0 {
		result.Assumes = fmt.Sprintf("%s shared the rolls evenly, and pity and boxes only even out luck", plural(int64(f.players), "new player"))
	}
	return a.printAudit(displayName(path), result)
}

// loadTotals reads a list of items and counts, as it would a weight list.
func (a *app) loadTotals(path string) (map[string]int64, error) {
	list, err := a.loadList(path)
	if errors.As(err, new(*loot.Error)) {
		return nil, fmt.Errorf("%w\nwith --rolls, LOG is read as a weight list of items and their total counts; a row for %q is ignored", err, loot.Nothing)
	} else if err != nil {
		return nil, err
	}
	counts := make(map[string]int64, len(list.Items))
	for i, item := range list.Items {
		count := list.Weights[i]
		if count != math.Trunc(count) || count > 1<<53 {
			return nil, fmt.Errorf("%s: the total of %q is %s; want a whole number up to 2^53", displayName(path), item, exact(count))
		}
		counts[item] = int64(count)
	}
	delete(counts, loot.Nothing)
	return counts, nil
}
