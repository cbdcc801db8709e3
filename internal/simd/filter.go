package simd

import (
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// FilteredRow is the widest row that a kernel filters in a lane of its own.
const FilteredRow = 64

// Cuts says which of a row's allowed items are kept. They apply in this order.
type Cuts struct {
	K    int     // the heaviest K, from 1 to the width
	P    float32 // the fewest heaviest that hold this share of the total, above 0
	MinP float32 // those that weigh at least this share of the heaviest
}

// Any reports whether the cuts can drop an item of a row.
func (c Cuts) Any(width int) bool { return c.K < width || c.P < 1 || c.MinP > 0 }

// A Filter is all that a kernel needs to know to filter rows.
type Filter struct {
	Cuts
	Width int
	Masks []uint64 // a set for each row, or nil to allow all

	// Rounded says that the weights stand for others, whose order and sizes are
	// the ones that count: float64s, or logits.
	Rounded bool
}

// From returns the filter for the rows from first on.
func (f Filter) From(first int) Filter {
	if f.Masks != nil {
		f.Masks = f.Masks[first*Words(f.Width):]
	}
	return f
}

// Takes reports whether the kernel would take any of n rows.
func (f *Filter) Takes(n int) bool {
	return n >= 8 && f.Width <= FilteredRow && (kernel.AMD64 || kernel.ARM64) && kernel.HasVector()
}

// GuessRows is the function of that name for filtered rows. The portable way to
// filter a row is in package rows, and is exact.
func (f *Filter) GuessRows(items *Chunk, m *Marks, weights []float32, words []uint32) (done int) {
	// The kernels read four columns at a time.
	n := min(len(words), (len(weights)-(-f.Width&3))/f.Width)
	if !f.Takes(n) {
		return 0
	}
	race.Read(weights[:n*f.Width])
	return f.guess(filterJob{rows: &weights[0], words: &words[0], items: items, marks: m}, n)
}

// GuessColumns is GuessRows where item j of row i weighs columns[j][first+i].
func (f *Filter) GuessColumns(items *Chunk, m *Marks, columns [][]float32, first int, words []uint32) (done int) {
	if !f.Takes(len(words)) {
		return 0
	}
	for _, column := range columns[:f.Width] {
		race.Read(column[first:][:len(words)])
	}
	return f.guess(filterJob{columns: &columns[0], first: first, words: &words[0], items: items, marks: m}, len(words))
}

// A filterJob is the arguments of the assembly.
//
// It gives each row a lane, copies a group of rows into its frame, and there sets
// each dropped weight to zero. Then it guesses as [GuessRows] does. It orders weights
// as integers, which is right for all but those of a bad row, and such a row is marked.
// So is one in which rounding might move a cut.
type filterJob struct {
	rows     *float32 // or nil
	columns  *[]float32
	first    int
	masks    *uint64
	words    *uint32
	items    *Chunk
	marks    *Marks
	from, to int // the rows to do

	width  int
	ranked int // how many weights must be put in order: K, or 0 for no cut by rank

	// An item is surely within P if those before it hold less than lowP of the total,
	// and surely not if they hold highP.
	lowP, highP, minP float32

	// Two weights this many float32s apart are surely in the right order.
	tolerance int32

	// These are as in GuessRows.
	margin                   int32
	step, minTotal, maxTotal float32
}

func (f *Filter) guess(job filterJob, n int) (done int) {
	if f.Masks != nil {
		race.Read(f.Masks[:n])
		job.masks = &f.Masks[:n][0]
	}
	job.width, job.minP = f.Width, f.MinP
	if f.Rounded {
		// The weight of a logit errs by under 16 units of 2⁻²⁴, and a float64's by 3.
		// The step between two float32s is at least one unit.
		job.tolerance = 64
	}
	// Down to minTotal, the weights that were rounded to subnormals err by under
	// width/4 units of 2⁻²⁴ of the total. The rest of the margin is that of GuessRows.
	job.margin = int32(narrowMargin(f.Width) + f.Width)
	job.step, job.minTotal, job.maxTotal = 0x1p-24, 0x1p-120, 0x1p127
	job.lowP, job.highP = 2, 2
	if f.P < 1 {
		// The sums err as those of a guess do, and may have two near weights in the wrong order.
		doubt := float32(2*job.margin+job.tolerance) * 0x1p-24
		job.lowP, job.highP = f.P*(1-doubt), f.P*(1+doubt)
	}
	if f.K < f.Width || f.P < 1 {
		job.ranked = f.K
	}

	if kernel.AMD64 && kernel.HasAVX512() && n >= 16 {
		job.to = n &^ 15
		guessFilteredAVX512(&job)
	}
	if kernel.AMD64 && job.to < n&^7 {
		job.from, job.to = job.to, n&^7
		guessFilteredAVX2(&job)
	} else if kernel.ARM64 {
		job.to = n &^ 7
		guessFilteredNEON(&job)
	}
	return job.to
}

// sliceSize is the distance between two columns.
//
//nolint:unused // the assembly reads it
const sliceSize = unsafe.Sizeof([]float32(nil))

//go:noescape
func guessFilteredAVX512(job *filterJob)

//go:noescape
func guessFilteredAVX2(job *filterJob)

//go:noescape
func guessFilteredNEON(job *filterJob)
