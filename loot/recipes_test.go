package loot_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/odds"
)

var (
	yamlBlock  = regexp.MustCompile("(?ms)^```yaml\n(.*?)^```")
	firstTable = regexp.MustCompile(`(?m)^tables:\n  (\w+):`)
	tableRow   = regexp.MustCompile(`(?m)^\| (.*) \|$`)
	codeSpan   = regexp.MustCompile("`([^`]+)`")
)

func TestRecipes(t *testing.T) {
	recipes := strings.Split(string(must(os.ReadFile("../docs/recipes.md"))), "\n## ")[1:]
	require.NotEmpty(t, recipes)
	for _, recipe := range recipes {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			rules := yamlBlock.FindStringSubmatch(recipe)[1]
			set, err := parse(rules)
			require.NoError(t, err)
			assert.Empty(t, set.Warnings())
			rows := tableRow.FindAllStringSubmatch(recipe, -1)
			require.Greater(t, len(rows), 1)
			columns := strings.Split(rows[0][1], " | ")
			for _, row := range rows[1:] {
				cells := strings.Split(row[1], "|")
				q := odds.Query{Roller: must(set.Roller(firstTable.FindStringSubmatch(rules)[1])), Vars: set.NewVars()}
				var goal odds.Goal
				for _, span := range codeSpan.FindAllStringSubmatch(cells[0], -1) {
					if name, value, ok := strings.Cut(span[1], "="); ok {
						require.NoError(t, q.Vars.Parse(name, value))
					} else {
						goal.Targets = append(goal.Targets, span[1])
					}
				}
				for i := 1; i < len(cells); i++ {
					if stated := strings.TrimSpace(cells[i]); stated != "" {
						assert.Equal(t, figure(t, columns[i], q, goal), stated, "%s of %s", columns[i], cells[0])
					}
				}
			}
		})
	}
}

// figure works out what the page should have in a column.
func figure(t *testing.T, column string, q odds.Query, goal odds.Goal) string {
	next, longRun := odds.Next, odds.LongRun
	id, isTag := strings.CutPrefix(goal.Targets[0], "tag:")
	if isTag {
		next, longRun = odds.NextByTag, odds.LongRunByTag
	}
	among := func(items []odds.Item, err error) odds.Item {
		require.NoError(t, err)
		return items[slices.IndexFunc(items, func(item odds.Item) bool { return item.ID == id })]
	}
	switch column {
	case "First roll":
		return fmt.Sprintf("%.4g%%", 100*among(next(t.Context(), q, 1)).Chance)
	case "Long run":
		return fmt.Sprintf("%.4g%%", 100*among(longRun(t.Context(), q)).Chance)
	case "Mean wait":
		return fmt.Sprintf("%.4g", must(odds.WaitForGoal(t.Context(), q, goal)).Mean)
	case "Longest wait":
		if most := must(odds.WaitForGoal(t.Context(), q, goal)).Most; !math.IsInf(most, 0) {
			return fmt.Sprint(most)
		}
		return "none"
	}
	var rolls int64
	must(fmt.Sscanf(column, "Count in %d", &rolls))
	return fmt.Sprintf("%.4g", among(next(t.Context(), q, rolls)).Mean)
}

func TestRulesInTheFormatsPageLoadWithoutWarnings(t *testing.T) {
	blocks := yamlBlock.FindAllStringSubmatch(string(must(os.ReadFile("../docs/loot-format.md"))), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		set, err := parse(block[1])
		require.NoError(t, err)
		assert.Empty(t, set.Warnings())
	}
}
