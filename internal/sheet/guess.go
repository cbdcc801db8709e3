package sheet

// This file reads what has no standard byte order mark, no stated encoding, and
// is not UTF-8. It stays because users' files rely on it. Do not extend it: for
// any other file, the answer is to state the encoding.

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// window is how many bytes a guess looks at.
const window = 64 << 10

// rareMarks are the byte order marks that x/text does not look for.
var rareMarks = map[string]encoding.Encoding{
	"\xff\xfe\x00\x00": utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
	"\x00\x00\xfe\xff": utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
	"\x84\x31\x95\x33": simplifiedchinese.GB18030,
}

// A guesser passes ASCII through, and guesses at the first other byte, however late that is.
type guesser struct {
	transform.NopResetter
	*decoder
	wide    string // UTF-16, if the start of the file looks so
	last    byte   // passed through
	guessed transform.Transformer
}

func (g *guesser) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if g.guessed != nil {
		return g.guessed.Transform(dst, src, atEOF)
	}
	name := g.wide
	if name == "" {
		for ; nSrc < min(len(src), len(dst)) && src[nSrc] < utf8.RuneSelf; nSrc++ {
			dst[nSrc], g.last = src[nSrc], src[nSrc]
		}
		if nSrc == len(src) {
			return nSrc, nSrc, nil
		} else if nSrc > 0 {
			return nSrc, nSrc, transform.ErrShortDst
		}
		ahead, _ := g.raw.Peek(window) // an error comes again from Read
		sample := slices.Concat([]byte{g.last}, src, ahead)
		name = guessCharset(sample[:min(window, len(sample))], len(sample) >= window)
	}
	if g.guessed = g.use(name); g.charset != "" {
		g.warnf(0, "the encoding is a guess: read as %s; %s settles it", name, g.Name("Encoding"))
	}
	return g.guessed.Transform(dst, src, atEOF)
}

// guessUTF16 looks for the zero halves of digits, delimiters and line ends.
func guessUTF16(head []byte) string {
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
	switch most, rest := max(little, big), min(little, big)+zeros; {
	case most < 3 || most < len(head)/16 || most < 4*rest:
		return ""
	case little > big:
		return "UTF-16LE"
	}
	return "UTF-16BE"
}

// guessCharset tells UTF-8, GB18030 and Windows-1252 apart. If cut, the sample
// may end in the middle of a character.
func guessCharset(sample []byte, cut bool) string {
	// No character of UTF-8 or GB18030 has a byte below '0' inside it.
	if end := bytes.LastIndexFunc(sample, func(r rune) bool { return r < '0' }); cut && end > 0 {
		sample = sample[:end+1]
	}
	valid := bytes.ToValidUTF8(sample, nil)
	good, bad := count(valid, func(c byte) bool { return c >= 0xc0 }), len(sample)-len(valid) // characters past ASCII, and stray bytes
	// UTF-8 with a stray byte is still UTF-8, and earns an error at that line.
	if good >= 10*bad {
		return "UTF-8"
	}
	decoded, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(sample) // bad bytes become U+FFFD, never an error
	broken := bytes.Count(decoded, []byte("\uFFFD"))
	western, other := countRuns(sample)
	if western > other || 10*broken > other {
		return "Windows-1252"
	}
	return "GB18030"
}

// accent matches a letter or a sign of Windows-1252 that Latin text has.
const accent = `[À-ÖØ-öø-ÿŒœŠšŸŽžƒˆ‘’“”–—…€£°®™©\x{a0}]`

var (
	pastASCII = regexp.MustCompile(`[[:^ascii:]]+`)
	// westernRun matches a run with the character on each side. Two bytes beside just one capital are more often Chinese, as in "T恤".
	westernRun = regexp.MustCompile(fmt.Sprintf(`(?s)^(.%s.|[a-z]%[1]s{2}.|.%[1]s{2}[a-z]|[A-Z]%[1]s{2}[A-Z])$`, accent))
)

// countRuns sorts the runs of non-ASCII bytes into those that look like accents
// or punctuation in a Latin word, and the others.
func countRuns(sample []byte) (western, other int) {
	text, _ := charmap.Windows1252.NewDecoder().String(" " + string(sample) + " ") // every byte decodes
	runs := pastASCII.FindAllStringIndex(text, -1)
	western = count(runs, func(run []int) bool { return westernRun.MatchString(text[run[0]-1 : run[1]+1]) })
	return western, len(runs) - western
}
