package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// otherFormats holds, by the ways in which they start, files that are no tables of text.
var otherFormats = map[string]string{
	"PK\x03\x04":                      "a zip archive or a workbook: name it .xlsx if it is one, or save it as CSV",
	"\xd0\xcf\x11\xe0":                "an old or locked workbook (.xls, .et): open it and save it as CSV, or as .xlsx with no password",
	"<?xml <html <!DOCTYPE <!doctype": "XML or a web page: open it in a spreadsheet and save it as CSV",
	"\x1f\x8b":                        "compressed with gzip: unpack it first",
	"%PDF-":                           "a PDF: copy the table into a spreadsheet and save it as CSV",
}

// otherLabels are names that users' scripts give. GB18030 is a superset of GBK and GB2312.
var otherLabels = map[string]string{
	"utf-8-sig": "utf-8", "utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be",
	"gbk": "gb18030", "gb2312": "gb18030", "cp936": "gb18030", "latin-1": "latin1",
}

// encodingNamed returns nil for an unknown label.
func encodingNamed(label string) encoding.Encoding {
	dashed := strings.ReplaceAll(strings.ToLower(label), "_", "-")
	for _, name := range []string{otherLabels[dashed], label, dashed} {
		if enc, err := htmlindex.Get(name); err == nil && enc != encoding.Replacement {
			return enc
		}
	}
	enc, _ := ianaindex.IANA.Encoding(label)
	return enc
}

// A decoder reads a file as UTF-8.
type decoder struct {
	Options
	io.Reader
	raw     *bufio.Reader
	charset string // unless it is UTF-8; bytes that do not fit it become U+FFFD
}

func newDecoder(r io.Reader, opts Options) (*decoder, *Error) {
	if err := opts.Check(); err != nil {
		return nil, Errorf(0, 0, "%v", err)
	}
	// A transform.Reader repeats its first error, so looking ahead neither loses a failure nor asks a terminal for a second end.
	d := &decoder{Options: opts, raw: bufio.NewReaderSize(transform.NewReader(r, transform.Nop), window)}
	head, err := d.raw.Peek(4096)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, ReadError(err)
	}
	for starts, what := range otherFormats {
		if slices.ContainsFunc(strings.Fields(starts), func(start string) bool { return bytes.HasPrefix(head, []byte(start)) }) {
			return nil, Errorf(0, 0, "this is %s", what)
		}
	}
	var unmarked transform.Transformer = &guesser{decoder: d, wide: guessUTF16(head)}
	if enc := rareMarks[string(head[:min(4, len(head))])]; enc != nil {
		_, _ = d.raw.Discard(4) // cannot fail: the bytes are buffered
		unmarked, d.charset = enc.NewDecoder(), "text"
	} else if opts.Encoding != "" {
		unmarked = d.use(opts.Encoding)
	}
	d.Reader = transform.NewReader(d.raw, unicode.BOMOverride(unmarked))
	return d, nil
}

// use returns the decoder for a known label. UTF-8 is left as it is, for check.
func (d *decoder) use(label string) transform.Transformer {
	enc := encodingNamed(label)
	if enc == unicode.UTF8 {
		return transform.Nop
	}
	d.charset = label
	return enc.NewDecoder()
}

// check refuses a decoded line that shows the encoding to be wrong.
func (d *decoder) check(line int, text string) *Error {
	if utf8.ValidString(text) && (d.charset == "" || !strings.Contains(text, "\uFFFD")) {
		return nil
	}
	return Errorf(line, 0, "%s is not valid %s: name the file's encoding with %s, or save it as UTF-8", Quote(text), cmp.Or(d.charset, "UTF-8"), d.Name("Encoding"))
}

// Text decodes the whole of a file that is not a table, with LF as its line end.
// Such files are UTF-8 by their standards, so valid UTF-8 overrules an encoding
// that the caller gave for the sake of sheets beside them.
func Text(data []byte, opts Options) ([]byte, *Error) {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		opts.Encoding = "utf-8"
	}
	d, fault := newDecoder(bytes.NewReader(data), opts)
	if fault != nil {
		return nil, fault
	}
	decoded, err := io.ReadAll(d)
	if err != nil {
		return nil, ReadError(err)
	}
	text, number := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), 1
	for line := range strings.SplitSeq(text, "\n") {
		if fault := d.check(number, line); fault != nil {
			return nil, fault
		}
		number++
	}
	return []byte(strings.TrimSuffix(text, "\n") + "\n"), nil
}
