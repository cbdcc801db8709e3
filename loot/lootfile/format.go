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

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

var (
	bracedStart = regexp.MustCompile(`^(\s|//[^\r\n]*[\r\n]|/\*(?s:.*?)\*/)*\{\s*($|["'}/#]|[\w-]+\s*:)`)
	yamlStart   = regexp.MustCompile(`^(\s|#[^\r\n]*[\r\n])*(%YAML|---\s*[\r\n#{]|["']?version["']?\s*:\s*\S+\s*[\r\n#]\s*[^\r\n]*:)|(^|[\r\n])["']?(tables|vars|items|pity)["']?\s*:\s*([{&#]|[\r\n]\s)`)
)

// sniff finds a file's format from its extension, or else from how it starts.
// It returns a reader of the whole file. After a fault, the format is 0.
func (ld *load) sniff(name string, r io.Reader) (format, io.Reader) {
	if form, ok := formats[extension(name)]; ok {
		return form, r
	}
	const enough = 32 << 10
	head, err := io.ReadAll(io.LimitReader(r, enough))
	if err != nil {
		ld.fail(loot.Pos{File: name}, sheet.ReadError(err))
		return 0, nil
	}
	whole := io.Reader(bytes.NewReader(head))
	if len(head) == enough {
		whole = io.MultiReader(whole, r)
	}
	// Without its zero bytes and byte order mark, ASCII is the same in every encoding.
	ascii := bytes.ReplaceAll(head, []byte{0}, nil)
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		ascii = bytes.TrimPrefix(ascii, []byte(mark))
	}
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return workbookFormat, whole
	case bracedStart.Match(ascii):
		return bracedFormat, whole
	case yamlStart.Match(ascii):
		return yamlFormat, whole
	}
	return sheetFormat, whole
}
