// Package released compares what the module offers with the record, in the api
// folder, of what users may rely on. So no name comes or goes by accident.
package released

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Check reports each line of the record at path that is not among features, and
// each feature that is not recorded yet.
func Check(path string, features []string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	recorded := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	report := func(lines, but []string, heading string) error {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(but, line) })
		if len(lines) == 0 {
			return nil
		}
		return fmt.Errorf("%s: %s:\n%s", path, heading, strings.Join(lines, "\n"))
	}
	return errors.Join(
		report(recorded, features, "incompatible change; restore these or, if users gain by the break, delete them and give the upgrade step in CHANGELOG.md"),
		report(features, recorded, "these are new; add them if users need them"),
	)
}
