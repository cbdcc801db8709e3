package fuzz_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/portable"
	"github.com/alias/alias/internal/reference"
	"github.com/alias/alias/internal/rig"
)

// fuzzedShape returns a width and a number of rows, with up to 4,000 numbers in all.
func fuzzedShape(width uint16, rows uint8) (w, n int) {
	w = 1 + int(width%2200)
	return w, max(1, min(int(rows), 4000/w))
}

// rowsOf deals numbers into rows, each starting one further on.
func rowsOf[F float32 | float64](numbers []F, width, rows int) []F {
	all := make([]F, width*rows)
	for i := range all {
		all[i] = numbers[(i/width+i%width)%len(numbers)]
	}
	return all
}

// wordsAtEdges aims a word for each row at the end of one of its items, from as
// near as a unit to as far as the widest margin of a kernel.
func wordsAtEdges(rows [][]float64, seed uint64) []uint32 {
	choice := rand.New(rand.NewPCG(seed, 0))
	words := make([]uint32, len(rows))
	for i, row := range rows {
		spread := 1 << choice.IntN(18)
		words[i] = reference.RowEdge(row, choice.IntN(len(row))) + uint32(choice.IntN(spread)-spread/2)
	}
	return words
}

// requireRowDraws holds every kernel to the definition of a draw from each of
// rows, on aimed words and on keys, down to what is left of the stream.
func requireRowDraws(t *testing.T, rows [][]float64, seed uint64, withRand func(*alias.Rand, []int), withKeys func(alias.Keys, []int)) {
	words := wordsAtEdges(rows, seed)
	items := onEveryKernel(t, randAfter(words, seed), func(r *alias.Rand) []int {
		dst := make([]int, len(rows))
		withRand(r, dst)
		return append(dst, sideValue(t, r))
	})
	stream := reference.NewStream(seed, 0)
	for i, row := range rows {
		require.Equal(t, reference.Row(row, words[i], stream.Side.Uint64), items[i], "row %d, word %#x", i, words[i])
	}
	stream.Pending = slices.Repeat([]uint32{thirdWord}, probes)
	require.Equal(t, probe(func() int { return stream.Sample(thirds) }), items[len(rows)], "the side generator")

	keys := alias.Keys{Seed: seed, Stream: 1, Tick: 2, IDs: make([]uint64, len(rows))}
	want := make([]int, len(rows))
	for i, row := range rows {
		keys.IDs[i] = seed * uint64(i)
		word, more := reference.Keyed(seed, 1, 2, keys.IDs[i])
		want[i] = reference.Row(row, word, more)
	}
	for _, id := range kernel.Available {
		got := make([]int, len(rows))
		kernel.With(id, func() { withKeys(keys, got) })
		require.Equal(t, want, got, "keyed, on %v", id)
	}
}

// This word leaves a draw from thirds undecided, so the draw shows the side generator.
const thirdWord, probes = math.MaxUint32 / 3, 24

var thirds, _ = alias.New([]int{1, 1, 1})

func probe(draw func() int) (bits int) {
	for range probes {
		bits = bits<<1 | draw()
	}
	return bits
}

func sideValue(t *testing.T, r *alias.Rand) int {
	t.Helper()
	copied := *r
	rig.Inject(&copied, slices.Repeat([]uint32{thirdWord}, probes))
	return probe(func() int { return thirds.Sample(&copied) })
}

// moveRows puts the greatest weight of some rows at an end of its type's range.
func moveRows[F float32 | float64](weights []F, width int, seed uint64) {
	least, most := -1074, 1024
	if _, single := any(weights).([]float32); single {
		least, most = -149, 128
	}
	choice := rand.New(rand.NewPCG(seed, 2))
	for row := range slices.Chunk(weights, width) {
		if choice.Uint64N(8) < seed%4 {
			_, exponent := math.Frexp(float64(slices.Max(row)))
			to := []int{least + choice.IntN(8), least + choice.IntN(200), most - choice.IntN(8)}[choice.IntN(3)]
			for j, w := range row {
				row[j] = F(math.Ldexp(float64(w), to-exponent))
			}
		}
	}
}

func fuzzRows[F float32 | float64](t *testing.T, numbers []F, width, n int, seed uint64) {
	weights := rowsOf(numbers, width, n)
	moveRows(weights, width, seed)
	var rows [][]float64
	for row := range slices.Chunk(weights, width) {
		exact := make([]float64, width)
		for j, w := range row {
			exact[j] = float64(w)
		}
		rows = append(rows, exact)
	}
	requireRowDraws(t, rows, seed,
		func(r *alias.Rand, dst []int) { require.NoError(t, alias.FillRows(r, dst, weights)) },
		func(k alias.Keys, dst []int) { require.NoError(t, alias.FillRows(k, dst, weights)) })
}

// FuzzRows holds every kernel's rows to their definition. scale moves the
// weights toward either end of their type's range, and the seed moves some rows again.
func FuzzRows(f *testing.F) {
	for i, width := range []uint16{0, 1, 2, 3, 4, 5, 6, 7, 8, 15, 32, 63, 99, 127, 128, 300, 1023, 1024, 2100} {
		f.Add(someWeights, width, uint8(45), int8(0), uint64(i))
		f.Add([]byte{251, 7, 0, 1, 3, 3, 77, 201, 250}, width, uint8(29), int8(17*i), uint64(i))
	}
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0}, uint16(1), uint8(40), int8(-128), uint64(0))
	f.Fuzz(func(t *testing.T, data []byte, width uint16, rows uint8, scale int8, seed uint64) {
		doubles := fuzzedWeights(data, 0)
		if len(doubles) == 0 {
			t.Skip()
		}
		singles := make([]float32, len(doubles))
		for i, w := range doubles {
			singles[i] = float32(min(math.Ldexp(w, int(scale)), math.MaxFloat32))
			doubles[i] = min(math.Ldexp(w*math.Pi, int(scale)*int(scale&7+1)), math.MaxFloat64)
		}
		w, n := fuzzedShape(width, rows)
		fuzzRows(t, singles, w, n, seed)
		fuzzRows(t, doubles, w, n, seed)
	})
}

// FuzzLogits takes logits of any bits but those that are errors.
func FuzzLogits(f *testing.F) {
	logits, err := binary.Append(nil, binary.BigEndian, []float32{0.3, -2.5, float32(math.Inf(-1)), 1.7, -85.9, 1.7, -300})
	require.NoError(f, err)
	for i, width := range []uint16{0, 2, 3, 7, 16, 40, 127, 128, 255, 256, 1023, 1024, 2100} {
		f.Add(logits, width, uint8(37), []float32{1, 0.7, 1e-42, 50, float32(math.Inf(1))}[i%5], uint64(i))
		f.Add(logits, width, uint8(37), float32(0.8), uint64(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, width uint16, count uint8, temperature float32, seed uint64) {
		numbers := make([]float32, min(len(data)/4, 100))
		_, err := binary.Decode(data, binary.BigEndian, numbers)
		numbers = slices.DeleteFunc(numbers, func(x float32) bool { return !(x <= math.MaxFloat32) })
		if err != nil || len(numbers) == 0 || !(temperature > 0) {
			t.Skip()
		}
		w, n := fuzzedShape(width, count)
		logits := rowsOf(numbers, w, n)
		var rows [][]float64
		for row := range slices.Chunk(logits, w) {
			rows = append(rows, reference.Softmax(row, temperature))
		}
		requireRowDraws(t, rows, seed,
			func(r *alias.Rand, dst []int) {
				// Without log-probabilities, a wide row is drawn from an estimate, with a wider margin.
				copied, plain, logProbs := *r, make([]int, n), make([]float32, n)
				require.NoError(t, alias.FillLogits(&copied, plain, logits, temperature, nil))
				require.NoError(t, alias.FillLogits(r, dst, logits, temperature, logProbs))
				require.Equal(t, dst, plain)
				require.Equal(t, sideValue(t, r), sideValue(t, &copied))
				for i, item := range dst {
					require.Equal(t, logProb(rows[i], item), logProbs[i], "row %d", i)
				}
			},
			func(k alias.Keys, dst []int) { require.NoError(t, alias.FillLogits(k, dst, logits, temperature, nil)) })
		requireGreedyDraws(t, logits, w)
	})
}

// logProb is the definition of a log-probability.
func logProb(weights []float64, item int) float32 {
	if item < 0 {
		return float32(math.Inf(-1))
	}
	total := 0.0
	for run := range slices.Chunk(weights, 1024) {
		var s [4]float64
		for at := 0; at < len(run); at += 32 {
			var places [2]float64
			for j, w := range run[at:min(at+32, len(run))] {
				places[j%2] += w
			}
			s[at/32%4] += places[0] + places[1]
		}
		total += (s[0] + s[1]) + (s[2] + s[3])
	}
	return float32(portable.Log(weights[item] / total))
}

func requireGreedyDraws(t *testing.T, logits []float32, width int) {
	var want []int
	for row := range slices.Chunk(logits, width) {
		item := -1
		if peak := slices.Max(row); peak >= -math.MaxFloat32 {
			item = slices.Index(row, peak)
		}
		want = append(want, item)
	}
	for _, id := range kernel.Available {
		got := make([]int, len(want))
		kernel.With(id, func() { require.NoError(t, alias.FillLogits(alias.NewRand(1), got, logits, 0, nil)) })
		require.Equal(t, want, got, "at temperature 0, on %v", id)
	}
}

// FuzzMasked holds every kernel's masked draws to their definition.
func FuzzMasked(f *testing.F) {
	f.Add(someWeights, []byte{6, 0, 3}, uint64(0))
	f.Add(someWeights, []byte{8, 1}, uint64(1))
	f.Add(someWeights, []byte{64, 9, 33}, uint64(2))
	f.Add(someWeights, []byte{17, 2}, uint64(3))
	f.Fuzz(func(t *testing.T, data, sizes []byte, seed uint64) {
		weights, offsets := fuzzedWeights(data, 255), []int{0}
		for i, size := range sizes[:min(len(sizes), 8)] {
			offsets = append(offsets, offsets[i]+int(size%65))
		}
		bank, err := alias.NewBankRows(weights, offsets)
		if err != nil {
			t.Skip(err)
		}
		choice := rand.New(rand.NewPCG(seed, 1))
		n := 1 + choice.IntN(150)
		which, allowed, rows := make([]uint8, n), make([]uint64, n), make([][]float64, n)
		for i := range rows {
			which[i], allowed[i] = uint8(choice.IntN(bank.Len())), choice.Uint64()|choice.Uint64()>>choice.IntN(64)
			var probabilities []float64
			if table := bank.Table(int(which[i])); table != nil {
				probabilities = table.Probabilities()
			}
			rows[i] = reference.Masked(probabilities, allowed[i])
		}
		requireRowDraws(t, rows, seed,
			func(r *alias.Rand, dst []int) { alias.FillMasked(r, dst, bank, which, allowed) },
			func(k alias.Keys, dst []int) { alias.FillMasked(k, dst, bank, which, allowed) })
	})
}

// FuzzKeys holds every kernel's keyed tables, banks and uniform numbers to their definitions.
func FuzzKeys(f *testing.F) {
	for i, n := range []uint16{1, 5, 31, 64, 100, 300} {
		f.Add(someWeights, uint8(i*i*8), uint64(i), uint64(1), uint64(1)<<40, uint64(0x9e3779b97f4a7c15), n)
	}
	f.Fuzz(func(t *testing.T, weights []byte, repeat uint8, seed, stream, tick, stride uint64, count uint16) {
		table, n := fuzzedTable(t, weights, repeat), int(count%600)
		bank, err := alias.NewBank(thirds, table)
		require.NoError(t, err)
		keys := alias.Keys{Seed: seed, Stream: stream, Tick: tick, IDs: make([]uint64, n)}
		want, wantUniform := make([]int32, n), make([]float32, n)
		for i := range want {
			keys.IDs[i] = tick + stride*uint64(i)
			word, more := reference.Keyed(seed, stream, tick, keys.IDs[i])
			want[i], wantUniform[i] = int32(reference.Draw(table, uint64(word), 32, more)), float32(word>>8)/(1<<24)
		}
		for _, id := range kernel.Available {
			fromTable, fromBank, uniform := make([]int32, n), slices.Repeat([]int32{1}, n), make([]float32, n)
			kernel.With(id, func() {
				alias.FillTable(keys, fromTable, table)
				alias.FillBank(keys, fromBank, bank, fromBank)
				alias.FillUniform(keys, uniform)
			})
			require.Equal(t, want, fromTable, id)
			require.Equal(t, want, fromBank, id)
			require.Equal(t, wantUniform, uniform, id)
		}
	})
}
