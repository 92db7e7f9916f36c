//go:build !amd64 || noasm

package linear

func prefetch([]float64, []int32) {}
