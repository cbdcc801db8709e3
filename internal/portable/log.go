// Package portable has logarithms that give the same bits on every architecture,
// which those of package math do not. Seeded draws depend on each step of them:
// see docs/spec/counts.md.
//
// The conversions to float64 keep the compiler from fusing a product with a sum.
package portable

import "math"

const (
	// ln2High ends in enough zeros that its product with any exponent is exact.
	ln2High = 0x1.62e42fefp-1
	ln2Low  = math.Ln2 - ln2High

	// The series serves 1+f from a little under √½ up to twice that.
	seriesFrom     = 0x1.6ap-1
	seriesFromBits = 0x3fe6a << 44
)

// Log returns the natural logarithm of x, to a relative 2⁻⁵¹. Its special cases
// are those of [math.Log].
func Log(x float64) float64 {
	exponent := int64(0)
	if !(x >= 0x1p-1022 && x <= math.MaxFloat64) {
		switch {
		case x == 0:
			return math.Inf(-1)
		case x < 0:
			return math.NaN()
		case !(x < 1):
			return x
		}
		x, exponent = x*0x1p64, -64 // it was subnormal
	}
	bits := int64(math.Float64bits(x))
	shift := (bits - seriesFromBits) >> 52
	e, f := float64(exponent+shift), math.Float64frombits(uint64(bits-shift<<52))-1
	return float64(e*ln2High) + (f + (series(f) + float64(e*ln2Low)))
}

// Log1p returns log(1+x), to a relative 2⁻⁵⁰ however small x is.
func Log1p(x float64) float64 {
	if inSeries(x) {
		return x + series(x)
	}
	return Log(1 + x)
}

// Log1pmx returns log(1+x) - x for a finite x, without the cancellation that
// subtracting has near zero.
func Log1pmx(x float64) float64 {
	if inSeries(x) {
		return series(x)
	}
	return Log(1+x) - x
}

func inSeries(f float64) bool { return f >= seriesFrom-1 && f < 2*seriesFrom-1 }

// series returns log(1+f) - f.
//
// With s = f/(2+f), log(1+f) is 2·atanh(s) = 2s + s·(2s²/3 + 2s⁴/5 + …), and 2s
// is f - s·f. As s² is under 0.03, ten terms are enough. They are added in two
// chains, which run side by side.
func series(f float64) float64 {
	s := f / (2 + f)
	z := float64(s * s)
	w := float64(z * z)
	odd := 2.0/3 + float64(w*(2.0/7+float64(w*(2.0/11+float64(w*(2.0/15+float64(w*(2.0/19))))))))
	even := 2.0/5 + float64(w*(2.0/9+float64(w*(2.0/13+float64(w*(2.0/17+float64(w*(2.0/21))))))))
	return float64(s * (float64(z*odd) + float64(w*even) - f))
}
