package linear

import (
	"slices"
	"sync"
)

// A space turns a row's features into what the weights multiply: the features themselves, their kernel with each
// support vector, or the outputs of a Mark I layer.
type space struct {
	features int
	supports *supports
	layer    *layer
}

func (s *space) mapped() bool { return s.supports != nil || s.layer != nil }

// size is the number of weights for each output, the bias aside.
func (s *space) size() int {
	switch {
	case s.supports != nil:
		return len(s.supports.vectors)
	case s.layer != nil:
		return s.layer.Units
	}
	return s.features
}

// project maps a checked x, reusing buffer's memory.
func (s *space) project(buffer []float64, x Vector) Vector {
	buffer = slices.Grow(buffer[:0], s.size())[:s.size()]
	x = x.ordered()
	full := x.Values
	if !x.dense() {
		zeros := zeroed.Get().(*[]float64)
		full = weights(*zeros).widened(max(len(*zeros), s.features))
		x.scatter(full[:s.features])
		defer func() {
			x.erase(full)
			*zeros = full
			zeroed.Put(zeros)
		}()
	}
	if s.supports != nil {
		s.supports.evaluate(buffer, x, full)
	} else {
		s.layer.respond(buffer, full)
	}
	return Vector{Values: buffer}
}

// Scratch slices. Those of zeroed hold only zeros.
var projections, zeroed = sync.Pool{New: newSlice}, sync.Pool{New: newSlice}

func newSlice() any { return new([]float64) }

// score sets dst to the scores of x under w, giving no weight to features that the space lacks.
func (s *space) score(dst []float64, w weights, x Vector) *InputError {
	if !s.mapped() && w.score(dst, &x) {
		return nil
	}
	if _, err := x.width(s.features); err != nil {
		return err
	}
	var input Vector
	if s.mapped() {
		buffer := projections.Get().(*[]float64)
		defer projections.Put(buffer)
		input = s.project(*buffer, x)
		*buffer = input.Values
	} else {
		input = x.within(s.features)
	}
	if !w.score(dst, &input) {
		return x.overflow()
	}
	return nil
}

func (s space) clone() space {
	if s.supports != nil {
		s.supports = &supports{Kernel: s.supports.Kernel, vectors: slices.Clone(s.supports.vectors), squares: slices.Clone(s.supports.squares)}
	}
	if s.layer != nil {
		s.layer = &layer{Mark1: s.layer.Mark1, wires: s.layer.wires}
	}
	return s
}

// renumber leaves the vectors that a clone shares as they are.
func (s *space) renumber(features int, places []int32) {
	moved := func(x Vector) Vector {
		x.Indices = slices.Clone(x.Indices)
		for i, j := range x.Indices {
			x.Indices[i] = places[j]
		}
		return x
	}
	s.features = features
	if s.layer != nil {
		s.layer.wires = moved(s.layer.wires)
	}
	if s.supports != nil {
		for i, x := range s.supports.vectors {
			s.supports.vectors[i] = moved(x)
		}
	}
}
