//go:build race

package kernel

import (
	"runtime"
	"unsafe"
)

// The race detector does not see what assembly touches, so the kernels declare it.
const raceEnabled = true

func raceRead(s []float32) { runtime.RaceReadRange(unsafe.Pointer(unsafe.SliceData(s)), 4*len(s)) }

func raceWrite(s []float32) { runtime.RaceWriteRange(unsafe.Pointer(unsafe.SliceData(s)), 4*len(s)) }
