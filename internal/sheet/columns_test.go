package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnits(t *testing.T) {
	for want, units := range map[Number]string{
		"":        "|(kg)|(1/N)|(per kill)|(1/0)",
		"100":     "(%)|%|（百分比）|(百分制)|(0-100)|(percentage)|(out of 100)",
		"1000":    "(‰)|(千分比)|(per mille)|(1/1k)",
		"10000":   "(1/10000)|(1/10,000)|(1/10.000)|(1/10 000)|(1/10K)|(1/1e4)|(1/1万)|(/10000)|(per 10000)|(bp)|(萬分比)|(万分之一)|(10000=100%)",
		"100000":  "(十万分比)",
		"1000000": "(百万分比)|(ppm)|(1/1M)|(1/100万)",
	} {
		for unit := range strings.SplitSeq(units, "|") {
			assert.Equal(t, want, unitOf("chance "+unit), unit)
			assert.Equal(t, Chance, RoleOf("chance "+unit), unit)
		}
	}
}
