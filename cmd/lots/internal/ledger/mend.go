package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/alias/alias/loot"
)

// receiptStart is how every line that a Ledger appends begins.
const receiptStart = `{"version":1,"fingerprint":"`

// mendLog makes a log ready for more lines, or refuses a file that is not a log.
// It reads only the end, so a long log costs no more than a short one.
//
// The system can stop a write part way when the process is killed. The roll whose
// line is then torn was neither saved nor shown, so that line is removed.
func mendLog(path string, notef func(string, ...any)) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // the next append syncs the file
	info, err := file.Stat()
	if err != nil {
		return err
	}
	end := info.Size()
	line, err := lastLine(file, end)
	if err == nil && isTorn(line) {
		end -= int64(len(line))
		line, err = lastLine(file, end)
	}
	if err != nil {
		return err
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	switch {
	case len(text) > 0 && (text[0] != '{' || new(loot.Receipt).UnmarshalJSON(text) != nil):
		return fmt.Errorf("cannot append receipts to %s: its last line is not a receipt in UTF-8; choose another name", path)
	case end < info.Size():
		notef("%s ended in part of a receipt, from a run that was killed; that part is removed", path)
		return file.Truncate(end)
	case len(text) > 0 && !bytes.HasSuffix(line, []byte("\n")):
		_, err = file.WriteAt([]byte("\n"), end)
	}
	return err
}

// lastLine returns the text before end, from the start of the last line that is not blank.
func lastLine(file *os.File, end int64) ([]byte, error) {
	for size := int64(4 << 10); ; size *= 2 {
		tail := make([]byte, min(size, end))
		if _, err := file.ReadAt(tail, end-int64(len(tail))); err != nil {
			return nil, err
		}
		if at := bytes.LastIndexByte(bytes.TrimRight(tail, " \t\r\n"), '\n'); at >= 0 || size >= min(end, maxReceiptSize) {
			return tail[at+1:], nil
		}
	}
}

func isTorn(line []byte) bool {
	start := line[:min(len(line), len(receiptStart))]
	return string(start) == receiptStart[:len(start)] && !bytes.Contains(line, []byte("\n")) && !json.Valid(line)
}
