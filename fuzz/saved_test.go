package fuzz_test

import (
	"encoding"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/reference"
)

// unsealed returns a saved value without its checksum, which would stop a fuzzer.
func unsealed(f *testing.F, value encoding.BinaryMarshaler) []byte {
	data, err := value.MarshalBinary()
	require.NoError(f, err)
	return data[:len(data)-crc32.Size]
}

// load gives body a checksum, and skips the test unless that loads. What loads
// must save again unchanged.
func load(t *testing.T, value interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}, body []byte) {
	data := binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
	if err := value.UnmarshalBinary(data); err != nil {
		t.Skip(err)
	}
	again, err := value.MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, data, again)
}

// requireDefinition requires every kernel to draw from a bank as the definition
// does from tables, of which a nil one is empty.
func requireDefinition(t *testing.T, bank *alias.Bank, tables []*alias.Table, data []byte) {
	anyTable, err := alias.New([]int{1})
	require.NoError(t, err)
	words := fuzzedWords(data, func(draw int) *alias.Table {
		if table := tables[draw%len(tables)]; table != nil {
			return table
		}
		return anyTable
	})
	which, want, side := make([]int, len(words)), make([]int, len(words)), reference.NewStream(1, 0).Side
	for i, word := range words {
		if which[i], want[i] = i%len(tables), -1; tables[which[i]] != nil {
			want[i] = reference.Draw(tables[which[i]], uint64(word), 32, side.Uint64)
		}
	}
	require.Equal(t, want, onEveryKernel(t, randAfter(words, 1), func(r *alias.Rand) []int {
		dst := make([]int, len(words))
		bank.Fill(r, dst, which)
		return dst
	}))
}

// FuzzSavedTable checks that whatever loads is a table, even if no build gives it.
func FuzzSavedTable(f *testing.F) {
	for _, repeat := range []uint8{0, 6, 30} {
		table, err := alias.New(fuzzedWeights(someWeights, repeat))
		require.NoError(f, err)
		f.Add(unsealed(f, table), someWords)
	}
	f.Fuzz(func(t *testing.T, body, data []byte) {
		table := new(alias.Table)
		load(t, table, body)

		words := fuzzedWords(data, func(int) *alias.Table { return table })
		items := onEveryKernel(t, randAfter(words, 1), func(r *alias.Rand) []int {
			dst := make([]int, len(words)+600)
			table.Fill(r, dst)
			return dst
		})
		side := reference.NewStream(1, 0).Side
		for i, word := range words {
			require.Equal(t, reference.Draw(table, uint64(word), 32, side.Uint64), items[i])
		}

		drawable, counts, total := []int{}, make([]uint64, table.Len()), uint64(0)
		table.Counts(alias.NewRand(1), 1e15, counts)
		for item, p := range table.Probabilities() {
			if p > 0 {
				drawable, total = append(drawable, item), total+counts[item]
			}
		}
		require.Equal(t, uint64(1e15), total)
		require.Subset(t, drawable, items)
		shuffled := make([]int, len(drawable)+1)
		require.ErrorIs(t, table.SampleDistinct(alias.NewRand(1), shuffled), alias.ErrTooFew)
		require.NoError(t, table.SampleDistinct(alias.NewRand(1), shuffled[1:]))
		require.Equal(t, drawable, slices.Sorted(slices.Values(shuffled[1:])))
	})
}

// FuzzSavedBank checks that whatever loads draws as its tables are defined to.
func FuzzSavedBank(f *testing.F) {
	for _, offsets := range [][]int{{0, 0}, {0, 2, 2, 3, 6}, {0, 1, 140, 140, 150}} {
		bank, err := alias.NewBankRows(fuzzedWeights(someWeights, 30), offsets)
		require.NoError(f, err)
		f.Add(unsealed(f, bank), someWords)
	}
	f.Fuzz(func(t *testing.T, body, words []byte) {
		bank := new(alias.Bank)
		load(t, bank, body)
		tables := make([]*alias.Table, bank.Len())
		for i := range tables {
			tables[i] = bank.Table(i)
		}
		requireDefinition(t, bank, tables, words)
		requireMasksHold(t, bank, tables, words)
	})
}

// requireMasksHold requires masked draws to give an allowed item, if one can be drawn.
func requireMasksHold(t *testing.T, bank *alias.Bank, tables []*alias.Table, data []byte) {
	drawable := make([]uint64, len(tables))
	for i, table := range tables {
		if table == nil {
			continue
		}
		if table.Len() > 64 {
			return
		}
		for item, p := range table.Probabilities() {
			if p > 0 {
				drawable[i] |= 1 << item
			}
		}
	}
	which, allowed := make([]int, len(data)/8), make([]uint64, len(data)/8)
	for i := range which {
		which[i], allowed[i] = i%len(tables), binary.LittleEndian.Uint64(data[8*i:])
	}
	for i, item := range onEveryKernel(t, alias.NewRand(1), func(r *alias.Rand) []int {
		dst := make([]int, len(which))
		alias.FillMasked(r, dst, bank, which, allowed)
		return dst
	}) {
		if possible := drawable[which[i]] & allowed[i]; possible == 0 {
			require.Equal(t, -1, item)
		} else {
			require.NotZero(t, possible&(1<<item), "item %d of %b", item, possible)
		}
	}
}

// FuzzSavedSampler checks that whatever loads draws the same in a batch as one by one.
func FuzzSavedSampler(f *testing.F) {
	table, err := alias.New(fuzzedWeights(someWeights, 0))
	require.NoError(f, err)
	f.Add(unsealed(f, table.Sampler(1)))
	f.Fuzz(func(t *testing.T, body []byte) {
		var batch, single alias.Sampler
		load(t, &batch, body)
		load(t, &single, body)
		items := make([]int, 300)
		batch.SampleBatch(items)
		for _, item := range items {
			require.Equal(t, single.Sample(), item)
		}
	})
}

// FuzzBankRows cuts weights into rows, and then replaces tables by other rows.
func FuzzBankRows(f *testing.F) {
	f.Add(someWeights, uint8(20), []byte{2, 0, 1, 9, 70}, []byte{0, 3, 1, 100, 4, 0}, someWords)
	f.Fuzz(func(t *testing.T, data []byte, repeat uint8, sizes, replacements, words []byte) {
		weights := fuzzedWeights(data, repeat)
		tableOf := func(row []float64) *alias.Table {
			table, _ := alias.New(row) // nil if there is nothing to draw
			return table
		}
		var tables []*alias.Table
		offsets := []int{0}
		for i, size := range sizes {
			offsets = append(offsets, min(offsets[i]+int(size), len(weights)))
			tables = append(tables, tableOf(weights[offsets[i]:offsets[i+1]]))
		}
		bank, err := alias.NewBankRows(weights, offsets)
		if len(sizes) == 0 {
			require.ErrorIs(t, err, alias.ErrEmpty)
			return
		}
		require.NoError(t, err)

		builder, replaced := alias.NewBankBuilder(bank), slices.Clone(tables)
		for ; len(replacements) >= 2; replacements = replacements[2:] {
			i := int(replacements[0]) % len(tables)
			replaced[i] = tableOf(weights[max(len(weights)-int(replacements[1]), 0):])
			require.NoError(t, builder.Replace(i, replaced[i]))
		}
		requireDefinition(t, bank, tables, words)
		requireDefinition(t, builder.Bank(), replaced, words)
		requireMasksHold(t, builder.Bank(), replaced, words)
	})
}
