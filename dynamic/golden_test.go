package dynamic

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
)

// Each line has a case's first draws, a hash of all of them, and the word that
// follows. The inputs come from a Rand too, by exact operations only.
// Users replay their seeds in every release, so a line never changes.
func TestGoldenDraws(t *testing.T) {
	var out strings.Builder
	record := func(name string, items []int, r *alias.Rand) {
		hash := sha256.Sum256(fmt.Append(nil, items))
		fmt.Fprintf(&out, "%s %v %x %08x\n", name, items[:8], hash[:8], r.Uint32())
	}
	for _, c := range []struct {
		name   string
		n      int
		weight func(x uint64) float64
	}{
		{"few", 5, func(x uint64) float64 { return float64(x % 8) }},
		{"uniform", 1000, func(x uint64) float64 { return float64(x >> 11) }},
		{"zipf", 1000, func(x uint64) float64 { return 1 / float64(1+x%1000) }},
		{"large", 100_000, func(x uint64) float64 { return float64(1000 + x%20) }},
		{"subnormal", 50, func(x uint64) float64 { return math.Float64frombits(x % 300) }},
		{"any", 300, func(x uint64) float64 { return math.Float64frombits(x % (0x7ff << 52)) }},
	} {
		in, r := alias.NewStream(7, 1), alias.NewRand(7)
		weights := make([]float64, c.n)
		for i := range weights {
			weights[i] = c.weight(in.Uint64())
		}
		table := newTable(t, weights...)
		items := make([]int, 50_000)
		require.True(t, table.Fill(r, items))
		record(c.name+"/new", items, r)

		items = items[:10_000]
		for k := range items {
			var err error
			if weight := c.weight(in.Uint64()); k%100 == 99 {
				_, err = table.Append(weight)
			} else {
				err = table.Set(int(in.Uint64()%uint64(table.Len())), weight)
			}
			require.NoError(t, err)
			items[k], _ = table.Sample(r)
		}
		record(c.name+"/updated", items, r)

		// The picker grows, then loses most keys, so that it shrinks.
		var p Picker[int]
		for k := range items {
			key := int(in.Uint64() % 500)
			if removed := p.Remove(key); !removed && k < len(items)-1500 {
				require.NoError(t, p.Add(key, c.weight(in.Uint64())))
			}
			items[k], _ = p.Pick(r)
		}
		record(c.name+"/picker", items, r)
	}

	want, err := os.ReadFile("testdata/golden.txt")
	require.NoError(t, err)
	require.Equal(t, strings.ReplaceAll(string(want), "\r", ""), out.String())
}
