package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/alias/alias/loot"
)

// Limits on the files that lots saves and reads back, in bytes.
const (
	maxStateSize   = 16 << 20
	maxReceiptSize = 512 << 20 // for one receipt; the longest roll that compiles fits
)

var errEmptyState = errors.New("the file is empty")

// withoutBOM reads r as UTF-8 whatever byte order mark an editor or a shell's
// redirection gave it.
func withoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// loadState reads a player's pity counters. An empty path is a new player.
func (a *app) loadState(path string) (*loot.State, error) {
	state := new(loot.State)
	if path == "" {
		return state, nil
	}
	data, err := await(a.ctx, 0, func() ([]byte, error) {
		r, err := a.open(path)
		if err != nil {
			return nil, err
		}
		defer r.Close() //nolint:errcheck // only read
		return io.ReadAll(io.LimitReader(withoutBOM(r), maxStateSize+1))
	})
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxStateSize:
		err = fmt.Errorf("too large for a pity state: the limit is %d MiB", maxStateSize>>20)
	case len(bytes.TrimSpace(data)) == 0:
		err = errEmptyState
	default:
		if err = json.Unmarshal(data, &state); state == nil {
			err = errors.New("null is not a pity state")
		}
	}
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		line := 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not a pity state, which is JSON: %w", displayName(path), line, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
	return state, nil
}

// loadPlayer is loadState for a file that is about to be written, and so need
// not be there yet.
func (a *app) loadPlayer(path string) (*loot.State, error) {
	state, err := a.loadState(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errEmptyState) {
		a.notef("no state in %s yet: this is a new player", path)
		return new(loot.State), nil
	}
	return state, err
}

// A receiptReader reads receipts in bounded memory. They may follow one another
// or stand in arrays, as a database exports them.
type receiptReader struct {
	limit   io.LimitedReader
	decoder *json.Decoder
	inArray bool
}

func newReceiptReader(r io.Reader) *receiptReader {
	rr := &receiptReader{limit: io.LimitedReader{R: withoutBOM(r)}}
	rr.decoder = json.NewDecoder(&rr.limit)
	return rr
}

// next returns the next receipt, or io.EOF.
func (rr *receiptReader) next() (*loot.Receipt, error) {
	rr.limit.N = maxReceiptSize
	receipt := new(loot.Receipt)
	err := rr.skipBrackets()
	if err == nil {
		err = rr.decoder.Decode(receipt)
	}
	switch {
	case err != nil && rr.limit.N == 0:
		err = fmt.Errorf("too large: the limit is %d MiB", maxReceiptSize>>20)
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) && rr.inArray:
		err = errors.New("the file ends in the middle of it")
	case errors.As(err, new(*json.SyntaxError)):
		err = fmt.Errorf("not a receipt, which is JSON: %w", err)
	}
	return receipt, err
}

// skipBrackets moves past the start or the end of an array.
func (rr *receiptReader) skipBrackets() error {
	for {
		more := rr.decoder.More() // also skips white space
		var next [1]byte
		_, _ = rr.decoder.Buffered().Read(next[:]) // stays zero at the end of the file
		if opens, closes := !rr.inArray && next[0] == '[', rr.inArray && !more; !opens && !closes {
			return nil
		}
		if _, err := rr.decoder.Token(); err != nil {
			return err
		}
		rr.inArray = !rr.inArray
	}
}

// refuseOverwrite stops a flag from replacing one of the inputs, or what looks
// like rules: in "--html *.yaml" the shell gives the flag the first of them.
func refuseOverwrite(flag, path string, inputs []string) error {
	if path == "" || path == "-" {
		return nil
	}
	for _, input := range inputs {
		if input != "" && sameFile(path, input) {
			return usagef("%s %s would overwrite a file that this command also uses", flag, path)
		}
	}
	ext := strings.ToLower(filepath.Ext(path))
	if _, err := os.Stat(path); err == nil && slices.Contains([]string{".yaml", ".yml", ".csv", ".tsv"}, ext) {
		return usagef("%s %s would overwrite what looks like a rules file; choose another name", flag, path)
	}
	return nil
}

// sameFile reports whether two paths are one file, or would be once created.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}
