// Package ledger reads and writes logs of receipts, and sees to it that a roll is
// saved before it is shown.
package ledger

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
)

// MaxStateSize bounds a state file, in bytes.
const MaxStateSize = 16 << 20

// Batches double in size, in bytes. So a long run seldom waits for the disk, and
// a short one that is cut off has not saved much more than it showed.
const (
	firstBatch   = 4 << 10
	largestBatch = 1 << 20
)

// A Ledger gathers rolls in batches. For each batch it appends the receipts to the
// log, then replaces the state file, and only then prints. So wherever the process
// is killed, what was shown is saved, and the state is never ahead of the log.
type Ledger struct {
	Text bytes.Buffer // of the batch; the caller writes each roll here, and then calls Add

	out        io.Writer
	state, log *atomicfile.Lock // nil if not asked for
	receipts   []byte           // of the batch
	batchSize  int

	added, saved, printed int64 // rolls
}

// Open locks the files, and mends a log whose last line a kill has cut short.
// Either path may be empty. The caller must call Close.
func Open(ctx context.Context, out io.Writer, statePath, logPath string, notef func(string, ...any)) (l *Ledger, err error) {
	lock := func(path string) (*atomicfile.Lock, error) {
		return atomicfile.NewLock(ctx, path, func() { notef("waiting for another run that is using %s", path) })
	}
	l = &Ledger{out: out, batchSize: firstBatch}
	if statePath != "" {
		l.state, err = lock(statePath)
	}
	if err == nil && logPath != "" {
		if l.log, err = lock(logPath); err == nil {
			err = mendLog(logPath, notef)
		}
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Add takes the roll whose text was just written, and the state that it left.
// The receipt may be nil if there is no log.
func (l *Ledger) Add(receipt *loot.Receipt, state *loot.State) error {
	if l.log != nil {
		line, err := term.JSONLine(receipt)
		if err != nil {
			return err
		}
		l.receipts = append(l.receipts, line...)
	}
	if l.added++; l.Text.Len()+len(l.receipts) < l.batchSize {
		return nil
	}
	l.batchSize = min(2*l.batchSize, largestBatch)
	return l.Flush(state)
}

// Flush saves and prints the batch. After an error, the ledger can only be closed.
func (l *Ledger) Flush(state *loot.State) error {
	if l.added > l.saved {
		if err := l.save(state); err != nil {
			return err
		}
		l.saved, l.receipts = l.added, l.receipts[:0]
	}
	n, err := l.Text.WriteTo(l.out)
	if n > 0 && l.Text.Len() == 0 {
		l.printed = l.added
	}
	return err
}

// save writes the new state beside the old before it touches the log, so that a
// full disk leaves both files as they were.
func (l *Ledger) save(state *loot.State) error {
	appendReceipts := func() error {
		if l.log == nil {
			return nil
		}
		return l.log.Append(l.receipts)
	}
	if l.state == nil {
		return appendReceipts()
	}
	line, err := term.JSONLine(state)
	if err != nil {
		return err
	}
	if len(line) > MaxStateSize {
		return fmt.Errorf("the pity state would be too large to read back: the limit is %d MiB", MaxStateSize>>20)
	}
	return l.state.Replace(line, appendReceipts)
}

// Rolls returns how many rolls are saved, and how many are sure to be printed.
func (l *Ledger) Rolls() (saved, printed int64) { return l.saved, l.printed }

// Close unlocks the files. It drops the rolls that were not flushed.
func (l *Ledger) Close() {
	for _, lock := range []*atomicfile.Lock{l.log, l.state} {
		if lock != nil {
			lock.Release()
		}
	}
}
