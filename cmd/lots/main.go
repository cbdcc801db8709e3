// Lots draws from weight lists, and checks, rolls and analyses loot tables.
//
// Usage:
//
//	lots draw LIST           draw items from a weight list
//	lots check PATH...       report errors and warnings in loot rules
//	lots roll PATH...        roll a table
//	lots replay RECEIPT PATH...  reproduce saved rolls
//	lots odds PATH...        compute exact odds
//	lots simulate PATH...    compare real rolls with the odds
//	lots audit LOG PATH...   compare a live game's drops with the odds
//	lots diff OLD NEW        show what a change does to the odds
//	lots bench [LIST]        time the kernels on this machine
//
// Run "lots help COMMAND" for flags and examples. The exit status is 0 on
// success, 1 for bad input or a failed check, and 2 for wrong usage.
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
