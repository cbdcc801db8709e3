package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// Ctrl-C ends most commands at once, since they have nothing to lose. Only roll
// catches it, to save and show the rolls that it has made.

// Package syscall does not name these on every system.
const sigHUP, sigPIPE = syscall.Signal(1), syscall.Signal(13)

// An interruption is the error of a run that a signal has stopped.
type interruption struct{ os.Signal }

func (i interruption) Error() string { return i.String() }

// catchSignals returns a context that ends with an interruption as its cause.
func catchSignals(parent context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, sigHUP} {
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

// dieOf ends the process by the signal that it caught, where the system can. A shell
// stops a loop or a script only if its child died of Ctrl-C, not if it exited.
func dieOf(sig os.Signal) {
	signal.Reset(sig)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
		time.Sleep(time.Second) // another thread takes the signal
	}
	os.Exit(exitInterrupted)
}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows' two names for it
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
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
