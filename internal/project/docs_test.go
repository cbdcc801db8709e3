package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// files returns the text of the repository's files with this ending, by path.
func files(t *testing.T, ending string) map[string]string {
	texts := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case strings.HasSuffix(path, ending):
			data, err := os.ReadFile(path)
			texts[path] = string(data)
			return err
		}
		return nil
	}))
	require.NotEmpty(t, texts)
	return texts
}

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

// sources returns all the Go code, without indentation.
func sources(t *testing.T) (all []string) {
	for _, text := range files(t, ".go") {
		all = append(all, indentation.ReplaceAllString(text, ""))
	}
	return all
}

// Go code in the docs is a whole program, or lines of a file that is compiled anyway.
func TestCodeInDocsCompiles(t *testing.T) {
	code, blocks := sources(t), 0
	for path, page := range files(t, ".md") {
		for _, match := range regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindAllStringSubmatch(page, -1) {
			blocks++
			block := match[1]
			if strings.HasPrefix(block, "package main\n") {
				program := filepath.Join(t.TempDir(), "main.go")
				require.NoError(t, os.WriteFile(program, []byte(block), 0o666))
				goCommand(t, "build", "-o", os.DevNull, program)
				continue
			}
			lines := indentation.ReplaceAllString(block, "")
			found := slices.ContainsFunc(code, func(source string) bool { return strings.Contains(source, lines) })
			assert.True(t, found, "%s: no Go file has these lines:\n%s", path, block)
		}
	}
	assert.NotZero(t, blocks)
}

func TestLinksInDocsLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	dropped := regexp.MustCompile(`[^\pL\pN\n#_ -]`)
	for path, page := range pages {
		for _, match := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]+)?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			assert.NoError(t, err, path)
			if anchor := match[2]; anchor != "" {
				headings := strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(pages[filepath.Clean(target)]), ""), " ", "-")
				assert.True(t, strings.Contains(headings, "#-"+anchor[1:]+"\n"), "%s: no heading for %s", path, match[0])
			}
		}
	}
}

func TestArchitectureHasEveryArrow(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root, "docs", "architecture.md"))
	require.NoError(t, err)
	diagram := regexp.MustCompile("(?s)```mermaid\n(.*?)```").FindStringSubmatch(string(page))[1]
	label := regexp.MustCompile(`(\w+)\["([^<]+)<br>[^"]*"\]`)
	nodes := map[string]string{} // by import path
	for _, match := range label.FindAllStringSubmatch(diagram, -1) {
		nodes[strings.TrimSuffix(module+"/"+match[2], "/alias")] = match[1]
	}

	var drawn, imported []string
	for line := range strings.Lines(label.ReplaceAllString(diagram, "$1")) {
		chain := strings.Split(strings.TrimSpace(line), " --> ")
		for i, targets := range chain[1:] {
			for to := range strings.SplitSeq(targets, " & ") {
				drawn = append(drawn, chain[i]+" --> "+to)
			}
		}
	}
	sources(t) // so that go test notices when one changes
	for line := range strings.Lines(goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		for _, path := range paths[1:] {
			if from, to := nodes[paths[0]], nodes[path]; from != "" && to != "" {
				imported = append(imported, from+" --> "+to)
			}
		}
	}
	require.NotEmpty(t, imported)
	assert.ElementsMatch(t, imported, drawn)
}
