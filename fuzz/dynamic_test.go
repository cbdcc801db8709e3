package fuzz_test

import (
	"encoding"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/dynamic"
)

// dynModel is docs/spec/dynamic.md written out in big integers, over a plain slice
// of weights. Its integers count multiples of 2^-dynScale.
type dynModel struct {
	weights []float64
	groups  map[int][]int // by level
	tickets []int         // levels; the tail's tickets name the tail level
	tail    int
	unit    *big.Int

	maxTickets int
	minHead    *big.Int
}

const dynScale = 1130

func dynExact(w float64) *big.Int {
	frac, exp := math.Frexp(w)
	return new(big.Int).Lsh(big.NewInt(int64(frac*(1<<53))), uint(exp-53+dynScale))
}

func dynTimes(x *big.Int, n int) *big.Int { return new(big.Int).Mul(x, big.NewInt(int64(n))) }

func dynBound(level int) *big.Int {
	return new(big.Int).Lsh(big.NewInt(int64(5+level&3)), uint(level>>2-2+dynScale))
}

func dynLevel(w float64) int {
	frac, exp := math.Frexp(w)
	return 4*(exp-1) + int(math.Ceil(8*frac)) - 5
}

func newDynModel(weights []float64) *dynModel {
	m := &dynModel{weights: slices.Clone(weights), groups: map[int][]int{}}
	for i, w := range weights {
		if w > 0 {
			m.groups[dynLevel(w)] = append(m.groups[dynLevel(w)], i)
		}
	}
	m.deal()
	return m
}

func (m *dynModel) total() *big.Int {
	sum := new(big.Int)
	for _, w := range m.weights {
		sum.Add(sum, dynExact(w))
	}
	return sum
}

// head returns the sum of the weights above the tail.
func (m *dynModel) head() *big.Int {
	sum := new(big.Int)
	for _, w := range m.weights {
		if w > 0 && dynLevel(w) > m.tail {
			sum.Add(sum, dynExact(w))
		}
	}
	return sum
}

// levels returns the levels that have items, highest first.
func (m *dynModel) levels() []int {
	var levels []int
	for level := range m.groups {
		levels = append(levels, level)
	}
	slices.Sort(levels)
	slices.Reverse(levels)
	return levels
}

// list returns the items that a ticket for level chooses among.
func (m *dynModel) list(level int) []int {
	if level > m.tail {
		return m.groups[level]
	}
	var items []int
	for _, l := range m.levels() {
		if l <= m.tail {
			items = append(items, m.groups[l]...)
		}
	}
	return items
}

func (m *dynModel) held(level int) (k int) {
	for _, l := range m.tickets {
		if l == level {
			k++
		}
	}
	return k
}

// cover adds the tickets that level lacks, unless that makes more than limit.
func (m *dynModel) cover(level, limit int) bool {
	lack := dynTimes(dynBound(level), len(m.list(level)))
	lack.Sub(lack, dynTimes(m.unit, m.held(level)))
	for ; lack.Sign() > 0; lack.Sub(lack, m.unit) {
		if len(m.tickets) == limit {
			return false
		}
		m.tickets = append(m.tickets, level)
	}
	return true
}

func (m *dynModel) deal() {
	m.tickets = nil
	rest := 0
	for _, items := range m.groups {
		rest += len(items)
	}
	if rest == 0 {
		return
	}
	b, total := min(bits.Len(uint(rest))/2+4, 11), m.total()
	m.unit = new(big.Int).Lsh(big.NewInt(1), uint(total.BitLen()-1-b))
	levels := m.levels()
	for m.tail = levels[0]; dynTimes(dynBound(m.tail), rest).Cmp(m.unit) > 0; m.tail-- {
		rest -= len(m.groups[m.tail])
	}
	for _, level := range levels {
		if level > m.tail {
			m.cover(level, math.MaxInt)
		}
	}
	m.cover(m.tail, math.MaxInt)
	d := max(b-4, 2)
	m.maxTickets = len(m.tickets) + len(m.tickets)/d
	fall := new(big.Int).Quo(total, dynTimes(m.unit, d))
	m.minHead = new(big.Int).Sub(m.head(), fall.Mul(fall, m.unit))
}

func (m *dynModel) set(i int, w float64) {
	old := m.weights[i]
	m.weights[i] = w
	moves := old == 0 || w == 0 || dynLevel(old) != dynLevel(w)
	if old > 0 && moves {
		level := dynLevel(old)
		items := m.groups[level]
		items[slices.Index(items, i)] = items[len(items)-1]
		if m.groups[level] = items[:len(items)-1]; len(items) == 1 {
			delete(m.groups, level)
		}
	}
	covered := len(m.tickets) > 0
	if w > 0 && moves {
		level := dynLevel(w)
		m.groups[level] = append(m.groups[level], i)
		covered = covered && m.cover(max(level, m.tail), m.maxTickets)
	}
	if !covered || m.head().Cmp(m.minHead) < 0 {
		m.deal()
	}
}

// remove is what a Picker does to its table: the last item takes the number i.
func (m *dynModel) remove(i int) {
	m.set(i, 0)
	last := len(m.weights) - 1
	if w := m.weights[last]; w > 0 {
		items := m.groups[dynLevel(w)]
		items[slices.Index(items, last)] = i
	}
	m.weights[i] = m.weights[last]
	m.weights = m.weights[:last]
}

func (m *dynModel) sample(r *alias.Rand) (int, bool) {
	for len(m.tickets) > 0 {
		x := r.Uint64()
		a, coin, s := x>>42, x>>32&1023, x&math.MaxUint32
		n := uint64(len(m.tickets))
		if a*n%(1<<22) < 1<<22%n {
			continue
		}
		level := m.tickets[a*n>>22]
		items := m.list(level)
		count := uint64(len(items))
		if count == 0 {
			continue
		}
		for s*count%(1<<32) < 1<<32%count {
			s = r.Uint64() & math.MaxUint32
		}
		i := items[s*count>>32]

		num, den := dynTimes(dynExact(m.weights[i]), len(items)), dynTimes(m.unit, m.held(level))
		if num.Cmp(den) > 0 {
			panic("the tickets do not cover an item, so draws would be biased")
		}
		c := new(big.Int).SetUint64(coin)
		for num.Lsh(num, 10); ; num.Lsh(num, 32) {
			order := c.Cmp(new(big.Int).Quo(num, den))
			if order < 0 {
				return i, true
			} else if order > 0 {
				break
			}
			c.Lsh(c, 32).Add(c, new(big.Int).SetUint64(r.Uint64()>>32))
		}
	}
	return 0, false
}

// dynScript reads a fuzzer's bytes as choices. Past their end all are zero.
type dynScript []byte

func (s *dynScript) byte() int {
	if len(*s) == 0 {
		return 0
	}
	b := (*s)[0]
	*s = (*s)[1:]
	return int(b)
}

// weight favours the ends of the range and the edges of levels. A few are bad.
func (s *dynScript) weight() float64 {
	kind, b := s.byte(), s.byte()
	switch kind % 16 {
	case 0, 1:
		return 0
	case 2:
		return math.SmallestNonzeroFloat64 * float64(b)
	case 3:
		return math.MaxFloat64 / float64(b+1)
	case 4:
		return math.Ldexp(float64(16+kind/16), (b-135)*8)
	case 5:
		return math.Nextafter(float64(b), float64(kind))
	case 6:
		raw := [8]byte{byte(b)}
		for i := range raw[1:] {
			raw[i+1] = byte(s.byte())
		}
		return math.Float64frombits(binary.BigEndian.Uint64(raw[:]))
	case 7, 8, 9:
		return math.Ldexp(float64(b)/7, -kind/16)
	}
	return float64(b)
}

func dynBad(w float64) bool { return w < 0 || math.IsNaN(w) || math.IsInf(w, 0) }

func (s *dynScript) goodWeights(n int) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = s.weight()
	}
	return slices.DeleteFunc(weights, dynBad)
}

func dynCheckTotal(t *testing.T, m *dynModel, got float64) {
	total := new(big.Float).SetInt(m.total())
	want, _ := total.SetMantExp(total, -dynScale).Float64()
	require.Equal(t, want, got, "total of %v", m.weights)
}

// dynReload saves a value and loads it again, which the model must never notice.
func dynReload(t *testing.T, value interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}) {
	data, err := value.MarshalBinary()
	require.NoError(t, err)
	require.NoError(t, value.UnmarshalBinary(data))
}

func runDynamicTable(t *testing.T, seed uint64, s dynScript) {
	weights := s.goodWeights(s.byte())
	m := newDynModel(weights)
	table, err := dynamic.New(weights)
	require.NoError(t, err)
	r, modelRand := alias.NewRand(seed), alias.NewRand(seed)
	// Index len(m.weights) is out of range.
	update := func() (i int, w float64, ok bool) {
		i, w = s.byte()%(len(m.weights)+1), s.weight()
		return i, w, i < len(m.weights) && !dynBad(w)
	}

	for step := 0; step == 0 || len(s) > 0 && step < 300; step++ {
		switch op := s.byte(); op % 4 {
		case 0:
			w := s.weight()
			i, err := table.Append(w)
			require.Equal(t, dynBad(w), err != nil, "Append(%v): %v", w, err)
			if err == nil {
				require.Equal(t, len(m.weights), i)
				m.weights = append(m.weights, 0)
				m.set(i, w)
			}
		case 1:
			items, weights, allOK := make([]int, op/16), make([]float64, op/16), true
			for k := range items {
				var ok bool
				items[k], weights[k], ok = update()
				allOK = allOK && ok
			}
			require.Equal(t, allOK, table.SetBatch(items, weights) == nil)
			for k := 0; allOK && k < len(items); k++ {
				m.set(items[k], weights[k])
			}
		default:
			i, w, ok := update()
			require.Equal(t, ok, table.Set(i, w) == nil, "Set(%d, %v)", i, w)
			if ok {
				m.set(i, w)
			}
		}
		if seed%3 == 0 && step%7 == 6 {
			dynReload(t, table)
		}
		dynCheckTotal(t, m, table.Total())

		var got, want [16]int
		var wantOK bool
		for k := range want {
			want[k], wantOK = m.sample(modelRand)
		}
		split := step % len(got)
		require.Equal(t, wantOK, table.Fill(r, got[:split]))
		for k := split; k < len(got); k++ {
			var ok bool
			got[k], ok = table.Sample(r)
			require.Equal(t, wantOK, ok)
		}
		require.Equal(t, want, got, "draws at step %d from %v", step, m.weights)
		require.Equal(t, modelRand.Uint64(), r.Uint64(), "words consumed at step %d", step)
	}

	require.Equal(t, len(m.weights), table.Len())
	total := new(big.Float).SetInt(m.total())
	for i, w := range m.weights {
		require.Equal(t, w, table.Weight(i))
		want := 0.0
		if w > 0 {
			want, _ = new(big.Float).Quo(new(big.Float).SetInt(dynExact(w)), total).Float64()
		}
		require.InDelta(t, want, table.Probability(i), want*0x1p-51+math.SmallestNonzeroFloat64)
	}
}

func runDynamicPicker(t *testing.T, seed uint64, s dynScript) {
	var p dynamic.Picker[int]
	var keys []int
	m := newDynModel(nil)
	r, modelRand := alias.NewRand(seed), alias.NewRand(seed)
	for step := 0; len(s) > 0 && step < 300; step++ {
		op, key, w := s.byte(), s.byte()%64, s.weight()
		i := slices.Index(keys, key)
		switch op % 4 {
		case 0:
			require.Equal(t, i >= 0, p.Remove(key))
			if i >= 0 {
				m.remove(i)
				keys[i] = keys[len(keys)-1]
				keys = keys[:len(keys)-1]
			}
		case 1:
			ok := i >= 0 && !dynBad(w)
			require.Equal(t, ok, p.SetWeight(key, w) == nil)
			if ok {
				m.set(i, w)
			}
		default:
			ok := i < 0 && !dynBad(w)
			require.Equal(t, ok, p.Add(key, w) == nil)
			if ok {
				keys, m.weights = append(keys, key), append(m.weights, 0)
				m.set(len(keys)-1, w)
			}
		}
		if seed%3 == 0 && step%7 == 6 {
			dynReload(t, &p)
		}
		require.Equal(t, len(keys), p.Len())
		dynCheckTotal(t, m, p.Total())
		for range 8 {
			i, wantOK := m.sample(modelRand)
			key, ok := p.Pick(r)
			require.Equal(t, wantOK, ok)
			if ok {
				require.Equal(t, keys[i], key, "pick at step %d", step)
			}
		}
	}
}

func FuzzDynamicTable(f *testing.F) {
	f.Add(uint64(0), []byte{})
	f.Add(uint64(1), []byte{3, 3, 0, 3, 0, 2, 1, 2, 0, 0, 0, 2, 1, 0, 0})   // overflow, then a subnormal alone
	f.Add(uint64(2), []byte{2, 10, 1, 10, 2, 33, 0, 10, 9, 1, 6, 255, 255}) // a batch with a NaN
	f.Fuzz(func(t *testing.T, seed uint64, script []byte) { runDynamicTable(t, seed, script) })
}

func FuzzDynamicPicker(f *testing.F) {
	f.Add(uint64(0), []byte{2, 1, 10, 5, 2, 2, 10, 7, 0, 1, 0, 0, 1, 2, 3, 0, 0, 2, 0, 0})
	f.Fuzz(func(t *testing.T, seed uint64, script []byte) { runDynamicPicker(t, seed, script) })
}

// Random bytes soon put one vast weight in charge, so half of these scripts
// keep to everyday weights, which fill many groups and the tail at once.
func TestDynamicFollowsItsDefinition(t *testing.T) {
	scripts := uint64(18)
	if testing.Short() {
		scripts = 2
	}
	for seed := range scripts {
		src := rand.New(rand.NewPCG(seed, 0))
		script := make([]byte, 1500)
		for i := range script {
			script[i] = byte(src.Uint32())
			if kind := script[i] % 16; seed%2 == 0 && kind >= 3 && kind <= 6 {
				script[i] += 4
			}
		}
		runDynamicTable(t, seed, script)
		runDynamicPicker(t, seed, script)
	}
}

// Only a large group makes a draw choose its member again.
func TestDynamicLargeTableFollowsItsDefinition(t *testing.T) {
	weights := make([]float64, 600_000)
	for i := range weights {
		weights[i] = 15 + float64(i%1000+1)/1000
	}
	m := newDynModel(weights)
	table, err := dynamic.New(weights)
	require.NoError(t, err)
	r, modelRand := alias.NewRand(1), alias.NewRand(1)
	got, want := make([]int, 100_000), make([]int, 100_000)
	if testing.Short() {
		got, want = got[:2000], want[:2000]
	}
	table.Fill(r, got)
	for k := range want {
		want[k], _ = m.sample(modelRand)
	}
	require.True(t, slices.Equal(want, got))
}
