package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/lootfile"
)

// An app is one run of the command: its streams, and what they can show.
type app struct {
	ctx       context.Context
	stdin     io.Reader
	stdout    io.Writer     // for what it is; write to the app itself, or to out
	out       *bufio.Writer // run flushes it and reports its error
	stderr    io.Writer
	screen    term.Screen
	errScreen term.Screen
	bar       *term.Progress // the last that was started, if any

	format format          // from formatFlag
	loader lootfile.Loader // from fileFlags
	seed   *uint64         // from seedFlag, or nil

	started   bool // the command line was understood
	stdinUsed bool
	noted     map[string]bool // the notes and warnings that were printed
}

func newApp(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *app {
	a := &app{
		ctx:       ctx,
		stdin:     stdin,
		stdout:    stdout,
		stderr:    stderr,
		screen:    term.Detect(stdout),
		errScreen: term.Detect(stderr),
		format:    formatText,
		noted:     map[string]bool{},
	}
	a.out = bufio.NewWriterSize(a, 64<<10)
	return a
}

// Write writes to standard output at once. Unless that is a file, the text or what
// a pipeline makes of it would run through the progress bar, so the bar goes.
func (a *app) Write(p []byte) (int, error) {
	if a.errScreen.Terminal && sizeOf(a.stdout) < 0 {
		a.bar.Stop()
	}
	n, err := a.stdout.Write(p)
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = fmt.Errorf("cannot write the output: %w", pathErr.Err)
	}
	return n, err
}

// sizeOf returns the size of a stream that is a regular file, and otherwise -1.
func sizeOf(stream any) int64 {
	if f, ok := stream.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}

// message prints a line on standard error.
func (a *app) message(line string) {
	a.bar.Stop()
	_ = a.out.Flush() // keeps the order on a screen; run reports the error
	fmt.Fprintln(a.stderr, line)
}

// notef prints a note, unless this run has printed it before.
func (a *app) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !a.noted[note] {
		a.noted[note] = true
		a.message(a.errScreen.Paint(term.Faint, "lots: "+note))
	}
}

// progress starts a bar on standard error, or a spinner unless total is positive.
// It stays until the next one starts, or something is printed.
func (a *app) progress(label string, total int64) *term.Progress {
	a.bar.Stop()
	a.bar = term.StartProgress(a.stderr, a.errScreen, label, max(total, 0))
	return a.bar
}
