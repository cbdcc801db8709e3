package sheet

import (
	"bufio"
	"errors"
	"io"
	"unicode/utf8"
)

// A lineReader yields the lines of a file in UTF-8, whatever their line ends.
type lineReader struct {
	text   []byte // valid until the next call of next
	number int
	err    *Error

	decoder *decoder
	scanner *bufio.Scanner
	size    int64
	scanned int  // how much of an unfinished line has been searched for its end
	bits    byte // every byte of the line so far, ORed together
}

func newLineReader(src source, r io.Reader, longest int) (*lineReader, *Error) {
	d, err := newDecoder(src, r)
	if err != nil {
		return nil, err
	}
	l := &lineReader{decoder: d, scanner: bufio.NewScanner(d)}
	l.scanner.Buffer(make([]byte, min(window, longest+2)), longest+2) // room for CRLF
	l.scanner.Split(l.split)
	return l, nil
}

func (l *lineReader) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end, bits := l.scanned, l.bits
	for end < len(data) && data[end] != '\n' && data[end] != '\r' {
		bits |= data[end]
		end++
	}
	l.scanned, l.bits = end, bits
	switch {
	case end+1 < len(data) && data[end] == '\r' && data[end+1] == '\n':
		advance = end + 2
	case end+1 < len(data) || end < len(data) && (atEOF || data[end] == '\n'):
		advance = end + 1
	case atEOF && end > 0:
		advance = end
	default:
		return 0, nil, nil
	}
	l.size += int64(advance)
	return advance, data[:end], nil
}

func (l *lineReader) next() bool {
	if l.err != nil {
		return false
	}
	l.scanned, l.bits = 0, 0
	more := l.scanner.Scan()
	l.number++
	l.text = l.scanner.Bytes()
	d := l.decoder
	// A failed read comes first: the line that it cut short is not the user's fault.
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		l.err = d.errorf(l.number, 0, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
	case err != nil:
		l.err = ReadError(d.name, err)
	case !more:
	case l.number > MaxLines:
		l.err = d.errorf(l.number, 0, "the file has more than the limit of %d lines", MaxLines)
	case l.size > MaxBytes:
		l.err = d.errorf(l.number, 0, "the file is larger than the limit of %d GiB", MaxBytes>>30)
	case l.bits >= utf8.RuneSelf && d.garbled(l.text):
		l.err = d.errorf(l.number, 0, "%s is not valid %s: name the file's encoding with --encoding, or save it as UTF-8", Quote(string(l.text)), d.charset.name)
	}
	return more && l.err == nil
}
