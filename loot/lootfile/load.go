package lootfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// Limits, beside those of package sheet. docs/files.md states them all.
// Rules at any one of them load in less than 2 GB.
const (
	maxFiles       = 100_000 // files and folders looked at in one load
	maxFolderDepth = 32
	maxTreeBytes   = 16 << 20  // a YAML or JSON file, which takes many times that once parsed
	maxTreeBreaks  = 1_000_000 // the marks in it that can start a value, which are counted before it is parsed
	maxTreeDepth   = 100
	maxExpansion   = 500_000 // values that aliases add in one load
	maxRecordKeys  = 100
	maxSheetRows   = 250_000
	maxListItems   = 2_000_000 // in a weight list that is loaded as rules
	maxTags        = 1_000_000 // that sheets give to items in one load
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

	described []description // tags and values, from all files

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
	if ld.partial { // the compiler would fault every use of what was not read
		return nil, ld.err()
	}
	ld.addDescriptions()
	compile := loot.Compile
	if ld.ForReplay {
		compile = loot.CompileForReplay
	}
	set, err := compile(ld.rules)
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

// doubtf refuses what has a meaning, but probably not the one intended.
// Rules that a game has already run keep the meaning that they had.
func (ld *load) doubtf(pos loot.Pos, format string, args ...any) {
	if !ld.ForReplay {
		ld.errorf(pos, format, args...)
	}
}

// notef tells how a file was read.
func (ld *load) notef(pos loot.Pos, format string, args ...any) {
	if ld.Note != nil {
		ld.Note(pos.String() + ": " + fmt.Sprintf(format, args...))
	}
}

// leftOutf is notef for data that was not used. It also becomes a warning of the set.
func (ld *load) leftOutf(pos loot.Pos, format string, args ...any) {
	w := loot.Warning{Pos: pos, Effect: fmt.Sprintf(format, args...)}
	switch n := len(ld.rules.Notes); {
	case n > plan.MaxErrors:
		return
	case n == plan.MaxErrors:
		w.Effect = fmt.Sprintf("from here on, there are more notes than the %d listed", n)
	}
	ld.rules.Notes = append(ld.rules.Notes, w)
	ld.notef(pos, "%s", w.Effect)
}

// options returns how to read the file or the sheet at a place.
func (ld *load) options(at loot.Pos) sheet.Options {
	return sheet.Options{Encoding: ld.Encoding, Decimal: ld.Decimal, Item: ld.Item, Weight: ld.Weight, Notef: func(line int, format string, args ...any) {
		at.Line = line
		ld.notef(at, format, args...)
	}}
}

// fail is giveUpf for the faults, if any, that package sheet finds in the file or the sheet at a place.
func (ld *load) fail(at loot.Pos, errs ...*sheet.Error) {
	for _, e := range errs {
		if e == nil {
			continue
		}
		at.Line, at.Column = e.Line, e.Column
		if e.Cause != nil {
			ld.failRead(at.File, e.Cause)
			continue
		}
		ld.giveUpf(at, "%s", flagPattern.ReplaceAllStringFunc(e.Message, func(flag string) string {
			return " " + ld.field(strings.ToUpper(flag[3:4])+flag[4:])
		}))
	}
}

var flagPattern = regexp.MustCompile(` --(encoding|decimal|item|weight)\b`)

// failRead is giveUpf for a failure to open or read a file.
func (ld *load) failRead(name string, err error) {
	ld.causes = append(ld.causes, err)
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	ld.giveUpf(loot.Pos{File: name}, "%v", err)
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
	at := loot.Pos{File: name}
	switch form, r := ld.sniff(name, r); form {
	case 0:
	case workbookFormat:
		ld.readWorkbook(name, r)
	case sheetFormat:
		if rows := ld.textRows(at, r); rows != nil {
			ld.readSheet(at, rows)
		}
	default:
		ld.readTree(name, r, form)
	}
}

// textRows starts to read a file of text as a table. After a fault, it returns nil.
func (ld *load) textRows(at loot.Pos, r io.Reader) *sheet.Reader {
	buffered := bufio.NewReader(r)
	start, _ := buffered.Peek(4) // a failure comes again
	if what := otherFormats[string(start)]; what != "" {
		ld.giveUpf(at, "this is %s", what)
		return nil
	}
	rows, err := sheet.NewTextReader(buffered, ld.options(at))
	ld.fail(at, err)
	return rows
}

// readAll returns the whole of a file of some kind, or reports why it cannot.
func (ld *load) readAll(name string, r io.Reader, limit int64, kind string) (data []byte, ok bool) {
	at := loot.Pos{File: name}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	switch {
	case err != nil:
		ld.failRead(name, err)
	case int64(len(data)) > limit:
		ld.giveUpf(at, "the file is larger than the limit of %d MiB for %s: split it into several files", limit>>20, kind)
	default:
		return data, true
	}
	return nil, false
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

// floatOf returns the value of a number that has a decimal point, if any.
func floatOf(text string) (x float64, n sheet.Number, ok bool) {
	reading, ok := sheet.ParseNumber(text)
	if !ok {
		return 0, "", false
	}
	x, err := reading.Point.Float()
	return x, reading.Point, err == nil
}

// wholeNumber reads 90, 90.0 or 9e1.
func wholeNumber(text string) (int64, bool) {
	x, n, ok := floatOf(text)
	return int64(x), ok && n.Bare() && -1<<53 < x && x < 1<<53 && x == float64(int64(x))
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
