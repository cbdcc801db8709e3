package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
)

const (
	exitOK          = 0
	exitFailed      = 1 // bad input or a failed check
	exitUsage       = 2
	exitInterrupted = 130
)

// commands lists the subcommands in the order of the help text.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.drawCommand(),
		a.checkCommand(),
		a.rollCommand(),
		a.replayCommand(),
		a.oddsCommand(),
		a.simulateCommand(),
		a.auditCommand(),
		a.diffCommand(),
		a.benchCommand(),
		a.schemaCommand(),
	}
}

func init() { cobra.EnableCommandSorting = false }

// run is the whole program but for signals, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := newApp(ctx, stdin, stdout, stderr)
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	cmd, err := root.ExecuteC()
	a.bar.Stop()

	// Flush repeats the first write error, wherever it happened. A reader that
	// has seen enough is no failure, but it does not hide one either.
	writeErr := a.out.Flush()
	if isClosedPipe(err) || errors.Is(err, writeErr) {
		err = nil
	}
	if isClosedPipe(writeErr) {
		writeErr = nil
	}

	var caught interruption
	switch {
	case errors.As(err, &caught):
		dieOf(caught.Signal)
	case err == nil && writeErr == nil:
		return exitOK
	case err != nil && (!a.started || errors.As(err, new(usageError))):
		a.printError(err)
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	a.printError(errors.Join(err, writeErr))
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lots",
		Short: "Draw from weight lists; check, roll and analyse loot tables",
		Long: `Lots draws from weight lists, and checks, rolls and analyses loot tables.

A PATH is a file of loot rules, a weight list such as lines of "slime,60", or a
folder of them.

A file name of - means standard input. Messages go to standard error. The exit
status is 0 on success, 1 for bad input or a failed check, 2 for wrong usage.`,
		Example: `  lots draw monsters.csv -n 5
  lots roll rules.yaml --table dragon --var level=50 --explain
  lots odds rules.yaml --table dragon
  lots odds banner.yaml --publish rates.html`,
		Version:                    version(),
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args:                       cobra.ArbitraryArgs,
		PersistentPreRun:           func(*cobra.Command, []string) { a.started = true },
		RunE:                       needSubcommand,
	}
	root.SetOut(a.out)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if word := cmd.Flags().Arg(0); cmd == root && word != "" {
			return needSubcommand(cmd, []string{word}) // the real fault in "lots drwa -n 5"
		}
		return err
	})
	root.AddCommand(a.commands()...)
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = knownTopic // cobra's would report success
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = needSubcommand // cobra's would print help and report success
	}
	return root
}

func knownTopic(help *cobra.Command, words []string) error {
	topic, rest, err := help.Root().Find(words)
	switch {
	case err != nil || len(rest) == 0:
		return err
	case topic.HasSubCommands():
		return needSubcommand(topic, rest)
	}
	return usagef("unexpected argument %q after %s", rest[0], topic.Name())
}

func needSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	if len(args) == 0 {
		return usagef("give a command: %s", strings.Join(names, ", "))
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usagef("unknown command %q; the commands are %s", args[0], strings.Join(names, ", "))
}

// version is the module version that the go command recorded in the binary.
func version() string {
	v := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		v = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", v, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// A usageError is a fault in the command line rather than in a file.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// printError prints each line of err as a message. Faults in files start with
// their place, as a compiler's do, so that editors can jump there.
func (a *app) printError(err error) {
	var fault *loot.Error
	placed := errors.As(err, &fault) && fault.Pos.File != ""
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if !placed {
			fmt.Fprint(a.stderr, a.errScreen.Paint(term.Red, "lots:"), " ")
		}
		fmt.Fprintln(a.stderr, term.Clean(line))
	}
}
