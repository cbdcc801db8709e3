//go:build !amd64 || purego

package alias

func apportionBulk([]float32, []int64, []float64, float64) (done int, surplus int64, zeros int) {
	return 0, 0, 0
}

func packBulk([]uint32, []float32, []int32, uint32) (done int) { return 0 }
