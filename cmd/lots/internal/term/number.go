package term

import (
	"math"
	"strconv"
	"strings"
)

// Count formats n with thousands separators.
func Count[N int | int64](n N) string { return group(strconv.FormatInt(int64(n), 10)) }

// Number formats x to five significant digits, keeping all of a whole part and
// dropping trailing zeros.
func Number(x float64) string { return significant(x, 5) }

// Percent formats the probability p. It adds digits rather than round a near
// miss to 100%, and only impossibility reads as 0%.
func Percent(p float64) string { return apartFrom("100", 100*p, 5) + "%" }

// OneIn formats the probability p as "1 in 2,000", or "never".
func OneIn(p float64) string {
	if p <= 0 {
		return "never"
	}
	return "1 in " + apartFrom("1", 1/p, 4)
}

// apartFrom adds digits until x no longer reads as round. It stops at ten, since a
// smaller difference is rounding in the calculation.
func apartFrom(round string, x float64, digits int) string {
	for digits < 10 && significant(x, digits) == round {
		digits++
	}
	return significant(x, digits)
}

func significant(x float64, digits int) string {
	abs := math.Abs(x)
	switch {
	case x == 0:
		return "0"
	case !(abs >= 1e-6 && abs < 1e15): // NaN too
		return strconv.FormatFloat(x, 'g', digits, 64)
	}
	decimals := max(0, digits-1-int(math.Floor(math.Log10(abs))))
	if decimals > 0 {
		x *= 1 + 1e-13 // a half rounds up, whichever way the last bits of a calculation fell
	}
	s := strconv.FormatFloat(x, 'f', decimals, 64)
	if decimals > 0 {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return group(s)
}

// group puts thousands separators into a decimal number.
func group(s string) string {
	end := strings.IndexByte(s, '.')
	if end < 0 {
		end = len(s)
	}
	for i := end - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
