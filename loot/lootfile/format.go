package lootfile

import (
	"bytes"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

type format int

const (
	sheetFormat format = iota + 1
	yamlFormat
	jsonFormat
	bracedFormat // JSON, or else YAML in flow style
	workbookFormat
)

var formats = map[string]format{
	".yaml": yamlFormat, ".yml": yamlFormat, ".json": jsonFormat, ".csv": sheetFormat, ".tsv": sheetFormat,
	".xlsx": workbookFormat, ".xlsm": workbookFormat,
}

// otherFormats holds, by their first four bytes, files that people take for tables of text.
var otherFormats = map[string]string{
	"PK\x03\x04":       "a zip archive or a workbook: name it .xlsx if it is one, or save it as CSV",
	"\xd0\xcf\x11\xe0": "an old or locked workbook (.xls, .et): open it and save it as CSV, or as .xlsx with no password",
	"<?xm":             "XML: open it in a spreadsheet and save it as CSV",
	"\x1f\x8b\x08\x00": "compressed with gzip: unpack it first",
	"\x1f\x8b\x08\x08": "compressed with gzip: unpack it first",
	"%PDF":             "a PDF: copy the table into a spreadsheet and save it as CSV",
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

var (
	// bracedStart matches "{" or "[{" and a key, after any comments.
	bracedStart = regexp.MustCompile(`^(\s|//[^\r\n]*[\r\n]|/\*(?s:.*?)\*/)*(\[\s*)?\{\s*($|["'}/#]|[\pL\d_-]+\s*:)`)
	// yamlStart matches "---" or "- key:" after any comments, or a section of the rules on any line.
	yamlStart = regexp.MustCompile(`^(\s|#[^\r\n]*[\r\n])*(%YAML|---\s*[\r\n#{]|-\s+(\{|\S+:\s))|(^|[\r\n])["']?(tables|vars|items|pity)["']?\s*:\s*([{&#]|[\r\n]\s)`)
)

// sniff finds a file's format from its extension, or else from how it starts.
// It returns a reader of the whole file. After a fault, the format is 0.
func (ld *load) sniff(name string, r io.Reader) (format, io.Reader) {
	if err := ld.options(loot.Pos{}).Check(); err != nil {
		ld.giveUpf(loot.Pos{File: name}, "%v", err)
		return 0, nil
	} else if form, ok := formats[extension(name)]; ok {
		return form, r
	}
	const enough = 32 << 10
	head, err := io.ReadAll(io.LimitReader(r, enough))
	if err != nil {
		ld.failRead(name, err)
		return 0, nil
	}
	whole := io.Reader(bytes.NewReader(head))
	if len(head) == enough { // a terminal would wait for more after its end
		whole = io.MultiReader(whole, r)
	}
	switch text, _ := io.ReadAll(sheet.Decode(bytes.NewReader(head), "")); {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return workbookFormat, whole
	case bracedStart.Match(text):
		return bracedFormat, whole
	case yamlStart.Match(text):
		return yamlFormat, whole
	}
	return sheetFormat, whole
}
