// Package lootfile reads loot rules and weight lists from files.
//
// Rules may be YAML, JSON or a CSV sheet, and a weight list is a table of its
// own. All that one call reads is compiled together, so a sheet can use the
// variables and pity tracks of a YAML file beside it. Sheets and lists are read
// as spreadsheets save them, whatever the encoding, delimiter or number style.
//
// Bad input yields a [*loot.ErrorList], which [errors.As] finds, of every fault
// with its file, line and column. In a sheet, the column counts cells. When a
// file cannot be read, [errors.Is] also finds the cause, such as [fs.ErrNotExist].
//
// The repository's docs/loot-format.md describes the rules, and docs/files.md
// the files and their limits.
package lootfile

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// A Loader reads files. The zero value works out what it can from each file;
// the fields settle what it cannot, and messages refer to them by the flags of
// the lots command. A Loader may be used by several goroutines at once, provided
// that its Note and Stdin may.
type Loader struct {
	// Encoding (--encoding) names the encoding of files that have no byte order
	// mark, such as "utf-8", "gbk" or "windows-1252". YAML and JSON that are
	// valid UTF-8 are always read as that.
	Encoding string

	// Item and Weight (--item, --weight) choose the columns of a weight list,
	// by header or by number from 1.
	Item, Weight string

	// Decimal (--decimal) is the decimal mark, "." or ",", of numbers that can
	// be read two ways, such as 1,234.
	Decimal string

	// Note, if not nil, is told of each guess that the user should know about,
	// in one line that starts with the file's name.
	Note func(message string)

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
// A folder stands for the .yaml, .yml, .json, .csv and .tsv files in it and
// below it, except hidden ones. A file named outright may have any extension.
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

// LoadList reads the weight list in the named file.
func (l Loader) LoadList(path string) (*List, error) {
	ld := &load{Loader: l, fsys: osFS{}}
	var list *List
	ld.open(path, func(name string, r io.Reader) { list = ld.readList(name, r) })
	if err := ld.err(); err != nil {
		return nil, err
	}
	return list, nil
}

// ReadList reads a weight list from r. The name is for messages.
// Memory grows with the number of different items, not with the number of rows.
func (l Loader) ReadList(name string, r io.Reader) (*List, error) {
	ld := &load{Loader: l}
	list := ld.readList(name, r)
	return list, ld.err()
}

func (ld *load) readList(name string, r io.Reader) *List {
	form, r, ok := ld.sniff(name, r)
	if !ok {
		return nil
	}
	if form != sheetFormat {
		ld.errorf(loot.Pos{File: name}, "this is YAML or JSON, not a weight list: a list has an item and its weight on each line")
		return nil
	}
	rows, err := sheet.NewReader(name, r, ld.options())
	if err != nil {
		ld.fail(err)
		return nil
	}
	list, errs := rows.ReadList()
	if len(errs) > 0 {
		ld.fail(errs...)
		return nil
	}
	if list.Scaled != "" {
		ld.notef(loot.Pos{File: name}, scaledNote, list.Scaled)
	}
	return &List{list.Items, list.Weights}
}

const scaledNote = "the chances add up to %s, and are scaled to 100%%"

func (l Loader) options() sheet.Options {
	return sheet.Options{Encoding: l.Encoding, Decimal: l.Decimal, Item: l.Item, Weight: l.Weight, Note: l.Note}
}

func (l Loader) notef(pos loot.Pos, format string, args ...any) {
	if l.Note != nil {
		l.Note(pos.String() + ": " + fmt.Sprintf(format, args...))
	}
}
