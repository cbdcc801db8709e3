package sheet

import (
	"bufio"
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
	ahead     []line // read to find the delimiter
	delimiter string
	row       Row
	err       *Error
}

type line struct {
	number int
	text   string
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
	t.scanner = bufio.NewScanner(t.decoder)
	t.scanner.Buffer(make([]byte, window), MaxLineBytes+2) // room for CRLF
	t.scanner.Split(scanLines)
	for rows, size := 0, 0; rows < sampleRows && size < sampleBytes; {
		l, ok := t.scan()
		if !ok {
			break
		} else if text := trim(l.text); text != "" {
			if t.ahead, size = append(t.ahead, l), size+len(text)+16; !isComment(text) {
				rows++
			}
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	if t.findDelimiter(); t.delimiter == spaces {
		return newSpacedReader(t.next, t.Options)
	}
	r, err := NewReader(t.next, t.Options)
	if err == nil {
		r.delimiter = t.delimiter
	}
	return r, err
}

// scanLines is [bufio.ScanLines] for lines that may also end in a lone CR.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for end, c := range data {
		switch {
		case c > '\r':
		case c == '\r' && end+1 < len(data) && data[end+1] == '\n':
			return end + 2, data[:end], nil
		case c == '\n' || c == '\r' && (atEOF || end+1 < len(data)):
			return end + 1, data[:end], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (t *textSource) scan() (l line, ok bool) {
	if t.err != nil {
		return l, false
	}
	ok = t.scanner.Scan()
	t.lines++
	l = line{t.lines, t.scanner.Text()}
	t.size += int64(len(l.text)) + 1
	// A failed read comes first: the line that it cut short is not the user's fault.
	switch err := t.scanner.Err(); {
	case err != nil && errors.Is(err, bufio.ErrTooLong):
		t.err = Errorf(l.number, 0, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
	case err != nil:
		t.err = ReadError(err)
	case !ok:
	case l.number > MaxLines:
		t.err = Errorf(l.number, 0, "the file has more than the limit of %d lines", MaxLines)
	case t.size > MaxBytes:
		t.err = Errorf(l.number, 0, "the file is larger than the limit of %d GiB", MaxBytes>>30)
	default:
		t.err = t.check(l.number, l.text)
	}
	return l, ok && t.err == nil
}

func (t *textSource) nextLine() (l line, ok bool) {
	if len(t.ahead) == 0 {
		return t.scan()
	}
	l, t.ahead = t.ahead[0], t.ahead[1:]
	return l, true
}

func (t *textSource) next() (*Row, *Error) {
	for l, ok := t.nextLine(); ok; l, ok = t.nextLine() {
		row := &t.row
		*row = Row{Line: l.number, Cells: row.Cells, Comment: commentOf(trim(l.text), t.delimiter), text: l.text}
		var open bool
		if row.Cells, open = split(row.Cells[:0], l.text, t.delimiter); open && row.Comment == NoComment {
			if err := t.finishQuoted(row); err != nil {
				return nil, err
			}
		}
		if len(row.Cells) > MaxColumns {
			return nil, Errorf(l.number, 0, "the row has more than the limit of %d cells", MaxColumns)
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
	column := len(row.Cells)
	var text strings.Builder
	text.WriteString(row.text)
	for open := true; open; {
		l, ok := t.nextLine()
		if t.err != nil {
			return t.err
		} else if !ok || text.Len()+len(l.text) > MaxLineBytes {
			return Errorf(row.Line, column, "a quote opens here and never closes: close it or remove it")
		}
		text.WriteString("\n" + l.text)
		// With the quote put back in front, the line splits as it will in the whole row.
		resumed := "\"\n" + l.text
		if _, rest, closed := cutQuoted(resumed); closed && !endsCell(rest, t.delimiter) {
			return Errorf(row.Line, column, "a quote opens here and runs into the text of line %d: close it or remove it", l.number)
		}
		row.Cells, open = split(row.Cells[:0], resumed, t.delimiter)
	}
	row.text = text.String()
	row.Cells, _ = split(row.Cells[:0], row.text, t.delimiter)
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
