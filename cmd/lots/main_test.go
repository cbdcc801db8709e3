package main

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	monsters = "../../examples/monsters.csv"
	boss     = "testdata/boss.yaml"
	banner   = "testdata/banner.yaml"
	gacha    = "testdata/gacha.yaml"
	counter  = "testdata/counter.yaml"
	hostile  = "testdata/hostile.yaml"
)

// asCommand makes the test binary behave as lots, for tests that need a process.
const asCommand = "LOTS_TEST_AS_COMMAND"

// realSeed is put aside for the one test of it. Even sound rules fail one simulation in 1,000.
var realSeed = freshSeed

func fixedSeed() uint64 { return 1 }

func TestMain(m *testing.M) {
	freshSeed = fixedSeed
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type outcome struct {
	stdout, stderr string
	status         int
}

func lotsWithInput(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), status}
}

func lots(t *testing.T, args ...string) outcome { return lotsWithInput(t, "", args...) }

// succeed runs the command, requires status 0 and returns its output.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	o := lots(t, args...)
	require.Equal(t, exitOK, o.status, o.stderr)
	return o.stdout
}

func lines(s string) []string { return strings.Split(strings.TrimSuffix(s, "\n"), "\n") }

func fromJSON[T any](t *testing.T, s string) (v T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(s), &v), s)
	return v
}

func fromCSV(t *testing.T, s string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(s)).ReadAll()
	require.NoError(t, err)
	return rows
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// edited returns a copy of a file with each old text replaced by the new.
func edited(t *testing.T, path string, oldNew ...string) string {
	t.Helper()
	before := readFile(t, path)
	after := strings.NewReplacer(oldNew...).Replace(before)
	require.NotEqual(t, before, after)
	return tempFile(t, filepath.Base(path), after)
}

func TestFailures(t *testing.T) {
	rules := tempFile(t, "rules.yaml", readFile(t, banner))
	saved := filepath.Join(t.TempDir(), "saved.json")
	for _, c := range []struct {
		status  int
		message string
		args    []string
	}{
		{exitUsage, "give a command: draw, check", nil},
		{exitUsage, "did you mean draw?", []string{"drwa", "-n", "5"}},
		{exitUsage, `unknown command "csh"`, []string{"completion", "csh"}},
		{exitUsage, `unknown command "nosuch"`, []string{"help", "nosuch"}},
		{exitUsage, `unexpected argument "dice"`, []string{"help", "roll", "dice"}},
		{exitUsage, "missing LIST", []string{"draw"}},
		{exitUsage, `unexpected argument "5"`, []string{"draw", monsters, "5"}},
		{exitUsage, "unknown flag: --count", []string{"draw", monsters, "--count"}},
		{exitUsage, "want a whole number", []string{"draw", monsters, "-n", "-1"}},
		{exitUsage, "want a whole number", []string{"draw", monsters, "--seed", "x"}},
		{exitUsage, "want text, json or csv", []string{"draw", monsters, "--format", "xml"}},
		{exitUsage, "unknown encoding", []string{"check", "testdata", "--encoding", "klingon"}},
		{exitUsage, "the decimal mark must be", []string{"draw", monsters, "--decimal", "x"}},
		{exitUsage, "cannot be used together", []string{"draw", monsters, "--counts", "--distinct"}},
		{exitUsage, "missing PATH...", []string{"replay", "receipt"}},
		{exitUsage, "--table: boss, common", []string{"roll", boss}},
		{exitUsage, "want NAME=VALUE", []string{"roll", boss, "-t", "boss", "--var", "level"}},
		{exitUsage, "want a file name", []string{"roll", banner, "--state", ""}},
		{exitUsage, "needs a file", []string{"roll", banner, "--state", "-"}},
		{exitUsage, "--explain needs", []string{"roll", banner, "--explain", "--format", "csv"}},
		{exitUsage, "would overwrite", []string{"roll", banner, "--state", saved, "--receipt", saved}},
		{exitUsage, "would overwrite", []string{"roll", rules, "--receipt", rules}},
		{exitUsage, "would overwrite", []string{"simulate", "--html", rules, banner}},
		{exitUsage, "at least 1", []string{"odds", banner, "--rolls", "0"}},
		{exitUsage, "at least 1", []string{"simulate", banner, "--times", "0"}},
		{exitUsage, "would overwrite", []string{"odds", banner, "--publish", rules}},
		{exitUsage, "would overwrite", []string{"odds", banner, "--publish", saved, "--html", saved}},
		{exitUsage, "both want standard output", []string{"odds", banner, "--publish", "-", "--html", "-"}},
		{exitUsage, "no page is asked for", []string{"odds", banner, "--lang", "zh"}},
		{exitUsage, "want en, or zh", []string{"odds", banner, "--html", saved, "--lang", "zh-TW"}},
		{exitUsage, "can chart a range", []string{"odds", gacha, "-t", "ogre", "--var", "level=1..2", "--publish", saved}},
		{exitUsage, "can chart a range", []string{"simulate", gacha, "-t", "ogre", "--var", "level=1..2", "--html", saved}},
		{exitFailed, "--names takes YAML", []string{"odds", banner, "--publish", saved, "--names", banner}},
		{exitUsage, "go with --rolls", []string{"audit", "-", banner, "--players", "5"}},
		{exitUsage, "from 1 to 4", []string{"audit", "-", banner, "--players", "5", "--rolls", "4"}},
		{exitUsage, "at least 1", []string{"audit", "-", banner, "--rolls", "0"}},
		{exitFailed, "holds no receipt", []string{"audit", "-", banner}},
		{exitUsage, "only one argument", []string{"diff", "-", "-"}},
		{exitUsage, "only one argument", []string{"replay", "-", "-"}},
		{exitUsage, "want a percentage", []string{"diff", boss, boss, "--fail-above", "5"}},
		{exitFailed, "absent.csv", []string{"draw", "absent.csv"}},
		{exitFailed, "only 7 can be drawn", []string{"draw", monsters, "--distinct", "-n", "1e18"}},
		{exitFailed, `did you mean "boss"`, []string{"roll", boss, "-t", "bos"}},
		{exitFailed, `"lvl"`, []string{"odds", boss, "-t", "boss", "--var", "lvl=3"}},
		{exitFailed, `"high"`, []string{"odds", boss, "-t", "boss", "--var", "level=high"}},
		{exitFailed, `"lvl"`, []string{"diff", boss, boss, "--var", "lvl=3"}},
		{exitFailed, `"moon"`, []string{"odds", banner, "--until", "moon"}},
		{exitFailed, "absent.json", []string{"odds", banner, "--rolls", "1", "--state", "absent.json"}},
		{exitFailed, "cannot write", []string{"roll", banner, "--state", filepath.Join(saved, "no", "folder")}},
		{exitFailed, "not a regular file", []string{"simulate", banner, "--html", t.TempDir()}},
		{exitFailed, "holds no receipt", []string{"replay", "-", banner}},
		{exitFailed, "not a receipt", []string{"replay", banner, banner}},
	} {
		o := lots(t, c.args...)
		assert.Equal(t, c.status, o.status, c.args)
		assert.Contains(t, o.stderr, c.message, c.args)
		assert.Empty(t, o.stdout, c.args)
	}
	assert.Equal(t, readFile(t, banner), readFile(t, rules))
	assert.NoFileExists(t, saved)
}

func TestCSVQuoting(t *testing.T) {
	cells := []string{`a "b"`, "c,d", "e;f", " g ", "", "剑"}
	var row strings.Builder
	printCSV(&row, slices.Clone(cells)...)
	assert.Equal(t, [][]string{cells}, fromCSV(t, row.String()))
}

func TestCountSyntax(t *testing.T) {
	for text, want := range map[string]count{"0": 0, "010": 10, "1_000": 1000, "1,000,000": 1e6, "2.5e3": 2500, "9223372036854775807": 1<<63 - 1} {
		var got count
		require.NoError(t, got.Set(text))
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "1.5", "1,5", "1.25e1", "1e19", "1e999999999", "0x10", "1/1"} {
		assert.Error(t, new(count).Set(text), text)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	var manual string
	for _, page := range pages {
		manual += readFile(t, page)
	}
	for _, cmd := range new(app).commands() {
		help := succeed(t, cmd.Name(), "--help")
		assert.Contains(t, help, "Examples:")
		for _, name := range regexp.MustCompile(`--[a-z-]+`).FindAllString(cmd.Flags().FlagUsages(), -1) {
			assert.True(t, strings.Contains(manual, name), "the manual lacks lots %s %s", cmd.Name(), name)
		}
	}
	assert.Regexp(t, `^lots version \S+ go1\.`, succeed(t, "--version"))
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		assert.Contains(t, succeed(t, "completion", shell), "__complete")
	}
	assert.Equal(t, "boss\ncommon\n:4\n", succeed(t, "__complete", "roll", boss, "--table", ""))
	assert.Contains(t, succeed(t, "__complete", "odds", boss, "--var", ""), "level=\n")
	assert.Equal(t, ":4\n", succeed(t, "__complete", "roll", hostile, "--table", ""))
}

func TestUnseededRunsPrintTheirSeed(t *testing.T) {
	freshSeed = realSeed
	defer func() { freshSeed = fixedSeed }()
	for _, args := range [][]string{{"draw", monsters}, {"roll", banner}, {"simulate", boss, "-t", "common"}} {
		args = append(args, "-n", "200")
		first := lots(t, args...)
		seed := regexp.MustCompile(`seed (\d+)`).FindStringSubmatch(first.stderr)
		require.NotNil(t, seed, first.stderr)
		again := lots(t, append(args, "--seed", seed[1])...)
		assert.Equal(t, first.stdout, again.stdout)
		assert.NotContains(t, again.stderr, "seed")
		assert.NotContains(t, lots(t, args...).stderr, seed[0]+"\n")
	}
}

func TestNamesStayText(t *testing.T) {
	list := tempFile(t, "list.csv", "item,weight\n=1+1,1\n\"\x1b[31mred\u202e\",1\n")
	broken := tempFile(t, "broken.yaml", "version: 1\n\"\\e[2J\\u202e\": 1\n")
	receipts := filepath.Join(t.TempDir(), "receipts.jsonl")
	for _, args := range [][]string{
		{"draw", list, "-n", "50"},
		{"draw", list, "--counts"},
		{"draw", "\x1b[2J.csv"},
		{"check", hostile},
		{"check", broken},
		{"roll", hostile, "-n", "100", "--receipt", receipts},
		{"roll", hostile, "-n", "100", "--explain"},
		{"roll", hostile, "-n", "100", "--each"},
		{"replay", receipts, hostile},
		{"audit", receipts, hostile},
		{"audit", list, hostile, "--rolls", "2"},
		{"odds", hostile},
		{"odds", hostile, "--until", "two\nlines"},
		{"simulate", hostile, "-n", "1000", "--seed", "1"},
		{"diff", boss, hostile},
		{"diff", hostile, boss},
	} {
		for _, format := range []string{"text", "json", "csv"} {
			o := lots(t, append(args, "--format", format)...)
			all := o.stdout + o.stderr
			assert.NotEmpty(t, all)
			assert.NotContains(t, all, "two\nlines", args)
			assert.False(t, strings.ContainsFunc(all, func(r rune) bool {
				return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
			}), "%q as %s: %q", args, format, all)
			if format == "csv" {
				for _, cell := range slices.Concat(fromCSV(t, o.stdout)...) {
					assert.NotRegexp(t, `^[=+@-]`, cell, args)
				}
			}
		}
	}

	var items []string
	for _, item := range fromJSON[oddsResult](t, succeed(t, "odds", hostile, "--format", "json")).Items {
		items = append(items, item.Item)
	}
	assert.Subset(t, items, []string{"=1+1", "gnp\u202e.exe\u009b", "two\nlines"}, "JSON keeps names exactly")
}

var update = flag.Bool("update", false, "rewrite the sessions in the manual")

// Each command in these pages prints what stands below it, messages aside.
func TestManualSessions(t *testing.T) {
	for _, path := range []string{"../../docs/command.md", "../../docs/first-loot-table.md", "../../docs/odds.md"} {
		page := strings.ReplaceAll(readFile(t, path), "\r\n", "\n")
		_, rules, _ := strings.Cut(page, "```yaml\n")
		rules, _, _ = strings.Cut(rules, "```")
		files := strings.NewReplacer("examples/", "../../examples/", "chest.yaml", tempFile(t, "chest.yaml", rules))
		sessions := regexp.MustCompile("(?m)(^\\$ lots (.*)\n(?:lots: .*\n)*)([^$`]*[^$`\n]\n)").FindAllStringSubmatch(page, -1)
		require.NotEmpty(t, sessions)
		for _, session := range sessions {
			whole, head, command, want := session[0], session[1], session[2], session[3]
			args := strings.Fields(command)
			for i := range args {
				args[i] = files.Replace(args[i])
			}
			if got := succeed(t, args...); *update {
				page = strings.Replace(page, whole, head+got, 1)
				require.NoError(t, os.WriteFile(path, []byte(page), 0o644))
			} else {
				assert.Equal(t, want, got, "lots "+command)
			}
		}
	}
}
