package kernel

import "unsafe"

// lineFloats is how many float32 values fill a cache line, and the widest vector.
const lineFloats = 16

// PadToLine rounds a count of float32 values up to whole cache lines.
func PadToLine(n int) int { return (n + lineFloats - 1) &^ (lineFloats - 1) }

// Aligned returns n zeros that start on a cache line. Kernels give the same results at any
// address, but a vector that straddles two lines takes twice as long to load.
func Aligned(n int) []float32 {
	buffer := make([]float32, n+lineFloats)
	past := int(uintptr(unsafe.Pointer(&buffer[0]))/4) % lineFloats
	return buffer[(lineFloats-past)%lineFloats:][:n:n]
}
