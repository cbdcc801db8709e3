package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
				fmt.Fprintf(&b, " **%s** |", figure(result.Median()))
			default:
				fmt.Fprintf(&b, " %s (%s×) |", figure(result.Median()), figure(r.results[0].Speedup(result)))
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

// figure prints x with about as many digits as the noise leaves meaning in.
func figure(x float64) string {
	switch {
	case x < 2:
		return strconv.FormatFloat(x, 'f', 2, 64)
	case x < 20:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'f', 0, 64)
}

func writeDocs(folder string, sections map[string]string, svg string) error {
	path := filepath.Join(folder, "performance.md")
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page, err := replaceSections(string(old), sections)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := os.WriteFile(filepath.Join(folder, "img", "speed.svg"), []byte(svg), 0o666); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o666)
}

// replaceSections puts each section between its <!-- name --> and the next <!-- end -->.
func replaceSections(page string, sections map[string]string) (string, error) {
	const end = "<!-- end -->"
	for name, text := range sections {
		start := "<!-- " + name + " -->\n"
		before, rest, _ := strings.Cut(page, start)
		_, after, ok := strings.Cut(rest, end)
		if !ok {
			return "", fmt.Errorf("no place for the %s section", name)
		}
		page = before + start + "\n" + text + "\n" + end + after
	}
	return page, nil
}
