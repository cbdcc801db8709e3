package portable

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func wide(x float64) *big.Float { return new(big.Float).SetPrec(256).SetFloat64(x) }

// nearLog returns log(x) for x from ½ to 2, by the series of atanh.
func nearLog(x *big.Float) *big.Float {
	s := wide(0).Quo(wide(0).Sub(x, wide(1)), wide(0).Add(x, wide(1)))
	z, total := wide(0).Mul(s, s), wide(0)
	for k := 1.0; k < 80; k += 2 {
		total.Add(total, wide(0).Quo(s, wide(k/2)))
		s.Mul(s, z)
	}
	return total
}

var wideLn2 = nearLog(wide(2))

func wideLog(x *big.Float) *big.Float {
	mantissa := wide(0)
	exponent := x.MantExp(mantissa)
	if exponent == 1 {
		return nearLog(x)
	}
	return wide(0).Add(nearLog(mantissa), wide(0).Mul(wideLn2, wide(float64(exponent))))
}

// arguments returns positive numbers of every size, and numbers of either sign
// that are below 1 in size.
func arguments() (positive, small []float64) {
	r := rand.NewPCG(1, 2)
	positive = []float64{math.SmallestNonzeroFloat64, 0x1p-1022, math.MaxFloat64, 0.5, 2, seriesFrom, 2 * seriesFrom}
	small = []float64{seriesFrom - 1, 2*seriesFrom - 1, 0x1p-53 - 1}
	for i := range 500 {
		f := math.Ldexp(float64(r.Uint64()>>11|1<<52), -53-i%2*int(r.Uint64()%50))
		positive = append(positive, math.Float64frombits(r.Uint64()%(0x7ff<<52)), 1+f, 1-f)
		small = append(small, f, -f, math.Ldexp(f, -40))
	}
	return positive, small
}

func TestAccuracy(t *testing.T) {
	near := func(want *big.Float, got, tolerance, x float64) {
		t.Helper()
		relative, _ := wide(0).Quo(wide(0).Sub(wide(got), want), want).Float64()
		require.LessOrEqual(t, math.Abs(relative), tolerance, "at %x", x)
	}
	positive, small := arguments()
	for _, x := range positive {
		near(wideLog(wide(x)), Log(x), 0x1p-51, x)
	}
	for _, x := range small {
		want := wideLog(wide(0).Add(wide(1), wide(x)))
		near(want, Log1p(x), 0x1p-50, x)
		near(want.Sub(want, wide(x)), Log1pmx(x), 0x1p-47, x)
	}
}

func TestSpecialCases(t *testing.T) {
	for _, x := range []float64{1, 0, math.Copysign(0, -1), -1, -1e-320, math.Inf(1), math.Inf(-1), math.NaN()} {
		require.Equal(t, fmt.Sprint(math.Log(x)), fmt.Sprint(Log(x)), "at %v", x)
	}
}

// Seeded draws depend on these bits, so the digest never changes.
func TestGolden(t *testing.T) {
	var results []float64
	positive, small := arguments()
	for _, x := range positive {
		results = append(results, Log(x))
	}
	for _, x := range small {
		results = append(results, Log1p(x), Log1pmx(x))
	}
	data, err := binary.Append(nil, binary.LittleEndian, results)
	require.NoError(t, err)
	require.Equal(t, "d9ccd88fe593091e", fmt.Sprintf("%.8x", sha256.Sum256(data)))
}
