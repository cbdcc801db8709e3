// Lots draws from weight lists, and checks, rolls and analyses loot tables.
//
// Run "lots help" for the commands, and "lots help COMMAND" for flags and examples.
// The exit status is 0 on success, 1 for bad input or a failed check, and 2 for
// wrong usage.
package main

import (
	"context"
	"os"
	"os/signal"
	"time"
)

func main() {
	keepRunningOnClosedPipe()
	signals := make(chan os.Signal, 1)
	for _, sig := range stopSignals {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(signals, sig)
		}
	}

	ctx, cancel := context.WithCancel(context.Background())
	caught := make(chan os.Signal, 1)
	go func() {
		caught <- <-signals
		cancel()
		// An impatient second Ctrl-C must not cut the saving short, but a later
		// one still ends a process that is stuck.
		time.Sleep(5 * time.Second)
		signal.Stop(signals)
	}()

	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	select {
	case sig := <-caught:
		dieOf(sig)
	default:
		os.Exit(status)
	}
}
