package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// window is how many bytes a guess at the encoding looks at.
const window = 64 << 10

type charset struct {
	name string
	encoding.Encoding
}

var (
	utf8Set    = charset{name: "UTF-8"} // needs no decoding
	utf16LESet = charset{"UTF-16LE", utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM)}
	utf16BESet = charset{"UTF-16BE", utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM)}
	gbkSet     = charset{"GB18030", simplifiedchinese.GB18030} // a superset of GBK and GB2312
	westernSet = charset{"Windows-1252", charmap.Windows1252}
)

// UTF-32LE comes before UTF-16LE, whose mark begins its own.
var byteOrderMarks = []struct {
	mark string
	charset
}{
	{"\xef\xbb\xbf", utf8Set},
	{"\xff\xfe\x00\x00", charset{"UTF-32LE", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}},
	{"\x00\x00\xfe\xff", charset{"UTF-32BE", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}},
	{"\xff\xfe", utf16LESet},
	{"\xfe\xff", utf16BESet},
	{"\x84\x31\x95\x33", gbkSet},
}

var otherFormats = []struct{ magic, message string }{
	{"PK\x03\x04", "this is a workbook (.xlsx, .ods) or a zip archive: open it and save it as CSV"},
	{"\xd0\xcf\x11\xe0", "this is a workbook (.xls, .et): open it and save it as CSV"},
	{"<?xml", "this is XML: open it in a spreadsheet and save it as CSV"},
	{"<html", "this is a web page: open it in a spreadsheet and save it as CSV"},
	{"<!DOCTYPE", "this is a web page: open it in a spreadsheet and save it as CSV"},
	{"<!doctype", "this is a web page: open it in a spreadsheet and save it as CSV"},
	{"\x1f\x8b", "this is compressed with gzip: unpack it first"},
	{"%PDF-", "this is a PDF: copy the table into a spreadsheet and save it as CSV"},
}

func charsetNamed(label string) (charset, bool) {
	label = strings.ReplaceAll(strings.ToLower(label), "_", "-")
	switch label {
	case "utf-8", "utf8", "utf-8-sig":
		return utf8Set, true
	case "utf16", "utf16le":
		return utf16LESet, true
	case "utf16be":
		return utf16BESet, true
	case "gbk", "gb2312", "cp936":
		return gbkSet, true
	case "latin-1":
		return westernSet, true
	}
	enc, err := htmlindex.Get(label)
	return charset{label, enc}, err == nil && enc != encoding.Replacement
}

// A decoder turns a file into UTF-8. When nothing states the encoding, it passes
// ASCII through and guesses only at the first other byte, however late that is.
type decoder struct {
	source
	raw     *bufio.Reader
	text    io.Reader // nil until the encoding is known
	charset charset
}

func newDecoder(src source, r io.Reader) (*decoder, *Error) {
	d := &decoder{source: src, raw: bufio.NewReaderSize(&stickyReader{r: r}, window)}
	if err := src.Check(); err != nil {
		return nil, d.errorf(0, 0, "%v", err)
	}
	head, err := d.raw.Peek(4096)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, ReadError(src.name, err)
	}
	for _, f := range otherFormats {
		if bytes.HasPrefix(head, []byte(f.magic)) {
			return nil, d.errorf(0, 0, "%s", f.message)
		}
	}
	for _, bom := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(bom.mark)) {
			_, _ = d.raw.Discard(len(bom.mark)) // cannot fail: the bytes are buffered
			d.use(bom.charset)
			return d, nil
		}
	}
	if named, ok := charsetNamed(src.Encoding); ok {
		d.use(named)
	} else if wide, ok := guessUTF16(head); ok {
		d.guessed(wide)
	}
	return d, nil
}

// ReadError describes a failure to open or read the named file.
func ReadError(name string, err error) *Error {
	reason := err
	var path *fs.PathError
	if errors.As(err, &path) {
		reason = path.Err // the name is given once, in front
	}
	return &Error{File: name, Message: reason.Error(), Cause: err}
}

// A stickyReader repeats its first error, so that looking ahead neither loses
// a failure nor asks a terminal for a second end of input.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

func (d *decoder) use(c charset) {
	d.charset, d.text = c, d.raw
	if c.Encoding != nil {
		d.text = c.NewDecoder().Reader(d.raw)
	}
}

func (d *decoder) guessed(c charset) {
	d.use(c)
	if c.Encoding != nil {
		d.Notef(0, "the encoding is a guess: read as %s; --encoding settles it", c.name)
	}
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.text != nil {
		return d.text.Read(p)
	}
	// The last ASCII byte is held back: the guess needs to know whether it is a letter.
	ahead, _ := d.raw.Peek(window) // an error comes again from Read
	ascii := 0
	for ascii < len(ahead) && ascii <= len(p) && ahead[ascii] < utf8.RuneSelf {
		ascii++
	}
	if ascii > 1 {
		return d.raw.Read(p[:ascii-1])
	}
	d.guessed(guessCharset(ahead, len(ahead) == window))
	return d.text.Read(p)
}

// garbled reports whether decoded text shows that the encoding is wrong.
func (d *decoder) garbled(text []byte) bool {
	if d.charset.Encoding == nil {
		return !utf8.Valid(text)
	}
	return bytes.Contains(text, []byte("\uFFFD"))
}

// Text decodes the whole of a file that is not a table, with LF as its line end.
// Such files are UTF-8 by their standards, so valid UTF-8 overrules an encoding
// that the caller gave for the sake of sheets beside them.
func Text(name string, data []byte, opts Options) ([]byte, *Error) {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		opts.Encoding = "utf-8"
	}
	lines, err := newLineReader(source{name, opts}, bytes.NewReader(data), 4*len(data)+1)
	if err != nil {
		return nil, err
	}
	text := make([]byte, 0, len(data)+1)
	for lines.next() {
		text = append(append(text, lines.text...), '\n')
	}
	return text, lines.err
}
