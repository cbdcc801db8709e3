// Package envelope wraps what users save in a magic, a version and a checksum.
package envelope

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// A Format is how one type is saved: its magic, its version, a body, and a
// checksum of all that.
type Format struct {
	Name, Magic string
	Version     byte
}

// The formats.
var (
	Rand    = Format{"Rand", "alias", 1}
	Table   = Format{"Table", "ALIAS-T", 1}
	Bank    = Format{"Bank", "ALIAS-B", 1}
	Sampler = Format{"Sampler", "ALIAS-S", 1}

	DynamicTable  = Format{"dynamic.Table", "ALIAS-D", 1}
	DynamicPicker = Format{"dynamic.Picker", "ALIAS-K", 1}
)

// Begin returns the start of a saved value, with room for a body of this size.
func (f Format) Begin(size int) []byte {
	data := make([]byte, 0, len(f.Magic)+1+size+crc32.Size)
	return append(append(data, f.Magic...), f.Version)
}

// Seal adds the checksum.
func Seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Open checks a saved value, and returns its body.
func (f Format) Open(data []byte) (body []byte, err error) {
	if !bytes.HasPrefix(data, []byte(f.Magic)) {
		for _, other := range []Format{Rand, Table, Bank, Sampler, DynamicTable, DynamicPicker} {
			if bytes.HasPrefix(data, []byte(other.Magic)) {
				return nil, fmt.Errorf("alias: not a saved %s, but a saved %s", f.Name, other.Name)
			}
		}
		return nil, fmt.Errorf("alias: not a saved %s", f.Name)
	}
	header, end := len(f.Magic)+1, len(data)-crc32.Size
	switch {
	case end < header:
		return nil, f.Damaged("cut short at %d bytes", len(data))
	case data[header-1] != f.Version:
		return nil, fmt.Errorf("alias: saved %s has version %d, and this release reads version %d", f.Name, data[header-1], f.Version)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, f.Damaged("wrong checksum for its %d bytes, which were changed or cut short", len(data))
	}
	return data[header:end], nil
}

// Damaged returns the error for a body that is not as it should be.
func (f Format) Damaged(format string, args ...any) error {
	return fmt.Errorf("alias: saved %s is damaged: %w", f.Name, fmt.Errorf(format, args...))
}

// ErrZero returns the error for saving a zero value.
func (f Format) ErrZero(constructor string) error {
	return fmt.Errorf("alias: cannot save a zero %s; make one with %s", f.Name, constructor)
}

// AsText turns the results of MarshalBinary into those of MarshalText.
func AsText(data []byte, err error) ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// FromText is UnmarshalText for what [AsText] made.
func (f Format) FromText(dst encoding.BinaryUnmarshaler, text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("alias: not a saved %s: %w", f.Name, err)
	}
	return dst.UnmarshalBinary(data)
}

// FromYAML is UnmarshalYAML, in the form that YAML decoders accept without an
// import. They call UnmarshalText only for a scalar, and would load a mapping such
// as {} as a zero value.
func (f Format) FromYAML(dst encoding.BinaryUnmarshaler, decode func(any) error) error {
	var text string
	if err := decode(&text); err != nil {
		return fmt.Errorf("alias: not a saved %s: %w", f.Name, err)
	}
	return f.FromText(dst, []byte(text))
}
