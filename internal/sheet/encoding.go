package sheet

import (
	"bytes"
	"cmp"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads r as UTF-8. A byte order mark decides what r holds, or else the
// label of an encoding that has passed [Options.Check], or else it is UTF-8 already.
func Decode(r io.Reader, label string) io.Reader {
	unmarked := transform.Transformer(transform.Nop)
	if enc, err := htmlindex.Get(label); err == nil {
		unmarked = enc.NewDecoder()
	}
	return transform.NewReader(r, unicode.BOMOverride(unmarked))
}

// IsText reports whether a decoded line is UTF-8. UTF-16 can pass for that, but for its NULs.
func IsText(line []byte) bool { return utf8.Valid(line) && bytes.IndexByte(line, 0) < 0 }

// checkEncoding refuses a decoded line that shows the encoding to be wrong.
func (o Options) checkEncoding(number int, line []byte) *Error {
	const likely = "gb18030 or big5 for Chinese, shift_jis, euc-kr, windows-1251 for Cyrillic, windows-1252 for Western languages, or utf-16le"
	// A decoder puts U+FFFD in place of bytes that do not fit.
	if IsText(line) && (o.Encoding == "" || !bytes.ContainsRune(line, utf8.RuneError)) {
		return nil
	}
	return Errorf(number, 0, "%s is not text in %s: save the file as UTF-8 with no NUL characters, or name its encoding with --encoding, such as "+likely, Quote(string(line)), cmp.Or(o.Encoding, "UTF-8"))
}
