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
)

func main() {
	signal.Ignore(sigPIPE) // a closed pipe is then a write error, which leaves time to clean up
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
