package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

const normCost = 2 * streamCost

func (m *Machine) layerNorm(in instruction) step {
	out, x, gain, bias := m.operand(in.out), m.operand(in.inputs[0]), m.Values(in.inputs[1]), m.Values(in.inputs[2])
	return m.overLines(x, normCost, func(core *kernel.Core, from, to int) {
		core.Normalize(out.lines(from, to), x.lines(from, to), gain, bias)
	})
}

func (m *Machine) normGradient(in instruction) step {
	out, upstream, x, gain := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1]), m.Values(in.inputs[2])
	return m.overLines(x, normCost, func(core *kernel.Core, from, to int) {
		core.NormGradient(out.lines(from, to), upstream.lines(from, to), x.lines(from, to), gain)
	})
}

func (m *Machine) gainGradient(in instruction) step {
	upstream, x := m.operand(in.inputs[0]), m.operand(in.inputs[1])
	lines := func() int { return x.matrix(m.rows).Rows }
	return summed(m.Values(in.out), x.size(1)*normCost, lines, func(core *kernel.Core, sum []float32, from, to int) {
		core.AddGainGradient(sum, upstream.lines(from, to), x.lines(from, to))
	})
}

func (m *Machine) attend(op graph.Attend, in instruction) step {
	out, x := m.operand(in.out), m.operand(in.inputs[0])
	return m.overHeads(op.Heads, 2*op.Length*out.size(1), func(core *kernel.Core, row, head int) {
		core.Attend(columnPart(out.example(row), head, op.Heads), headOf(x.example(row), head, op.Heads), op.Causal)
	})
}

func (m *Machine) attendGradient(op graph.Attend, in instruction) step {
	out, upstream, x := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1])
	return m.overHeads(op.Heads, 5*op.Length*upstream.size(1), func(core *kernel.Core, row, head int) {
		core.AttendGradient(headOf(out.example(row), head, op.Heads), headOf(x.example(row), head, op.Heads),
			columnPart(upstream.example(row), head, op.Heads), op.Causal)
	})
}

func (m *Machine) overHeads(heads, cost int, run func(core *kernel.Core, row, head int)) step {
	return step{cost: cost, run: func(core *kernel.Core, s share) {
		from, to := s.of(m.rows*heads, 1)
		for i := from; i < to; i++ {
			run(core, i/heads, i%heads)
		}
	}}
}

func headOf(x kernel.Matrix, head, heads int) kernel.Head {
	return kernel.Head{
		Queries: columnPart(x, head, 3*heads), Keys: columnPart(x, heads+head, 3*heads), Values: columnPart(x, 2*heads+head, 3*heads),
	}
}

// columnPart returns one of the equal ranges into which a matrix's columns are cut.
func columnPart(x kernel.Matrix, part, parts int) kernel.Matrix {
	return x.ColumnRange(part*x.Columns/parts, (part+1)*x.Columns/parts)
}
