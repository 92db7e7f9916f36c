//go:build noasm || !amd64

package kernel

// FloatMode is a thread's floating-point mode.
type FloatMode struct{}

// FlushDenormals does nothing here: the portable optimisers flush the numbers that they keep.
func FlushDenormals() FloatMode { return FloatMode{} }

// Restore undoes FlushDenormals.
func (FloatMode) Restore() {}
