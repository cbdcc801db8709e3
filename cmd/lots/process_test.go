//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// process returns lots as a real process, after a line of shell if there is one.
func process(t *testing.T, shell string, args ...string) (*exec.Cmd, *strings.Builder) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts the test binary again, which an emulator cannot")
	}
	if signal.Ignored(os.Interrupt) { // in a background job; a child would inherit that
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", shell + "\n" + `exec "$0" "$@"`, self}, args...)...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	stderr := new(strings.Builder)
	cmd.Stderr = stderr
	return cmd, stderr
}

// start starts cmd and returns its output, once there is some.
func start(t *testing.T, cmd *exec.Cmd) (*bufio.Reader, io.Closer) {
	t.Helper()
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _ = r.Close() })
	if cmd.Stderr == nil {
		cmd.Stderr = w
	} else {
		cmd.Stdout = w
	}
	require.NoError(t, cmd.Start())
	require.NoError(t, w.Close())
	out := bufio.NewReader(r)
	_, err = out.Peek(1)
	require.NoError(t, err)
	return out, r
}

func requireKilledBy(t *testing.T, cmd *exec.Cmd, sig syscall.Signal) {
	t.Helper()
	require.Error(t, cmd.Wait())
	require.Equal(t, sig, cmd.ProcessState.Sys().(syscall.WaitStatus).Signal())
}

func readAll(t *testing.T, r io.Reader) string {
	t.Helper()
	data, err := io.ReadAll(r)
	require.NoError(t, err)
	return string(data)
}

func TestClosedPipe(t *testing.T) {
	cmd, stderr := process(t, "", "draw", tempFile(t, "list.csv", "item,weight\na,1\nb,2\n"), "-n", "1e18", "--seed", "1")
	_, pipe := start(t, cmd)
	require.NoError(t, pipe.Close())
	require.NoError(t, cmd.Wait())
	assert.Len(t, lines(stderr.String()), 1, "only the kernel is named")

	dir := t.TempDir()
	cmd, stderr = process(t, "", endlessRolls(dir)...)
	_, pipe = start(t, cmd)
	require.NoError(t, pipe.Close())
	require.NoError(t, cmd.Wait())
	assert.Contains(t, stderr.String(), plural(requireSaved(t, dir, ""), "roll")+" saved")
}

func TestClosedPipeHidesNoFailure(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	for _, format := range []string{"text", "json", "csv"} {
		for _, args := range [][]string{{"diff", boss, banner, "--fail-above", "1%"}, {"check", boss, boss + "x"}} {
			cmd, _ := process(t, "", append(args, "--format", format)...)
			cmd.Stdout = w
			require.EqualError(t, cmd.Run(), "exit status 1")
		}
	}
	require.NoError(t, w.Close())
}

func TestOutputToFullDisk(t *testing.T) {
	dir := t.TempDir()
	for _, args := range [][]string{
		{"--help"},
		{"completion", "bash"},
		{"draw", monsters},
		{"draw", monsters, "-n", "1e18"},
		{"draw", monsters, "--counts"},
		{"check", boss},
		endlessRolls(dir),
		{"odds", banner, "--html", "-"},
		{"simulate", boss, "-t", "common", "-n", "10"},
		{"diff", boss, boss},
	} {
		cmd, stderr := process(t, "exec >/dev/full", args...)
		assert.EqualError(t, cmd.Run(), "exit status 1", args)
		assert.Equal(t, 1, strings.Count(stderr.String(), "cannot write the output: no space left on device"), stderr)
	}
	requireSaved(t, dir, "")
}

// A limit on file size makes writes fail part way, as a full disk does.
func TestFilesOnFullDisk(t *testing.T) {
	for _, blocks := range []string{"0", "500"} {
		dir := t.TempDir()
		cmd, stderr := process(t, "ulimit -f "+blocks, endlessRolls(dir)...)
		printed, err := cmd.Output()
		require.EqualError(t, err, "exit status 1")
		assert.Contains(t, stderr.String(), "cannot write "+dir)
		if blocks == "0" {
			assert.Empty(t, printed)
			assert.NoFileExists(t, filepath.Join(dir, "state"))
		} else {
			assert.Equal(t, len(lines(string(printed))), requireSaved(t, dir, string(printed)))
		}
	}

	state := filepath.Join(t.TempDir(), "state")
	succeed(t, "roll", counter, "--state", state)
	cmd, _ := process(t, "ulimit -f 0", "roll", counter, "--state", state)
	printed, err := cmd.Output()
	require.EqualError(t, err, "exit status 1")
	assert.Empty(t, printed, "a roll that cannot be saved is not shown")
	assert.Equal(t, 1, rollsIn(t, state))

	old := succeed(t, "odds", boss, "-t", "common", "--html", "-")
	page := tempFile(t, "report.html", old)
	cmd, _ = process(t, "ulimit -f 2", "odds", banner, "--html", page)
	require.EqualError(t, cmd.Run(), "exit status 1")
	requireOnly(t, page, old)
}

func TestRollTooLongForTheAddressSpace(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs terabytes of it")
	}
	for _, group := range []string{"entries: [{item: a, count: 9000000}]", "rolls: 3000000, entries: [{item: a}]", "entries: [{from: one, count: 1000001}]"} {
		rules := tempFile(t, "rules.yaml", "{items: {a: {stack: false}}, tables: {t: {groups: [{"+group+"}]}, one: {groups: [{entries: [{item: a}]}]}}}")
		for _, flag := range []string{"--format=json", "--explain", "--each", "--receipt=" + rules + ".jsonl"} {
			cmd, stderr := process(t, "ulimit -v 3000000; export MALLOC_ARENA_MAX=1", "roll", rules, "-t", "t", flag)
			printed, err := cmd.Output()
			require.EqualError(t, err, "exit status 1", stderr)
			assert.Regexp(t, "roll 1: .*too many", stderr)
			assert.Empty(t, printed)
			requireOnly(t, rules, readFile(t, rules))
		}
	}
}

func TestAppendedStreamsKeepTheirContent(t *testing.T) {
	old := succeed(t, "roll", banner, "--receipt", "-")
	log := tempFile(t, "log.txt", old)
	cmd, stderr := process(t, "exec >>"+log, "roll", banner, "-n", "2", "--receipt", "/dev/stdout")
	require.NoError(t, cmd.Run(), stderr)
	assert.True(t, strings.HasPrefix(readFile(t, log), old))
	assert.Len(t, lines(succeed(t, "replay", log, banner)), 3)

	log = tempFile(t, "log.txt", old)
	for shell, flag := range map[string]string{"exec 3>>": "--receipt=/dev/fd/3", "exec >>": "--state=/dev/stdout"} {
		cmd, _ = process(t, shell+log, "roll", banner, flag)
		require.Error(t, cmd.Run())
		requireOnly(t, log, old)
	}

	cmd, stderr = process(t, "exec >>"+log, "odds", banner, "--html", "/dev/stdout")
	require.NoError(t, cmd.Run(), stderr)
	requireOnly(t, log, old+succeed(t, "odds", banner, "--html", "-"))
}

func TestInterruptedRoll(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir := t.TempDir()
		cmd, _ := process(t, "", endlessRolls(dir)...)
		out, _ := start(t, cmd)
		require.NoError(t, cmd.Process.Signal(sig))
		printed := readAll(t, out)
		requireKilledBy(t, cmd, sig)
		assert.True(t, strings.HasSuffix(printed, "\n"))
		assert.Equal(t, len(lines(printed)), requireSaved(t, dir, printed))
	}
}

// Each round kills a run of the same player, a little later after its first output.
func TestKilledRoll(t *testing.T) {
	dir := t.TempDir()
	state, log := filepath.Join(dir, "state"), filepath.Join(dir, "receipts")
	saved := 0
	for round := range 30 {
		cmd, _ := process(t, "", endlessRolls(dir)...)
		out, _ := start(t, cmd)
		timer := time.AfterFunc(time.Duration(round*round)*20*time.Microsecond, func() { _ = cmd.Process.Kill() })
		shown := strings.Count(readAll(t, out), "\n")
		timer.Stop()
		requireKilledBy(t, cmd, syscall.SIGKILL)

		now := rollsIn(t, state)
		require.GreaterOrEqual(t, now, saved+shown, "what was shown is saved")
		require.Contains(t, readFile(t, log), fmt.Sprintf(`{"rolls":%d}`, now-1), "the state is not ahead of the log")
		files, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.LessOrEqual(t, len(files), 5, "the two files, their locks and one new state")

		succeed(t, "roll", counter, "--state", state, "--receipt", log)
		succeed(t, "replay", log, counter)
		require.NoError(t, os.Remove(log))
		saved = now + 1
		requireOnly(t, state, fmt.Sprintf(`{"version":1,"pity":{"rolls":%d}}`+"\n", saved))
	}
}

func TestInterruptedWhileNobodyReads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd, _ := process(t, "", endlessRolls(dir)...)
	out, _ := start(t, cmd)
	time.Sleep(300 * time.Millisecond) // for the pipe to fill; the test holds either way
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	requireKilledBy(t, cmd, syscall.SIGINT)
	requireSaved(t, dir, readAll(t, out))
}

func TestInterruptedWork(t *testing.T) {
	old := succeed(t, "odds", boss, "-t", "common", "--html", "-")
	page := tempFile(t, "report.html", old)
	for _, args := range [][]string{
		{"draw", monsters, "-n", "1e18", "--counts"},
		{"simulate", boss, "-t", "boss", "-n", "1e12", "--html", page},
	} {
		cmd, _ := process(t, "", args...)
		cmd.Stderr = nil // the seed shows that the work has begun
		start(t, cmd)
		require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
		requireKilledBy(t, cmd, syscall.SIGINT)
	}
	requireOnly(t, page, old)
}

func TestInterruptedWhileReading(t *testing.T) {
	cmd, _ := process(t, "", "draw", "-")
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = io.WriteString(stdin, strings.Repeat("a,1\n", 50_000)) // more than a pipe holds, so it is being read
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	requireKilledBy(t, cmd, syscall.SIGINT)
}
