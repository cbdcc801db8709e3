package odds

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/alias/alias"
)

// A Simulation says how to roll. Workers and Progress never change the report.
type Simulation struct {
	Rolls   int64
	Seed    uint64
	Workers int // goroutines; 0 for one a core
	// Progress, if not nil, is called often with the number of rolls done, and
	// last with Rolls. It is called from the workers, one call at a time.
	Progress func(done int64)

	// Span, if not 0, asks about each player's next Span rolls taken together, as
	// [Next] does. There are then Rolls/Span players.
	Span int64
	// Reports, if not 0, makes [Confidence] hold for so many reports together.
	Reports int
}

func (s Simulation) check() error {
	if s.Rolls < 1 {
		return fmt.Errorf("a simulation needs at least 1 roll, not %d", s.Rolls)
	}
	if s.Workers < 0 {
		return fmt.Errorf("the number of workers is negative: %d", s.Workers)
	}
	if s.Span < 0 || s.Span > s.Rolls {
		return fmt.Errorf("the span must be from 0 to the %d rolls, not %d", s.Rolls, s.Span)
	}
	return nil
}

func (s Simulation) risk() float64 { return (1 - Confidence) / float64(max(s.Reports, 1)) }

// trials returns the size of the sample. A trial is a roll, or a whole span.
func (s Simulation) trials() int64 { return s.Rolls / max(s.Span, 1) }

// players returns how many share the rolls. There must be enough to measure the
// variance by, and each should roll long enough for pity to reach its stride.
// Seeded results depend on this number.
func (s Simulation) players() int {
	return int(min(s.trials(), max(32, min(s.Rolls/100_000, 1024))))
}

// shortLife is the most that each player rolls where the expected values of
// longer lives take too much work. Seeded results depend on it too.
const shortLife = 1000

// shortLived returns how many players it takes for each to have a short life.
func (s Simulation) shortLived() int {
	return int(min((s.Rolls-1)/shortLife+1, math.MaxInt32))
}

// A sample holds the totals of a simulation.
type sample struct {
	rolls   int64 // or trials, if span is not 0
	span    int64
	players int
	items   []totals
}

// mostOfTrial turns a bound on a roll's count into one on a trial's.
func (s *sample) mostOfTrial(ofRoll float64) float64 { return ofRoll * float64(max(s.span, 1)) }

type totals struct {
	hits               int64
	count              float64
	hitRate, countRate moments // among the players
}

// moments holds a weighted mean, and the weighted squares around it.
type moments struct{ mean, squares float64 }

// add takes in a value of the given weight, which brings all weights to total.
func (m *moments) add(x, weight, total float64) {
	delta := x - m.mean
	m.mean += float64(delta * (weight / total))
	m.squares += max(0, float64(weight*delta*(x-m.mean)))
}

// An itemCount is what one player got of one item.
type itemCount struct {
	hits  int64
	count float64
}

// A player makes more trials and adds what drops to counts, by item. It stops
// early if told to.
type player func(trials int, counts []itemCount, stop *atomic.Bool) error

// A run is a simulation under way.
type run struct {
	Simulation
	players   int
	newPlayer func(*alias.Rand) player
	stop      atomic.Bool
	nextUp    atomic.Int64

	mu     sync.Mutex
	turn   sync.Cond // signals a change of sample.players
	done   int64
	sample sample
	err    error
}

// sample has each player roll on a stream of its own.
func (s Simulation) sample(ctx context.Context, players, items int, newPlayer func(*alias.Rand) player) (*sample, error) {
	r := &run{Simulation: s, players: players, newPlayer: newPlayer, sample: sample{span: s.Span, items: make([]totals, items)}}
	r.turn.L = &r.mu
	defer context.AfterFunc(ctx, func() { r.stop.Store(true) })()
	var workers sync.WaitGroup
	for range min(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), players) {
		workers.Go(func() { r.work(make([]itemCount, items)) })
	}
	workers.Wait()
	if err := cmp.Or(ctx.Err(), r.err); err != nil {
		return nil, err
	}
	return &r.sample, nil
}

func (r *run) work(counts []itemCount) {
	players := int64(r.players)
	for !r.stop.Load() {
		number := r.nextUp.Add(1) - 1
		if number >= players {
			return
		}
		rolls := r.trials() / players
		if number < r.trials()%players {
			rolls++
		}
		clear(counts)
		err := r.play(r.newPlayer(alias.NewStream(r.Seed, uint64(number))), rolls, counts)
		r.merge(int(number), rolls, counts, err)
	}
}

func (r *run) play(p player, rolls int64, counts []itemCount) error {
	span := max(r.Span, 1)
	batch := max(1<<14/span, 1)
	for ; rolls > 0 && !r.stop.Load(); rolls -= batch {
		n := min(rolls, batch)
		if err := p(int(n), counts, &r.stop); err != nil {
			return err
		}
		if r.Progress != nil && !r.stop.Load() {
			r.mu.Lock()
			if r.done += n * span; r.Rolls-r.done < span {
				r.done = r.Rolls
			}
			r.Progress(r.done)
			r.mu.Unlock()
		}
	}
	return nil
}

// merge adds a player to the sample. Players take turns by number, since the
// order of a floating-point sum must not depend on the workers.
func (r *run) merge(number int, rolls int64, counts []itemCount, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.sample.players < number {
		r.turn.Wait()
	}
	if err != nil && r.err == nil {
		r.err = err
		r.stop.Store(true)
	}
	r.sample.rolls += rolls
	n, total := float64(rolls), float64(r.sample.rolls)
	for i, h := range counts {
		t := &r.sample.items[i]
		t.hits += h.hits
		t.count += h.count
		t.hitRate.add(float64(h.hits)/n, n, total)
		t.countRate.add(h.count/n, n, total)
	}
	r.sample.players++
	r.turn.Broadcast()
}
