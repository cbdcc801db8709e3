// Package chisquare gives p-values to the engine's tests. They cannot import
// gonum, because go mod tidy would then download it for every user of the engine.
package chisquare

import "math"

// Survival returns the probability that a chi-square variable exceeds x. The
// degrees of freedom must be a whole number, and at least 1.
func Survival(x, freedom float64) float64 {
	if freedom < 1 || freedom != math.Trunc(freedom) {
		panic("chisquare: the degrees of freedom are not a positive whole number")
	}
	if x == 0 {
		return 1
	}
	// This is the regularized gamma function Q(freedom/2, x/2). It starts from
	// Q(0, h) = 0 or Q(½, h) = erfc(√h), and Q(a+1, h) = Q(a, h) + hᵃe⁻ʰ/Γ(a+1).
	h, a, q := x/2, 0.0, 0.0
	if math.Mod(freedom, 2) == 1 {
		a, q = 0.5, math.Erfc(math.Sqrt(h))
	}
	for ; a < freedom/2; a++ {
		logGamma, _ := math.Lgamma(a + 1)
		q += math.Exp(a*math.Log(h) - h - logGamma)
	}
	return q
}
