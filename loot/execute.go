package loot

import (
	"math/bits"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// execute runs a table's program. It is one function, with one place that reads
// a word, because calls are most of what a short roll would otherwise cost.
func (r *run) execute(room []Drop, t *Roller) {
	var w picking
	for o := t.start; ; {
		if o == nil {
			if w.resume == nil {
				return
			}
			o, w.resume = w.resume, nil
		}
		var word uint64
		if o.readsWord {
			if fast := r.fast; fast != nil {
				// This is fast.Uint64 in a form that the compiler inlines.
				word = uint64(fast.Uint32())
				word |= uint64(fast.Uint32()) << 32
			} else {
				word = r.src.Uint64()
			}
		}
		switch o.code {
		case opCoin:
			switch {
			case word < o.odds.digit:
				o = o.next
			case word == o.odds.digit && r.coin(o.odds.rest):
				o = o.next
			default:
				o = o.other
			}
		case opWhen:
			switch o.when.Eval(r.env) {
			case 1:
				o = o.next
			case 0:
				o = o.other
			default:
				r.pass(t, int(o.index)) // for its error
				return
			}
		case opPity:
			e, hit := o.entry, false
			if counter := r.counters[e.Track.Slot]; counter < o.oddsUntil {
				word = r.src.Uint64()
				hit = word < o.odds.digit || word == o.odds.digit && r.coin(o.odds.rest)
			} else {
				hit = e.Track.Forces(counter) || r.coin(e.Effective(e.Value.Const, counter))
			}
			if hit {
				e.Track.Reset(r.counters)
				o = o.next
			} else {
				e.Track.Rise(r.counters)
				o = o.other
			}
		case opMark:
			w.marks |= o.bit
			o = o.next
		case opMarked:
			if w.marks&o.bit != 0 {
				w.marks &^= o.bit
				o = o.next
			} else {
				o = o.other
			}
		case opDrop, opDropRange:
			count := o.count.Min
			if o.code == opDropRange {
				n := uint64(o.count.Max-count) + 1
				if whole, rest := bits.Mul64(word, n); rest <= -n {
					count += int64(whole)
				} else {
					count += r.below(word, n)
				}
			}
			if r.seen&o.bit == 0 && r.drops < min(len(room), searched) {
				r.seen |= o.bit
				room[r.drops] = Drop{o.item, count}
				r.drops++
			} else if r.drop(room, o.entry.Item, count); r.err != nil {
				return
			}
			o = o.next
		case opPick:
			o = o.targets[o.alias.SampleFrom(r.src)]
		case opWeights:
			if w.start(o.weights, r.env) {
				o = w.nextRoll(o.weights)
				continue
			}
			if r.group(room, t, int(o.index)); r.err != nil {
				return
			}
			o = o.next
		case opByWeight:
			s := o.weights
			// The running sum ends at the total, which is above the target.
			target, hit := fraction(word)*w.total, uint(0)
			for sum := w.weights[0]; sum <= target; sum += w.weights[hit%fewEntries] {
				hit++
			}
			w.resume = s.end
			if w.rolls--; w.rolls > 0 {
				if s.takes[hit%fewEntries] {
					w.take(hit, s.entries)
				}
				w.resume = w.nextRoll(s)
			}
			o = s.targets[hit%fewEntries]
		default:
			if o = r.call(room, t, o); r.err != nil {
				return
			}
		}
	}
}

// call runs an op that is a call in any case, and returns the next.
func (r *run) call(room []Drop, t *Roller, o *op) *op {
	switch o.code {
	case opGate:
		if !r.pass(t, int(o.index)) {
			return o.other
		}
	case opPay:
		r.pay(room, o.entry, false)
	case opBox:
		if entry := r.ticket(t.groups[o.index].Group); entry != plan.None {
			return o.targets[entry]
		}
	case opGroup:
		r.group(room, t, int(o.index))
	}
	return o.next
}

// A weightedPick is a short pick by weights that vary, with variables or because the
// group is unique. An entry that is not there has weight 0.
type weightedPick struct {
	entries    int
	rolls      int64
	weights    [fewEntries]float64 // those that are constant
	positive   int                 // how many of those are positive
	least      float64             // of the positive ones
	total      float64             // of them
	variable   []variableWeight
	takes      [fewEntries]bool
	targets    [fewEntries]*op // each ends in nil, and so at picking.resume
	open, sure *op             // a roll with several possible results, and with one
	end        *op
}

type variableWeight struct {
	index uint
	entry *plan.Entry
}

// A picking is the rolls of a weightedPick, under way.
type picking struct {
	weights  [fewEntries]float64
	total    float64
	positive int
	rolls    int64
	resume   *op
	marks    uint64 // of opMark; a variable of its own would cost every op a register
}

// start reports false if the group needs the general way: an expression is
// undefined, or the weights are too extreme for a running sum.
func (w *picking) start(s *weightedPick, env expr.Env) bool {
	w.weights, w.positive, w.rolls = s.weights, s.positive, s.rolls
	w.total = s.total
	least := s.least
	for _, v := range s.variable {
		weight := v.entry.When.Eval(env)
		if weight == 1 {
			weight = v.entry.Value.Eval(env)
		}
		if weight <= 0 {
			continue
		}
		w.weights[v.index%fewEntries] = weight
		if w.positive++; weight < least {
			least = weight
		}
	}
	if w.positive > s.positive {
		w.sum(s.entries)
	}
	return least > w.total*tiny && least > smallestTotal // false if the total is NaN or Inf
}

func (w *picking) sum(entries int) {
	total := 0.0
	for _, weight := range w.weights[:entries] {
		total += weight
	}
	w.total = total
}

func (w *picking) take(hit uint, entries int) {
	w.weights[hit%fewEntries] = 0
	w.sum(entries)
	w.positive--
}

func (w *picking) nextRoll(s *weightedPick) *op {
	switch {
	case w.positive > 1:
		return s.open
	case w.positive == 1:
		return s.sure
	}
	return s.end
}
