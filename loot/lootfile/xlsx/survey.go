package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/alias/alias/internal/sheet"
)

// A cell is one that is not empty.
type cell struct {
	line   int32
	column uint16
	format format
	tall   bool // is merged with the cell below
	value  string
}

// A surveyor walks the markup of a sheet.
type surveyor struct {
	*book
	found   []cell
	at      cell
	width   uint16 // of the row, up to its last value
	formula bool
	result  bool // the cell has a value, if only an empty one
	value   []byte
}

// survey lists the cells of a sheet. The library's own stream of rows has no types, drops
// cells that it cannot parse, and takes broken markup for the end of the sheet.
func (b *book) survey(part []byte) ([]cell, *sheet.Error) {
	const maxDepth = 64
	s := surveyor{book: b}
	var open []string
	var rowStart int64
	for decoder, started := xml.NewDecoder(bytes.NewReader(part)), false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && started {
			return s.found, nil
		} else if errors.Is(err, io.EOF) {
			return nil, damaged("the sheet is missing")
		} else if err != nil {
			return nil, damaged(err.Error())
		}
		if len(open) <= 2 {
			rowStart = decoder.InputOffset()
		} else if open[1] == "sheetData" && decoder.InputOffset()-rowStart > maxRowMarkup {
			return nil, tooLarge(maxRowMarkup>>20, "MiB of XML in one row")
		}
		var fault *sheet.Error
		switch t := token.(type) {
		case xml.StartElement:
			if open, started = append(open, t.Name.Local), true; len(open) > maxDepth {
				return nil, damaged("the sheet nests too deeply")
			} else if len(open) > 2 && open[1] == "sheetData" {
				fault = s.enter(t, len(open))
			} else if t.Name.Local == "mergeCell" {
				fault = s.merge(attribute(t, "ref"))
			}
		case xml.CharData:
			if inner := open[min(4, len(open)):]; holdsValue(inner) {
				s.value = append(s.value, t...)
			}
		case xml.EndElement:
			if len(open) == 4 && open[1] == "sheetData" && open[3] == "c" {
				fault = s.leaveCell()
			}
			open = open[:len(open)-1]
		}
		if fault != nil {
			return nil, fault
		}
	}
}

// holdsValue reports whether a path inside a cell leads to its value, or to a run of its text.
func holdsValue(path []string) bool {
	return slices.Equal(path, []string{"v"}) || slices.Equal(path, []string{"is", "t"}) || slices.Equal(path, []string{"is", "r", "t"})
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// merge empties the cells that a merged range hides: all but its top left one.
func (s *surveyor) merge(area string) *sheet.Error {
	from, to, _ := strings.Cut(area, ":")
	left, top, _ := excelize.CellNameToCoordinates(from)
	right, bottom, _ := excelize.CellNameToCoordinates(to)
	i, _ := slices.BinarySearchFunc(s.found, top, func(c cell, line int) int { return int(c.line) - line })
	for ; i < len(s.found) && int(s.found[i].line) <= bottom; i++ {
		c := &s.found[i]
		if column := int(c.column); left <= column && column <= right && (column > left || int(c.line) > top) {
			c.format, c.value = text, ""
		} else if column == left {
			c.tall = bottom > top
		}
		if s.cells++; s.cells > maxCells {
			return tooLarge(maxCells, "cells")
		}
	}
	return nil
}

func (s *surveyor) enter(e xml.StartElement, depth int) *sheet.Error {
	switch name, place := e.Name.Local, attribute(e, "r"); name {
	case "row":
		line := int(s.at.line) + 1
		if place != "" {
			line, _ = strconv.Atoi(place)
		}
		if line > excelize.TotalRows {
			return tooLarge(excelize.TotalRows, "rows in a sheet")
		} else if line <= int(s.at.line) || depth != 3 {
			return damaged("its rows are out of order")
		}
		s.at, s.width = cell{line: int32(line)}, 0
	case "c":
		column, line := int(s.at.column)+1, int(s.at.line)
		if place != "" {
			column, line, _ = excelize.CellNameToCoordinates(place)
		}
		if column <= int(s.at.column) || column > sheet.MaxColumns || line != int(s.at.line) || line == 0 || depth != 4 {
			return damaged("its cells are out of order")
		}
		style, err := strconv.Atoi("0" + attribute(e, "s"))
		if err != nil {
			return damaged("a cell's style is not a number")
		}
		s.at.column, s.at.format = uint16(column), s.formatOf(attribute(e, "t"), style)
		s.formula, s.result, s.value = false, false, s.value[:0]
	case "f":
		s.formula = true
	case "v", "is":
		s.result = name == "is" || s.at.format == text
	}
	return nil
}

func (s *surveyor) leaveCell() *sheet.Error {
	if !s.result && len(s.value) == 0 {
		if !s.formula {
			return nil
		}
		s.at.format = uncalculated
	}
	// A library that cannot calculate may store 0, and ask for the sums to be done on opening.
	if calc := s.WorkBook.CalcPr; s.formula && string(s.value) == "0" && calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad {
		s.at.format = uncalculated
	}
	if s.at.value = unescape(string(s.value)); s.at.format == shared {
		index, err := strconv.Atoi(strings.TrimSpace(s.at.value))
		if err != nil || index < 0 || index >= len(s.strings) {
			return sheet.Errorf(int(s.at.line), int(s.at.column), "%s", damaged("the text of this cell is missing").Message)
		}
		s.at.value = s.strings[index]
	}
	if s.cells += int(s.at.column - s.width); s.cells > maxCells {
		return tooLarge(maxCells, "cells")
	}
	s.found, s.width = append(s.found, s.at), s.at.column
	return nil
}
