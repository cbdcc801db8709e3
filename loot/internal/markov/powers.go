package markov

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// powers holds what 1, 2, 4, … rolls do, as dense matrices. They reach any
// number of rolls on a small chain, however slowly it mixes.
type powers struct {
	c *Chain
	// miss[k] has the chance that 2^k rolls lead from one state to another
	// without a hit, and hit[k] the chance that those from a state do hit.
	miss []*mat.Dense
	hit  []*mat.VecDense
}

func squaringCost(states float64) float64 { return states*states*(states/3+10) + 1000 }

func (c *Chain) powers(hits []float64) *powers {
	n := c.states
	miss, hit := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	from := make([]float64, n)
	for s := range n {
		from[s] = 1
		taken, to := c.Flow(from, hits)
		hit.SetVec(s, taken)
		miss.SetRow(s, to)
		from[s] = 0
	}
	return &powers{c, []*mat.Dense{miss}, []*mat.VecDense{hit}}
}

// level returns what 2^k rolls do.
func (p *powers) level(k int) (*mat.Dense, *mat.VecDense) {
	n := p.c.states
	p.c.budget.Spend(2*n*n + 200)
	for last := len(p.miss) - 1; last < k; last++ {
		p.c.budget.SpendMany(squaringCost(float64(n)))
		CheckValues((last + 1) * n * n)
		miss, hit := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
		miss.Mul(p.miss[last], p.miss[last])
		hit.MulVec(p.miss[last], p.hit[last])
		hit.AddVec(hit, p.hit[last])
		// Squaring doubles the error in the sum of a row, so set that right.
		for s := range n {
			row := miss.RawRowView(s)
			sum := Normalize(row, row)
			if h := hit.AtVec(s); h < 0.5 {
				sum = 1 - h
			}
			for i := range row {
				row[i] = Flush(row[i] * sum)
			}
		}
		p.miss, p.hit = append(p.miss, miss), append(p.hit, hit)
	}
	return p.miss[k], p.hit[k]
}

// visits is Chain.Visits, from a random state, which it moves on by the n rolls.
func (p *powers) visits(start []float64, n float64) []float64 {
	// block holds the visits of the first 2^k rolls.
	now := mat.NewVecDense(len(start), start)
	block, total := mat.VecDenseCopyOf(now), mat.NewVecDense(len(start), nil)
	var later mat.VecDense
	for k := 0; n > 0; k, n = k+1, math.Floor(n/2) {
		rolls, _ := p.level(k)
		if math.Mod(n, 2) == 1 {
			later.MulVec(rolls.T(), total)
			total.AddVec(block, &later)
			later.MulVec(rolls.T(), now)
			now.CopyVec(&later)
		}
		later.MulVec(rolls.T(), block)
		block.AddVec(block, &later)
	}
	return total.RawVector().Data
}

// survival returns the logarithm of the chance that n rolls from a random state
// all miss.
func (p *powers) survival(start []float64, n float64) (sum float64) {
	now := mat.VecDenseCopyOf(mat.NewVecDense(len(start), start))
	var later mat.VecDense
	for k := 0; n > 0 && sum >= certain; k, n = k+1, math.Floor(n/2) {
		if math.Mod(n, 2) == 1 {
			miss, hit := p.level(k)
			later.MulVec(miss.T(), now)
			taken := mat.Dot(now, hit)
			sum += logMiss(taken, Normalize(now.RawVector().Data, later.RawVector().Data))
		}
	}
	return sum
}
