package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

func encode(t *testing.T, enc encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := enc.NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestByteOrderMarkOverrulesTheOption(t *testing.T) {
	for _, enc := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		text := encode(t, enc, "物品\t权重\r\n龙🐉\t3\r\n")
		assert.Equal(t, outcome{list: "龙🐉=3"}, readText(text, Options{}), enc)
		assert.Equal(t, outcome{list: "龙🐉=3"}, readText(text, Options{Encoding: "big5"}), enc)
	}
}

func TestOtherEncodingsAreAskedFor(t *testing.T) {
	for label, item := range map[string]string{
		"shift_jis": "薬草", "big5": "藥草", "windows-1251": "вода", "gbk": "屠龙刀", "gb18030": "𠮷", "windows-1252": "café", "euc-kr": "검",
	} {
		enc, err := htmlindex.Get(label)
		require.NoError(t, err)
		// The first sign of the encoding may come long after the rows that are sampled.
		for line, above := range map[string]int{"f:3: ": 1, "f:30002: ": 30_000} {
			text := encode(t, enc, "item,weight\n"+strings.Repeat("a,0\n", above)+item+",2\n")
			got := readText(text, Options{})
			assert.True(t, strings.HasPrefix(got.errors, line), got.errors)
			assert.Regexp(t, "--encoding.*"+strings.Replace(label, "gbk", "gb18030", 1), got.errors)
			assert.Equal(t, outcome{list: "a=0|" + item + "=2"}, readText(text, Options{Encoding: label}))
		}
	}
	unmarked := encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "item,weight\na,1\n")
	assert.Contains(t, readText(unmarked, Options{}).errors, "utf-16le")
	assert.Equal(t, outcome{list: "a=1"}, readText(unmarked, Options{Encoding: "utf-16le"}))
}

func TestWrongEncodings(t *testing.T) {
	assert.ErrorContains(t, Options{Encoding: "klingon"}.Check(), `unknown encoding "klingon"`)
	assert.Contains(t, readText("a,1\ncaf\xe9,2\n", Options{Encoding: "utf-8"}).errors, "f:2:")
	assert.Contains(t, readText("a,1\ncaf\xe9,2\n", Options{Encoding: "gbk"}).errors, "is not text in gbk")
}
