package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// leastBFloat16 is the narrowest side of a weight matrix at which rounding the operands pays.
const leastBFloat16 = 32

func (m *Machine) product(op graph.MatMul, in instruction) step {
	c, a, b := m.operand(in.out), m.operand(in.inputs[0]), m.operand(in.inputs[1])
	bias, with := m.Values(in.bias), m.Values(in.with)
	bfloat16 := m.program.options.BFloat16 && min(a.width, c.width) >= leastBFloat16
	return step{cost: a.size(1) * c.width, run: func(core *kernel.Core, s share) {
		p := kernel.Product{
			C: c.matrix(m.rows), A: a.matrix(m.rows), B: b.matrix(m.rows), TransposeA: op.TransposeA, TransposeB: op.TransposeB,
			BFloat16: bfloat16, Finish: in.finish, Bias: bias, With: with,
		}
		if s.parts == 1 || narrow(&p, s) {
			core.Multiply(&p)
		}
	}}
}

// narrow leaves a share of a product, and reports whether it holds anything. Each share reads all
// of the operand that is not split, so the larger one is.
func narrow(p *kernel.Product, s share) bool {
	if p.C.Columns > p.C.Rows && p.C.Columns >= s.parts*columnShare {
		narrowColumns(p, s)
		return true
	}
	from, to := s.of(p.C.Rows, 1)
	if from == to {
		return false
	}
	p.C = p.C.RowRange(from, to)
	if p.TransposeA {
		p.A = p.A.ColumnRange(from, to)
	} else {
		p.A = p.A.RowRange(from, to)
	}
	if p.With != nil {
		p.With = p.With[from*p.C.Stride:]
	}
	return true
}

// columnShare is the width of the widest register tile.
const columnShare = 64

func narrowColumns(p *kernel.Product, s share) {
	from, to := s.of(p.C.Columns, columnShare)
	p.C = p.C.ColumnRange(from, to)
	if p.TransposeB {
		p.B = p.B.RowRange(from, to)
	} else {
		p.B = p.B.ColumnRange(from, to)
	}
	if p.Bias != nil {
		p.Bias = p.Bias[from:to]
	}
	if p.With != nil {
		p.With = p.With[from:]
	}
}

func (m *Machine) sumRows(in instruction) step {
	sum, x := m.operand(in.out), m.operand(in.inputs[0])
	return step{cost: x.size(1) * streamCost, run: func(core *kernel.Core, s share) {
		if from, to := s.of(x.width, kernel.PadToLine(1)); from < to {
			addUpRows(core, sum.matrix(0).ColumnRange(from, to), x.matrix(m.rows).ColumnRange(from, to))
		}
	}}
}

var one = []float32{1}

// addUpRows is a product with a row of ones.
func addUpRows(core *kernel.Core, sum, rows kernel.Matrix) {
	ones := kernel.Matrix{Data: one, Rows: rows.Rows, Columns: 1}
	core.Multiply(&kernel.Product{C: sum, A: ones, TransposeA: true, B: rows})
}
