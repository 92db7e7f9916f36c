package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// reshape has nothing to do where its result took the place of its input.
func (m *Machine) reshape(in instruction) step {
	out, x := m.Values(in.out), m.operand(in.inputs[0])
	if &out[0] == &x.data[0] {
		return step{run: func(*kernel.Core, share) {}}
	}
	return m.overLines(x, streamCost, func(_ *kernel.Core, from, to int) { copy(out[from*x.width:], x.lines(from, to).Data) })
}

func (m *Machine) transpose(in instruction) step {
	out, x := m.operand(in.out).matrix(0), m.operand(in.inputs[0]).matrix(0)
	return step{run: func(core *kernel.Core, _ share) { core.Transpose(out, x) }}
}

// alongAxis returns a step that visits each slab of the long value, with a line for each position
// on the axis, beside the one line of the short value that it meets.
func (m *Machine) alongAxis(a graph.Along, long, short *operand, visit func(core *kernel.Core, slab kernel.Matrix, line []float32, factor float32)) step {
	return step{cost: long.size(1) * streamCost, run: func(core *kernel.Core, s share) {
		length, factor := long.size(m.rows)/short.size(m.rows), float32(1)
		if a.Mean {
			factor /= float32(length)
		}
		from, to := s.of(short.size(m.rows)/a.Inner, 1)
		for i := from; i < to; i++ {
			visit(core, kernel.Dense(long.data[i*length*a.Inner:][:length*a.Inner], length, a.Inner), short.data[i*a.Inner:][:a.Inner], factor)
		}
	}}
}

func (m *Machine) sum(a graph.Along, in instruction) step {
	return m.alongAxis(a, m.operand(in.inputs[0]), m.operand(in.out), func(core *kernel.Core, slab kernel.Matrix, line []float32, factor float32) {
		if len(line) > 1 {
			addUp(core, line, slab)
			core.Scale(kernel.Dense(line, 1, len(line)), kernel.Dense(line, 1, len(line)), factor)
			return
		}
		sum := 0.0
		for _, x := range slab.Data {
			sum += float64(x)
		}
		line[0] = factor * float32(sum)
	})
}

func (m *Machine) repeat(a graph.Along, in instruction) step {
	return m.alongAxis(a, m.operand(in.out), m.operand(in.inputs[0]), func(core *kernel.Core, slab kernel.Matrix, line []float32, factor float32) {
		if len(line) > 1 {
			core.Scale(slab, kernel.Matrix{Data: line, Rows: slab.Rows, Columns: slab.Columns}, factor)
			return
		}
		for i := range slab.Data {
			slab.Data[i] = factor * line[0]
		}
	})
}

func (m *Machine) gather(in instruction) step {
	out, indices, table := m.operand(in.out), m.Values(in.inputs[0]), m.operand(in.inputs[1]).matrix(0)
	return m.overLines(out, streamCost, func(_ *kernel.Core, from, to int) {
		for i := from; i < to; i++ {
			copy(out.data[i*out.width:], table.Row(int(indices[i])))
		}
	})
}

// scatter shares out the table's rows, so each is summed in the order of the indices.
func (m *Machine) scatter(in instruction) step {
	table, indices, upstream := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1])
	s := m.overLines(table, 0, func(core *kernel.Core, from, to int) {
		clear(table.lines(from, to).Data)
		for i, index := range indices.data[:indices.size(m.rows)] {
			if row := int(index); row >= from && row < to {
				core.AddScaled(table.lines(row, row+1).Data, upstream.lines(i, i+1).Data, 1)
			}
		}
	})
	s.cost = upstream.size(1) * streamCost
	return s
}
