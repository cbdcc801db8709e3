package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/lootfile"
)

// An app is one run of the command: its streams, and what they can show.
type app struct {
	ctx       context.Context // cancelled by Ctrl-C
	stdin     io.Reader
	stdout    *outputStream // unbuffered
	out       *bufio.Writer // on stdout; run flushes it and reports its error
	stderr    io.Writer
	screen    term.Screen
	errScreen term.Screen

	format format          // from formatFlag
	loader lootfile.Loader // from fileFlags

	started   bool // the command line was understood
	stdinUsed bool
	noted     map[string]bool // the notes of the loader, which it has printed
}

func newApp(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *app {
	stream := &outputStream{ctx, stdout}
	return &app{
		ctx:       ctx,
		stdin:     stdin,
		stdout:    stream,
		out:       bufio.NewWriterSize(stream, 64<<10),
		stderr:    stderr,
		screen:    term.Detect(stdout),
		errScreen: term.Detect(stderr),
		format:    formatText,
		noted:     map[string]bool{},
	}
}

// notef prints a message on standard error.
func (a *app) notef(format string, args ...any) {
	_ = a.out.Flush() // keeps the order on a screen; run reports the error
	fmt.Fprintln(a.stderr, a.errScreen.Paint(term.Faint, "lots: "+fmt.Sprintf(format, args...)))
}

// progress starts a bar on standard error, or a spinner if total is 0.
func (a *app) progress(label string, total int64) *term.Progress {
	return term.StartProgress(a.stderr, a.errScreen, label, total)
}

// streamProgress is progress for work that prints as it goes. Unless the output
// goes to a file, it or what a pipeline makes of it would run through the bar.
func (a *app) streamProgress(label string, total int64) *term.Progress {
	if f, ok := a.stdout.w.(fs.File); ok {
		if info, err := f.Stat(); err == nil && !a.screen.Terminal && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
			return a.progress(label, total)
		}
	}
	return term.StartProgress(a.stderr, term.Screen{}, label, total)
}

// await returns the result of work that cannot be cancelled, such as a read of
// standard input. If ctx ends first, the work has the grace period to finish
// and is then abandoned, since the process is about to exit.
func await[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	var none T
	if err := ctx.Err(); err != nil && grace == 0 {
		return none, err
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
	}
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(grace):
		return none, ctx.Err()
	}
}

// compute awaits work that prints nothing, with a spinner if it proves long.
func compute[T any](a *app, label string, work func() (T, error)) (T, error) {
	defer a.progress(label, 0).Stop()
	return await(a.ctx, 0, work)
}

// An outputStream is standard output, made to give way to Ctrl-C even when its
// reader has stopped reading.
type outputStream struct {
	ctx context.Context
	w   io.Writer
}

// writeGrace lets one last write finish after Ctrl-C, so that the rolls which were
// saved are also shown.
const writeGrace = time.Second

func (s *outputStream) Write(p []byte) (int, error) {
	n, err := await(s.ctx, writeGrace, func() (int, error) { return s.w.Write(p) })
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = fmt.Errorf("cannot write the output: %w", pathErr.Err)
	}
	return n, cmp.Or(err, s.ctx.Err())
}
