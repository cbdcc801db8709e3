package lootfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// newerDirective matches "%YAML 1.2" above a document. The parser refuses it, though it reads what 1.2 writes.
var newerDirective = regexp.MustCompile(`(?m)^%YAML[ \t]+1\.2\b((?:[ \t]*(?:[#%].*)?\n)+---)`)

// parseYAML returns the root of each document in text.
func parseYAML(text []byte) ([]*yaml.Node, error) {
	if bytes.Contains(text, []byte("%YAML")) {
		text = newerDirective.ReplaceAll(text, []byte("%YAML 1.1$1"))
	}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// A spot is a line and column in a file.
type spot struct{ line, column int }

// loneMarks finds, in order, each "!" with a space after it. The parser drops such a tag
// without a trace, and would turn "when: ! hard" into "when: hard".
func loneMarks(text []byte) []spot {
	var marks []spot
	at := spot{1, 1}
	for i, r := range string(text) {
		if r == '!' && i+1 < len(text) && text[i+1] <= ' ' {
			// A node with an anchor starts at the anchor.
			before := bytes.TrimRight(text[max(0, i-256):i], " \t")
			if word := before[bytes.LastIndexAny(before, " \t\n[{,")+1:]; len(word) > 1 && word[0] == '&' && word[1] != '&' {
				gap := min(i, 256) - len(before)
				marks = append(marks, spot{at.line, at.column - gap - utf8.RuneCount(word)})
			}
			marks = append(marks, at)
		}
		at.column++
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' { // all that the parser counts
			at = spot{at.line + 1, 1}
		}
	}
	return marks
}

func (t *tree) startsWithMark(n *yaml.Node) bool {
	_, found := slices.BinarySearchFunc(t.marks, n, func(at spot, n *yaml.Node) int {
		return cmp.Or(cmp.Compare(at.line, n.Line), cmp.Compare(at.column, n.Column))
	})
	return found
}

var parserMessage = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// yamlFault words the parser's error for a designer, and finds its place.
func yamlFault(name string, text []byte, err error) (loot.Pos, string) {
	message, line := err.Error(), 1
	if match := parserMessage.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
		line, _ = strconv.Atoi(match[1]) // absent on the first line
	}
	if strings.HasPrefix(message, "exceeded max depth") {
		return loot.Pos{File: name, Line: max(line, 1), Column: 1}, tooDeep
	}
	line, source := faultyLine(text, max(line, 1), err)
	pos := loot.Pos{File: name, Line: line, Column: len(source) - len(strings.TrimLeft(source, " ")) + 1}
	message = "this is not valid YAML: " + strings.Trim(sheet.Quote(message), `"`)
	for _, slip := range yamlSlips {
		if at := slip.pattern.FindStringSubmatchIndex(source); at != nil {
			pos.Column = utf8.RuneCountInString(source[:at[2]]) + 1
			return pos, message + "; " + slip.advice
		}
	}
	if i := strings.IndexFunc(source, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }); i >= 0 {
		pos.Column = utf8.RuneCountInString(source[:i]) + 1
	}
	return pos, message
}

// faultyLine finds the first line by which text fails in the same way. The
// parser itself names where the enclosing block starts, or the line before.
func faultyLine(text []byte, reported int, err error) (number int, source string) {
	var ends []int
	for end := range text {
		if text[end] == '\n' {
			ends = append(ends, end)
		}
	}
	i := min(reported, len(ends)) - 1
	const searchable = 1 << 20 // each probe parses the file again
	if len(text) <= searchable {
		first := i
		i += sort.Search(len(ends)-1-first, func(n int) bool {
			_, again := parseYAML(text[:ends[first+n]+1])
			return again != nil && again.Error() == err.Error()
		})
	}
	lineAt := func(i int) string { return string(text[bytes.LastIndexByte(text[:ends[i]], '\n')+1 : ends[i]]) }
	above := i - 1
	for above >= 0 && blankLine.MatchString(lineAt(above)) {
		above--
	}
	if above >= 0 && brokenKey.MatchString(lineAt(above)) {
		i = above
	}
	return i + 1, lineAt(i)
}

var blankLine = regexp.MustCompile(`^\s*(#|$)`)

// brokenKey matches a key that the parser takes for text, or a directive with no
// --- under it. It stumbles over those only on the next line that is not blank.
var brokenKey = regexp.MustCompile(`^[ -]*[^\s:#]+(：|:[\x{a0}\x{3000}])|^%YAML`)

// The first group of each pattern marks the place.
var yamlSlips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("^\\s*(```)"), "remove the code fence"},
	{regexp.MustCompile(`^(%YAML)`), "remove this line, or write %YAML 1.2 with a line of --- under it"},
	{regexp.MustCompile(`^ *(\t)`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(\x{a0}|\x{3000})`), "this is a no-break or full-width space: type an ordinary one"},
	{regexp.MustCompile(`^[ -]*[^\s:#]+(：)`), "this is a full-width colon: type an ordinary one and a space"},
	{regexp.MustCompile(`\b(?:when|weight|chance):\s+([!%@>|*]|(?:"[^"]*"|'[^']*')\s*[=!&|a-z])`), "put the whole expression in single quotes, as in when: '!hard'"},
	{regexp.MustCompile(`\{.*\b(?:when|weight|chance):\s+([^,"'{}]*\([^)]*,)`), "put an expression that has a comma in quotes, as in weight: 'min(1, luck)'"},
	{regexp.MustCompile(`^[^{\[#]*?:\s+([^\s{\["'#][^#]*:)(\s|$)`), "put a value that has a colon in quotes"},
}
