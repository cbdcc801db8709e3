package main

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/lootfile"
	"github.com/alias/alias/loot/odds"
)

func oddsOf(t *testing.T, args ...string) map[string]itemOdds {
	t.Helper()
	byItem := make(map[string]itemOdds)
	for _, item := range fromJSON[oddsResult](t, succeed(t, append([]string{"odds", "--format", "json"}, args...)...)).Items {
		byItem[item.Item] = item
	}
	return byItem
}

func TestOdds(t *testing.T) {
	items := oddsOf(t, boss, "-t", "boss", "--var", "level=40", "--var", "luck=2")
	assert.InEpsilon(t, 0.95, items["gold"].Chance, 1e-12)
	assert.InEpsilon(t, 950, items["gold"].Mean, 1e-12)
	assert.InEpsilon(t, 0.95/2, items["blade"].Chance, 1e-12)
	assert.InEpsilon(t, 0.016052052, oddsOf(t, banner)["star"].Chance, 1e-7)
	assert.InEpsilon(t, 1-math.Pow(0.994, 10), oddsOf(t, banner, "--rolls", "10")["star"].Chance, 1e-9)

	assert.Equal(t, `Table boss. Exact odds per roll.

item             chance        odds  mean count
gold                95%  1 in 1.053         950  ████████████████████
potion           71.25%  1 in 1.404      0.7125  ███████████████
arrow            23.75%  1 in 4.211        4.75  █████
mount           0.0475%  1 in 2,105    0.000475  ▏
blade (屠龙刀)       0%       never           0
`, succeed(t, "odds", boss, "-t", "boss"))
	assert.Equal(t, "item,name,chance,mean\npotion,potion,0.75,0.75\narrow,arrow,0.25,5\n",
		succeed(t, "odds", boss, "-t", "common", "--format", "csv"))
}

func TestOddsOfASavedPlayer(t *testing.T) {
	rules := edited(t, counter, "1000000000", "10")
	state := filepath.Join(t.TempDir(), "player.json")
	succeed(t, "roll", rules, "-n", "7", "--state", state)
	saved := readFile(t, state)

	assert.Zero(t, oddsOf(t, rules, "--state", state, "--rolls", "2")["jackpot"].Chance)
	assert.InDelta(t, 1, oddsOf(t, rules, "--state", state, "--rolls", "3")["jackpot"].Chance, 1e-12)
	assert.Contains(t, succeed(t, "odds", rules, "--state", state, "--until", "jackpot", "--format", "json"), `{"p50":3,"p90":3,"p99":3,"most":3}`)
	succeed(t, "simulate", rules, "--state", state, "-n", "1000", "--seed", "1")
	assert.Equal(t, saved, readFile(t, state))
}

func TestRollsNeeded(t *testing.T) {
	args := []string{"odds", boss, "-t", "common", "--until", "arrow"}
	assert.Contains(t, succeed(t, args...), "50%  90%  99%   at most  on average\n  3    9   17  no limit           4\n")
	assert.Contains(t, succeed(t, append(args, "--format", "json")...), `"rolls_needed":{"p50":3,"p90":9,"p99":17,"most":null}`)
	assert.Contains(t, succeed(t, append(args, "--format", "csv")...), "\narrow,arrow,0.25,5,3,9,17,,4,\n")
}

func TestOddsOutOfReach(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the limit on states")
	}
	t.Parallel()
	rules := edited(t, counter, "0%", "0.00001%")
	o := lots(t, "odds", rules)
	assert.Equal(t, exitFailed, o.status)
	assert.Regexp(t, "(?s)out of reach.*lots simulate", o.stderr)
	assert.Empty(t, o.stdout)
}

func TestSimulate(t *testing.T) {
	args := []string{"simulate", boss, "-t", "common", "-n", "100000", "--seed", "5"}
	assert.Contains(t, succeed(t, args...), "Agrees: every item")
	assert.Contains(t, succeed(t, append(args, "-n", "50")...), "Too few rolls to tell for 2 of the 2 rows.")
	assert.Len(t, fromCSV(t, succeed(t, append(args, "--format", "csv")...)), 3)

	one := succeed(t, append(args, "--format", "json", "--workers", "1")...)
	assert.Equal(t, one, succeed(t, append(args, "--format", "json", "--workers", "3")...))
	arrow := fromJSON[struct {
		Items []struct{ Chance, Mean odds.Estimate }
	}](t, one).Items[1]
	assert.InEpsilon(t, 0.25, arrow.Chance.Expected, 1e-12)
	assert.InEpsilon(t, 5, arrow.Mean.Observed, 0.03)
	assert.Less(t, arrow.Mean.Low, arrow.Mean.High)
}

// Sound rules disagree only by chance, so this looks for a seed that raises a false alarm.
func TestSimulateFailsOnDisagreement(t *testing.T) {
	list := tempFile(t, "coin.csv", "item,weight\na,1\nb,1\nc,1\n")
	set, err := lootfile.Load(list)
	require.NoError(t, err)
	roller, err := set.Roller("coin")
	require.NoError(t, err)
	sim := odds.Simulation{Rolls: 200, Workers: 1}
	for ; ; sim.Seed++ {
		require.Less(t, sim.Seed, uint64(100_000), "no false alarm")
		report, err := odds.Simulate(t.Context(), odds.Query{Roller: roller}, sim)
		require.NoError(t, err)
		if report.Verdict == odds.Disagrees {
			break
		}
	}
	t.Log(sim.Seed)

	page := filepath.Join(t.TempDir(), "report.html")
	for format, want := range map[string]string{"text": "Disagrees for ", "json": `"verdict":"disagrees"`, "csv": ",disagrees\n"} {
		o := lots(t, "simulate", list, "-n", "200", "--seed", strconv.FormatUint(sim.Seed, 10), "--format", format, "--html", page)
		assert.Equal(t, exitFailed, o.status)
		assert.Contains(t, o.stdout, want)
		assert.Equal(t, "lots: the rolls disagree with the exact odds\n", o.stderr)
	}
	assert.Contains(t, readFile(t, page), "Disagrees for ")
}

func TestHTML(t *testing.T) {
	page := filepath.Join(t.TempDir(), "report.html")
	args := []string{"simulate", banner, "-n", "10000", "--seed", "1", "--html"}
	assert.Contains(t, succeed(t, append(args, page)...), "Table banner")
	html := readFile(t, page)
	for _, want := range []string{"星辉剑士", "1.6052%", "1 in 62.3", "Observed against expected", "<dt>Most attempts</dt><dd>90</dd>"} {
		assert.Contains(t, html, want)
	}
	assert.Equal(t, 2, strings.Count(html, "<figure"), "a curve for each track")
	assert.Equal(t, html, succeed(t, append(args, "-")...))

	html = succeed(t, "odds", hostile, "--html", "-")
	assert.Contains(t, html, "&lt;img id=injected")
	assert.NotRegexp(t, "<[a-z0-9]+ id=injected|<script|[\x1b\u202e]|Observed", html)
}
