package binomial

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/chisquare"
)

// hats yields a hat for means from the least that has one to the greatest.
func hats(yield func(*hat) bool) {
	r := rand.New(rand.NewPCG(1, 1))
	for mean := 10.0; mean < 0x1p63; mean *= 1 + mean/(mean+300) {
		for _, p := range []float64{0.5, 0.49, r.Float64() / 2, 0.1, 1e-3, 1e-9, mean / 0x1p64 * 1.001} {
			if n := math.Ceil(mean / p); n < 0x1p64 && p <= 0.5 {
				var h hat
				if h.fit(uint64(n), p); !yield(&h) {
					return
				}
			}
		}
	}
}

func wide(n uint64) *big.Float { return new(big.Float).SetPrec(200).SetUint64(n) }

// logStep returns the logarithm of the probability of k+1 over that of k.
func logStep(h *hat, k uint64) float64 {
	p := big.NewFloat(h.p)
	up := wide(0).Mul(wide(h.n-k), p)
	down := wide(0).Mul(wide(k+1), wide(0).Sub(wide(1), p))
	excess, _ := up.Quo(up.Sub(up, down), down).Float64()
	return math.Log1p(excess)
}

func TestModeIsExact(t *testing.T) {
	check := func(h *hat) {
		product := wide(0).Mul(wide(0).Add(wide(h.n), wide(1)), big.NewFloat(h.p))
		mode, _ := product.Uint64()
		fraction, _ := product.Sub(product, wide(mode)).Float64()
		require.Equal(t, mode, h.mode, "%+v", h)
		require.InDelta(t, fraction, h.fraction, 0x1p-53, "%+v", h)
	}
	for h := range hats {
		check(h)
		h.fit(math.MaxUint64, h.p)
		check(h)
	}
}

func TestLogRatio(t *testing.T) {
	for h := range hats {
		require.Zero(t, h.logRatio(0))
		for _, deviations := range []float64{-9, -3, -1, 0.3, 2, 9} {
			d := math.Round(deviations * h.deviation)
			if !h.holds(d) {
				continue
			}
			// Add up the steps from the mode. Many steps lie on so smooth a curve
			// that Simpson's rule gives their sum.
			from, steps, want := h.mode+uint64(int64(min(d, 0))), uint64(math.Abs(d)), 0.0
			switch {
			case steps < 300:
				for k := range steps {
					want += logStep(h, from+k)
				}
			case h.deviation > 1e4:
				middle := logStep(h, from+(steps-1)/2) + logStep(h, from+steps/2)
				want = float64(steps) * (logStep(h, from) + 2*middle + logStep(h, from+steps-1)) / 6
			default:
				continue
			}
			tolerance := 1e-12
			if steps >= 300 {
				tolerance += 10 / (h.deviation * h.deviation)
			}
			require.InDelta(t, want*d/math.Abs(d), h.logRatio(d), tolerance, "%+v at %v", h, d)
		}
	}
}

// Rejection is exact if the hat is nowhere under the distribution, and the
// squeeze nowhere over it.
func TestHatCoversAndSqueezeIsCovered(t *testing.T) {
	for h := range hats {
		for u := -0.4995; u < 0.5; u += 0.0005 {
			offset, kept := math.Floor(h.bend(u)), 0.0
			if h.holds(offset) {
				kept = math.Exp(h.logRatio(offset)) / h.height(u)
			}
			if kept > 1 || h.squeezes(u, kept) {
				t.Fatalf("%+v keeps %v of the points at %v", h, kept, u)
			}
		}
	}
}

func TestDistribution(t *testing.T) {
	src := rand.NewPCG(2, 2)
	for _, c := range []struct {
		n uint64
		p float64
	}{
		{1, 0.3}, {3, 0.5}, {19, 0.5}, {20, 0.5}, {99, 0.1}, {101, 0.1}, {1000, 0.37}, {1e6, 1e-3}, {1e12, 1e-12}, {1e12, 1e-15},
		{math.MaxUint64, 1e-19}, {math.MaxUint64, 1e-18}, {math.MaxUint64, 1e-16},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			const draws = 200_000
			seen := map[uint64]float64{}
			for range draws {
				seen[Draw(src, c.n, c.p)]++
			}
			// Counts are pooled until 20 draws are expected of them.
			var chi2, bins, got, want float64
			gotLeft, wantLeft := float64(draws), float64(draws)
			logP := float64(c.n) * math.Log1p(-c.p)
			for k := uint64(0); wantLeft-want > 20+draws*math.Exp(logP); k++ {
				got, want = got+seen[k], want+draws*math.Exp(logP)
				logP += math.Log(float64(c.n-k) / float64(k+1) * c.p / (1 - c.p))
				if want >= 20 {
					chi2, bins = chi2+(got-want)*(got-want)/want, bins+1
					gotLeft, wantLeft, got, want = gotLeft-got, wantLeft-want, 0, 0
				}
			}
			chi2 += (gotLeft - wantLeft) * (gotLeft - wantLeft) / wantLeft
			require.Greater(t, chisquare.Survival(chi2, bins), 1e-4)
		})
	}
}

func normalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// Here the distribution is normal to 1e-8. Counts that had passed through a
// float64 would end in zeros.
func TestHugeCounts(t *testing.T) {
	src := rand.NewPCG(3, 3)
	for _, shift := range []int{1, 2, 9} {
		const draws, bins = 200_000, 64
		p, mean := math.Ldexp(1, -shift), uint64(1)<<(64-shift)
		var quantiles, endings [bins]float64
		for range draws {
			k := Draw(src, math.MaxUint64, p)
			quantiles[int(bins*normalCDF(float64(int64(k-mean))/math.Sqrt(0x1p64*p*(1-p))))]++
			endings[k%bins]++
		}
		for _, counts := range [][bins]float64{quantiles, endings} {
			chi2 := 0.0
			for _, count := range counts {
				chi2 += (count - draws/bins) * (count - draws/bins) / (draws / bins)
			}
			require.Greater(t, chisquare.Survival(chi2, bins-1), 1e-4, "p = %v", p)
		}
	}
}

func TestSmallUniformsKeepTheirBits(t *testing.T) {
	src, small := rand.NewPCG(4, 4), 0
	for range 1 << 22 {
		if u := uniform(src); u < 0x1p-16 {
			small++
			require.NotZero(t, math.Mod(u, 0x1p-53))
		}
	}
	require.InDelta(t, 64, small, 30)
}
