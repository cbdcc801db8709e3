package sheet

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNumberSpellings(t *testing.T) {
	for cell, want := range map[string]float64{
		"007": 7, "+5": 5, "5.": 5, ".5": 0.5, "0.125": 0.125, "0,125": 0.125, "12,5": 12.5, "1234,567": 1234.567,
		"1e-6": 1e-6, "1,5E+03": 1500, "1.234e3": 1234, "12345678901234567890": 12345678901234567890,
		"25%": 0.25, "0.7 %": 0.007, "12,5%": 0.125, "250‰": 0.25, "2500‱": 0.25, "1e1%": 0.1, "２５％": 0.25,
		"1/128": 1.0 / 128, "1 / 1,000,000": 1e-6, "１／４": 0.25,
		"4,779,736": 4779736, "4.779.736": 4779736, "1,234.5": 1234.5, "1.234,5": 1234.5, "12,34,567": 1234567,
		"1 234": 1234, "1\u00a0234,5": 1234.5, "1\u202f234": 1234, "1'234.5": 1234.5, "1_000": 1000,
		"1 1/2": 1.5, "1 127/128": 255.0 / 128, "0   3/4": 0.75, "1 000/4000": 0.25, "1 500/3": 500,
	} {
		n, ok := ParseNumber(cell)
		require.True(t, ok, cell)
		assert.Equal(t, n.Point, n.Comma, cell)
		got, err := n.Point.Float()
		require.NoError(t, err, cell)
		assert.Equal(t, want, got, cell)
	}
}

func TestNotNumbers(t *testing.T) {
	for _, cell := range []string{
		"", "-", ".", "%", "e5", "1e", "5,", "125472s", "1.2.3", "1,23,4", "12 34", "1,234,56", "0,123,456", "2-4", "1/2/3", "1/", "5%%",
		"1/2%", "NaN", "Inf", "0x10", "1p3", "--1", "(5)", "$5", "١٢",
	} {
		_, ok := ParseNumber(cell)
		assert.False(t, ok, cell)
	}
}

func TestDates(t *testing.T) {
	for _, cell := range []string{"4-Feb", "04-Feb-26", "Feb-04", "Jan 28", "04. Feb", "2月4日", "2026年2月4日", "2026/2/4", "2026-02-04 00:00:00", "2/4/2026", "2/4/26", "04.02.2026", "02-04"} {
		assert.Contains(t, Damage(cell), "is a date", cell)
	}
	for _, cell := range []string{"2-4", "10-12", "1/128", "1.5", "2026", "1 + luck", "2000-3000"} {
		assert.Empty(t, Damage(cell), cell)
	}
}

// FuzzNumber holds the value of each reading against exact arithmetic.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1,234", "-1.234,5%", "1/3", "1 127/128", "1e-5‰", "１２"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		reading, ok := ParseNumber(cell)
		if !ok {
			return
		}
		for _, n := range []Number{reading.Point, reading.Comma} {
			got, err := n.Float()
			if err != nil || got == 0 {
				continue
			}
			parts := strings.Split(strings.NewReplacer("%", "/100", "‰", "/1000", "‱", "/10000").Replace(string(n)), "/")
			exact, subnormal := big.NewRat(1, 1), math.Abs(got) < 1e-300
			for i, part := range parts {
				x, ok := new(big.Rat).SetString(part)
				require.True(t, ok, "%q gave %q", cell, n)
				rounded, _ := x.Float64()
				subnormal = subnormal || math.Abs(rounded) < 1e-300
				if i > 0 {
					x.Inv(x)
				}
				exact.Mul(exact, x)
			}
			if want, _ := exact.Float64(); !subnormal {
				require.InEpsilon(t, want, got, 1e-15, cell)
			}
		}
	})
}
