package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

type charset struct {
	name string
	encoding.Encoding
}

var (
	utf8Set    = charset{name: "UTF-8"}
	utf16LESet = charset{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	utf16BESet = charset{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	gbkSet     = charset{"GB18030", simplifiedchinese.GB18030}
	westernSet = charset{"Windows-1252", charmap.Windows1252}
)

func encode(t *testing.T, c charset, text string) string {
	t.Helper()
	if c.Encoding == nil {
		return text
	}
	encoded, err := c.NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestByteOrderMarks(t *testing.T) {
	for _, bom := range []charset{
		utf8Set, utf16LESet, utf16BESet, gbkSet,
		{"UTF-32LE", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}, {"UTF-32BE", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	} {
		text := encode(t, bom, "\ufeff物品\t权重\r\n龙🐉\t3\r\n")
		assert.Equal(t, outcome{list: "龙🐉=3"}, readText(text, Options{}), bom.name)
		assert.Equal(t, outcome{list: "龙🐉=3"}, readText(text, Options{Encoding: "big5"}), "the mark of %s overrules the option", bom.name)
	}
}

func TestGuessedEncodings(t *testing.T) {
	for _, c := range []struct {
		charset
		items []string
	}{
		{utf16LESet, []string{"sword", "屠龙刀", "一"}},
		{utf16BESet, []string{"sword", "屠龙刀", "一"}},
		{gbkSet, []string{"剑", "屠龙刀", "鐵劍", "T恤", "HP恢复药", "龙🐉", "𠮷", "金币x10"}},
		{westernSet, []string{"café", "Müller", "Größe", "ÉPÉE", "coração", "King’s", "à la", "Æsir", "5 €", "España"}},
	} {
		for _, item := range c.items {
			// The first sign of the encoding may come at any offset of the buffer, and long after it.
			for _, padding := range []int{0, window - 8, window - 7, window - 6, 2 * window} {
				text := encode(t, c.charset, "a,1\n#"+strings.Repeat(" ", padding)+"\n"+item+",2\n")
				assert.Equal(t, outcome{
					list:  "a=1|" + item + "=2",
					notes: "f: the encoding is a guess: read as " + c.name + "; --encoding settles it",
				}, readText(text, Options{}), "%s after %d bytes", item, padding)
				assert.Equal(t, outcome{list: "a=1|" + item + "=2"}, readText(text, Options{Encoding: c.name}))
			}
		}
	}
}

func TestUTF8IsNeverSecondGuessed(t *testing.T) {
	for _, item := range []string{"é", "café", "Hawaiʻi", "вода", "αβγ", "£", "lǎo", "باب", "HAWAIʻI", "ʻ", "ҩˮ"} {
		assert.Equal(t, outcome{list: item + "=1"}, readText(item+",1", Options{}))
	}
}

func TestCharactersAcrossTheWindow(t *testing.T) {
	for shift := range 8 {
		text := strings.Repeat("a", shift+1) + ",1\n" + strings.Repeat("屠龙刀,1\n", 10_000)
		for _, c := range []charset{utf8Set, gbkSet} {
			got := readText(encode(t, c, text), Options{})
			assert.Equal(t, strings.Repeat("a", shift+1)+"=1|屠龙刀=10000", got.list)
			assert.Equal(t, c.Encoding == nil, got.notes == "")
		}
	}
}

func TestEncodingLabels(t *testing.T) {
	for labels, c := range map[string]struct{ bytes, item string }{
		"ks_c_5601-1987 EUC_KR":   {"\xb0\xcb,1", "검"},
		"ms_kanji Shift_JIS sjis": {"\x8c\x95,1", "剣"},
		"gbk GB2312 cp936":        {"\x95\x34\xb2\x35,1", "𠮷"},
		"latin-1 latin_1 cp1252":  {"\xe9,1", "é"},
		"cp437 IBM850":            {"\x82,1", "é"},
		"utf-8 UTF8 utf_8_sig":    {"é,1", "é"},
		"utf-16 utf16 UTF_16LE":   {"\xe9\x00,\x001\x00", "é"},
	} {
		for label := range strings.FieldsSeq(labels) {
			assert.Equal(t, outcome{list: c.item + "=1"}, readText(c.bytes, Options{Encoding: label}), label)
		}
	}
}

func TestWrongEncodings(t *testing.T) {
	assert.Equal(t, "剣=1", readText("\x8c\x95,1\n", Options{Encoding: "Shift_JIS"}).list)
	assert.Contains(t, readText("a,1\n", Options{Encoding: "klingon"}).errors, `unknown encoding "klingon"`)
	assert.Contains(t, readText("a,1\ncaf\xe9,2\n", Options{Encoding: "utf-8"}).errors, `f:2: "caf\xe9,2" is not valid UTF-8`)
	assert.Contains(t, readText("a,1\ncaf\xe9,2\n", Options{Encoding: "gbk"}).errors, "f:2:")
	assert.Contains(t, readText(strings.Repeat("屠龙刀,1\n", 9)+"\xe9,2\n", Options{}).errors, "f:10:", "one stray byte must not garble the rest")
}
