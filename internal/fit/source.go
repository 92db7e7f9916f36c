package fit

import (
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/kernel"
)

// Source is a set of examples that can be read any number of times, by several readers at once.
type Source interface {
	Rows() int
	NewReader() Reader
}

// Reader makes passes over a source.
type Reader interface {
	// Seek starts a pass, or returns to a saved place in one.
	Seek(Position) error
	// Read fills the batch with the next rows. The caller never asks for more than are left.
	Read(batch *Batch, rows int) error
}

// Position is a place in a pass. It alone decides which rows come next.
type Position struct {
	// Order seeds the order of the rows; at 0 they keep the source's own.
	Order uint64
	Row   int
}

// Batch is the memory into which a reader puts rows: a machine's own inputs.
type Batch struct {
	Numbers, Indicators, Targets, Weights []float32
	Sparse                                *cpu.SparseRows // nil where the layout has none
}

// Examples are encoded rows in memory, with what should be predicted for them.
type Examples struct {
	Layout encode.Layout
	Inputs *encode.Rows
	// Targets holds each row's targets, those of the heads in their order.
	Targets []float32
	// Weights is nil, or a weight for each row; their mean should be 1.
	Weights []float32
}

// Select returns a source of the given rows, in that order.
func (e *Examples) Select(rows []int32) Source { return selection{e, rows} }

type selection struct {
	*Examples
	rows []int32
}

func (s selection) Rows() int { return len(s.rows) }

func (s selection) NewReader() Reader {
	return &selectionReader{selection: s, core: kernel.Supported()[0].NewCore()} // copying is the same on every tier
}

type selectionReader struct {
	selection
	shuffled, left []int32
	random         rand.PCG
	core           *kernel.Core
}

func (r *selectionReader) Seek(to Position) error {
	r.left = r.rows
	if to.Order != 0 {
		r.shuffled = append(r.shuffled[:0], r.rows...)
		r.random.Seed(to.Order, 0)
		for i := len(r.shuffled) - 1; i > 0; i-- {
			j := (r.random.Uint64() >> 32) * uint64(i+1) >> 32
			r.shuffled[i], r.shuffled[j] = r.shuffled[j], r.shuffled[i]
		}
		r.left = r.shuffled
	}
	r.left = r.left[to.Row:]
	return nil
}

func (r *selectionReader) Read(batch *Batch, n int) error {
	rows := r.left[:n]
	r.left = r.left[n:]
	r.gather(batch.Numbers, r.Inputs.Numbers, r.Layout.Numbers, rows)
	r.gather(batch.Indicators, r.Inputs.Indicators, r.Layout.Indicators, rows)
	r.gather(batch.Targets, r.Targets, len(r.Targets)/r.Inputs.N, rows)
	if r.Weights != nil {
		r.gather(batch.Weights, r.Weights, 1, rows)
	} else {
		fill(batch.Weights[:n], 1)
	}
	if batch.Sparse != nil {
		gatherSparse(batch.Sparse, r.Inputs, rows)
	}
	return nil
}

func (r *selectionReader) gather(dst, from []float32, width int, rows []int32) {
	switch width {
	case 0:
	case 1:
		for i, row := range rows {
			dst[i] = from[row]
		}
	default:
		r.core.Gather(dst[:len(rows)*width], kernel.Dense(from, r.Inputs.N, width), rows)
	}
}

func gatherSparse(dst *cpu.SparseRows, from *encode.Rows, rows []int32) {
	dst.Offsets, dst.Indices, dst.Values = append(dst.Offsets[:0], 0), dst.Indices[:0], dst.Values[:0]
	for _, row := range rows {
		start, end := from.Offsets[row], from.Offsets[row+1]
		dst.Indices = append(dst.Indices, from.Indices[start:end]...)
		dst.Values = append(dst.Values, from.Values[start:end]...)
		dst.Offsets = append(dst.Offsets, int32(len(dst.Indices)))
	}
}

func fill(s []float32, value float32) {
	for i := range s {
		s[i] = value
	}
}
