// Package kernel holds the arithmetic of a network: SIMD kernels in assembly, each with a portable
// twin in Go, and the loops that feed them.
//
// The destination comes first. It may be the same memory as an input only in the kernels that
// work element by element, and inputs are otherwise never written. The order of additions depends
// on shapes alone, so on one tier equal inputs give equal bits at any address, and a row of a
// product is the same in any batch. Wrong sizes are the caller's bug and panic.
package kernel

//go:generate go -C gen run .

import (
	"fmt"
	"os"
	"strings"
	"sync"
)

// Tier is a set of kernels for one instruction set.
type Tier struct {
	// Name is avx512, avx2, neon or go.
	Name string

	lanes      int // float32 values in a vector
	panelWidth int // most columns that one call of panel takes
	panel      func(*panel)
	bfloat16   *bfloat16Kernels // nil where the CPU has no such products
	peak       func(rounds int) (flops int)

	copy, add, mul, gate, transpose, softmax func(*grid)

	gather, addRows        func(*selection)
	activate               [functionCount]func(*activation)
	addScaled              func(dst, x []float32, factor float32)
	adam, sgd              func(*update)
	periodic, waveGradient func(*waveRun)

	layers *layerKernels
}

var portable = Tier{
	Name: "go", lanes: 1, panelWidth: 64, panel: panelGo,
	copy: copyGo, add: addGo, mul: mulGo, gate: gateGo, transpose: transposeGo, softmax: softmaxGo,
	activate: [...]func(*activation){
		activateGo(reluAt), activateGo(sigmoidAt), activateGo(tanhAt), activateGo(siluAt), activateGo(geluAt),
	},
	gather: gatherGo, addRows: addRowsGo,
	addScaled: addScaledGo, adam: adamGo, sgd: sgdGo, periodic: periodicGo, waveGradient: waveGradientGo,
	layers: &portableLayers,
}

// Supported lists the tiers that this CPU can run, the fastest first.
func Supported() []*Tier { return append(assemblyTiers(), &portable) }

// Active returns the fastest tier, or the one that PERCEPTRON_KERNELS names.
func Active() (*Tier, error) { return active() }

var active = sync.OnceValues(func() (*Tier, error) { return named(os.Getenv("PERCEPTRON_KERNELS")) })

func named(name string) (*Tier, error) {
	var names []string
	for _, tier := range Supported() {
		if name == "" || strings.EqualFold(name, tier.Name) {
			return tier, nil
		}
		names = append(names, tier.Name)
	}
	return nil, fmt.Errorf("PERCEPTRON_KERNELS is %q, which this machine cannot run: unset it, or choose from %s",
		name, strings.Join(names, ", "))
}

// HasBFloat16 reports whether the tier can multiply in bfloat16.
func (t *Tier) HasBFloat16() bool { return t.bfloat16 != nil }

// Peak does nothing but fused multiply-adds on registers, and returns how many floating-point
// operations it did: timing it measures the core's limit. It returns 0 on a tier with no such loop.
func (t *Tier) Peak() int {
	if t.peak == nil {
		return 0
	}
	return t.peak(20_000)
}

// elementsPerCall bounds the work of one call, since the scheduler cannot preempt assembly.
const elementsPerCall = 1 << 16

// Core runs a tier's kernels for one goroutine. It owns their arguments and scratch memory, so a
// call allocates only when it needs more scratch than any before it.
type Core struct {
	tier *Tier

	panel      panel
	grid       grid
	activation activation
	selection  selection
	update     update
	waveRun    waveRun
	layers     layerMemory

	packedA, packedB, staging scratch
	// The steps of a single row's product that are not zero.
	steps   []int32
	factors []float32
}

// NewCore returns a core of this tier.
func (t *Tier) NewCore() *Core { return &Core{tier: t} }

// scratch is memory that grows to the largest size asked of it, and keeps no promise of contents.
type scratch []float32

func (s *scratch) matrix(rows, columns int) Matrix {
	stride := PadToLine(columns)
	if stride%256 == 0 {
		stride += lineFloats // rows a power of two apart would compete for the same cache sets
	}
	if len(*s) < rows*stride {
		*s = Aligned(rows * stride)
	}
	return Matrix{Data: *s, Rows: rows, Columns: columns, Stride: stride}
}
