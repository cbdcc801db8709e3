package main

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
	_ "github.com/alias/alias/loot/lootfile/xlsx" // reads workbooks
)

// fileFlags gives cmd the flags that say how to read a sheet.
func (a *app) fileFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&a.loader.Item, "item", "", "the `COLUMN` of a weight list that holds the items, by header or number")
	flags.StringVar(&a.loader.Weight, "weight", "", "the `COLUMN` of a weight list that holds the weights")
	flags.StringVar(&a.loader.Encoding, "encoding", "", "the encoding of a list or a sheet by `NAME`, such as gbk (default: utf-8)")
	flags.StringVar(&a.loader.Decimal, "decimal", "", "decimal `MARK` of a sheet, . or , (default: as its other numbers show)")
	flags.StringVar(&a.loader.Sheet, "sheet", "", "read only the sheet of this `NAME` in a workbook")
	a.loader.FieldName = func(field string) string { return "--" + strings.ToLower(field) }
	complete(cmd, "sheet")
	complete(cmd, "item")
	complete(cmd, "weight")
	complete(cmd, "encoding", "utf-8", "utf-16le", "gbk", "gb18030", "big5", "shift_jis", "euc-kr", "windows-1251", "windows-1252")
	complete(cmd, "decimal", ".", ",")
}

// displayName is what messages call the file at path.
func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

var errStdinTwice = usagef("only one argument can be - (standard input)")

// takeStdin returns standard input, which can be read only once.
func (a *app) takeStdin() (io.Reader, error) {
	if a.stdinUsed {
		return nil, errStdinTwice
	}
	a.stdinUsed = true
	return a.stdin, nil
}

// open opens the file at path, or standard input for "-".
func (a *app) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		r, err := a.takeStdin()
		return io.NopCloser(r), err
	}
	return os.Open(path)
}

// loadList reads the weight list at path, as the fileFlags say.
func (a *app) loadList(path string) (*lootfile.List, error) {
	return load(a, []string{path}, func(l lootfile.Loader) (*lootfile.List, error) { return l.LoadList(path) })
}

// loadRules reads files and folders as one set of rules, as the fileFlags say,
// and prints its warnings.
func (a *app) loadRules(paths ...string) (*loot.Set, error) { return a.loadSet(paths, false) }

// loadPastRules is loadRules for rules that a game has already run.
func (a *app) loadPastRules(paths ...string) (*loot.Set, error) { return a.loadSet(paths, true) }

func (a *app) loadSet(paths []string, forReplay bool) (*loot.Set, error) {
	set, err := load(a, paths, func(l lootfile.Loader) (*loot.Set, error) {
		l.ForReplay = forReplay
		return l.Load(paths...)
	})
	if err != nil {
		return nil, err
	}
	a.printWarnings(set)
	return set, nil
}

// load gives read a loader for the paths, which prints its notes.
func load[T any](a *app, paths []string, read func(lootfile.Loader) (T, error)) (value T, err error) {
	if err := (sheet.Options{Encoding: a.loader.Encoding, Decimal: a.loader.Decimal}).Check(); err != nil {
		return value, usageError{err}
	}
	loader := a.loader
	loader.Note = func(message string) { a.notef("%s", message) }
	for _, path := range paths {
		if path == "-" {
			if loader.Stdin, err = a.takeStdin(); err != nil {
				return value, err
			}
		}
	}

	if loader.Stdin == nil { // or else someone may be typing
		defer a.progress("reading", 0).Stop()
	}
	return read(loader)
}
