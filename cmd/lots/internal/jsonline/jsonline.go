// Package jsonline writes a value as one line of JSON that is harmless in a
// terminal, in memory that does not grow with its long lists.
package jsonline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/alias/alias/cmd/lots/internal/term"
)

// chunk is how many elements of a list are encoded at a time.
const chunk = 256

// A List is the content of an array that the value leaves empty.
type List struct {
	key   string
	write func(io.Writer) error
}

// ListOf returns the list for the field that is named key in JSON.
func ListOf[T any](key string, elements []T) List {
	return List{key, func(w io.Writer) error {
		separator := ""
		for part := range slices.Chunk(elements, chunk) {
			array, err := encode(part)
			if err == nil {
				_, err = fmt.Fprintf(w, "%s%s", separator, array[1:len(array)-len("]\n")])
			}
			if err != nil {
				return err
			}
			separator = ","
		}
		return nil
	}}
}

// Write writes v, with the lists filled in. They come in the order of their
// fields, each of which must encode as [].
func Write(w io.Writer, v any, lists ...List) error {
	line, err := encode(v)
	if err != nil {
		return err
	}
	for _, list := range lists {
		// Inside a string these quotes would be escaped, so this finds a field.
		field := `"` + list.key + `":[`
		at := bytes.Index(line, []byte(field+"]"))
		if at < 0 {
			panic("jsonline: no empty array " + list.key)
		}
		if _, err := w.Write(line[:at+len(field)]); err != nil {
			return err
		}
		if err := list.write(w); err != nil {
			return err
		}
		line = line[at+len(field):]
	}
	_, err = w.Write(line)
	return err
}

func encode(v any) ([]byte, error) {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return term.CleanJSON(line.Bytes()), err
}
