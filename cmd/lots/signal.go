package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"time"
)

// Ctrl-C ends most commands at once, since they have nothing to lose. Only roll
// catches it, to save and show the rolls that it has made.

// An interruption is the error of a run that a signal has stopped.
type interruption struct{ os.Signal }

func (i interruption) Error() string { return i.String() }

// catchSignals returns a context that ends with an interruption as its cause.
func catchSignals(parent context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	for _, sig := range stopSignals {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(signals, sig)
		}
	}
	go func() {
		select {
		case sig := <-signals:
			cancel(interruption{sig})
			// A second Ctrl-C must not cut the saving short, but a later one
			// still ends a process that is stuck.
			time.Sleep(5 * time.Second)
		case <-ctx.Done():
		}
		signal.Stop(signals)
	}()
	return ctx, func() { cancel(nil) }
}

// An impatientWriter abandons a write that has not finished a second after ctx has
// ended, as when the reader of a pipe has stopped reading.
type impatientWriter struct {
	ctx context.Context
	w   io.Writer
}

func (w impatientWriter) Write(p []byte) (int, error) {
	done := make(chan error, 2)
	go func() {
		_, err := w.w.Write(p)
		done <- err
	}()
	defer context.AfterFunc(w.ctx, func() { time.AfterFunc(time.Second, func() { done <- w.ctx.Err() }) })()
	if err := <-done; err != nil {
		return 0, err
	}
	return len(p), nil
}
