// Package spell suggests what a misspelled name was meant to be.
package spell

import (
	"fmt"
	"strings"
)

// maxLength keeps the quadratic comparison cheap, in bytes.
const maxLength = 128

// Hint returns ` (did you mean "x"?)` for the known name nearest to word, or ""
// if none is near. The earlier name wins a tie.
func Hint(word string, known []string) string {
	if len(word) > maxLength {
		return ""
	}
	typed := []rune(strings.ToLower(word))
	best, limit := "", min((len(typed)+1)/3, 3)
	for _, name := range known {
		if name == word || len(name) > maxLength {
			continue
		}
		meant := []rune(strings.ToLower(name))
		if max(len(meant)-len(typed), len(typed)-len(meant)) > limit {
			continue
		}
		if d := distance(typed, meant); d <= limit {
			best, limit = name, d-1
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b.
func distance(a, b []rune) int {
	var rows [3][maxLength + 1]uint8
	older, old, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		row[j] = uint8(j)
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = uint8(i + 1)
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return int(row[len(b)])
}
