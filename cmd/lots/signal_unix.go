//go:build unix

package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var stopSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}

// keepRunningOnClosedPipe turns SIGPIPE into a write error, so that there is
// time to save the state and remove temporary files.
func keepRunningOnClosedPipe() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// dieOf ends the process by the signal that it caught. A shell stops a loop or
// a script only if its child died of Ctrl-C, not if it exited.
func dieOf(sig os.Signal) {
	signal.Reset(sig)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
		time.Sleep(time.Second) // another thread takes the signal
	}
	os.Exit(exitInterrupted)
}
