package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

func (m *Machine) convolve(w graph.Window, in instruction) step {
	out, images := m.operand(in.out), m.operand(in.inputs[0])
	filters, bias := m.operand(in.inputs[1]).matrix(0), m.Values(in.bias)
	return m.overExamples(out.size(1)*w.Patch(), func(core *kernel.Core, row int) {
		core.Convolve(kernel.Product{C: out.example(row), B: filters, Bias: bias, Finish: in.finish}, images.example(row).Data, w)
	})
}

func (m *Machine) imageGradient(w graph.Window, in instruction) step {
	out, upstream, filters := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1]).matrix(0)
	return step{cost: upstream.size(1) * w.Patch(), run: func(core *kernel.Core, s share) {
		if from, to := s.of(m.rows, 1); from < to {
			core.ImageGradients(out.data[out.size(from):out.size(to)], upstream.lines(from*upstream.perRow, to*upstream.perRow), filters, w)
		}
	}}
}

func (m *Machine) filterGradient(w graph.Window, in instruction) step {
	upstream, images := m.operand(in.inputs[0]), m.operand(in.inputs[1])
	return summed(m.Values(in.out), upstream.size(1)*w.Patch(), func() int { return m.rows }, func(core *kernel.Core, sum []float32, from, to int) {
		for row := from; row < to; row++ {
			core.AddFilterGradient(kernel.Dense(sum, w.Patch(), upstream.width), upstream.example(row), images.example(row).Data, w)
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
		var chosen []float32
		if choices != nil {
			chosen = choices[row*size:][:size]
		}
		core.MaxPool(pooled[row*size:][:size], chosen, images.example(row).Data, w)
	})
}

func (m *Machine) unpool(w graph.Window, in instruction) step {
	out, pooled, choices := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1])
	return m.overExamples(out.size(1)*streamCost, func(core *kernel.Core, row int) {
		core.Unpool(out.example(row).Data, pooled.example(row).Data, choices.example(row).Data, w)
	})
}
