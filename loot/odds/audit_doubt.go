package odds

import (
	"fmt"
	"maps"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// The test of receipts takes two things on trust: that each roll has words of its own,
// and that its state is the player's. These types notice where a log belies that.

const (
	maxSampled   = 1 << 16
	fewRepeats   = 0.001 // a share that cannot sway a verdict
	enoughMisses = 100
)

// repeats counts the rolls that start with the word of an earlier one, which fair
// words all but never do. As the log grows it follows ever fewer words, chosen by their
// low bits, so that the repeats of a roll are all in the sample or all out of it.
type repeats struct {
	mask  uint64
	rolls map[firstWord]int64
}

type firstWord struct {
	table *tableAudit
	word  uint64
}

func (r *repeats) add(t *tableAudit, words []uint64) {
	if len(words) == 0 || words[0]&r.mask != 0 {
		return
	}
	r.rolls[firstWord{t, words[0]}]++
	for len(r.rolls) > maxSampled && ^r.mask != 0 {
		r.mask = r.mask<<1 | 1
		maps.DeleteFunc(r.rolls, func(w firstWord, _ int64) bool { return w.word&r.mask != 0 })
	}
}

func (r *repeats) doubts() []string {
	var sampled int64
	for _, n := range r.rolls {
		sampled += n
	}
	if share := 1 - float64(len(r.rolls))/float64(sampled); share > fewRepeats {
		return []string{fmt.Sprintf("about %.3g%% of the receipts repeat the random words of another: the log has duplicates, or the server reuses seeds", 100*share)}
	}
	return nil
}

// unusedCounters holds the tracks of a table that every roll so far has found at zero.
// With each is the number of rolls that left it higher.
type unusedCounters map[string]int64

func unusedCountersOf(v plan.View, in inputs) unusedCounters {
	u := unusedCounters{}
	for _, slot := range in.tracks {
		u[v.Plan.Tracks[slot].Name] = 0
	}
	return u
}

func (u unusedCounters) add(before, after *loot.State) {
	for track := range u {
		if before != nil && before.Counter(track) > 0 {
			delete(u, track)
		} else if after.Counter(track) > 0 {
			u[track]++
		}
	}
}

func (t *tableAudit) doubts(table string) (doubts []string) {
	if t.leftOut > 0 {
		doubts = append(doubts, fmt.Sprintf("the test leaves out %d of the %d receipts of table %q, whose odds are unknown: %v", t.leftOut, t.leftOut+t.rolls, table, t.why))
	}
	for track, raised := range t.unused {
		if raised >= enoughMisses {
			doubts = append(doubts, fmt.Sprintf("every roll of table %q starts with track %q at 0: nobody rolled again after a miss, or the server does not save pity", table, track))
		}
	}
	return doubts
}
