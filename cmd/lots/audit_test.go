package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func receiptsOf(t *testing.T, table, times string, flags ...string) string {
	return succeed(t, append([]string{"roll", gacha, "-t", table, "-n", times, "--seed", "1", "--receipt", "-"}, flags...)...)
}

func audited(t *testing.T, log string, flags ...string) (auditResult, outcome) {
	t.Helper()
	o := lotsWithInput(t, log, append([]string{"audit", "-", gacha, "--format", "json"}, flags...)...)
	return fromJSON[auditResult](t, o.stdout), o
}

func TestAuditOfReceipts(t *testing.T) {
	log := receiptsOf(t, "pull", "3000") + receiptsOf(t, "ogre", "500") + receiptsOf(t, "ogre", "500", "--var", "level=60", "--seed", "2") + receiptsOf(t, "summer", "12")
	r, o := audited(t, log)
	assert.Equal(t, exitOK, o.status, o.stderr)
	assert.Equal(t, "too few rolls to tell", r.Verdict)
	assert.EqualValues(t, 4012, r.Receipts)
	require.Len(t, r.Tables, 3)
	assert.Equal(t, "ogre", r.Tables[0].Table)
	assert.InDelta(t, (0.025+0.25)/2, float64(r.Tables[0].Tags[0].Chance.Expected), 1e-12, "each roll has its own level")

	r, o = audited(t, log, "--table", "summer")
	assert.EqualValues(t, 12, r.Receipts)
	assert.Contains(t, o.stderr, "4,000 receipts of other tables skipped")
	assert.Contains(t, lotsWithInput(t, log, "audit", "-", gacha, "-t", "epic").stderr, `no receipt of table "epic"`)
	assert.Contains(t, lotsWithInput(t, log, "audit", "-", gacha).stdout, "Table pull, 3,000 receipts.")
	assert.Len(t, fromCSV(t, lotsWithInput(t, log, "audit", "-", gacha, "-t", "pull", "--format", "csv").stdout), 1+5+2)

	// Each of these receipts is sound, but no fair server has so few epics.
	var picked strings.Builder
	for _, line := range lines(log) {
		if !strings.Contains(line, `"item":"bow"`) {
			fmt.Fprintln(&picked, line)
		}
	}
	r, o = audited(t, picked.String())
	assert.Equal(t, exitFailed, o.status)
	assert.Equal(t, "disagrees", r.Verdict)
	assert.Zero(t, r.Rejected)
	assert.Contains(t, o.stderr, `the drops of table "pull" disagree`)
}

func TestAuditDoubtsARepeatedLog(t *testing.T) {
	log := strings.Repeat(receiptsOf(t, "epic", "2"), 2)
	r, o := audited(t, log)
	assert.Equal(t, exitFailed, o.status)
	assert.Equal(t, "unchecked", r.Verdict)
	assert.Len(t, r.Doubts, 1)
	o = lotsWithInput(t, log, "audit", "-", gacha)
	assert.Contains(t, o.stdout, "The verdict is in doubt")
	assert.Contains(t, o.stderr, "about 50% of the receipts repeat")
}

func TestAuditOfAServerThatLosesPity(t *testing.T) {
	var log string
	for seed := range 5 {
		log += receiptsOf(t, "pull", "40", "--seed", fmt.Sprint(seed))
	}
	o := lotsWithInput(t, log, "audit", "-", gacha)
	assert.Equal(t, exitOK, o.status)
	assert.Contains(t, o.stdout, "Saving of pity and boxes was not checked")

	named := strings.ReplaceAll(log, `"table":`, `"player":"ann","table":`)
	r, o := audited(t, named)
	assert.Equal(t, exitFailed, o.status)
	assert.EqualValues(t, 3, r.Links.Broken, "the second of the four losses finds every counter at 0")
	assert.EqualValues(t, 41, r.FirstBroken.Receipt)
	assert.Contains(t, o.stderr, `receipt 41 has the first broken link: player "ann" starts with track`)

	o = lotsWithInput(t, strings.Join(lines(named)[:40], "\n"), "audit", "-", gacha)
	assert.Equal(t, exitOK, o.status, o.stderr)
	assert.Contains(t, o.stdout, "was checked for 39 receipts, and failed for 0.")
}

func TestAuditOfAServerThatNeverSaves(t *testing.T) {
	for table, want := range map[string]string{"pull": "does not save pity", "summer": "does not save boxes"} {
		var log string
		for seed := range 120 {
			log += receiptsOf(t, table, "1", "--seed", fmt.Sprint(seed))
		}
		_, o := audited(t, log)
		assert.Equal(t, exitFailed, o.status)
		assert.Contains(t, o.stderr, want)
	}
}

func TestAuditOfRulesThatCanFail(t *testing.T) {
	rules := tempFile(t, "rules.yaml", "vars: {n: 0}\ntables: {t: {groups: [{entries: [{item: a}, {item: b}]}, {chance: 1e-9, entries: [{item: c, count: 1 / n}]}]}}")
	o := lotsWithInput(t, succeed(t, "roll", rules, "-n", "5", "--receipt", "-"), "audit", "-", rules)
	assert.Equal(t, exitFailed, o.status)
	assert.Contains(t, o.stdout, "The verdict is in doubt")
	assert.Regexp(t, `leaves out 5 of the 5 receipts of table "t".*division by zero`, o.stderr)
}

func TestAuditNamesBadReceiptsAndGoesOn(t *testing.T) {
	log := lines(receiptsOf(t, "epic", "100"))
	log[1] = strings.NewReplacer("bow", "sword", "fan", "sword").Replace(log[1])
	log[3] = strings.Replace(log[3], `"v1-`, `"v1-0`, 1)
	log[5] = log[5][:strings.Index(log[5], `"state":`)+len(`"state":`)] // the next line could be its state
	log[8] = log[8][:30]
	log[9] = "{}"
	log[99] = log[99][:100] + "x\n"
	r, o := audited(t, strings.Join(log, "\n"))
	assert.Equal(t, exitFailed, o.status)
	assert.Equal(t, "disagrees", r.Verdict)
	assert.Equal(t, []string{"sword"}, r.Impossible)
	var numbers []int64
	for _, rejected := range r.Rejections {
		numbers = append(numbers, rejected.Receipt)
	}
	assert.Equal(t, []int64{2, 4, 6, 9, 10, 100}, numbers)
	assert.EqualValues(t, 94, r.Tables[0].Rolls)
	assert.Regexp(t, `receipt 4: .*other rules(.|\n)*6 of 100 receipts did not replay\n.*has "sword" where the rules cannot`, o.stderr)

	_, o = audited(t, log[0]+"\n[INFO] restarted\n"+log[2])
	assert.Contains(t, o.stderr, "nothing after receipt 2 could be read")

	r, _ = audited(t, "# a comment\n"+log[0]+strings.Repeat("\nnoise", 999))
	assert.EqualValues(t, 1000, r.Rejected)
	assert.Len(t, r.Rejections, maxNamed)
}

func TestATornLastLineIsADoubtAndNoBadRoll(t *testing.T) {
	log := receiptsOf(t, "epic", "100")
	r, o := audited(t, log[:len(log)-30])
	assert.Equal(t, exitFailed, o.status)
	assert.Equal(t, "unchecked", r.Verdict)
	assert.Equal(t, []int64{99, 0}, []int64{r.Receipts, r.Rejected})
	assert.Contains(t, o.stderr, "receipt 100: the file ends in the middle of it, as after a kill")
}

func TestAuditOfTotals(t *testing.T) {
	r, o := audited(t, "item,count\nbow,50100\nfan,49900\nnothing,0\n", "-t", "epic", "--rolls", "1e5")
	assert.Equal(t, exitOK, o.status, o.stderr)
	assert.Equal(t, "agrees", r.Verdict)
	r, o = audited(t, "bow,52500\nsword,1\n", "-t", "epic", "--rolls", "1e5")
	assert.Equal(t, exitFailed, o.status)
	assert.Equal(t, []string{"sword"}, r.Impossible)
	assert.Contains(t, o.stderr, "taken never to have dropped: fan")

	rolled := succeed(t, "roll", gacha, "-t", "epic", "-n", "100", "--seed", "1", "--format", "csv")
	r, _ = audited(t, rolled, "-t", "epic", "--rolls", "100", "--item", "item", "--weight", "count")
	assert.EqualValues(t, 100, r.Tables[0].Items[0].Hits+r.Tables[0].Items[1].Hits, "rows of one item add up")

	const pulls = "witch,1315\nknight,655\nbow,6050\nfan,6050\ndust,1288950\n"
	r, o = audited(t, pulls, "-t", "pull", "--rolls", "1e5")
	assert.Equal(t, exitFailed, o.status)
	assert.Equal(t, "unchecked", r.Verdict)
	assert.Contains(t, o.stderr, "audit receipts")
	for _, players := range [][]string{nil, {"--players", "100"}} {
		_, o = audited(t, "bow,65000\nfan,65000\ndust,13050000\n", append(players, "-t", "pull", "--rolls", "1e6")...)
		assert.Equal(t, exitFailed, o.status, "a million pulls with no legend")
	}
	r, o = audited(t, pulls, "-t", "pull", "--rolls", "1e5", "--players", "10")
	assert.Equal(t, exitOK, o.status, o.stderr)
	assert.Contains(t, r.Assumes, "10 new players")
	assert.Contains(t, o.stderr, "this assumes that")
	r, _ = audited(t, pulls, "-t", "pull", "--rolls", "1e5", "--players", "1e4")
	assert.Equal(t, "disagrees", r.Verdict, "ten pulls never reach the legend's pity")

	assert.Contains(t, lotsWithInput(t, "bow,0.5\n", "audit", "-", gacha, "-t", "epic", "--rolls", "1").stderr, "want a whole number")
	assert.Contains(t, lotsWithInput(t, pulls, "audit", "-", gacha).stderr, "give --rolls N")
}

func TestAuditBlamesNoGameForTheOperatorsSlip(t *testing.T) {
	o := lotsWithInput(t, "Storm Bow,5\nfan,5\n", "audit", "-", gacha, "-t", "epic", "--rolls", "10")
	assert.Contains(t, o.stderr, `list it by its id, "bow"`)
	assert.Empty(t, o.stdout)

	var stdout, stderr strings.Builder
	log := io.MultiReader(strings.NewReader(receiptsOf(t, "epic", "3")), iotest.ErrReader(&fs.PathError{Err: errors.New("disk fault")}))
	assert.Equal(t, exitFailed, run(t.Context(), []string{"audit", "-", gacha}, log, &stdout, &stderr))
	assert.Equal(t, "lots: standard input: disk fault\n", stderr.String())
	assert.Empty(t, stdout.String())
}

// A watchedLog repeats some receipts, and notes the live heap each time round.
type watchedLog struct {
	strings.Reader
	text  string
	heaps []uint64
}

func (l *watchedLog) Read(p []byte) (int, error) {
	if l.Len() == 0 && len(l.heaps) < cap(l.heaps) {
		l.heaps = append(l.heaps, liveHeap())
		l.Reset(l.text)
	}
	return l.Reader.Read(p)
}

func TestAuditStreams(t *testing.T) {
	log := &watchedLog{text: receiptsOf(t, "pull", "1000"), heaps: make([]uint64, 0, 12)}
	run(t.Context(), []string{"audit", "-", gacha}, log, io.Discard, io.Discard)
	require.Len(t, log.heaps, 12)
	assert.Less(t, log.heaps[11], log.heaps[1]+100_000, "10,000 more receipts")
}

func FuzzAudit(f *testing.F) {
	const receipt = `{"version":1,"fingerprint":"FINGERPRINT","table":"epic","vars":{"level":1,"season":"winter"},` +
		`"state":{"version":2,"pity":{"epic":3},"boxes":{"summer":[{"item":"gem","count":"10","taken":1}]}},"words":["0000000000000000"],"drops":[{"item":"bow","count":1}]}`
	f.Add(receipt + "\n" + receipt[:90] + "\n" + strings.Replace(receipt, `"epic"`, `"summer"`, 1))
	f.Add("[" + receipt + "," + strings.Replace(receipt, "bow", `\u001b`, 1) + "]")
	f.Add("item,count\nbow,5\n\"\x1b\",1e3\n")
	set, err := newApp(f.Context(), nil, io.Discard, io.Discard).loadRules(gacha)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, log string) {
		log = strings.ReplaceAll(log, "FINGERPRINT", set.Fingerprint())
		for _, flags := range [][]string{nil, {"-t", "ogre", "--rolls", "10"}} {
			o := lotsWithInput(t, log, append([]string{"audit", "-", gacha}, flags...)...)
			require.Contains(t, []int{exitOK, exitFailed}, o.status)
			require.NotContains(t, o.stdout+o.stderr, "\x1b")
			require.NotEmpty(t, o.stdout+o.stderr)
		}
	})
}

// These rules state 3% and pay less, so they cannot be served. Their logs still open.
func TestRefusedRulesOpenForTheirLogs(t *testing.T) {
	rules := tempFile(t, "rules.yaml", "pity: {p: {hard: 10}}\ntables: {t: {groups: [{entries: [{item: a, chance: 3%}, {item: b, chance: 5%, pity: p}]}]}}")
	assert.Equal(t, exitFailed, lots(t, "roll", rules).status)
	set, err := newApp(t.Context(), nil, io.Discard, io.Discard).loadPastRules(rules)
	require.NoError(t, err)
	receipt := tempFile(t, "log.jsonl", `{"version":1,"fingerprint":"`+set.Fingerprint()+
		`","table":"t","vars":{},"state":{"version":1,"pity":{}},"words":["0000000000000000"],"drops":[{"item":"a","count":1}]}`)
	assert.Equal(t, "a\n", succeed(t, "replay", receipt, rules))
	succeed(t, "audit", receipt, rules)
	succeed(t, "audit", tempFile(t, "totals.csv", "item,count\na,3\nb,12\n"), rules, "--rolls", "100", "--players", "1")
}
