package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/alias/alias/loot/lootfile"
)

// schemaJudge returns what an editor makes of a YAML or JSON text.
func schemaJudge(t *testing.T) func(text string) error {
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("loot.json", fromJSON[any](t, succeed(t, "schema"))))
	compiled, err := compiler.Compile("loot.json")
	require.NoError(t, err)
	return func(text string) error {
		var value any
		require.NoError(t, yaml.Unmarshal([]byte(text), &value), text)
		return compiled.Validate(withTextKeys(value))
	}
}

// withTextKeys turns keys such as a ramp's 60 into "60", as JSON has them.
func withTextKeys(value any) any {
	switch v := value.(type) {
	case map[any]any:
		object := make(map[string]any)
		for key, member := range v {
			object[fmt.Sprint(key)] = member
		}
		return withTextKeys(object)
	case map[string]any:
		for key, member := range v {
			v[key] = withTextKeys(member)
		}
	case []any:
		for i, member := range v {
			v[i] = withTextKeys(member)
		}
	}
	return value
}

func loadText(text string) error {
	_, err := lootfile.LoadFS(fstest.MapFS{"f.yaml": {Data: []byte(text)}})
	return err
}

func TestSchemaAcceptsEveryExample(t *testing.T) {
	judge, examples := schemaJudge(t), 0
	block := regexp.MustCompile("(?s)```(?:yaml|json)\n(.*?)```")
	for _, folder := range []string{"testdata", "../../examples", "../../loot/lootfile/testdata", "../../docs"} {
		require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			ext := filepath.Ext(path)
			if err != nil || !slices.Contains([]string{".yaml", ".json", ".md"}, ext) {
				return err
			}
			data, err := os.ReadFile(path)
			texts := []string{string(data)}
			if ext == ".md" {
				texts = nil
				for _, match := range block.FindAllStringSubmatch(string(data), -1) {
					texts = append(texts, match[1])
				}
			}
			for _, text := range texts {
				if strings.Contains(path, "examples") && ext == ".yaml" && !strings.Contains(path, "names-") || loadText(text) == nil { // the others are outputs, parts and translations
					examples++
					assert.NoError(t, judge(text), path)
				}
			}
			return err
		}))
	}
	assert.Greater(t, examples, 10)
}

// everyKey has each key of the format, and a mark at which to add one to each part.
const everyKey = `{version: 1, x-a: [1], vars: {n: 1, s: x, b: true},
 items: {a: {name: A, stack: false, tags: [t], value: 5, meta: 1 <item>}},
 pity: {p: {ramp: {2: 1%}, hard: 9, resets: [q] <track>}, q: {prd: true}},
 tables: {u: {groups: [{box: b, refill: true, entries: [{item: a, copies: 2}]}]}, t: {when: b, chance: 50%, groups: [
  {name: g, mode: pick, when: b, chance: 1/2, rolls: 1..n, unique: true, entries: [
   {item: a, chance: 5%, pity: p, count: 2-4, when: b}, {from: u, weight: 2 <entry>}] <group>}] <table>}} <file>}`

func TestSchemaHasTheLoadersKeys(t *testing.T) {
	judge, marks := schemaJudge(t), regexp.MustCompile(`<\w+>`)
	whole := marks.ReplaceAllString(everyKey, "")
	require.NoError(t, loadText(whole))
	require.NoError(t, judge(whole))

	var parsed struct {
		Definitions map[string]struct {
			Properties map[string]struct{ Description string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(schema), &parsed))
	for _, mark := range marks.FindAllString(everyKey, -1) {
		properties := parsed.Definitions[strings.Trim(mark, "<>")].Properties
		delete(properties, "$schema")
		// The loader lists the keys of a part when it meets one that it does not know.
		err := loadText(marks.ReplaceAllString(strings.Replace(everyKey, mark, ", zzzzzz: 1", 1), ""))
		require.Error(t, err)
		_, keys, _ := strings.Cut(err.Error(), " has ")
		assert.ElementsMatch(t, strings.Split(keys, ", "), slices.Collect(maps.Keys(properties)), mark)

		for key, property := range properties {
			assert.NotEmpty(t, property.Description, key)
			misspelled := marks.ReplaceAllString(strings.Replace(everyKey, mark, ", "+key+"e: 1", 1), "")
			assert.ErrorContains(t, loadText(misspelled), "unknown key", key)
			assert.ErrorContains(t, judge(misspelled), key+"e")
		}
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	judge := schemaJudge(t)
	group := func(keys string) string { return "tables: {t: {groups: [{" + keys + "}]}}" }
	for text, good := range map[string]bool{
		"[{name: ash, weight: 3}]":                          true,
		"{ash: 75%, oak: 25%}":                              true,
		`{"$schema": "x", "ash": 3}`:                        true,
		"vars:\n" + group("entries: [{item: 7}]"):           true,
		group("mode: All, entries: [{item: a}]"):            true,
		"{ash: 3, oak: -1}":                                 false,
		"{ash: 3, oak: many}":                               false,
		"tabels: {}":                                        false,
		"version: 2\n" + group("entries: [{item: a}]"):      false,
		"tables: {t: {}}":                                   false,
		group("entries: []"):                                false,
		group("mode: any, entries: [{item: a}]"):            false,
		group("entries: [sword]"):                           false,
		group("entries: [{weight: 1}]"):                     false,
		group("entries: [{item: a, from: t}]"):              false,
		group("entries: [{item: a, count: [2, 4]}]"):        false,
		group("entries: [{item: a, weight: -1}]"):           false,
		group("entries: [{item: a, weight: 1, chance: 1}]"): false,
	} {
		assert.Equal(t, good, loadText(text) == nil, "the loader on %s", text)
		assert.Equal(t, good, judge(text) == nil, "the schema on %s", text)
	}
}
