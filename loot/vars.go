package loot

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/spell"
)

// Vars holds a value for each variable of one [Set]. A roll only reads it, so
// goroutines may share one that nobody is changing. In a roll, a nil *Vars
// stands for the defaults.
//
// Make one with [Set.NewVars], or call [Vars.Reset] on the zero value.
type Vars struct {
	set *Set
	env expr.Env
}

// NewVars returns the set's variables at their defaults.
func (s *Set) NewVars() *Vars {
	v := new(Vars)
	v.Reset(s)
	return v
}

// Reset makes v the variables of s, at their defaults. It reuses v's memory, so
// a worker can keep one Vars across requests and reloads.
func (v *Vars) Reset(s *Set) {
	v.set, v.env = s, append(v.env[:0], s.made().defaults...)
}

func (v *Vars) lookUp(name string) (slot int, kind expr.Kind, err error) {
	if v.set == nil {
		return 0, 0, fmt.Errorf("%w %s: the Vars belong to no Set; use Set.NewVars", ErrUnknownVar, quote(name))
	}
	slot, ok := v.set.vars.slots[name]
	if !ok {
		return 0, 0, fmt.Errorf("%w %s%s", ErrUnknownVar, quote(name), spell.Hint(name, v.set.vars.sorted))
	}
	return slot, v.set.plan.Vars[slot].Kind, nil
}

// Set gives a variable a value, which must have the type of its default.
// A date must be written in the same form as those that the rules order it against.
// If there is no such variable, the error wraps [ErrUnknownVar].
func (v *Vars) Set(name string, value Value) error { return v.put(name, value, true) }

// put need not check the form of a date that a roll has already been made with.
func (v *Vars) put(name string, value Value, checkDate bool) error {
	slot, kind, err := v.lookUp(name)
	if err != nil {
		return err
	}
	if value.kind != kind {
		return fmt.Errorf("variable %s holds %v, not %v", quote(name), kind, value.kind)
	}
	if err = value.check(); err == nil && checkDate {
		err = expr.CheckDateForms(value.v.Text, v.set.dateForms[slot])
	}
	if err != nil {
		return fmt.Errorf("variable %s: %w", quote(name), err)
	}
	v.env[slot] = value.v
	return nil
}

// Parse is like [Vars.Set] for a value from a command line or a URL. It reads
// text by the variable's type: a number such as 40, 25% or 1/3, a boolean such
// as true or 0, or any text as it stands. It refuses 1-60 for a number, since that
// is more likely a range than a subtraction.
func (v *Vars) Parse(name, text string) error {
	_, kind, err := v.lookUp(name)
	if err != nil {
		return err
	}
	switch kind {
	case expr.Number:
		x, err := expr.Constant(text)
		if err != nil || dashedRange.MatchString(text) {
			return fmt.Errorf("variable %s holds a number, and %s is not one", quote(name), quote(text))
		}
		return v.Set(name, Number(x))
	case expr.Bool:
		b, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return fmt.Errorf("variable %s holds true or false, not %s", quote(name), quote(text))
		}
		return v.Set(name, Bool(b))
	}
	return v.Set(name, Text(text))
}

var dashedRange = regexp.MustCompile(`^\s*-?[\d.]+%?\s*-\s*-?[\d.]`)

// All returns the variables and their values, sorted by name.
func (v *Vars) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for slot, value := range v.env {
			if decl := &v.set.plan.Vars[slot]; !yield(decl.Name, Value{decl.Kind, value}) {
				return
			}
		}
	}
}

var errOtherVars = fmt.Errorf("the variables were %w; after a reload, call Vars.Reset with the new Set", ErrOtherRules)

func (s *Set) env(v *Vars) (expr.Env, error) {
	switch {
	case v == nil || v.set == nil:
		return s.defaults, nil
	case v.set == s:
		return v.env, nil
	}
	return nil, errOtherVars
}
