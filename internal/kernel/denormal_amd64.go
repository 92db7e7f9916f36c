//go:build !noasm

package kernel

import "runtime"

// FloatMode is a thread's floating-point mode.
type FloatMode uint32

// The bits of MXCSR that turn denormal results, and denormal inputs, into zero.
const flushToZero, denormalsAreZero = 1 << 15, 1 << 6

// FlushDenormals makes this goroutine treat denormal numbers as zero, until it calls Restore on
// the result. Late in training such numbers are common, and many CPUs are very slow on them.
func FlushDenormals() FloatMode {
	runtime.LockOSThread()
	before := floatMode()
	setFloatMode(before | flushToZero | denormalsAreZero)
	return FloatMode(before)
}

// Restore undoes FlushDenormals.
func (m FloatMode) Restore() {
	setFloatMode(uint32(m))
	runtime.UnlockOSThread()
}

func floatMode() (mode uint32)
func setFloatMode(mode uint32)
