package alias

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// A form is how one type is saved: its magic, its version, a body, and a
// checksum of all that. docs/saving.md describes the bodies.
type form struct {
	name, magic string
	version     byte
}

var (
	randForm    = form{"Rand", "alias", 1}
	tableForm   = form{"Table", "ALIAS-T", 1}
	bankForm    = form{"Bank", "ALIAS-B", 1}
	samplerForm = form{"Sampler", "ALIAS-S", 1}
)

// begin returns the start of a saved value, with room for a body of this size.
func (f form) begin(size int) []byte {
	data := make([]byte, 0, len(f.magic)+1+size+crc32.Size)
	return append(append(data, f.magic...), f.version)
}

func seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// open checks a saved value, and returns its body.
func (f form) open(data []byte) (body []byte, err error) {
	if !bytes.HasPrefix(data, []byte(f.magic)) {
		for _, other := range []form{randForm, tableForm, bankForm, samplerForm} {
			if bytes.HasPrefix(data, []byte(other.magic)) {
				return nil, fmt.Errorf("alias: not a saved %s, but a saved %s", f.name, other.name)
			}
		}
		return nil, fmt.Errorf("alias: not a saved %s", f.name)
	}
	header, end := len(f.magic)+1, len(data)-crc32.Size
	switch {
	case end < header:
		return nil, f.damaged("cut short at %d bytes", len(data))
	case data[header-1] != f.version:
		return nil, fmt.Errorf("alias: saved %s has version %d, and this release reads version %d", f.name, data[header-1], f.version)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, f.damaged("wrong checksum for its %d bytes, which were changed or cut short", len(data))
	}
	return data[header:end], nil
}

func (f form) damaged(format string, args ...any) error {
	return fmt.Errorf("alias: saved %s is damaged: %w", f.name, fmt.Errorf(format, args...))
}

func (f form) errZero(constructor string) error {
	return fmt.Errorf("alias: cannot save a zero %s; make one with %s", f.name, constructor)
}

// asText turns the results of MarshalBinary into those of MarshalText.
func asText(data []byte, err error) ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, data), err
}

func (f form) fromText(dst encoding.BinaryUnmarshaler, text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("alias: not a saved %s: %w", f.name, err)
	}
	return dst.UnmarshalBinary(data)
}
