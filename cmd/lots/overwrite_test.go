package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputsReplaceOnlyTheirOwnKind(t *testing.T) {
	written := func(args ...string) string {
		path := filepath.Join(t.TempDir(), "out")
		succeed(t, append(args, path)...)
		return readFile(t, path)
	}
	outputs := map[string][]string{
		"state":    {"roll", banner, "-n", "3", "--state"},
		"receipts": {"roll", banner, "-n", "3", "--receipt"},
		"page":     {"odds", banner, "--html"},
	}
	contents := map[string]string{
		"empty": "",
		"rules": `{"tables": {"u": {"groups": [{"entries": [{"item": "a"}]}]}}}`,
		"site":  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<title>Our game</title>",
		"notes": "remember the milk\n",
	}
	for kind, args := range outputs {
		contents[kind] = written(args...)
	}
	contents["receipts, then notes"] = contents["receipts"] + contents["notes"]

	for flagKind, args := range outputs {
		for kind, content := range contents {
			path := tempFile(t, "b.json", content)
			o := lots(t, append(args, path)...)
			if kind == flagKind || kind == "empty" && flagKind != "state" {
				assert.Equal(t, exitOK, o.status, o.stderr)
				continue
			}
			assert.NotEqual(t, exitOK, o.status, "%s over %s", flagKind, kind)
			assert.Contains(t, o.stderr, path)
			assert.Empty(t, o.stdout)
			requireOnly(t, path, content)
		}
	}
}

// requireOnly checks a file's content, and that nothing was left beside it.
func requireOnly(t *testing.T, path, content string) {
	t.Helper()
	require.Equal(t, content, readFile(t, path))
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, files, 1)
}

func symlink(t *testing.T, target string) string {
	t.Helper()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	return link
}

func TestOutputsAreJudgedThroughLinks(t *testing.T) {
	dir := t.TempDir()
	receipts := filepath.Join(dir, "receipts")
	for _, state := range []string{symlink(t, receipts), filepath.Join(symlink(t, dir), "receipts")} {
		o := lots(t, "roll", banner, "--state", state, "--receipt", receipts)
		assert.Equal(t, exitUsage, o.status)
		assert.NoFileExists(t, receipts)
	}
	rules := tempFile(t, "rules", readFile(t, boss))
	assert.Equal(t, exitUsage, lots(t, "odds", banner, "--html", symlink(t, rules)).status)
	requireOnly(t, rules, readFile(t, boss))
}

func TestRollsAtOnceLoseNothing(t *testing.T) {
	state, other, log := filepath.Join(t.TempDir(), "state"), filepath.Join(t.TempDir(), "other"), filepath.Join(t.TempDir(), "log")
	names := []string{state, symlink(t, state), other, other}
	var runs sync.WaitGroup
	for i := range 40 {
		runs.Go(func() {
			o := lots(t, "roll", counter, "-n", "50", "--state", names[i%4], "--receipt", log)
			assert.Equal(t, exitOK, o.status, o.stderr)
		})
	}
	runs.Wait()
	requireOnly(t, state, `{"version":1,"pity":{"rolls":1000}}`+"\n")
	requireOnly(t, other, readFile(t, state))
	assert.Len(t, lines(succeed(t, "replay", log, counter)), 2000)
}

// allocated returns the bytes that a run allocates in all, which bound its peak.
func allocated(t *testing.T, args ...string) uint64 {
	t.Helper()
	var before, after runtime.MemStats
	var stderr strings.Builder
	runtime.ReadMemStats(&before)
	require.Equal(t, exitOK, run(t.Context(), args, nil, io.Discard, &stderr), stderr.String())
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryIsOfTheOrderOfTheState(t *testing.T) {
	var counters strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&counters, `"track%d":1,`, i)
	}
	state := tempFile(t, "player.json", `{"version":1,"pity":{`+counters.String()+`"rolls":1}}`)
	assert.Less(t, allocated(t, "roll", counter, "-n", "3000", "--state", state), uint64(100<<20), "a copy for each roll takes 1.2 GB")
	assert.Equal(t, 3001, rollsIn(t, state))
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a sync.Pool keeps its content through one
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestRollTooLongToHoldIsRefused(t *testing.T) {
	name := strings.Repeat("n", 1000)
	rules := tempFile(t, "rules.yaml", fmt.Sprintf("items: {%s: {stack: false}}\ntables: {t: {groups: [{entries: [{item: %[1]s, count: 70000}]}]}}", name))
	for _, flags := range []string{"", "--format json", "--format csv", "--receipt -"} {
		o := lots(t, append([]string{"roll", rules, "--state", rules + ".state"}, strings.Fields(flags)...)...)
		assert.Equal(t, exitFailed, o.status)
		assert.Contains(t, o.stderr, "roll 1: too long")
		assert.Empty(t, o.stdout)
		requireOnly(t, rules, readFile(t, rules))
	}
}
