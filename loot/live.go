package loot

import (
	"errors"
	"sync"
	"sync/atomic"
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
	if err := l.Reload(); err != nil {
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

// Reload loads the rules again and swaps them in. If loading fails, it returns
// the error and the old rules stay. A file that was cut short can still be valid
// rules, so a server should prefer [Live.ReloadIf].
func (l *Live) Reload() error { return l.ReloadIf(func(_, _ *Set) error { return nil }) }

// ReloadIf is like [Live.Reload], but swaps in the next rules only if check, such
// as [NothingLost], returns nil. Otherwise it returns the check's error, and the
// old rules stay. No other reload runs between the check and the swap.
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

// NothingLost is a check for [Live.ReloadIf]. It refuses rules that lack a table,
// a track, a box or a variable of the old ones, as when a file is cut short or
// missing. The game's calls would then fail, or players lose their progress.
// The error is an [*ErrorList] of all that is lost.
func NothingLost(old, next *Set) error {
	var lost ErrorList
	for _, part := range [...]struct {
		kind      string
		old, next *names
	}{
		{"table", old.made().tables, next.made().tables},
		{"track", old.tracks, next.tracks},
		{"box", old.boxes, next.boxes},
		{"variable", old.vars, next.vars},
	} {
		for _, name := range part.old.sorted {
			if _, ok := part.next.slots[name]; !ok {
				lost.Add(Pos{}, "the new rules lack the "+part.kind+" "+quote(name))
			}
		}
	}
	return lost.Err()
}
