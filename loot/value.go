package loot

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// A Value is what a variable holds: a number, a text or a boolean.
// Values compare with ==, and the zero Value is the number 0. JSON and YAML write
// a Value as a plain number, string or boolean. Other encoders write its JSON.
type Value struct {
	kind expr.Kind
	v    expr.Value
}

// Number returns x as a Value. Variables accept only finite numbers.
func Number(x float64) Value {
	if x == 0 {
		x = 0 // drop the sign of -0
	}
	return Value{expr.Number, expr.Value{Num: x}}
}

// Text returns s as a Value. Variables accept only valid UTF-8, and refuse a
// text past a limit, which is 1,024 bytes or more.
func Text(s string) Value { return Value{expr.Text, expr.Value{Text: s}} }

// Bool returns b as a Value.
func Bool(b bool) Value {
	if b {
		return Value{expr.Bool, expr.Value{Num: 1}}
	}
	return Value{kind: expr.Bool}
}

// String returns the value in the form that [Vars.Parse] reads.
func (v Value) String() string {
	switch v.kind {
	case expr.Text:
		return v.v.Text
	case expr.Bool:
		return strconv.FormatBool(v.v.Num != 0)
	}
	return strconv.FormatFloat(v.v.Num, 'g', -1, 64)
}

// check refuses the values that a receipt could not hold, or a roll compare quickly.
func (v Value) check() error {
	if math.IsNaN(v.v.Num) || math.IsInf(v.v.Num, 0) {
		return fmt.Errorf("%v is not a finite number", v.v.Num)
	}
	if len(v.v.Text) > plan.MaxText {
		return fmt.Errorf("the text is %d bytes long; the limit is %d", len(v.v.Text), plan.MaxText)
	}
	if !utf8.ValidString(v.v.Text) {
		return fmt.Errorf("%q is not valid UTF-8", v.v.Text)
	}
	return nil
}

// MarshalJSON writes a JSON number, string or boolean.
func (v Value) MarshalJSON() ([]byte, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	if v.kind == expr.Text {
		return json.Marshal(v.v.Text)
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads a JSON number, string or boolean. A null has no effect.
func (v *Value) UnmarshalJSON(data []byte) error {
	var decoded any
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	return v.set(decoded)
}

// MarshalText returns the value's JSON, in which a text differs from a number.
func (v Value) MarshalText() ([]byte, error) { return asText(v) }

// UnmarshalText is like [Value.UnmarshalJSON]. An empty text has no effect.
func (v *Value) UnmarshalText(data []byte) error { return fromText(v, data) }

// MarshalYAML returns a float64, a string or a bool, for the common YAML packages.
func (v Value) MarshalYAML() (any, error) {
	return [...]any{expr.Number: v.v.Num, expr.Text: v.v.Text, expr.Bool: v.v.Num != 0}[v.kind], v.check()
}

// UnmarshalYAML reads a YAML number, string or boolean. A null or {} has no effect.
func (v *Value) UnmarshalYAML(unmarshal func(any) error) error {
	var decoded any
	if err := unmarshal(&decoded); err != nil {
		return err
	}
	switch x := reflect.ValueOf(decoded); {
	case x.Kind() == reflect.Map && x.Len() == 0: // what a Value without MarshalYAML was saved as
		return nil
	case x.CanInt() || x.CanUint():
		decoded = x.Convert(reflect.TypeFor[float64]()).Float()
	}
	return v.set(decoded)
}

func (v *Value) set(decoded any) error {
	switch x := decoded.(type) {
	case nil:
	case float64:
		*v = Number(x)
	case string:
		*v = Text(x)
	case bool:
		*v = Bool(x)
	default:
		return fmt.Errorf("a variable holds a number, a text or a boolean, not %.40s", fmt.Sprint(decoded))
	}
	return nil
}
