package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
)

// A textSource cuts a file into lines, and the lines into cells.
type textSource struct {
	*decoder
	scanner   *bufio.Scanner
	lines     int
	size      int64
	delimiter string
	row       Row
	err       *Error
}

// NewTextReader is [NewReader] for a file of text, whatever its encoding and delimiter.
func NewTextReader(in io.Reader, opts Options) (*Reader, *Error) {
	d, err := newDecoder(in, opts)
	if err != nil {
		return nil, err
	}
	return (&textSource{decoder: d}).open()
}

func (t *textSource) open() (*Reader, *Error) {
	head, _ := io.ReadAll(io.LimitReader(t.decoder, MaxLineBytes)) // a failure comes again to the scanner
	rest := t.findDelimiter(string(head))
	t.scanner = bufio.NewScanner(io.MultiReader(strings.NewReader(rest), t.decoder))
	t.scanner.Buffer(make([]byte, window), MaxLineBytes+2) // room for CRLF
	t.scanner.Split(scanLines)
	if t.delimiter == spaces {
		return newSpacedReader(t.next, t.Options)
	}
	return newReader(t.next, t.delimiter, t.Options)
}

// scanLines is [bufio.ScanLines] for lines that may also end in a lone CR.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); 0 <= end && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// scan returns the next line, or false at the end of the file and after a fault.
func (t *textSource) scan() (line string, ok bool) {
	ok, line = t.scanner.Scan(), t.scanner.Text()
	t.lines++
	t.size += int64(len(line)) + 1
	// A failed read comes first: the line that it cut short is not the user's fault.
	switch err := t.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		t.err = Errorf(t.lines, 0, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
	case err != nil:
		t.err = ReadError(err)
	case !ok:
	case t.lines > MaxLines:
		t.err = Errorf(t.lines, 0, "the file has more than the limit of %d lines", MaxLines)
	case t.size > MaxBytes:
		t.err = Errorf(t.lines, 0, "the file is larger than the limit of %d GiB", MaxBytes>>30)
	default:
		t.err = t.check(t.lines, line)
	}
	return line, ok && t.err == nil
}

func (t *textSource) next() (*Row, *Error) {
	for line, ok := t.scan(); ok; line, ok = t.scan() {
		row := &t.row
		cells, open := split(row.Cells[:0], line, t.delimiter)
		*row = Row{Line: t.lines, Cells: cells, Comment: commentOf(trim(line), t.delimiter), text: line}
		if open && row.Comment == NoComment {
			if err := t.finishQuoted(row); err != nil {
				return nil, err
			}
		}
		if len(row.Cells) > MaxColumns {
			return nil, Errorf(row.Line, 0, "the row has more than the limit of %d cells", MaxColumns)
		}
		if filled := row.filled(); filled > 0 {
			// A spreadsheet puts quotes around a comment that has a comma in it.
			if (filled == 1 || row.Comment == hashed) && IsRemark(row.Cells[0]) {
				row.Comment = sure
			}
			return row, nil
		}
	}
	return nil, t.err
}

// finishQuoted reads on from a line that ends inside quotes, and splits the whole row.
func (t *textSource) finishQuoted(row *Row) *Error {
	column, text := len(row.Cells), []byte(row.text)
	for open := true; open; {
		line, ok := t.scan()
		if text = append(text, "\n"+line...); !ok || len(text) > MaxLineBytes {
			return cmp.Or(t.err, Errorf(row.Line, column, "a quote opens here and never closes: close it or remove it"))
		}
		// With the quote put back in front, the line splits as it will in the whole row.
		resumed := "\"\n" + line
		if _, rest, closed := cutQuoted(resumed); closed && !endsCell(rest, t.delimiter) {
			return Errorf(row.Line, column, "a quote opens here and runs into the text of line %d: close it or remove it", t.lines)
		}
		row.Cells, open = split(row.Cells[:0], resumed, t.delimiter)
	}
	row.Cells, _ = split(row.Cells[:0], string(text), t.delimiter)
	return nil
}

// split appends the cells of text, stopping once there are too many. It reports
// whether the text ends inside quotes.
func split(cells []string, text, delimiter string) (_ []string, open bool) {
	if delimiter == spaces {
		return splitWords(cells, text), false
	}
	for more := true; more && len(cells) <= MaxColumns; {
		var cell string
		start := skipPadding(text, delimiter)
		switch quoted, rest, closed := cutQuoted(start); {
		case closed && endsCell(rest, delimiter):
			cell = quoted
			_, text, more = strings.Cut(rest, delimiter)
		case !closed && strings.HasPrefix(start, `"`) && (!strings.HasPrefix(start[1:], delimiter) || !isNumber(trim(start[1+len(delimiter):]))):
			return append(cells, start), true
		default: // any quotes are text, as in `"Big" Sword`, or the mark itself in a list of words
			cell, text, more = strings.Cut(text, delimiter)
		}
		cells = append(cells, unwrapFormula(trim(cell)))
	}
	return cells, false
}

// cutQuoted cuts the quoted text that text starts with, if it does and the quote closes.
func cutQuoted(text string) (quoted, rest string, ok bool) {
	for i := 1; i < len(text) && text[0] == '"'; i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], true
			}
			i++
		}
	}
	return "", "", false
}

func skipPadding(text, delimiter string) string {
	if text == "" || isGraphicASCII(text[0]) {
		return text
	}
	return strings.TrimLeftFunc(text, func(r rune) bool { return isSpace(r) && (r != '\t' || delimiter != "\t") })
}

// endsCell reports whether rest, which follows a closing quote, adds nothing to its cell.
func endsCell(rest, delimiter string) bool {
	next := skipPadding(rest, delimiter)
	return next == "" || strings.HasPrefix(next, delimiter) || len(next) < len(rest) && IsRemark(next)
}

// unwrapFormula undoes ="007", which exports write to keep Excel from dropping zeros.
func unwrapFormula(cell string) string {
	if strings.HasPrefix(cell, "=") {
		if quoted, rest, ok := cutQuoted(cell[1:]); ok && rest == "" {
			return trim(quoted)
		}
	}
	return cell
}
