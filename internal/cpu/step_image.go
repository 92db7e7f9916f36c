package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

func (m *Machine) convolve(w graph.Window, in instruction) step {
	out, images := m.operand(in.out), m.operand(in.inputs[0])
	filters, bias, choices := m.operand(in.inputs[1]).matrix(0), m.Values(in.bias), m.Values(in.twin)
	return m.overExamples(convolutionCost(w, out.width), func(core *kernel.Core, row int) {
		p := kernel.Product{C: out.example(row), B: filters, Bias: bias, Finish: in.finish}
		if in.pool != nil {
			p.C = core.Image(*in.pool)
		}
		core.Convolve(p, images.example(row).Data, w)
		if in.pool != nil {
			core.MaxPool(out.example(row).Data, rowOf(choices, row, out.size(1)), p.C.Data, *in.pool)
		}
	})
}

func convolutionCost(w graph.Window, filters int) int {
	down, across := w.Places()
	return down * across * w.Patch() * filters
}

// rowOf returns one row's part of memory that may be nil.
func rowOf(memory []float32, row, size int) []float32 {
	if memory == nil {
		return nil
	}
	return memory[row*size:][:size]
}

// convolvedGradient returns a function that gives the gradient of one image's convolution.
func (m *Machine) convolvedGradient(in instruction) func(core *kernel.Core, row int) kernel.Matrix {
	upstream, choices := m.operand(in.inputs[0]), m.Values(in.with)
	return func(core *kernel.Core, row int) kernel.Matrix {
		if in.pool == nil {
			return upstream.example(row)
		}
		image := core.Image(*in.pool)
		core.Unpool(image.Data, upstream.example(row).Data, rowOf(choices, row, upstream.size(1)), *in.pool)
		return image
	}
}

func (m *Machine) imageGradient(w graph.Window, in instruction) step {
	out, upstream, filters := m.operand(in.out), m.convolvedGradient(in), m.operand(in.inputs[1]).matrix(0)
	return step{cost: convolutionCost(w, filters.Columns), run: func(core *kernel.Core, s share) {
		if from, to := s.of(m.rows, 1); from < to {
			core.ImageGradients(out.data[out.size(from):out.size(to)], filters, w, func(i int) kernel.Matrix { return upstream(core, from+i) })
		}
	}}
}

func (m *Machine) filterGradient(w graph.Window, in instruction) step {
	out, upstream, images := m.operand(in.out), m.convolvedGradient(in), m.operand(in.inputs[1])
	return summed(out.data, convolutionCost(w, out.width), func() int { return m.rows }, func(core *kernel.Core, sum []float32, from, to int) {
		for row := from; row < to; row++ {
			core.AddFilterGradient(kernel.Dense(sum, w.Patch(), out.width), upstream(core, row), images.example(row).Data, w)
		}
	})
}

// maxPool takes graph.None for the result that is not wanted.
func (m *Machine) maxPool(w graph.Window, input, output, choice graph.Value) step {
	images, pooled, choices := m.operand(input), m.Values(output), m.Values(choice)
	if pooled == nil {
		pooled = make([]float32, len(choices))
	}
	size := len(pooled) / m.program.options.MaxRows
	return m.overExamples(images.size(1)*streamCost, func(core *kernel.Core, row int) {
		core.MaxPool(rowOf(pooled, row, size), rowOf(choices, row, size), images.example(row).Data, w)
	})
}

func (m *Machine) unpool(w graph.Window, in instruction) step {
	out, pooled, choices := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1])
	return m.overExamples(out.size(1)*streamCost, func(core *kernel.Core, row int) {
		core.Unpool(out.example(row).Data, pooled.example(row).Data, choices.example(row).Data, w)
	})
}
