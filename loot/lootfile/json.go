package lootfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v3"

	"github.com/alias/alias/internal/sheet"
)

// A jsonFault is a syntax error, with its place.
type jsonFault struct {
	spot
	message string
}

// parseJSON builds the same nodes as parseYAML, which cannot stand in for it:
// YAML's parser refuses JSON's \/, its surrogate pairs and some of its tabs.
func parseJSON(text []byte) (*yaml.Node, *jsonFault) {
	p := jsonParser{text: text, plain: jsonc.ToJSON(text)[:len(text)], at: spot{1, 1}}
	if !json.Valid(p.plain) {
		err := json.Unmarshal(p.plain, new(json.RawMessage))
		var syntax *json.SyntaxError
		if errors.As(err, &syntax) {
			// The offset counts the bytes read, which end in or after the faulty character.
			last := max(0, int(syntax.Offset)-1)
			for last > 0 && !utf8.RuneStart(text[last]) {
				last--
			}
			p.moveTo(last)
		}
		message := "this is not valid JSON: " + err.Error()
		if strings.Contains(message, "exceeded max depth") {
			message = tooDeep
		} else if r, size := utf8.DecodeRune(text[p.offset:]); size > 1 {
			message = "this is not valid JSON: unexpected " + sheet.Quote(string(r))
		} else if r == '`' {
			message += "; remove the code fence"
		}
		return nil, &jsonFault{p.at, message}
	}
	return p.value(), nil
}

// stringLength measures the JSON string that text starts with, quotes included.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// A jsonParser walks text that is known to be valid.
type jsonParser struct {
	text, plain []byte // as written, for places; and without comments
	offset      int
	at          spot
}

func (p *jsonParser) moveTo(offset int) {
	for _, c := range p.text[p.offset:offset] {
		if c == '\n' {
			p.at = spot{p.at.line + 1, 1}
		} else if utf8.RuneStart(c) {
			p.at.column++
		}
	}
	p.offset = offset
}

// next moves to the next value or closing bracket, and returns its first byte.
func (p *jsonParser) next() byte {
	i := p.offset
	for p.plain[i] <= ' ' || p.plain[i] == ',' || p.plain[i] == ':' {
		i++
	}
	p.moveTo(i)
	return p.plain[i]
}

func (p *jsonParser) value() *yaml.Node {
	first := p.next()
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.at.line, Column: p.at.column}
	rest, length := p.plain[p.offset:], 1
	switch first {
	case '{', '[':
		if n.Kind = yaml.MappingNode; first == '[' {
			n.Kind = yaml.SequenceNode
		}
		p.moveTo(p.offset + 1)
		for c := p.next(); c != '}' && c != ']'; c = p.next() {
			n.Content = append(n.Content, p.value())
		}
	case '"':
		length = stringLength(rest)
		n.Tag, n.Style, n.Value = "!!str", yaml.DoubleQuotedStyle, string(rest[1:length-1])
		if strings.Contains(n.Value, `\`) {
			_ = json.Unmarshal(rest[:length], &n.Value) // the whole text is valid
		}
	default:
		length = bytes.IndexAny(rest, ",]} \t\r\n") // the text ends in a newline
		n.Value = string(rest[:length])
		switch first {
		case 't', 'f':
			n.Tag = "!!bool"
		case 'n':
			n.Tag = "!!null"
		default:
			n.Tag = "!!float"
		}
	}
	p.moveTo(p.offset + length)
	return n
}
