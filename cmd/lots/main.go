// Lots draws from weight lists, and checks, rolls and analyses loot tables.
//
// Run "lots help" for the commands, and "lots help COMMAND" for flags and examples.
// The exit status is 0 on success, 1 for bad input or a failed check, and 2 for
// wrong usage.
package main

import (
	"context"
	"os"
)

func main() {
	keepRunningOnClosedPipe()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
