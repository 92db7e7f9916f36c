package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

var kernelFunctions = map[graph.Function]kernel.Function{
	graph.ReLU: kernel.ReLU, graph.Sigmoid: kernel.Sigmoid, graph.Tanh: kernel.Tanh,
	graph.SiLU: kernel.SiLU, graph.GELU: kernel.GELU,
}

// activate writes the slope after the value, so given the same place for both it leaves the slope.
func (m *Machine) activate(op graph.Activate, input, output, slope graph.Value) step {
	x, y, slopes, function := m.operand(input), m.Values(output), m.Values(slope), kernelFunctions[op.Function]
	return step{cost: x.size(1) * activationCost, run: func(core *kernel.Core, s share) {
		from, to := s.of(x.size(m.rows), x.width)
		var slope []float32
		if slopes != nil {
			slope = slopes[from:to]
		}
		core.Activate(y[from:to], slope, x.data[from:to], function, op.Mask(m.mode).From(from))
	}}
}

func (m *Machine) combine(run func(core *kernel.Core, dst, a, b kernel.Matrix), in instruction) step {
	out, a, b := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1])
	broadcast := len(m.program.graph.Shape(in.inputs[1])) == 1
	return step{cost: out.size(1) * streamCost, run: func(core *kernel.Core, s share) {
		dst, other := out.matrix(m.rows), b.matrix(m.rows)
		if broadcast {
			other.Stride = 0
		}
		if from, to := s.of(dst.Rows, 1); from < to {
			run(core, dst.RowRange(from, to), a.matrix(m.rows).RowRange(from, to), other.RowRange(from, to))
		}
	}}
}

func (m *Machine) scale(factor float32, in instruction) step {
	out, x := m.Values(in.out), m.operand(in.inputs[0])
	return step{run: func(*kernel.Core, share) {
		for i, value := range x.data[:x.size(m.rows)] {
			out[i] = factor * value
		}
	}}
}

func (m *Machine) concat(in instruction) step {
	out, parts := m.operand(in.out), make([]*operand, len(in.inputs))
	for i, v := range in.inputs {
		parts[i] = m.operand(v)
	}
	return step{run: func(core *kernel.Core, _ share) {
		from := 0
		for _, part := range parts {
			core.Copy(out.matrix(m.rows).ColumnRange(from, from+part.width), part.matrix(m.rows))
			from += part.width
		}
	}}
}

func (m *Machine) columns(op graph.Columns, in instruction) step {
	out, x := m.operand(in.out), m.operand(in.inputs[0])
	return step{run: func(core *kernel.Core, _ share) {
		core.Copy(out.matrix(m.rows), x.matrix(m.rows).ColumnRange(op.From, op.To))
	}}
}

func (m *Machine) pad(op graph.Pad, in instruction) step {
	out, x := m.operand(in.out), m.operand(in.inputs[0])
	return step{run: func(core *kernel.Core, _ share) {
		clear(out.data[:out.size(m.rows)])
		core.Copy(out.matrix(m.rows).ColumnRange(op.Before, op.Before+x.width), x.matrix(m.rows))
	}}
}
