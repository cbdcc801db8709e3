package odds

import (
	"fmt"
	"maps"
)

const (
	maxSampled = 1 << 16
	fewRepeats = 0.001 // a share that cannot sway a verdict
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
