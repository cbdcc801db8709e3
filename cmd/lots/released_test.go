package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/released"
)

func TestFlagsAreKept(t *testing.T) {
	var features []string
	for _, cmd := range newApp(context.Background(), nil, io.Discard, io.Discard).rootCommand().Commands() {
		features = append(features, cmd.Name())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			features = append(features, strings.TrimSpace(cmd.Name()+" --"+f.Name+" "+f.Value.Type()+"="+f.DefValue))
			if f.Shorthand != "" {
				features = append(features, cmd.Name()+" -"+f.Shorthand+" is --"+f.Name)
			}
		})
	}
	require.NoError(t, released.Check("../../api/lots.txt", features))
}

func TestJSONFieldsAreKept(t *testing.T) {
	var features []string
	for _, output := range []struct {
		command string
		of      reflect.Type
	}{
		{"draw", reflect.TypeFor[drawResult]()},
		{"draw --counts", reflect.TypeFor[countsResult]()},
		{"check", reflect.TypeFor[checkResult]()},
		{"roll,replay", reflect.TypeFor[rollResult]()},
		{"odds", reflect.TypeFor[oddsResult]()},
		{"simulate", reflect.TypeFor[simulateResult]()},
		{"audit", reflect.TypeFor[auditResult]()},
		{"diff", reflect.TypeFor[diffResult]()},
		{"odds,simulate,diff --var NAME=A..B", reflect.TypeFor[sweepResults[struct{}]]()},
		{"bench", reflect.TypeFor[benchReport]()},
	} {
		features = append(features, jsonFields(output.command+" ", output.of)...)
	}
	require.NoError(t, released.Check("../../api/lots-json.txt", features))
}

// jsonFields returns the path and the kind of each value that a type encodes to,
// as in "odds .items[].chance number".
func jsonFields(path string, t reflect.Type) (fields []string) {
	switch {
	case t.Kind() == reflect.Pointer:
		return jsonFields(path, t.Elem())
	case t == reflect.TypeFor[figure]():
		return []string{path + " number or null"}
	case t.Implements(reflect.TypeFor[json.Marshaler]()):
		return []string{path + " " + t.String()}
	case t.Kind() == reflect.Slice:
		return jsonFields(path+"[]", t.Elem())
	case t.Kind() == reflect.Map:
		return jsonFields(path+".*", t.Elem())
	case t.Kind() == reflect.String, t.Kind() == reflect.Bool:
		return []string{path + " " + t.Kind().String()}
	case t.Kind() != reflect.Struct:
		return []string{path + " number"}
	case t.NumField() == 0:
		return []string{path + " object"}
	}
	for i := range t.NumField() {
		f := t.Field(i)
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); f.Anonymous && name == "" {
			fields = append(fields, jsonFields(path, f.Type)...)
		} else if f.IsExported() && name != "-" {
			fields = append(fields, jsonFields(path+"."+cmp.Or(name, f.Name), f.Type)...)
		}
	}
	return fields
}
