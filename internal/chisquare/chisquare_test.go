package chisquare

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"
)

// Only tests import this package, so a user's go mod tidy does not read this file.
func TestSurvivalAgreesWithGonum(t *testing.T) {
	for _, freedom := range []float64{1, 2, 3, 4, 5, 29, 63, 100, 999, 6000, 8997, 20_000} {
		for deviations := -8.0; deviations <= 12; deviations += 0.5 {
			x := max(0, freedom+deviations*math.Sqrt(2*freedom))
			want := distuv.ChiSquared{K: freedom}.Survival(x)
			require.InEpsilon(t, want, Survival(x, freedom), 1e-9, "%v on %v degrees of freedom", x, freedom)
		}
	}
}

func TestSurvivalRefusesOtherDegreesOfFreedom(t *testing.T) {
	for _, freedom := range []float64{-1, 0, 2.5, math.NaN()} {
		require.Panics(t, func() { Survival(1, freedom) }, "%v", freedom)
	}
}
