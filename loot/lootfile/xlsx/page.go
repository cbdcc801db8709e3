package xlsx

import (
	"github.com/xuri/excelize/v2"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot/lootfile/internal/workbook"
)

// A page is a source of rows: the library's values, spelled by what the survey found of their cells.
type page struct {
	*book
	name  string
	part  []byte
	rows  *excelize.Rows // nil until the first row is asked for
	line  int
	ahead []cell
}

func (p *page) next() (row *sheet.Row, fault *sheet.Error) {
	defer survive(&fault)
	if p.rows == nil {
		if fault := p.start(); fault != nil {
			return nil, fault
		}
	}
	for row == nil && fault == nil && len(p.ahead) > 0 {
		n := 1
		for n < len(p.ahead) && p.ahead[n].line == p.ahead[0].line {
			n++
		}
		row, fault = p.read(p.ahead[:n])
		p.ahead = p.ahead[n:]
	}
	return row, fault
}

func (p *page) start() (fault *sheet.Error) {
	if p.markup += len(p.part); p.markup > workbook.MaxBytes {
		return damaged("several sheets are one and the same")
	}
	if p.ahead, fault = p.survey(p.part); fault != nil {
		return fault
	}
	rows, err := p.Rows(p.name)
	if err == nil && p.lengths == nil {
		// Asked for no row, it reads only the shared strings.
		if _, err = rows.Columns(); err == nil {
			p.lengths = make([]int, len(p.SharedStrings.SI))
			for i, text := range p.SharedStrings.SI {
				p.lengths[i] = len(text.String())
			}
			rows, err = p.Rows(p.name)
		}
	}
	if err != nil {
		return damaged(err.Error())
	}
	p.rows = rows
	return nil
}

// read returns the row of the given cells, or nil if they are blank.
func (p *page) read(cells []cell) (*sheet.Row, *sheet.Error) {
	line, size := int(cells[0].line), 0
	for _, c := range cells {
		if c.format == shared && (c.index < 0 || int(c.index) >= len(p.lengths)) {
			return nil, c.fault(damaged("the text of this cell is missing").Message)
		} else if c.format == shared {
			size += p.lengths[c.index]
		}
		if size > sheet.MaxLineBytes {
			return nil, sheet.Errorf(line, 0, "the row is longer than the limit of %d MiB", sheet.MaxLineBytes>>20)
		}
	}
	if p.text += int64(size); p.text > sheet.MaxBytes {
		return nil, tooLarge(sheet.MaxBytes>>30, "GiB of text")
	}
	for p.line < line && p.rows.Next() {
		if p.line++; p.line < line {
			_, _ = p.rows.Columns() // a blank row, which has to be read for the library to keep count
		}
	}
	values, err := p.rows.Columns()
	if err != nil {
		return nil, damaged(err.Error())
	}
	stored := make([]bool, len(values))
	for _, c := range cells {
		if i := int(c.column) - 1; i < len(values) {
			values[i], stored[i] = c.format.spell(values[i], p.WorkBook.WorkbookPr != nil && p.WorkBook.WorkbookPr.Date1904)
		}
	}
	return sheet.NewRow(line, values, stored), nil
}
