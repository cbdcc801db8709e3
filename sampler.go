package alias

// A Sampler is a table with a [Rand] of its own. It is not safe for concurrent
// use: give each goroutine its own Sampler of the shared table. Make one with
// [Table.Sampler].
type Sampler struct {
	table *Table
	rand  *Rand
}

const zeroSampler = "alias: draw from a zero Sampler; make one with Table.Sampler"

// Sampler returns a sampler that draws from t with NewRand(seed).
func (t *Table) Sampler(seed uint64) *Sampler {
	return &Sampler{table: t, rand: NewRand(seed)}
}

// Sample draws one item.
func (s *Sampler) Sample() int {
	if s.table == nil {
		panic(zeroSampler)
	}
	return s.table.Sample(s.rand)
}

// SampleBatch draws an item into each element of dst, as [Table.Fill] does.
func (s *Sampler) SampleBatch(dst []int) {
	if s.table == nil && len(dst) > 0 {
		panic(zeroSampler)
	}
	s.table.Fill(s.rand, dst)
}
