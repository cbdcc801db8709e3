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
func (l *Live) Current() *Set { return l.current.Load() }

// Reload loads the rules again and swaps them in. If loading fails, it returns
// the error and the old rules stay.
func (l *Live) Reload() error {
	l.reloading.Lock()
	defer l.reloading.Unlock()
	set, err := l.load()
	if err != nil {
		return err
	}
	if set == nil {
		return errors.New("the load function returned neither rules nor an error")
	}
	l.current.Store(set)
	return nil
}
