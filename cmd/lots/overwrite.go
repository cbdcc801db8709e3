package main

import (
	"io"
	"io/fs"
	"os"

	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/report"
)

// A fileKind is a kind of file that lots writes, and so may replace.
type fileKind struct {
	name    string
	matches func(content io.Reader) bool
}

var htmlPage = fileKind{"a page made by lots", report.IsPage}

// isStdout reports whether an output's path means standard output. Such an
// output is printed, so that a file that the shell appends to keeps its content.
func (a *app) isStdout(path string) bool {
	if path == "-" {
		return true
	}
	stream, ok := a.stdout.(fs.File)
	if !ok {
		return false
	}
	open, errOpen := stream.Stat()
	named, errNamed := os.Stat(path)
	return errOpen == nil && errNamed == nil && os.SameFile(open, named)
}

// refuseOverwrite lets a flag replace only an empty file or one of its own kind.
// It goes by content: in "--html rules/*.json", the shell gives the flag a file
// of rules that no other argument names. It also reports a path that cannot be
// written, so that this does not come out only after long work.
func refuseOverwrite(flag, path string, kind fileKind, others []string) error {
	if err := refuseInput(flag, path, others); err != nil || path == "" {
		return err
	}
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil // nothing to lose here
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	if !kind.matches(file) {
		return usagef("%s %s would overwrite what is not %s; choose another name, or remove it first", flag, path, kind.name)
	}
	return nil
}

// refuseInput keeps a flag from writing to a file that the command uses otherwise.
func refuseInput(flag, path string, others []string) error {
	for _, other := range others {
		if path != "" && other != "" && other != "-" && atomicfile.Same(path, other) {
			return usagef("%s %s would overwrite a file that this command also uses", flag, path)
		}
	}
	return nil
}
