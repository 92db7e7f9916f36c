//go:build !noasm

package linear

// prefetch asks for a row's memory ahead of its turn. It reads nothing, and changes no result.
//
//go:noescape
func prefetch(values []float64, indices []int32)
