package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/alias/alias/internal/sheet"
)

// A cell is what the library's stream of values leaves out about one that is not empty.
type cell struct {
	line   int32
	index  int32 // of a shared string
	column uint16
	format format
}

func (c cell) fault(message string) *sheet.Error {
	return &sheet.Error{Line: int(c.line), Column: int(c.column), Message: message}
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

// survey lists the cells of a sheet. It refuses markup that is broken, where the
// library would stop as if at the end, and places that no sheet has.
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
			}
		case xml.CharData:
			if len(open) == 5 && open[4] == "v" {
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

func (s *surveyor) enter(e xml.StartElement, depth int) *sheet.Error {
	attribute := func(name string) string {
		for _, a := range e.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch name, place := e.Name.Local, attribute("r"); name {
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
		style, err := strconv.Atoi("0" + attribute("s"))
		if err != nil {
			return damaged("a cell's style is not a number")
		}
		s.at.column, s.at.format = uint16(column), s.formatOf(attribute("t"), style)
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
	if s.at.format == shared {
		index, err := strconv.ParseInt(strings.TrimSpace(string(s.value)), 10, 32)
		if s.at.index = int32(index); err != nil {
			s.at.index = -1
		}
	}
	if s.cells += int(s.at.column - s.width); s.cells > maxCells {
		return tooLarge(maxCells, "cells")
	}
	s.found, s.width = append(s.found, s.at), s.at.column
	return nil
}
