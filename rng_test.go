package alias

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/envelope"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/reference"
)

var _ rand.Source = (*Rand)(nil)

func TestEachLaneIsXoshiro(t *testing.T) {
	// The outputs of the authors' C code from the state 1, 2, 3, 4.
	want := []uint64{
		41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205,
		9973669472204895162, 14011001112246962877, 12406186145184390807, 15849039046786891736, 10450023813501588000,
	}
	kerneltest.Each(t, func(t *testing.T) {
		for lane := range laneCount {
			r := NewRand(1)
			r.lanes.set(lane, xoshiro{1, 2, 3, 4})
			for i := range len(want) * laneCount {
				if out := r.Uint64(); i%laneCount == lane {
					require.Equal(t, want[i/laneCount], out, "lane %d", lane)
				}
			}
		}
	})
}

func TestStreamIsAsDefined(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, id := range [][2]uint64{{0, 0}, {7, 0}, {7, 1}, {1 << 63, 1<<64 - 1}} {
			r, want := NewStream(id[0], id[1]), reference.NewStream(id[0], id[1])
			require.Equal(t, xoshiro(want.Side), r.side)
			for range 1000 { // three words a turn, so that Uint64 straddles the buffer's end
				require.Equal(t, want.Word(), r.Uint32())
				low := want.Word()
				require.Equal(t, uint64(low)|uint64(want.Word())<<32, r.Uint64())
			}
		}
	})
}

func TestZeroRandAndReseeding(t *testing.T) {
	var zero Rand
	assert.Equal(t, saved(t, NewRand(0)), saved(t, &zero))
	assert.Equal(t, NewRand(0).Uint64(), zero.Uint64())
	zero.Seed(5, 6)
	assert.Equal(t, saved(t, NewStream(5, 6)), saved(t, &zero))
}

func TestNeighboursAreUnrelated(t *testing.T) {
	const increment = 0x9e3779b97f4a7c15
	seen := map[uint64]bool{}
	for i := range uint64(40) {
		for _, r := range []*Rand{NewRand(i), NewRand((i + 1) * increment), NewStream(7, i+1), NewStream(7, (i+1)*increment)} {
			for _, row := range r.lanes {
				for _, state := range row {
					require.False(t, seen[state], "two lanes share a state word")
					seen[state] = true
				}
			}
		}
	}
	for _, other := range []*Rand{NewRand(8), NewStream(7, 1)} {
		r, counts := NewRand(7), make([]int, 256)
		for range 50_000 {
			counts[bits.RotateLeft32(r.Uint32(), 4)&15<<4|other.Uint32()>>28]++
		}
		requireFit(t, counts, slices.Repeat([]float64{1}, 256))
	}
}

// A game may seed afresh for every tick or chest, and use only the first words.
func TestFirstWordsOfManySeeds(t *testing.T) {
	bySeed, byStream := make([]int, 256), make([]int, 256)
	var r Rand
	for i := range uint64(10_000) {
		r.Seed(i, 0)
		bySeed[r.Uint32()>>28<<4|r.Uint32()>>28]++
		r.Seed(0, i)
		byStream[r.Uint32()>>28<<4|r.Uint32()>>28]++
	}
	requireFit(t, bySeed, slices.Repeat([]float64{1}, 256))
	requireFit(t, byStream, slices.Repeat([]float64{1}, 256))
}

func TestSavedRandGoesOn(t *testing.T) {
	r := NewRand(3)
	for range 2*bufferWords + 3 {
		var restored Rand
		require.NoError(t, restored.UnmarshalBinary(saved(t, r)))
		require.Equal(t, saved(t, r), saved(t, &restored))
		original := *r
		for range bufferWords/2 + 1 {
			require.Equal(t, original.Uint64(), restored.Uint64())
		}
		require.Equal(t, saved(t, &original), saved(t, &restored), "the form depends on where the buffer began")
		r.Uint32()
	}
}

func TestRandInJSON(t *testing.T) {
	var game, loaded struct{ Rand Rand }
	game.Rand.Seed(4, 2)
	game.Rand.Uint32()
	data, err := json.Marshal(game) // by value, so the Rand has no address
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &loaded))
	assert.Equal(t, game.Rand.Uint64(), loaded.Rand.Uint64())
	assert.ErrorContains(t, loaded.Rand.UnmarshalText([]byte("?")), "not a saved Rand")
}

func TestBadSavedRand(t *testing.T) {
	good := saved(t, NewRand(1))
	const savedHeader = 7
	changed := func(reseal bool, change func(data []byte)) []byte {
		data := slices.Clone(good)
		change(data)
		if body := len(data) - crc32.Size; reseal {
			binary.LittleEndian.PutUint32(data[body:], crc32.ChecksumIEEE(data[:body]))
		}
		return data
	}
	for message, data := range map[string][]byte{
		"not a saved Rand": make([]byte, len(good)),
		"bytes, want":      envelope.Seal(slices.Clone(good[:200])),
		"cut short":        good[:len(good)-1],
		"version 2":        changed(true, func(d []byte) { d[len(envelope.Rand.Magic)] = 2 }),
		"checksum":         changed(false, func(d []byte) { d[100] ^= 1 }),
		"word 16":          changed(true, func(d []byte) { d[savedHeader-1] = 16 }),
		"3 is all zeros":   changed(true, func(d []byte) { clear(d[savedHeader+3*32:][:32]) }),
		"8 is all zeros":   changed(true, func(d []byte) { clear(d[savedHeader+8*32:][:32]) }),
	} {
		r := NewRand(9)
		assert.ErrorContains(t, r.UnmarshalBinary(data), message)
		assert.Equal(t, NewRand(9), r)
	}
}
