// Package lootfile reads loot rules and weight lists from files.
//
// Rules may be YAML, JSON or a CSV sheet, and a weight list is a table of its
// own. A program that imports package xlsx, below this one, also reads workbooks.
// All that one call reads is compiled together, so a sheet can use the
// variables and pity tracks of a YAML file beside it. Sheets and lists are read
// as spreadsheets save them, whatever the delimiter or number style.
//
// What a field of [Loader] or a known header states decides how a file is read.
// Where nothing does and two readings fit, loading fails and says how to settle it.
// Columns, sheets and files that were left out are among the set's [loot.Set.Warnings].
//
// Bad input yields a [*loot.ErrorList], which [errors.As] finds, of faults,
// each with its file, line and column. In a sheet, the column counts cells. When a
// file cannot be read, [errors.Is] also finds the cause, such as [fs.ErrNotExist].
//
// The repository's docs/loot-format.md describes the rules, and docs/files.md
// the files and their limits.
package lootfile

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/alias/alias/loot"
)

// A Loader reads files. The zero value works out what it can from each file, and
// the fields settle what it cannot. A Loader may be used by several goroutines at
// once, provided that its functions and Stdin may.
type Loader struct {
	// Encoding names the encoding of lists and sheets that have no byte order mark,
	// by a WHATWG label such as "gbk" or "windows-1252". The default is UTF-8.
	Encoding string

	// Item and Weight choose the columns of a weight list, by header or by number from 1.
	Item, Weight string

	// Decimal is the decimal mark, "." or ",", of numbers that can be read two
	// ways, such as 1,234.
	Decimal string

	// Sheet names the one sheet to read of a workbook.
	Sheet string

	// Table, if set, names the table of a weight list, or of a sheet that has no
	// table column, in place of the file's name. A sheet of a workbook keeps its own.
	Table string

	// ForReplay loads rules that a game has run in the past, with [loot.CompileForReplay].
	ForReplay bool

	// Note, if not nil, is told which columns were used and what was left out.
	// Each message is one line that starts with the file's name.
	Note func(message string)

	// FieldName, if not nil, returns what messages call one of these fields, for
	// a program that sets them from flags: "--weight" for "Weight", in place of
	// "Loader.Weight".
	FieldName func(field string) string

	// Stdin, if not nil, is read for the path "-".
	Stdin io.Reader
}

// Load compiles the rules in the named files and folders, with a zero [Loader].
func Load(paths ...string) (*loot.Set, error) {
	return Loader{}.Load(paths...)
}

// LoadFS is like [Load], but reads from fsys, such as an [embed.FS].
func LoadFS(fsys fs.FS, paths ...string) (*loot.Set, error) {
	return Loader{}.LoadFS(fsys, paths...)
}

// Load compiles the rules in the named files and folders.
//
// A folder stands for the .yaml, .yml, .json, .csv, .tsv, .xlsx and .xlsm files
// in it and below it, except hidden ones. A file named outright may have any extension.
func (l Loader) Load(paths ...string) (*loot.Set, error) {
	return (&load{Loader: l, fsys: osFS{}, join: filepath.Join}).compile(paths)
}

// LoadFS is like [Loader.Load], but reads from fsys. With no paths, it reads all of fsys.
func (l Loader) LoadFS(fsys fs.FS, paths ...string) (*loot.Set, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return (&load{Loader: l, fsys: fsys, join: path.Join}).compile(paths)
}

// A List is a weight list. Each item appears once, in order of first appearance,
// with the sum of its weights. Weights are finite and not negative, and at
// least one is positive.
type List struct {
	Items   []string
	Weights []float64
}

// LoadList reads the weight list in the named file: a table of items and
// weights, or in YAML or JSON a list of records or a map from each item to its weight.
func (l Loader) LoadList(path string) (*List, error) {
	ld := &load{Loader: l, fsys: osFS{}}
	var list *List
	ld.open(path, func(name string, r io.Reader) { list = ld.readList(name, r) })
	return list, ld.err()
}

// ReadList reads a weight list from r. The name is for messages.
// Memory grows with the number of different items, not with the number of rows.
func (l Loader) ReadList(name string, r io.Reader) (*List, error) {
	ld := &load{Loader: l}
	list := ld.readList(name, r)
	return list, ld.err()
}

// field returns what messages call a field of l.
func (l Loader) field(name string) string {
	if l.FieldName != nil {
		return l.FieldName(name)
	}
	return "Loader." + name
}
