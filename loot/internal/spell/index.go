package spell

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// An Index finds the known names that are one slip of the keyboard from a word,
// in time that does not grow with their number. The zero value is empty.
//
// It is for names that need not be known, where a false alarm costs more than in
// [Hint]. So members of a series, such as gem1 and gem2, are never near.
type Index struct{ byKey map[string][]string }

// Add makes a name known.
func (x *Index) Add(name string) {
	const mostForAKey = 4
	if len(name) > maxLength {
		return
	}
	if x.byKey == nil {
		x.byKey = map[string][]string{}
	}
	for key := range keys(name) {
		if names := x.byKey[key]; len(names) < mostForAKey {
			x.byKey[key] = append(names, name)
		}
	}
}

// Near returns a known name that word may be a slip for, or "". Short names, and
// those in which each character is a word, are often one edit apart by design:
// they count only if suspect reports other evidence.
func (x *Index) Near(word string, suspect func(name string) bool) string {
	if len(word) > maxLength {
		return ""
	}
	typed, _ := split(word)
	syllabic := slices.ContainsFunc(typed, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) })
	for key := range keys(word) {
		for _, name := range x.byKey[key] {
			meant, _ := split(name)
			edits, length := distance(typed, meant), max(len(typed), len(meant))
			if edits == 0 || edits == 1 && (length >= 4 && !syllabic || length >= 3 && suspect(name)) {
				return name
			}
		}
	}
	return ""
}

// keys yields the name with no letter, and with each letter, left out. Two names
// that are one edit apart share a key.
func keys(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		letters, labels := split(name)
		if len(letters) == 0 || !yield(string(letters)+" "+labels) {
			return
		}
		for i := range letters {
			if !yield(string(letters[:i]) + string(letters[i+1:]) + " " + labels) {
				return
			}
		}
	}
}

// split returns the letters of a name's words, in lower case, and apart from them
// what marks its place in a series: numbers, symbols and lone letters.
func split(name string) (letters []rune, labels string) {
	for rest := strings.ToLower(name); rest != ""; {
		after := strings.TrimLeftFunc(rest, unicode.IsLetter)
		word := []rune(rest[:len(rest)-len(after)])
		rest = strings.TrimLeftFunc(after, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(word) == 1 {
			labels += string(word)
		} else {
			letters = append(letters, word...)
		}
		labels += strings.Trim(after[:len(after)-len(rest)], "_-. ")
	}
	return letters, labels
}
