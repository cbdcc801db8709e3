package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/timing"
)

// A rival that drew the wrong items could be as fast as it liked.
func TestEveryRivalDrawsByWeight(t *testing.T) {
	weights := []float64{0.01, 0.05, 0.24, 0.70}
	for _, s := range []sampler{
		batchDraws, singleDraws, tunedScalar,
		encryptioPeer, weightedrandPeer, gonumPeer, linearScan, binarySearch, textbookAlias,
	} {
		dst, shares := make([]int, 200_000), make([]float64, len(weights))
		s.prepare(weights)(dst)
		for _, item := range dst {
			shares[item] += 1 / float64(len(dst))
		}
		assert.InDeltaSlice(t, weights, shares, 0.004, s.name)
	}
}

func TestRunPrintsForBenchstat(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out, options{only: "^single/uniform 8$", rounds: 2, patience: time.Millisecond, benchstat: true}))
	assert.Len(t, regexp.MustCompile(`(?m)^BenchmarkAlias/single/uniform_8/by=\w+\t1\t[\d.]+ ns/op$`).FindAllString(out.String(), -1), 4)
	assert.ErrorContains(t, run(&out, options{only: "no such thing", rounds: 2}), "no contest matches")
}

func TestTablesGoIntoTheDocs(t *testing.T) {
	table := markdown(suite{unit: "draw"}, []row{{"small", []timing.Result{
		{Name: "ours", Rounds: []float64{1.9, 2, 2.1}},
		{Name: "theirs", Rounds: []float64{30, 40, 90}},
	}}})
	page := fillSections("a\n<!-- peers/ -->\nold\n<!-- end -->\nb", func(pattern string) string { return pattern + "\n" + table })
	assert.Equal(t, "a\n<!-- peers/ -->\n\npeers/\n| ns per draw | ours | theirs |\n|---|--:|--:|\n| small | **2.00** | 40.0? (20×) |\n\n<!-- end -->\nb", page)
}

func TestThePagesNameRealContests(t *testing.T) {
	for _, name := range pages {
		page, err := os.ReadFile("../docs/" + name)
		require.NoError(t, err)
		// This suite is there only with the cpeers tag.
		_, err = contestsFor(strings.ReplaceAll(string(page), "<!-- native/", "<!-- peers/"))
		require.NoError(t, err, name)
	}
	assert.Len(t, must(choose(charted))[0].contests, len(tableSizes))

	_, err := contestsFor("<!-- gone/ -->\n<!-- end -->")
	assert.ErrorContains(t, err, "no contest matches")
	_, err = contestsFor("<!-- b -->\n<!-- end -->")
	assert.ErrorContains(t, err, "more than one suite")
}
