// Package ledger prints rolls, and keeps a player's state file and receipts in
// step with what was really printed.
package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/alias/alias"
	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/jsonline"
	"github.com/alias/alias/loot"
)

// MaxStateSize bounds a state file, in bytes.
const MaxStateSize = 16 << 20

// pipeBuf is the most that Linux writes to a pipe all at once or not at all. A
// write of this size that Ctrl-C finds blocked has therefore printed nothing.
const pipeBuf = 4096

// A Roll makes one roll, and returns its receipt if receipts are being saved.
// What it does to src and state must depend on those alone.
type Roll func(src *alias.Rand, state *loot.State) (*loot.Receipt, error)

// A Ledger is a buffered writer for the text of rolls. Rolls go to temporary
// files before they are printed, so a full disk stops the run before anyone has
// seen a roll that cannot be saved.
type Ledger struct {
	out                    io.Writer
	stateFile, receiptFile *atomicfile.File // nil if not asked for
	receipts               *bufio.Writer    // on receiptFile
	receiptSize            counter          // of all that receipts took

	text    bytes.Buffer // not printed yet
	pending []rollEnd    // the rolls that end in text
	err     error        // the first failure to save or print

	roll     Roll
	now      player
	reserved int64 // the rolls that the temporary files cover

	printed        int64 // rolls wholly written to out
	printedReceipt int64 // bytes of their receipts
	// Printing lags behind rolling, and a copy of the state for each roll in
	// between would be costly. So Save rolls again from a checkpoint: behind,
	// which is never past the printed rolls. Ahead is the next to take its place.
	behind, ahead player
}

// A rollEnd says where a roll ends in the text and in the receipts.
type rollEnd struct {
	text    int
	receipt int64
}

// A player is all that decides the rolls to come, after so many.
type player struct {
	rolls int64
	src   *alias.Rand
	state *loot.State
}

func (p player) clone() player {
	src := *p.src
	return player{p.rolls, &src, p.state.Clone()}
}

// Open starts a ledger. Either path may be empty. The caller should defer Discard.
func Open(out io.Writer, statePath, receiptPath string) (l *Ledger, err error) {
	l = &Ledger{out: out}
	if statePath != "" {
		l.stateFile, err = atomicfile.Create(statePath)
	}
	if err == nil && receiptPath != "" {
		l.receiptFile, err = atomicfile.Create(receiptPath)
		l.receipts = bufio.NewWriterSize(l.receiptFile, 64<<10)
	}
	if err != nil {
		l.Discard()
		return nil, err
	}
	return l, nil
}

// Run makes so many rolls. After each it calls show, which writes the text of
// that roll to l and may leave the errors of those writes to Run.
func (l *Ledger) Run(times int64, src *alias.Rand, state *loot.State, roll Roll, show func(number int64) error) error {
	l.roll, l.now = roll, player{0, src, state}
	for l.now.rolls < times && l.err == nil {
		if l.stateFile != nil && l.ahead.rolls <= l.printed {
			l.behind, l.ahead = l.ahead, l.now.clone()
		}
		l.now.rolls++
		receipt, err := roll(src, state)
		if err == nil && l.receiptFile != nil {
			err = WriteReceipt(io.MultiWriter(l.receipts, &l.receiptSize), receipt)
		}
		if err == nil {
			err = show(l.now.rolls)
		}
		if err != nil {
			l.flush()
			return cmp.Or(l.err, fmt.Errorf("roll %d: %w", l.now.rolls, err))
		}
		l.pending = append(l.pending, rollEnd{l.text.Len(), int64(l.receiptSize)})
	}
	l.flush()
	return l.err
}

// Write takes text. Unless a roll is longer than a batch, it is printed in one
// piece. After an error, all writes fail.
func (l *Ledger) Write(p []byte) (int, error) {
	for l.err == nil && l.text.Len() > 0 && l.text.Len()+len(p) > pipeBuf {
		l.flush()
	}
	if l.err != nil {
		return 0, l.err
	}
	return l.text.Write(p)
}

// flush prints the whole rolls in the text, or all of it if there are none.
func (l *Ledger) flush() {
	if l.err != nil || l.text.Len() == 0 {
		return
	}
	if l.err = l.reserve(); l.err != nil {
		return
	}
	size := l.text.Len()
	if len(l.pending) > 0 {
		size = l.pending[len(l.pending)-1].text
	}
	size, l.err = l.out.Write(l.text.Next(size))
	for _, end := range l.pending {
		if end.text <= size {
			l.printed, l.printedReceipt = l.printed+1, end.receipt
		}
	}
	l.pending = l.pending[:0]
}

// reserve writes the rolls made so far to the temporary files.
func (l *Ledger) reserve() (err error) {
	if l.reserved == l.now.rolls {
		return nil
	}
	l.reserved = l.now.rolls
	if l.receiptFile != nil {
		err = l.receipts.Flush()
	}
	if err == nil && l.stateFile != nil {
		err = l.writeState(l.now.state)
	}
	return err
}

func (l *Ledger) writeState(state *loot.State) error {
	var data bytes.Buffer
	if err := jsonline.Write(&data, state); err != nil {
		return err
	}
	if data.Len() > MaxStateSize {
		return fmt.Errorf("the pity state would be too large to read back: the limit is %d MiB", MaxStateSize>>20)
	}
	return l.stateFile.Set(data.Bytes())
}

// Printed returns how many rolls were printed in full.
func (l *Ledger) Printed() int64 { return l.printed }

// Save puts the files in place as of the last roll printed. If there was none,
// it leaves them as they were.
func (l *Ledger) Save() error {
	if l.printed == 0 {
		return nil
	}
	return errors.Join(l.saveState(), l.saveReceipts())
}

func (l *Ledger) saveState() error {
	if l.stateFile == nil {
		return nil
	}
	players := []player{l.now, l.ahead, l.behind}
	p := players[slices.IndexFunc(players, func(p player) bool { return p.rolls <= l.printed })]
	for ; p.rolls < l.printed; p.rolls++ {
		if _, err := l.roll(p.src, p.state); err != nil {
			return err
		}
	}
	if err := l.writeState(p.state); err != nil {
		return err
	}
	return l.stateFile.Commit()
}

func (l *Ledger) saveReceipts() error {
	if l.receiptFile == nil {
		return nil
	}
	if err := l.receiptFile.Truncate(l.printedReceipt); err != nil {
		return err
	}
	return l.receiptFile.Commit()
}

// Discard removes the temporary files that Save did not put in place.
func (l *Ledger) Discard() {
	if l.stateFile != nil {
		l.stateFile.Discard()
	}
	if l.receiptFile != nil {
		l.receiptFile.Discard()
	}
}

// A counter counts the bytes written to it.
type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}
