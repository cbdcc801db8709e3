package sheet

import (
	"slices"
	"strings"
)

// A Header is the rows that name a table's columns. It has none if the table
// starts with its data.
type Header struct {
	Rows    []Row  // the main one first
	roles   []Role // by column
	titles  []Row  // above it
	certain bool   // whether it has a name that we know or that the user gave
}

// add puts a row at the end of the header, where it gives roles to the columns that have none.
func (h *Header) add(row Row) {
	h.Rows = append(h.Rows, row)
	for column, cell := range row.Cells {
		if column == len(h.roles) {
			h.roles = append(h.roles, "")
		}
		if h.roles[column] == "" {
			h.roles[column] = RoleOf(cell)
		}
	}
}

// Header returns the table's header.
func (r *Reader) Header() Header { return r.header }

// Width returns the number of columns that the header spans.
func (h Header) Width() int { return len(h.roles) }

// Name returns the header of a column, counted from 0.
func (h Header) Name(column int) string {
	for _, row := range h.Rows {
		if name := row.Cell(column); name != "" {
			return name
		}
	}
	return ""
}

// Role returns what a column holds, or "" if no header of it is known.
func (h Header) Role(column int) Role {
	if column < 0 || column >= len(h.roles) {
		return ""
	}
	return h.roles[column]
}

// Columns returns the columns that have one of the roles.
func (h Header) Columns(roles ...Role) []int {
	var columns []int
	for column := range h.Width() {
		if slices.Contains(roles, h.Role(column)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// ItemColumns returns the columns with the best claim to be the item.
func (h Header) ItemColumns() []int {
	for _, role := range []Role{Item, ItemName, ItemID} {
		if columns := h.Columns(role); len(columns) > 0 {
			return columns
		}
	}
	return nil
}

// Unit returns how many of a column's bare numbers make 1, or "" if it has no unit.
func (h Header) Unit(column int) Number {
	for _, row := range h.Rows {
		if unit := unitOf(row.Cell(column)); unit != "" {
			return unit
		}
	}
	return ""
}

func (h Header) repeatedBy(row Row) bool {
	for _, header := range h.Rows {
		if slices.EqualFunc(header.Cells, row.Cells, strings.EqualFold) {
			return true
		}
	}
	return false
}
