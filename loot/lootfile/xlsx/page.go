package xlsx

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/alias/alias/internal/sheet"
)

// A page is a source of the rows of one sheet.
type page struct {
	*book
	part  []byte // nil once it is surveyed
	ahead []cell
}

func (p *page) next() (row *sheet.Row, fault *sheet.Error) {
	if part := p.part; part != nil {
		p.part = nil
		p.ahead, fault = p.survey(part)
	}
	for row == nil && fault == nil && len(p.ahead) > 0 {
		var values []string
		var stored []bool
		var tall []int
		line, size := p.ahead[0].line, 0
		for ; len(p.ahead) > 0 && p.ahead[0].line == line; p.ahead = p.ahead[1:] {
			c := p.ahead[0]
			gap := int(c.column) - 1 - len(values)
			value, isNumber := c.format.spell(c.value, p.WorkBook.WorkbookPr != nil && p.WorkBook.WorkbookPr.Date1904)
			values = append(append(values, make([]string, gap)...), value)
			stored = append(append(stored, make([]bool, gap)...), isNumber)
			if size += len(value); c.tall {
				tall = append(tall, len(values)-1)
			}
		}
		if size > sheet.MaxLineBytes {
			return nil, sheet.Errorf(int(line), 0, "the row is longer than the limit of %d MiB", sheet.MaxLineBytes>>20)
		} else if p.text += int64(size); p.text > sheet.MaxBytes {
			return nil, tooLarge(sheet.MaxBytes>>30, "GiB of text")
		}
		row = sheet.NewRow(int(line), values, stored, tall)
	}
	return row, fault
}

// readStrings returns the workbook's table of texts. The library reads it when it is first asked for a row.
func (b *book) readStrings() (texts []string, err error) {
	for _, name := range b.GetSheetList() {
		if rows, err := b.Rows(name); err == nil && b.SharedStrings == nil {
			if _, err := rows.Columns(); err != nil {
				return nil, err
			}
		}
	}
	for i := 0; b.SharedStrings != nil && i < len(b.SharedStrings.SI); i++ {
		var text strings.Builder
		item := b.SharedStrings.SI[i]
		if item.T != nil {
			text.WriteString(item.T.Val)
		}
		for _, run := range item.R {
			if run.T != nil {
				text.WriteString(run.T.Val)
			}
		}
		texts = append(texts, unescape(text.String()))
	}
	return texts, nil
}

var escapes = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// unescape decodes the UTF-16 units that a workbook writes as _xD83D_. The library drops pairs of them.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
