package sheet

import "slices"

// at returns values[i], or the zero value if there is none.
func at[T any](values []T, i int) (value T) {
	if 0 <= i && i < len(values) {
		return values[i]
	}
	return value
}

func count[T any](values []T, test func(T) bool) (n int) {
	for _, v := range values {
		if test(v) {
			n++
		}
	}
	return n
}

func all[T any](values []T, test func(T) bool) bool { return count(values, test) == len(values) }

func filter[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool { return !keep(v) })
}

// where returns those of the first n columns that pass a test.
func where(n int, test func(column int) bool) (columns []int) {
	for column := range n {
		if test(column) {
			columns = append(columns, column)
		}
	}
	return columns
}
