package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alias/alias/internal/timing"
)

// markdown returns a suite's table: nanoseconds, and beside each rival how many
// times as long as ours it took.
func markdown(s suite, rows []row) string {
	var rivals []string
	for _, r := range rows {
		for _, result := range r.results {
			if !slices.Contains(rivals, result.Name) {
				rivals = append(rivals, result.Name)
			}
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "| ns per %s | %s |\n|---|%s\n", s.unit, strings.Join(rivals, " | "), strings.Repeat("--:|", len(rivals)))
	for _, r := range rows {
		fmt.Fprintf(&b, "| %s |", r.name)
		for _, name := range rivals {
			switch result, ok := r.find(name); {
			case !ok:
				b.WriteString(" |")
			case name == r.results[0].Name:
				fmt.Fprintf(&b, " **%s** |", figure(result))
			default:
				fmt.Fprintf(&b, " %s (%s×) |", figure(result), timing.Ratio(r.results[0], result))
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

func (r row) find(name string) (timing.Result, bool) {
	for _, result := range r.results {
		if result.Name == name {
			return result, true
		}
	}
	return timing.Result{}, false
}

// figure prints a time, with a question mark if it is noisy.
func figure(r timing.Result) string {
	if r.Noisy() {
		return timing.Figure(r.Median()) + "?"
	}
	return timing.Figure(r.Median())
}
