package fuzz_test

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/dynamic"
)

// dynModelOf reads a body that is known to load, as the specification describes it.
func dynModelOf(body []byte) *dynModel {
	next := func(size int) (field uint64) {
		for i, b := range body[:size] {
			field |= uint64(b) << (8 * i)
		}
		body = body[size:]
		return field
	}
	m := &dynModel{weights: make([]float64, next(4)), groups: map[int][]int{}}
	places := make([]int, len(m.weights))
	for i := range m.weights {
		m.weights[i], places[i] = math.Float64frombits(next(8)), int(next(4))
		if w := m.weights[i]; w > 0 {
			m.groups[dynLevel(w)] = append(m.groups[dynLevel(w)], i)
		}
	}
	for _, items := range m.groups {
		slices.SortFunc(items, func(a, b int) int { return places[a] - places[b] })
	}
	if len(m.groups) == 0 {
		return m
	}
	m.unit = new(big.Int).Lsh(big.NewInt(1), uint(int(int16(next(2)))+dynScale))
	m.tail = int(int16(next(2)))
	low, high := new(big.Int).SetUint64(next(8)), new(big.Int).SetUint64(next(8))
	floor := low.Add(low, high.Lsh(high, 64))
	// The model counts in larger steps than a floor may, so round it up.
	floor.Mul(floor, m.unit).Neg(floor)
	m.minHead = floor.Rsh(floor, 96).Neg(floor)
	m.maxTickets, m.tickets = int(next(2)), make([]int, next(2))
	for k := range m.tickets {
		m.tickets[k] = int(int16(next(2)))
	}
	return m
}

const dynHeader = len("ALIAS-D") + 1

func dynSealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

// runSavedDynamicTable requires whatever loads to save again unchanged, and to
// follow the definition, which panics if a draw would be biased.
func runSavedDynamicTable(t *testing.T, body []byte, s dynScript) (loaded bool) {
	var table dynamic.Table
	if table.UnmarshalBinary(dynSealed(body)) != nil {
		require.Zero(t, table)
		return false
	}
	again, err := table.MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, dynSealed(body), again)

	m, r, modelRand := dynModelOf(body[dynHeader:]), alias.NewRand(1), alias.NewRand(1)
	for step := 0; step < 50 && table.Len() > 0; step++ {
		dynCheckTotal(t, m, table.Total())
		for range 8 {
			want, _ := m.sample(modelRand)
			got, _ := table.Sample(r)
			require.Equal(t, want, got, "step %d", step)
		}
		if len(s) == 0 {
			break
		}
		if i, w := s.byte()%table.Len(), s.weight(); table.Set(i, w) == nil {
			m.set(i, w)
		}
	}
	dynReload(t, &table)
	return true
}

func someSavedDynamicTables(t testing.TB) (bodies [][]byte) {
	for _, weights := range [][]float64{
		{}, {0}, {1}, {5, 0, 5, 5, 3, 1e-3, 1e-30},
		{math.SmallestNonzeroFloat64}, {math.MaxFloat64, math.MaxFloat64, math.SmallestNonzeroFloat64},
	} {
		table, err := dynamic.New(weights)
		require.NoError(t, err)
		data, err := table.MarshalBinary()
		require.NoError(t, err)
		bodies = append(bodies, data[:len(data)-crc32.Size])
	}
	return bodies
}

var someDynamicUpdates = []byte{0, 10, 4, 1, 10, 6, 2, 7, 1, 0, 0, 0, 3, 2, 9, 1, 3, 0}

func FuzzSavedDynamicTable(f *testing.F) {
	for _, body := range someSavedDynamicTables(f) {
		f.Add(body, someDynamicUpdates)
	}
	f.Fuzz(func(t *testing.T, body, script []byte) { runSavedDynamicTable(t, body, script) })
}

// Small steps reach the edges of what loads sooner than a fuzzer does.
func TestForgedDynamicTablesFollowTheDefinition(t *testing.T) {
	perByte := 3
	if testing.Short() {
		perByte = 1
	}
	src, loaded, tries := rand.New(rand.NewPCG(1, 1)), 0, 0
	for _, body := range someSavedDynamicTables(t) {
		for range perByte * len(body) {
			forged := slices.Clone(body)
			for range 1 + src.IntN(2) {
				forged[dynHeader+src.IntN(len(body)-dynHeader)] += byte(src.IntN(9) - 4)
			}
			if tries++; runSavedDynamicTable(t, forged, someDynamicUpdates) {
				loaded++
			}
		}
	}
	require.Greater(t, loaded, tries/10)
	require.Less(t, loaded, tries)
}

// FuzzSavedDynamicPicker uses keys of any type, which JSON can fill with values
// that would make a map panic.
func FuzzSavedDynamicPicker(f *testing.F) {
	var p dynamic.Picker[any]
	for i, key := range []any{"a", 1.5, nil, true} {
		require.NoError(f, p.Add(key, float64(i)))
	}
	data, err := p.MarshalBinary()
	require.NoError(f, err)
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		var p dynamic.Picker[any]
		if p.UnmarshalBinary(dynSealed(body)) != nil {
			require.Zero(t, p)
			return
		}
		dynReload(t, &p)
		for r := alias.NewRand(1); p.Total() > 0; {
			key, _ := p.Pick(r)
			weight, _ := p.Weight(key)
			require.Positive(t, weight)
			require.True(t, p.Remove(key))
		}
	})
}
