package sheet

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// guessUTF16 looks for the zero halves of digits, delimiters and line ends.
func guessUTF16(head []byte) (charset, bool) {
	var little, big, zeros int
	for i := 0; i+1 < len(head); i += 2 {
		switch first, second := head[i], head[i+1]; {
		case first == 0 && second == 0:
			zeros++
		case second == 0 && first < utf8.RuneSelf:
			little++
		case first == 0 && second < utf8.RuneSelf:
			big++
		}
	}
	most, rest := max(little, big), min(little, big)+zeros
	if most < 3 || most < len(head)/16 || most < 4*rest {
		return charset{}, false
	}
	if little > big {
		return utf16LESet, true
	}
	return utf16BESet, true
}

// guessCharset tells UTF-8, GB18030 and Windows-1252 apart. If cut, the sample
// may end in the middle of a character.
func guessCharset(sample []byte, cut bool) charset {
	if cut {
		// No character of UTF-8 or GB18030 has a byte below '0' inside it.
		end := len(sample)
		for end > 0 && sample[end-1] >= '0' {
			end--
		}
		if end > 1 {
			sample = sample[:end]
		}
	}
	var good, bad int
	for rest := sample; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		rest = rest[size:]
	}
	if bad == 0 && passesForUTF8(sample) {
		return gbkSet
	}
	// UTF-8 with a stray byte is still UTF-8, and earns an error at that line.
	if bad == 0 || good >= 10*bad {
		return utf8Set
	}
	decoded, _ := gbkSet.NewDecoder().Bytes(sample) // bad bytes become U+FFFD, never an error
	broken := bytes.Count(decoded, []byte("\uFFFD"))
	western, other := countRuns(sample)
	if western > other || 10*broken > other {
		return westernSet
	}
	return gbkSet
}

// alphabets holds the two-byte characters of UTF-8 that names are commonly written in.
var alphabets = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x00a0, Hi: 0x017f, Stride: 1}, // Latin
	{Lo: 0x0300, Hi: 0x045f, Stride: 1}, // accents, Greek and Cyrillic
	{Lo: 0x0531, Hi: 0x0587, Stride: 1}, // Armenian
	{Lo: 0x05d0, Hi: 0x05ea, Stride: 1}, // Hebrew
	{Lo: 0x0621, Hi: 0x06cc, Stride: 1}, // Arabic
}}

// passesForUTF8 reports whether valid UTF-8 is really a few Chinese characters:
// 药水 in GBK is ҩˮ in UTF-8, which is a word in no language.
func passesForUTF8(sample []byte) bool {
	odd := false
	for i, r := range string(sample) {
		if r < utf8.RuneSelf {
			continue
		}
		if utf8.RuneLen(r) != 2 || sample[i+1] < 0xa1 {
			return false
		}
		inWord := i > 0 && 'a' <= sample[i-1] && sample[i-1] <= 'z' || i+2 < len(sample) && 'a' <= sample[i+2] && sample[i+2] <= 'z'
		odd = odd || !inWord && !unicode.Is(alphabets, r)
	}
	return odd
}

// countRuns sorts the runs of non-ASCII bytes into those that look like accents
// or punctuation in a Latin word, and the others.
func countRuns(sample []byte) (western, other int) {
	for start := 0; start < len(sample); start++ {
		if sample[start] < utf8.RuneSelf {
			continue
		}
		end, plausible := start, true
		for ; end < len(sample) && sample[end] >= utf8.RuneSelf; end++ {
			r := charmap.Windows1252.DecodeByte(sample[end])
			plausible = plausible && (r >= 'À' && unicode.IsLetter(r) || strings.ContainsRune("‘’“”–—…€£°®™©\u00a0", r))
		}
		var before, after rune
		if start > 0 {
			before = rune(sample[start-1])
		}
		if end < len(sample) {
			after = rune(sample[end])
		}
		// Two bytes beside just one capital are more often Chinese, as in "T恤".
		inWord := unicode.IsLower(before) || unicode.IsLower(after) || unicode.IsUpper(before) && unicode.IsUpper(after)
		if plausible && (end-start == 1 || end-start == 2 && inWord) {
			western++
		} else {
			other++
		}
		start = end
	}
	return western, other
}
