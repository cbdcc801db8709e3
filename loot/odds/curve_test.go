package odds

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func curves(t *testing.T, rules string) []Curve {
	t.Helper()
	all, err := Curves(t.Context(), query(t, rules))
	require.NoError(t, err)
	return all
}

func TestCurvesOfABanner(t *testing.T) {
	all := curves(t, banner)
	require.Len(t, all, 3)
	assert.Equal(t, Curve{"featured", "five", "featured", []float64{0.5, 1}, []float64{0.5, 1}, 1.5}, all[0])

	five := all[1]
	assert.Equal(t, []string{"five", "t", "five"}, []string{five.Track, five.Table, five.Entry})
	require.Len(t, five.Chance, 90)
	missed := 1.0
	for i := range 90 {
		chance := min(1, fiveStar(float64(i+1)))
		missed *= 1 - chance
		exact(t, chance, five.Chance[i])
		exact(t, 1-missed, five.Within[i])
	}
	exact(t, meanAttempts(fiveStar), five.Mean)

	exact(t, 0.994, all[2].Chance[9], "a forced entry marginals to a higher tier")
}

func TestCurvesWithoutAnEnd(t *testing.T) {
	c := curves(t, oneGroup("p: {ramp: {2: 1}}", "entries: [{item: a, weight: 1, pity: p}, {item: b, weight: 1000}]"))[0]
	exact(t, meanAttempts(func(a float64) float64 { return a / (a + 1000) }), c.Mean)
	assert.Less(t, c.Within[len(c.Within)-2], 0.9999)
	assert.GreaterOrEqual(t, c.Within[len(c.Within)-1], 0.9999)

	c = curves(t, oneGroup("p: {}", "entries: [{item: a, chance: 1e-12, pity: p}]"))[0]
	assert.Len(t, c.Chance, maxCurve)
	exact(t, 1e12, c.Mean)

	c = curves(t, oneGroup("p: {ramp: {2: 1}}", "entries: [{item: a, chance: 100%}, {item: starved, weight: 1, pity: p}]"))[0]
	assert.Equal(t, []float64{0}, c.Within)
	assert.True(t, math.IsInf(c.Mean, 1))

	assert.Empty(t, curves(t, boss))
}
