package loot

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/alias/alias/loot/internal/plan"
)

// Live holds the current rules of a running server. It is safe for use by many
// goroutines at once. Make one with [NewLive].
type Live struct {
	current   atomic.Pointer[Set]
	reloading sync.Mutex // so that a slow load cannot overwrite a later one
	load      func() (*Set, error)
}

// NewLive calls load for the first rules, and keeps it for [Live.Reload].
func NewLive(load func() (*Set, error)) (*Live, error) {
	l := &Live{load: load}
	if err := l.ReloadIf(func(_, _ *Set) error { return nil }); err != nil {
		return nil, err
	}
	return l, nil
}

// Current returns the rules in force, without waiting for a reload under way. Call
// it once a request and use the result throughout: a reload never changes a Set.
func (l *Live) Current() *Set { return l.made().current.Load() }

func (l *Live) made() *Live {
	if l.load == nil {
		panic("loot: use of a zero Live; make one with NewLive")
	}
	return l
}

// Reload loads the rules again and swaps them in. If loading fails, or the new
// rules fail [NothingLost], it returns the error and the old rules stay.
func (l *Live) Reload() error { return l.ReloadIf(NothingLost) }

// ReloadAccepting is [Live.Reload] for a loss that is intended, such as a retired
// banner. It accepts what is lost only if the new rules have the given
// [Set.Fingerprint], so a file that was cut short or edited since is still refused.
func (l *Live) ReloadAccepting(fingerprint string) error {
	return l.ReloadIf(func(old, next *Set) error {
		if next.Fingerprint() == fingerprint {
			return nil
		}
		return NothingLost(old, next)
	})
}

// ReloadIf is [Live.Reload] with a check of your own in place of [NothingLost].
// No other reload runs between the check and the swap.
func (l *Live) ReloadIf(check func(old, next *Set) error) error {
	l.made().reloading.Lock()
	defer l.reloading.Unlock()
	next, err := l.load()
	if err != nil {
		return err
	}
	if next == nil {
		return errors.New("the load function returned neither rules nor an error")
	}
	if err := check(l.current.Load(), next.made()); err != nil {
		return err
	}
	l.current.Store(next)
	return nil
}

// NothingLost returns an [*ErrorList] of all that a game or its players would lose
// if next replaced old, or nil. These are the losses:
//
//   - A table, a track, a box or a variable is gone.
//   - A variable has another type, or a track has lost its hard limit.
//   - A table has lost an entry, or an entry its track.
//   - A table has lost a chance to drop [Nothing], so a prize takes its place.
//   - Prizes that players took from a box come back.
//
// The list ends with the fingerprint to give to [Live.ReloadAccepting].
func NothingLost(old, next *Set) error {
	var lost ErrorList
	for _, loss := range plan.Losses(old.made().plan, next.made().plan) {
		lost.Add(Pos{}, loss)
	}
	if len(lost.Errors) > 0 {
		lost.Errors = append(lost.Errors, &Error{Msg: "if all this is intended, accept the new rules by their fingerprint, " + next.Fingerprint()})
	}
	return lost.Err()
}
