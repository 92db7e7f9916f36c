package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

func (m *Machine) pointwise(op graph.Pointwise, in instruction) step {
	out, x := m.operand(in.out), m.operand(in.inputs[0])
	return m.overLines(x, scalarCost, func(_ *kernel.Core, from, to int) {
		results := out.lines(from, to).Data
		for i, value := range x.lines(from, to).Data {
			results[i] = float32(op.At(float64(value)))
		}
	})
}

func divide(_ *kernel.Core, dst, a, b kernel.Matrix) {
	for i := range dst.Rows {
		quotients, divisors := dst.Row(i), b.Row(i)
		for j, x := range a.Row(i) {
			quotients[j] = x / divisors[j]
		}
	}
}

func (m *Machine) dropout(op graph.Dropout, in instruction) step {
	out, x := m.operand(in.out), m.operand(in.inputs[0])
	return m.overLines(x, activationCost, func(core *kernel.Core, from, to int) {
		core.Drop(out.lines(from, to).Data, x.lines(from, to).Data, op.Mask(m.mode).From(from*x.width))
	})
}

func (m *Machine) softmax(in instruction) step {
	out, x := m.operand(in.out), m.operand(in.inputs[0])
	totals := &operand{data: make([]float32, 2*len(x.data)/x.width), width: 2}
	return m.overLines(x, 2*activationCost, func(core *kernel.Core, from, to int) {
		core.Softmax(out.lines(from, to), totals.lines(from, to), x.lines(from, to))
	})
}

func softmaxGradient(core *kernel.Core, dst, upstream, probabilities kernel.Matrix) {
	core.SoftmaxGradient(dst, upstream, probabilities, 1)
}
