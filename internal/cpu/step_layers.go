package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// scalarCost is the cost of an element that plain Go computes.
const scalarCost = 256

// bindLayer is bind for the ops that networks on tables do not use.
func (m *Machine) bindLayer(in instruction) step {
	switch op := in.op.(type) {
	case graph.Reshape:
		return m.reshape(in)
	case graph.Transpose:
		return m.transpose(in)
	case graph.Sum:
		return m.sum(op.Along, in)
	case graph.Repeat:
		return m.repeat(op.Along, in)
	case graph.Pointwise:
		return m.pointwise(op, in)
	case graph.Div:
		return m.combine(divide, in)
	case graph.Dropout:
		return m.dropout(op, in)
	case graph.Gather:
		return m.gather(in)
	case graph.Scatter:
		return m.scatter(in)
	case graph.Convolve:
		return m.convolve(op.Window, in)
	case graph.ImageGradient:
		return m.imageGradient(op.Window, in)
	case graph.FilterGradient:
		return m.filterGradient(op.Window, in)
	case graph.MaxPool:
		return m.maxPool(op.Window, in.inputs[0], in.out, in.twin)
	case graph.PoolChoice:
		return m.maxPool(op.Window, in.inputs[0], graph.None, in.out)
	case graph.Unpool:
		return m.unpool(op.Window, in)
	case graph.LayerNorm:
		return m.layerNorm(in)
	case graph.NormGradient:
		return m.normGradient(in)
	case graph.GainGradient:
		return m.gainGradient(in)
	case graph.Softmax:
		return m.softmax(in)
	case graph.SoftmaxGradient:
		return m.combine(softmaxGradient, in)
	case graph.Attend:
		return m.attend(op, in)
	case graph.AttendGradient:
		return m.attendGradient(op.Of, in)
	}
	panic("cpu: no step for the op " + in.op.Kind())
}

// example returns the part of a value with rows that belongs to one of them.
func (o *operand) example(row int) kernel.Matrix {
	return kernel.Dense(o.data[row*o.size(1):][:o.size(1)], o.perRow, o.width)
}

// overLines returns a step that shares out the lines of a value's matrix.
func (m *Machine) overLines(of *operand, cost int, run func(core *kernel.Core, from, to int)) step {
	return step{cost: of.size(1) * cost, run: func(core *kernel.Core, s share) {
		if from, to := s.of(of.matrix(m.rows).Rows, 1); from < to {
			run(core, from, to)
		}
	}}
}

// lines returns a range of the lines of a value's matrix.
func (o *operand) lines(from, to int) kernel.Matrix {
	return kernel.Dense(o.data[from*o.width:to*o.width], to-from, o.width)
}

// overExamples returns a step that shares out the rows.
func (m *Machine) overExamples(cost int, run func(core *kernel.Core, row int)) step {
	return step{cost: cost, run: func(core *kernel.Core, s share) {
		from, to := s.of(m.rows, 1)
		for row := from; row < to; row++ {
			run(core, row)
		}
	}}
}

// chunks is into how many parts a long sum is cut. It is fixed, since it sets the order of the additions.
const chunks = 8

// summed returns a step that sets total to a sum over count() things, of which add adds a range.
func summed(total []float32, cost int, count func() int, add func(core *kernel.Core, sum []float32, from, to int)) step {
	sums := kernel.Matrix{Rows: chunks, Columns: len(total), Stride: kernel.PadToLine(len(total))}
	sums.Data = kernel.Aligned(chunks * sums.Stride)
	return step{
		cost: cost,
		run: func(core *kernel.Core, s share) {
			first, end := s.of(chunks, 1)
			for chunk := first; chunk < end; chunk++ {
				clear(sums.Row(chunk))
				if from, to := (share{chunk, chunks}).of(count(), 1); from < to {
					add(core, sums.Row(chunk), from, to)
				}
			}
		},
		finish: func(core *kernel.Core) { addUp(core, total, sums) },
	}
}

// addUp sets total to the sum of a matrix's rows.
func addUp(core *kernel.Core, total []float32, rows kernel.Matrix) {
	clear(total)
	repeated := kernel.Matrix{Data: total, Rows: rows.Rows, Columns: rows.Columns}
	core.Add(repeated, repeated, rows)
}
