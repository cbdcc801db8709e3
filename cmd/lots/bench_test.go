package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
)

func TestBenchCoversEveryKernel(t *testing.T) {
	list := tempFile(t, "list.csv", "a,1\nb,2\nc,3\n")
	var samplers []string
	for _, id := range kernel.Available {
		samplers = append(samplers, id.String())
	}
	samplers = append(samplers, benchRival)

	report := fromJSON[struct {
		Machine struct{ Kernel string }
		Results []struct {
			Items   int
			Sampler string
			Time    float64 `json:"ns_per_draw"`
		}
	}](t, succeed(t, "bench", list, "--format", "json"))
	assert.Equal(t, alias.Kernel(), report.Machine.Kernel)
	require.Len(t, report.Results, len(samplers))
	for i, result := range report.Results {
		assert.Equal(t, 3, result.Items)
		assert.Equal(t, samplers[i], result.Sampler)
		assert.Positive(t, result.Time)
	}

	assert.Len(t, fromCSV(t, succeed(t, "bench", list, "--format", "csv")), 1+len(samplers))
	assert.Contains(t, succeed(t, "bench", list), "Kernel "+alias.Kernel())
	rounds := succeed(t, "bench", list, "--benchstat")
	assert.Equal(t, benchRounds, strings.Count(rounds, "BenchmarkAlias/n=3/by=tuned_scalar\t1\t"))
}
