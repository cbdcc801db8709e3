package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/timing"
)

// A rival that drew the wrong items could be as fast as it liked.
func TestEveryRivalDrawsByWeight(t *testing.T) {
	weights := []float64{0.01, 0.05, 0.24, 0.70}
	for _, s := range []sampler{
		batchDraws, portableDraws, singleDraws, tunedScalar,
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
	require.NoError(t, run(&out, "^single/uniform 8$", 2, true, ""))
	assert.Len(t, regexp.MustCompile(`(?m)^BenchmarkAlias/single/uniform_8/by=\w+\t1\t[\d.]+ ns/op$`).FindAllString(out.String(), -1), 4)
	assert.ErrorContains(t, run(&out, "no such thing", 2, true, ""), "no contest matches")
}

func TestTablesGoIntoTheDocs(t *testing.T) {
	table := markdown(suite{unit: "draw"}, []row{{"small", []timing.Result{
		{Name: "ours", Rounds: []float64{1, 2, 9}},
		{Name: "theirs", Rounds: []float64{30, 40, 90}},
	}}})
	page, err := replaceSections("a\n<!-- peers -->\nold\n<!-- end -->\nb", map[string]string{"peers": table})
	require.NoError(t, err)
	assert.Equal(t, "a\n<!-- peers -->\n\n| ns per draw | ours | theirs |\n|---|--:|--:|\n| small | **2.0** | 40 (20×) |\n\n<!-- end -->\nb", page)
	_, err = replaceSections("a", map[string]string{"peers": table})
	assert.ErrorContains(t, err, "no place for the peers section")
}
