package dynamic

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/alias/alias/internal/envelope"
)

// The methods that save have value receivers, or an encoder would write {} for a
// field that is not a pointer.

// MarshalBinary returns t's weights and the state that its seeded draws depend on,
// in a form that every later release can read on any architecture. It never fails.
func (t Table) MarshalBinary() ([]byte, error) {
	return envelope.Seal(t.appendTo(envelope.DynamicTable.Begin(t.savedSize()))), nil
}

// UnmarshalBinary makes t the table that [Table.MarshalBinary] saved. The two draw
// the same items, and go on doing so after the same changes.
//
// The data need not be trusted: whatever loads draws exactly by its weights.
// On an error, t is unchanged.
func (t *Table) UnmarshalBinary(data []byte) error {
	body, err := envelope.DynamicTable.Open(data)
	if err != nil {
		return err
	}
	loaded, rest, err := readTable(body)
	if err == nil && len(rest) > 0 {
		err = fmt.Errorf("%d bytes are left over", len(rest))
	}
	if err != nil {
		return envelope.DynamicTable.Damaged("%w", err)
	}
	*t = *loaded
	return nil
}

// MarshalText returns the binary form in base64, which is how a Table appears in
// JSON, YAML and XML, whether it is held by pointer or by value.
func (t Table) MarshalText() ([]byte, error) { return envelope.AsText(t.MarshalBinary()) }

// UnmarshalText is [Table.UnmarshalBinary] for what [Table.MarshalText] saved.
func (t *Table) UnmarshalText(text []byte) error { return envelope.DynamicTable.FromText(t, text) }

// UnmarshalYAML loads the text form. Without it, a YAML decoder would take any
// mapping for an empty table.
func (t *Table) UnmarshalYAML(decode func(any) error) error {
	return envelope.DynamicTable.FromYAML(t, decode)
}

// IsZero reports whether t has no items. Without it, YAML's omitempty would leave
// out every table.
func (t Table) IsZero() bool { return t.Len() == 0 }

// MarshalBinary returns p's keys, its weights and the state that its seeded picks
// depend on, in a form that every later release can read on any architecture.
//
// Each key is saved as JSON. Saving fails if a key would not be equal once loaded,
// as happens with a pointer or a struct with unexported fields. Give such a type
// MarshalText and UnmarshalText methods, or use an id as the key.
func (p Picker[K]) MarshalBinary() ([]byte, error) {
	data := p.table.appendTo(envelope.DynamicPicker.Begin(p.table.savedSize()))
	for _, key := range p.keys {
		text, err := encodeKey(key)
		if err != nil {
			return nil, fmt.Errorf("dynamic: cannot save the key %v, of type %T: %w", key, key, err)
		}
		data = append(append(data, text...), '\n')
	}
	return envelope.Seal(data), nil
}

// UnmarshalBinary makes p the picker that [Picker.MarshalBinary] saved. The two
// pick the same keys, and go on doing so after the same changes.
//
// The data need not be trusted. On an error, p is unchanged.
func (p *Picker[K]) UnmarshalBinary(data []byte) error {
	format := envelope.DynamicPicker
	body, err := format.Open(data)
	if err != nil {
		return err
	}
	table, lines, err := readTable(body)
	if err != nil {
		return format.Damaged("%w", err)
	}
	if bytes.Count(lines, []byte{'\n'}) != table.Len() {
		return format.Damaged("its %d items do not have a key each", table.Len())
	}
	loaded := Picker[K]{table: *table, index: make(map[K]int)}
	for line := range bytes.Lines(lines) {
		if line[len(line)-1] != '\n' {
			return format.Damaged("%d bytes are left over", len(line))
		}
		key, err := decodeKey[K](line)
		if _, seen := loaded.index[key]; err == nil && seen {
			err = ErrDuplicateKey
		}
		if err != nil {
			return fmt.Errorf("dynamic: cannot load saved key %d as type %v: %w", loaded.Len(), reflect.TypeFor[K](), err)
		}
		loaded.index[key] = loaded.Len()
		loaded.keys = append(loaded.keys, key)
	}
	*p = loaded
	return nil
}

// MarshalText returns the binary form in base64, which is how a Picker appears in
// JSON, YAML and XML, whether it is held by pointer or by value.
func (p Picker[K]) MarshalText() ([]byte, error) { return envelope.AsText(p.MarshalBinary()) }

// UnmarshalText is [Picker.UnmarshalBinary] for what [Picker.MarshalText] saved.
func (p *Picker[K]) UnmarshalText(text []byte) error {
	return envelope.DynamicPicker.FromText(p, text)
}

// UnmarshalYAML loads the text form. Without it, a YAML decoder would take any
// mapping for an empty picker.
func (p *Picker[K]) UnmarshalYAML(decode func(any) error) error {
	return envelope.DynamicPicker.FromYAML(p, decode)
}

// IsZero reports whether p has no keys. Without it, YAML's omitempty would leave
// out every picker.
func (p Picker[K]) IsZero() bool { return p.Len() == 0 }

// encodeKey returns a key as one line of JSON, if it can be read back.
func encodeKey[K comparable](key K) ([]byte, error) {
	text, err := json.Marshal(&key) // the pointer has all the methods
	if err != nil {
		return nil, err
	}
	back, err := decodeKey[K](text)
	if err == nil && back != key {
		err = errors.New("JSON does not restore an equal key; give the type MarshalText and UnmarshalText methods")
	}
	return text, err
}

// decodeKey returns a key that is safe to use in a map, even with an error.
func decodeKey[K comparable](text []byte) (K, error) {
	var key, none K
	if err := json.Unmarshal(text, &key); err != nil {
		return none, err
	}
	if same := key; !reflect.ValueOf(&key).Elem().Comparable() || same != key {
		return none, errors.New("a map could not find it, because it holds a NaN, a slice or a map")
	}
	return key, nil
}
