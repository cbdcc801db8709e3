//go:build !amd64 || purego

package build

func apportionBulk([]float32, []int64, []float64, float64) (done int, surplus int64, zeros int) {
	return 0, 0, 0
}
