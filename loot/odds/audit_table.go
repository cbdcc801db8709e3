package odds

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A tableAudit sums up the rolls of one table. Its subjects are the table's
// items, and then their tags.
//
// Whatever came before, a roll's count less the mean at its own state is zero on
// average. So those errors are uncorrelated even under pity, and the variance of
// their sum is estimated by the sum of their squares.
type tableAudit struct {
	inputs   inputs
	items    int              // how many of the subjects
	countsAs map[string][]int // by item: its subject, then those of its tags
	sums     []auditSum       // by subject
	rolls    int64            // in the sums
	counters []tableCounter

	// Rolls whose odds are unknown stay out of the sums. That goes by what was known
	// before each roll, and so cannot bias the test of the rest.
	leftOut int64
	why     error // of the first
	limit   *LimitError

	situations map[string]*situation // by key
	key        []byte
	inRoll     []int // the subjects that this roll has dropped
}

// An auditSum adds up the rolls for one subject.
type auditSum struct {
	subject             // with sums for Chance and Mean
	first       float64 // the chance at the first roll, or NaN before it
	hits        int64
	count, roll float64 // in all, and in the roll at hand
	// The squared errors. As (x-m)² is x(x-2m) + m², a roll adds only to the
	// subjects that it drops, and its situation adds the rest.
	hitSquares, countSquares float64
}

// A situation is the odds of one roll at some variables and some state.
type situation struct {
	odds  []Item    // by subject
	most  []float64 // no roll drops more than this
	rolls float64   // that are not in the sums yet
	err   error     // why the odds are unknown: a limit, or that such a roll can fail
}

func newTableAudit(v plan.View) *tableAudit {
	p := v.Plan
	items := mentioned(p, v.Table)
	t := &tableAudit{inputs: inputsOf(v), items: len(items), countsAs: map[string][]int{}, situations: map[string]*situation{}}
	t.counters = countersOf(p, t.inputs)
	addSubject := func(id string, members ...int32) {
		for _, item := range members {
			t.countsAs[p.Items[item].ID] = append(t.countsAs[p.Items[item].ID], len(t.sums))
		}
		t.sums = append(t.sums, auditSum{subject: subject{Item: Item{ID: id}, tag: len(t.sums) >= t.items}, first: math.NaN()})
	}
	for _, item := range items {
		addSubject(p.Items[item].ID, item)
	}
	tags, tagged := tagsOf(p, items)
	for i, tag := range tags {
		addSubject(tag, tagged[i]...)
	}
	return t
}

// situation returns the odds of the view's next roll, and the bytes that it
// newly takes to remember them. It fails only if ctx is done.
func (t *tableAudit) situation(ctx context.Context, v plan.View) (s *situation, size int, err error) {
	t.key = t.inputs.appendKey(t.key[:0], v)
	if s = t.situations[string(t.key)]; s != nil {
		return s, 0, nil
	}
	if t.limit != nil { // each try could take seconds
		return &situation{err: t.limit}, 0, nil
	}
	s = &situation{odds: make([]Item, 0, len(t.sums)), most: make([]float64, 0, len(t.sums))}
	measure := func(m *model) {
		root := m.open(v.Table)
		s.odds = append(s.odds, m.list(v.Table, m.next(root, 1))...)
		for _, bound := range m.list(v.Table, m.mostOf(root)) {
			s.most = append(s.most, bound.Mean)
		}
	}
	s.err = try(func() {
		budget := markov.NewBudget(ctx)
		measure(newModel(budget, v))
		if m := newModel(budget, v); len(t.sums) > t.items && m.countTags(v.Table) {
			measure(m)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	errors.As(s.err, &t.limit)
	t.situations[string(t.key)] = s
	return s, 128 + len(t.key) + 40*len(t.sums), nil
}

// appendKey appends all in a view that a roll of the table depends on.
func (in inputs) appendKey(key []byte, v plan.View) []byte {
	for _, slot := range in.vars {
		key = binary.AppendUvarint(key, math.Float64bits(v.Env[slot].Num))
		key = append(binary.AppendUvarint(key, uint64(len(v.Env[slot].Text))), v.Env[slot].Text...)
	}
	for _, slot := range in.tracks {
		key = binary.AppendVarint(key, v.Counters[slot])
	}
	for _, slot := range in.boxes {
		for _, left := range v.Stocks[slot].Left {
			key = binary.AppendVarint(key, left)
		}
	}
	return key
}

// canDrop reports whether a roll may drop an item.
func (t *tableAudit) canDrop(s *situation, item string) bool {
	subjects := t.countsAs[item]
	return subjects != nil && (s.err != nil || s.odds[subjects[0]].Chance > 0)
}

// add takes in one roll.
func (t *tableAudit) add(s *situation, drops []loot.Drop) {
	if s.err != nil {
		t.leftOut, t.why = t.leftOut+1, cmp.Or(t.why, s.err)
		return
	}
	t.rolls++
	s.rolls++
	t.inRoll = t.inRoll[:0]
	for _, d := range drops {
		for _, i := range t.countsAs[d.Item] {
			if t.sums[i].roll == 0 {
				t.inRoll = append(t.inRoll, i)
			}
			t.sums[i].roll += float64(d.Count)
		}
	}
	for _, i := range t.inRoll {
		sum, expected := &t.sums[i], s.odds[i]
		sum.hits++
		sum.count += sum.roll
		sum.hitSquares += 1 - 2*expected.Chance
		sum.countSquares += sum.roll * (sum.roll - 2*expected.Mean)
		sum.most, sum.roll = max(sum.most, sum.roll), 0
	}
}

// settle moves the rolls of the situations into the sums.
func (t *tableAudit) settle() {
	for _, key := range slices.Sorted(maps.Keys(t.situations)) { // so that the sums round alike each time
		s := t.situations[key]
		for i := 0; i < len(s.odds) && s.rolls > 0; i++ {
			sum, one := &t.sums[i], s.odds[i]
			if math.IsNaN(sum.first) {
				sum.first = one.Chance
			}
			sum.pity = sum.pity || one.Chance != sum.first
			sum.most = max(sum.most, s.most[i])
			sum.Chance += s.rolls * one.Chance
			sum.Mean += s.rolls * one.Mean
			sum.hitSquares += s.rolls * one.Chance * one.Chance
			sum.countSquares += s.rolls * one.Mean * one.Mean
		}
		s.rolls = 0
	}
}

func (t *tableAudit) doubts(table string) (doubts []string) {
	if t.leftOut > 0 {
		doubts = append(doubts, fmt.Sprintf("the test leaves out %d of the %d receipts of table %q, whose odds are unknown: %v", t.leftOut, t.leftOut+t.rolls, table, t.why))
	}
	for _, c := range t.counters {
		doubts = append(doubts, c.doubts(table)...)
	}
	return doubts
}

func (t *tableAudit) report(risk float64) *Report {
	t.settle()
	n, s := float64(t.rolls), sampleOf(t.rolls)
	var subjects []subject
	for _, sum := range t.sums {
		sub := sum.subject
		sub.Chance, sub.Mean = sub.Chance/n, sub.Mean/n
		subjects = append(subjects, sub)
		s.items = append(s.items, totals{sum.hits, sum.count, s.spreadOf(sum.hitSquares / n), s.spreadOf(sum.countSquares / n)})
	}
	r := newReport(subjects, s, nil, risk)
	r.Players = 0
	return r
}

// sampleOf returns an empty sample in which each roll stands for a player.
func sampleOf(rolls int64) *sample {
	return &sample{rolls: rolls, players: int(min(rolls, math.MaxInt32))}
}

// spreadOf returns the moments of players whose rolls have the given variance.
func (s *sample) spreadOf(variance float64) moments {
	return moments{squares: max(0, variance) * float64(s.players)}
}
