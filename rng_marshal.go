package alias

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A saved Rand is the magic, the version, the number of words already read from
// the current step, the eight lanes before that step, the side generator, and a
// checksum of all that. Nothing in it depends on the size of the buffer.
const (
	savedMagic   = "alias"
	savedVersion = 1
	savedHeader  = len(savedMagic) + 2
	savedSize    = savedHeader + (laneCount+1)*4*8 + crc32.Size
)

// MarshalBinary returns r's place in its stream, in a form that every later
// release can read. It never fails.
func (r Rand) MarshalBinary() ([]byte, error) {
	r.seedIfZero()
	stepsAhead := (-r.ahead + stepWords - 1) / stepWords
	data := append(make([]byte, 0, savedSize), savedMagic...)
	data = append(data, savedVersion, byte(stepsAhead*stepWords+r.ahead))
	put := func(x xoshiro) {
		for _, s := range x {
			data = binary.LittleEndian.AppendUint64(data, s)
		}
	}
	for lane := range laneCount {
		x := r.lanes.get(lane)
		for range stepsAhead {
			x = x.previous()
		}
		put(x)
	}
	put(r.side)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalBinary restores what [Rand.MarshalBinary] saved.
// On an error, r is unchanged.
func (r *Rand) UnmarshalBinary(data []byte) error {
	if len(data) < savedHeader || string(data[:len(savedMagic)]) != savedMagic {
		return errors.New("alias: not a saved Rand")
	}
	version, read := data[savedHeader-2], int(data[savedHeader-1])
	if version != savedVersion {
		return fmt.Errorf("alias: saved Rand has version %d, and this release reads version %d", version, savedVersion)
	}
	if len(data) != savedSize {
		return fmt.Errorf("alias: saved Rand has %d bytes, want %d", len(data), savedSize)
	}
	body, checksum := data[:savedSize-crc32.Size], data[savedSize-crc32.Size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(checksum) {
		return errors.New("alias: saved Rand is damaged: wrong checksum")
	}
	if read >= stepWords {
		return fmt.Errorf("alias: saved Rand is damaged: word %d of a step of %d", read, stepWords)
	}
	var generators [laneCount + 1]xoshiro
	for i := range generators {
		for j := range generators[i] {
			generators[i][j] = binary.LittleEndian.Uint64(body[savedHeader+32*i+8*j:])
		}
		if generators[i] == (xoshiro{}) {
			return fmt.Errorf("alias: saved Rand is damaged: generator %d is all zeros", i)
		}
	}
	for lane := range laneCount {
		r.lanes.set(lane, generators[lane])
	}
	r.side = generators[laneCount]
	r.refill()
	r.ahead += read
	return nil
}

// MarshalText returns the binary form in base64, which is how a Rand appears in
// JSON, whether it is held by pointer or by value.
func (r Rand) MarshalText() ([]byte, error) {
	data, err := r.MarshalBinary()
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// UnmarshalText restores what [Rand.MarshalText] saved.
// On an error, r is unchanged.
func (r *Rand) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("alias: not a saved Rand: %w", err)
	}
	return r.UnmarshalBinary(data)
}
