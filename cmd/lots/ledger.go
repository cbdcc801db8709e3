package main

import (
	"bytes"
	"errors"
	"io"

	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/loot"
)

// pipeBuf is the most that Linux writes to a pipe all at once or not at all. A
// write of this size that Ctrl-C finds blocked has therefore printed nothing.
const pipeBuf = 4096

// A ledger prints rolls, and keeps the state file and the receipts in step with
// what was really printed. Each batch of rolls is written to temporary files
// before it is printed, so a full disk stops the run before anyone has seen a
// roll that cannot be saved.
type ledger struct {
	out                    io.Writer
	stateFile, receiptFile *atomicfile.File // nil if not asked for

	text, receipts bytes.Buffer // of the batch
	batch          []batchedRoll

	printed     int64       // rolls wholly written to out
	state       *loot.State // after them
	receiptSize int64       // bytes of their receipts
}

type batchedRoll struct {
	textEnd, receiptEnd int
	state               *loot.State // after the roll
}

// openLedger starts a ledger. Either path may be empty.
func openLedger(out io.Writer, statePath, receiptPath string) (l *ledger, err error) {
	l = &ledger{out: out}
	if statePath != "" {
		l.stateFile, err = atomicfile.Create(statePath)
	}
	if err == nil && receiptPath != "" {
		l.receiptFile, err = atomicfile.Create(receiptPath)
	}
	if err != nil {
		l.discard()
	}
	return l, err
}

// add enters a roll: its output, its receipt and the state after it.
func (l *ledger) add(text []byte, receipt *loot.Receipt, state *loot.State) error {
	if l.text.Len()+len(text) > pipeBuf {
		if err := l.flush(); err != nil {
			return err
		}
	}
	if l.receiptFile != nil {
		if err := printJSON(&l.receipts, receipt); err != nil {
			return err
		}
	}
	l.text.Write(text)
	roll := batchedRoll{textEnd: l.text.Len(), receiptEnd: l.receipts.Len()}
	if l.stateFile != nil {
		roll.state = state.Clone()
	}
	l.batch = append(l.batch, roll)
	return nil
}

// flush prints the batch. After an error, only close and discard may be called.
func (l *ledger) flush() error {
	if l.receiptFile != nil {
		if _, err := l.receiptFile.Write(l.receipts.Bytes()); err != nil {
			return err
		}
	}
	if l.stateFile != nil && len(l.batch) > 0 {
		if err := l.writeState(l.batch[len(l.batch)-1].state); err != nil {
			return err
		}
	}
	if l.text.Len() == 0 {
		return nil
	}

	n, err := l.out.Write(l.text.Bytes())
	base := l.receiptSize
	for _, roll := range l.batch {
		if roll.textEnd <= n {
			l.printed++
			l.state, l.receiptSize = roll.state, base+int64(roll.receiptEnd)
		}
	}
	l.text.Reset()
	l.receipts.Reset()
	l.batch = l.batch[:0]
	return err
}

func (l *ledger) writeState(state *loot.State) error {
	var data bytes.Buffer
	if err := printJSON(&data, state); err != nil {
		return err
	}
	return l.stateFile.Set(data.Bytes())
}

// close saves the files as of the last roll printed. If there was none, it
// leaves them as they were.
func (l *ledger) close() error {
	if l.printed == 0 {
		return nil
	}
	var stateErr, receiptErr error
	if l.stateFile != nil {
		if stateErr = l.writeState(l.state); stateErr == nil {
			stateErr = l.stateFile.Commit()
		}
	}
	if l.receiptFile != nil {
		if receiptErr = l.receiptFile.Truncate(l.receiptSize); receiptErr == nil {
			receiptErr = l.receiptFile.Commit()
		}
	}
	return errors.Join(stateErr, receiptErr)
}

// discard removes the temporary files that close did not put in place.
func (l *ledger) discard() {
	if l.stateFile != nil {
		l.stateFile.Discard()
	}
	if l.receiptFile != nil {
		l.receiptFile.Discard()
	}
}
