//go:build !amd64 || purego

package alias

func canFuse(*Table) bool { return false }

func (*Table) fillFused(_ *Rand, dst []int) []int { return dst }
