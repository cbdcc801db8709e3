package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/alias/alias/loot"
)

// maxReceiptSize bounds one receipt, in bytes.
var maxReceiptSize int64 = 512 << 20

// ErrCutShort is the error for a log that ends in a part of a receipt.
var ErrCutShort = errors.New("the file ends in the middle of it, as after a kill or a copy that broke off; copy it again, or remove that last part")

// WithoutBOM reads r as UTF-8 whatever byte order mark an editor or a shell's
// redirection gave it.
func WithoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// A Reader reads receipts in bounded memory. They may follow one another or
// stand in arrays, as a database exports them.
//
// It keeps its own place in the text, and gives each receipt to a new
// json.Decoder, because nothing defines where a Decoder stands after an error.
type Reader struct {
	source  io.LimitedReader
	unread  bytes.Buffer // taken from source, but not yet passed
	inArray bool
}

// NewReader returns a Reader of the receipts in r.
func NewReader(r io.Reader) *Reader {
	return &Reader{source: io.LimitedReader{R: WithoutBOM(r)}}
}

// Next returns the next receipt, or io.EOF. Reading can go on after an error
// that wraps [loot.ErrBadReceipt], and after others if SkipLine succeeds.
func (rr *Reader) Next() (*loot.Receipt, error) {
	rr.source.N = maxReceiptSize
	var text json.RawMessage
	err := rr.findObject()
	if err == nil {
		ahead := io.MultiReader(bytes.NewReader(rr.unread.Bytes()), io.TeeReader(&rr.source, &rr.unread))
		err = json.NewDecoder(ahead).Decode(&text)
	}
	switch {
	case err == nil:
		receipt := new(loot.Receipt)
		return receipt, receipt.UnmarshalJSON(rr.unread.Next(len(text)))
	case rr.source.N == 0:
		err = fmt.Errorf("too large: the limit is %d MiB", maxReceiptSize>>20)
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) && rr.inArray:
		err = ErrCutShort
	case errors.As(err, new(*json.SyntaxError)):
		err = fmt.Errorf("not a receipt, which is JSON: %w", err)
	}
	return nil, err
}

// SkipLine moves past a line that Next could not read, such as one that a crash cut
// short, and reports whether there is more. In an array it cannot.
func (rr *Reader) SkipLine() bool {
	if rr.inArray || rr.source.N == 0 {
		return false
	}
	for {
		if _, err := rr.unread.ReadBytes('\n'); err == nil {
			return true
		}
		if rr.fill() != nil {
			return false
		}
	}
}

// fill reads on, if nothing is left unread.
func (rr *Reader) fill() error {
	if rr.unread.Len() > 0 {
		return nil
	}
	if n, err := io.CopyN(&rr.unread, &rr.source, bytes.MinRead); n == 0 || !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// findObject moves past white space and the punctuation of arrays, to a brace.
func (rr *Reader) findObject() error {
	for ; ; rr.unread.Next(1) {
		if err := rr.fill(); err != nil {
			return err
		}
		switch c := rr.unread.Bytes()[0]; {
		case c == '{':
			return nil
		case c == '[' && !rr.inArray, c == ']' && rr.inArray:
			rr.inArray = !rr.inArray
		case c == ',' && rr.inArray, c == ' ', c == '\t', c == '\r', c == '\n':
		default:
			return errors.New("not a receipt, which is a JSON object")
		}
	}
}
