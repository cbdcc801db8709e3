//go:build !unix

package main

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

func keepRunningOnClosedPipe() {}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows' two names for it
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

func dieOf(os.Signal) { os.Exit(exitInterrupted) }
