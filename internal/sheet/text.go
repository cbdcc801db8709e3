package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
)

// A textSource has encoding/csv split a file's rows. It hands that package one
// line at a time, so that it can keep comments from it and enforce the limits.
type textSource struct {
	Options
	delimiter string
	scanner   *bufio.Scanner
	lines     int
	size      int64
	err       *Error

	csv    *csv.Reader
	text   []byte // of the row being read
	starts []int  // of each line in text
	taken  int    // how much of text the csv.Reader has
	row    Row
}

// NewTextReader is [NewReader] for a file of text. The options must have passed [Options.Check].
func NewTextReader(in io.Reader, opts Options) (*Reader, *Error) {
	return (&textSource{Options: opts}).open(Decode(in, opts.Encoding))
}

func (t *textSource) open(in io.Reader) (*Reader, *Error) {
	start, _ := io.ReadAll(io.LimitReader(in, MaxLineBytes)) // a failure comes again to the scanner
	head, delimiter, err := findDelimiter(string(start))
	if err != nil {
		return nil, err
	}
	t.scanner = bufio.NewScanner(io.MultiReader(strings.NewReader(head), in))
	t.scanner.Buffer(make([]byte, 64<<10), MaxLineBytes+2) // room for CRLF
	t.scanner.Split(scanLines)
	t.delimiter, t.csv = delimiter, newCSVReader(t, delimiter)
	source := Source(t.next)
	if delimiter == spaces {
		source = spacedRows(source, t.Options)
	}
	r, err := NewReader(source, t.Options)
	if err == nil {
		r.delimiter = delimiter
	}
	return r, err
}

func newCSVReader(r io.Reader, delimiter string) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = []rune(delimiter)[0], -1, true
	c.LazyQuotes = true // for 6" nail, and kill == "fire"
	c.TrimLeadingSpace = trim(delimiter) != ""
	return c
}

// scanLines is [bufio.ScanLines] for lines that may also end in a lone CR.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); 0 <= end && end+1 < len(data) && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// paddedQuote matches text in quotes, and any spaces between it and the end of its cell, which encoding/csv refuses.
var paddedQuote = regexp.MustCompile(`("[^"]*")(?: +([\t;,|，；]|$))?`)

// scan adds a line to the row's text. It returns false at the end of the file and after a fault.
func (t *textSource) scan() bool {
	ok, line := t.scanner.Scan(), t.scanner.Bytes()
	t.lines++
	t.size += int64(len(line)) + 1
	// A failed read comes first: the line that it cut short is not the user's fault.
	switch err := t.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		t.err = Errorf(t.lines, 0, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
	case err != nil:
		t.err = &Error{Cause: err}
	case !ok:
		return false
	case t.lines > MaxLines:
		t.err = Errorf(t.lines, 0, "the file has more than the limit of %d lines", MaxLines)
	case t.size > MaxBytes:
		t.err = Errorf(t.lines, 0, "the file is larger than the limit of %d GiB", MaxBytes>>30)
	default:
		t.err = t.checkEncoding(t.lines, line)
	}
	if t.delimiter == spaces {
		line = bytes.TrimFunc(line, isSpace)
		for _, gap := range []string{"\t", "\u3000"} { // each is a wide gap
			if bytes.Contains(line, []byte(gap)) {
				line = bytes.ReplaceAll(line, []byte(gap), []byte("  "))
			}
		}
	} else if bytes.Contains(line, []byte(`" `)) {
		line = paddedQuote.ReplaceAll(line, []byte("$1$2"))
	}
	t.starts, t.text = append(t.starts, len(t.text)), append(append(t.text, line...), '\n')
	return t.err == nil
}

// Read serves the csv.Reader, which asks for a further line only inside quotes.
func (t *textSource) Read(p []byte) (int, error) {
	if t.taken == len(t.text) && (t.taken > MaxLineBytes || !t.scan()) {
		return 0, io.EOF
	}
	n := copy(p, t.text[t.taken:])
	t.taken += n
	return n, nil
}

func (t *textSource) next() (*Row, *Error) {
	for row := &t.row; ; {
		t.text, t.starts, t.taken = t.text[:0], t.starts[:0], 0
		if !t.scan() {
			return nil, t.err
		}
		*row = Row{Line: t.lines}
		line := bytes.TrimLeftFunc(t.text, isSpace)
		switch {
		case len(line) == 0:
			continue
		case bytes.IndexByte([]byte("#/`"), line[0]) >= 0 && IsRemark(string(line)):
			row.Cells = strings.Split(trim(string(line)), t.delimiter) // its quotes need not close
		case t.delimiter == colons && !bytes.ContainsRune(line, '"'):
			row.Cells = strings.Split(string(t.text), colons)
		default:
			row.Cells, _ = t.csv.Read() // with lazy quotes, only Read can fail
			if err := cmp.Or(t.err, t.checkQuotes(row)); err != nil {
				return nil, err
			}
		}
		if len(row.Cells) > MaxColumns {
			return nil, Errorf(row.Line, 0, "the row has more than the limit of %d cells", MaxColumns)
		}
		if row.tidy(line[0] == '"') {
			return row, nil
		}
	}
}

// checkQuotes refuses a cell that opens a quote and does not end with it.
// Lazy quotes would let such a cell swallow the cells and rows that follow.
func (t *textSource) checkQuotes(row *Row) *Error {
	if bytes.IndexByte(t.text, '"') < 0 {
		return nil
	}
	first, _ := t.csv.FieldPos(0)
	for i, cell := range row.Cells {
		if !strings.Contains(cell, `"`) && !strings.Contains(cell, "\n") {
			continue
		}
		line, column := t.csv.FieldPos(i)
		text := t.text[t.starts[line-first]+column-1:]
		if strings.HasPrefix(trim(cell), `"`) && text[0] == ' ' || text[0] == '"' && !bytes.HasPrefix(text, []byte(quoted(cell))) {
			return Errorf(row.Line+line-first, i+1, `a quote opens here and does not close at the end of the cell: put quotes around the whole cell and double those in it, as in "6"" nail"`)
		}
	}
	return nil
}

func quoted(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
