// Package workbook lets package xlsx serve package lootfile, which does not import it.
package workbook

import "github.com/alias/alias/internal/sheet"

// MaxBytes bounds a workbook, packed and unpacked.
const MaxBytes = 128 << 20

// A Page is one sheet of a workbook.
type Page struct {
	Name string
	Rows sheet.Source
}

// Open returns the sheets of an .xlsx file. It is nil unless the program imports package xlsx.
var Open func(data []byte) ([]Page, *sheet.Error)
