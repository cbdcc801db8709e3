package loot

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// An Explanation is the steps of one roll, in order.
type Explanation []Step

// A Step is one thing that a roll considered or did.
type Step struct {
	Depth  int      `json:"depth"` // 0 for the table that was rolled
	Kind   StepKind `json:"kind"`
	Name   string   `json:"name"`
	Detail string   `json:"detail,omitempty"` // for people; the wording may change
	Chance float64  `json:"chance"`           // of a table, group or entry, with variables and pity applied
	Hit    bool     `json:"hit"`              // the table or group ran, the condition held, the entry hit
}

// A StepKind says what a [Step] is about, and so what its Name is.
type StepKind string

// The kinds of step.
const (
	StepTable     StepKind = "table"     // the table's name
	StepGroup     StepKind = "group"     // the group's name, or its number from 1
	StepCondition StepKind = "condition" // the expression
	StepRoll      StepKind = "roll"      // its number among the group's rolls
	StepEntry     StepKind = "entry"     // the item, "from" and the table, or "nothing"
	StepDrop      StepKind = "drop"      // the item
	StepNote      StepKind = "note"      // no name
)

// Explain replays a receipt as [Set.Replay] does, and lists each condition,
// effective chance and hit. It works from the receipt alone, so asking for an
// explanation cannot change a roll.
//
// In a group of over 100 entries it lists only the hits, and it stops with a
// note after 100,000 steps.
func (s *Set) Explain(r *Receipt) (Explanation, error) {
	trace := &tracer{plan: s.plan, frames: []frame{{}}}
	if _, _, err := s.replay(r, trace, nil); err != nil {
		return nil, err
	}
	return trace.steps, nil
}

// String returns a line for each step, indented by its depth.
func (e Explanation) String() string {
	const deepest = 200 // keeps the size linear
	var b strings.Builder
	for _, step := range e {
		b.WriteString(strings.Repeat("  ", min(max(step.Depth, 0), deepest)))
		b.WriteString(step.String())
		b.WriteByte('\n')
	}
	return b.String()
}

// String returns the step as one line, free of control characters.
func (s Step) String() string {
	either := func(yes, no string) string {
		if s.Hit {
			return yes
		}
		return no
	}
	name := printable(s.Name)
	line := string(s.Kind) + " " + name
	switch s.Kind {
	case StepTable, StepGroup:
		if s.Chance > 0 && s.Chance < 1 {
			line += ": " + percent(s.Chance) + either(", runs", ", skipped")
		} else if !s.Hit {
			line += ": skipped"
		}
	case StepCondition:
		line = "when " + name + ": " + either("true", "false")
	case StepEntry:
		line = name + ": " + percent(s.Chance) + either(", hit", "")
	case StepDrop:
		return line + " " + printable(s.Detail)
	case StepNote:
		return printable(s.Detail)
	}
	if s.Detail != "" {
		line += " (" + printable(s.Detail) + ")"
	}
	return line
}

func printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(s)
	}
	return s
}

// percent keeps enough digits that only certainty reads as 100%.
func percent(chance float64) string {
	if s := fmt.Sprintf("%.6g%%", 100*chance); s != "100%" || chance == 1 {
		return s
	}
	return fmt.Sprintf("%.15g%%", 100*chance)
}
