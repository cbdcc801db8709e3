package baseline

// Resample is systematic resampling as it is taught: for each element, walk on through
// the running sums. u is uniform in [0,1).
func Resample(dst []int32, weights []float64, u float64) {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	step, item, sum := total/float64(len(dst)), 0, weights[0]
	for i := range dst {
		for target := (float64(i) + u) * step; sum <= target && item < len(weights)-1; sum += weights[item] {
			item++
		}
		dst[i] = int32(item)
	}
}

// ResampleBranchFree is Resample as a careful programmer would write it, without a branch
// that the weights decide. It notes where each item starts, and then fills the gaps. It
// checks no weight, and spends nothing on exactness. dst must have room for two more.
func ResampleBranchFree(dst []int32, weights []float64, u float64) {
	var even, odd float64
	for j := 1; j < len(weights); j += 2 {
		even, odd = even+weights[j-1], odd+weights[j]
	}
	if len(weights)%2 != 0 {
		even += weights[len(weights)-1]
	}
	starts, scale, sum := dst[:len(dst)+2], float64(len(dst))/(even+odd), 0.0
	clear(starts)
	for j, w := range weights[:len(weights)-1] {
		sum += w
		starts[int(sum*scale+(1-u))] = int32(j + 1)
	}
	var item int32
	for i, start := range dst {
		item = max(item, start)
		dst[i] = item
	}
}
