package lootfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// Limits, beside those of package sheet. docs/files.md states them all.
const (
	maxFiles       = 100_000 // files and folders looked at in one load
	maxFolderDepth = 32
	maxTreeBytes   = 16 << 20  // a YAML or JSON file, which takes many times that once parsed
	maxTreeBreaks  = 3_000_000 // the marks in it that can start a value, which are counted before it is parsed
	maxTreeDepth   = 100
	maxExpansion   = 2_000_000 // values that aliases add in one load
	maxSheetRows   = 1_000_000
	maxSheetBytes  = 64 << 20
)

// formatVersion is the newest version of the loot format that can be read.
const formatVersion = 1

// A load is the state of one call that reads files.
type load struct {
	Loader
	fsys fs.FS
	join func(elem ...string) string

	rules   loot.Rules
	errs    loot.ErrorList
	causes  []error // of failed reads
	partial bool    // some file was given up on, so its names are missing

	seen      map[string]bool
	files     int
	expansion int
}

func (ld *load) compile(paths []string) (*loot.Set, error) {
	if len(paths) == 0 {
		ld.errorf(loot.Pos{}, "there are no files to load")
		return nil, ld.err()
	}
	ld.seen = make(map[string]bool)
	for _, path := range paths {
		ld.readPath(path)
	}
	if ld.partial {
		dropUnresolved(&ld.rules)
	}
	set, err := loot.Compile(ld.rules)
	var faults *loot.ErrorList
	if errors.As(err, &faults) {
		for _, e := range faults.Errors {
			if e.Pos == (loot.Pos{}) && len(paths) == 1 {
				e.Pos.File = ld.displayName(paths[0])
			}
		}
	}
	ld.errs.Merge(err)
	if err := ld.err(); err != nil {
		return nil, err
	}
	return set, nil
}

func (ld *load) errorf(pos loot.Pos, format string, args ...any) {
	ld.errs.Add(pos, fmt.Sprintf(format, args...))
}

// giveUpf reports a fault that leaves the rest of a file unread.
func (ld *load) giveUpf(pos loot.Pos, format string, args ...any) {
	ld.partial = true
	ld.errorf(pos, format, args...)
}

// fail is giveUpf for the faults that package sheet finds.
func (ld *load) fail(errs ...*sheet.Error) {
	for _, e := range errs {
		ld.giveUpf(loot.Pos{File: e.File, Line: e.Line, Column: e.Column}, "%s", e.Message)
		if e.Cause != nil {
			ld.causes = append(ld.causes, e.Cause)
		}
	}
}

func (ld *load) err() error {
	faults := ld.errs // a copy, so that the error does not keep the rules alive
	err := faults.Err()
	if len(ld.causes) > 0 {
		return &readFailure{err, errors.Join(ld.causes...)}
	}
	return err
}

// A readFailure is a list of faults that errors.Is can also ask for their causes.
type readFailure struct{ faults, causes error }

func (e *readFailure) Error() string        { return e.faults.Error() }
func (e *readFailure) Unwrap() error        { return e.faults }
func (e *readFailure) Is(target error) bool { return errors.Is(e.causes, target) }

// readFile adds a file's rules to the load.
func (ld *load) readFile(name string, r io.Reader) {
	form, r, ok := ld.sniff(name, r)
	switch {
	case !ok:
	case form == sheetFormat:
		ld.readSheet(name, r)
	default:
		ld.readTree(name, r, form)
	}
}

// readVersion reports whether a file of the given version can be read.
func (ld *load) readVersion(text string, pos loot.Pos) bool {
	switch version, ok := wholeNumber(text); {
	case !ok || version < 1:
		ld.errorf(pos, "version %s is not a whole number from 1: write %d", sheet.Quote(text), formatVersion)
	case version > formatVersion:
		ld.giveUpf(pos, "version %d is newer than this program, which reads version %d: update the program", version, formatVersion)
		return false
	}
	return true
}

// wholeNumber reads 90, 90.0 or 9e1.
func wholeNumber(text string) (int64, bool) {
	n, ok := sheet.ParseNumber(text)
	if !ok || !n.Point.Bare() {
		return 0, false
	}
	x, err := n.Point.Float()
	if err != nil || x <= -1<<53 || x >= 1<<53 || x != float64(int64(x)) {
		return 0, false
	}
	return int64(x), true
}

// truth reads the ways in which people write yes and no.
func truth(text string) (value, ok bool) {
	switch strings.TrimSuffix(strings.ToLower(sheet.Narrow(text)), ".") {
	case "true", "yes", "y", "on", "1", "1.0", "x", "✓", "√", "是", "真", "wahr", "vrai":
		return true, true
	case "false", "no", "n", "off", "0", "0.0", "否", "假", "falsch", "faux":
		return false, true
	}
	return false, false
}
