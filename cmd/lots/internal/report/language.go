package report

import (
	"errors"
	"fmt"
	"html/template"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/term"
)

// A Language is that of a page's own words.
type Language string

// The languages, by their tags in HTML. The zero value is English too.
const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

// Set takes the usual ways to write either language.
func (l *Language) Set(s string) error {
	switch tag := strings.ToLower(strings.ReplaceAll(s, "_", "-")); {
	case tag == "en" || strings.HasPrefix(tag, "en-"):
		*l = English
	case tag == "zh" || tag == "zh-cn" || tag == "zh-hans":
		*l = Chinese
	default:
		return errors.New("want en, or zh for Simplified Chinese")
	}
	return nil
}

// words translates one of the page's English phrases.
func (l Language) words(english string) string {
	if translated, ok := chinese[english]; ok && l == Chinese {
		return translated
	}
	return english
}

// say translates a phrase and fills in its verbs. Arguments that are not markup
// already become text.
func (l Language) say(english string, args ...any) template.HTML {
	escaped := make([]any, len(args))
	for i, arg := range args {
		if _, ok := arg.(template.HTML); !ok {
			arg = template.HTMLEscapeString(term.Clean(fmt.Sprint(arg)))
		}
		escaped[i] = arg
	}
	return template.HTML(fmt.Sprintf(l.words(english), escaped...)) //nolint:gosec // our phrase, with escaped arguments
}

// list joins names as "a, b or c", where last is a phrase such as "%s or %s".
func (l Language) list(last string, names []template.HTML) (all template.HTML) {
	for i, name := range names {
		switch i {
		case 0:
			all = name
		case len(names) - 1:
			all = l.say(last, all, name)
		default:
			all += template.HTML(l.words(", ")) + name //nolint:gosec // our phrase
		}
	}
	return all
}

func (l Language) oneIn(p float64) string {
	n, possible := strings.CutPrefix(term.OneIn(p), "1 in ")
	if !possible {
		return l.words("never")
	}
	return fmt.Sprintf(l.words("1 in %s"), n)
}
