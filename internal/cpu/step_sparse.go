package cpu

import (
	"github.com/perceptron/perceptron/internal/kernel"
)

// SparseRows lists the non-zero cells of some rows: those of row i are at Offsets[i] up to
// Offsets[i+1] of Indices and Values.
type SparseRows struct {
	Offsets, Indices []int32
	Values           []float32
}

// usedRows is the set of a row-sparse gradient's rows that are not zero.
type usedRows struct {
	list []int32
	has  []bool
}

// sparseCells is a guess at the cells in a sparse row, for sharing out the work.
const sparseCells = 8

func (m *Machine) sparseProduct(in instruction) step {
	out, x, table := m.operand(in.out), m.sparse[in.inputs[0]], m.operand(in.inputs[1])
	return step{cost: out.width * sparseCells * streamCost, run: func(core *kernel.Core, s share) {
		sums, rows := out.matrix(m.rows), table.matrix(m.rows)
		from, to := s.of(m.rows, 1)
		for i := from; i < to; i++ {
			clear(sums.Row(i))
			first, end := x.Offsets[i], x.Offsets[i+1]
			core.AddRows(sums.Row(i), rows, x.Indices[first:end], x.Values[first:end])
		}
	}}
}

func (m *Machine) sparseGradient(in instruction) step {
	gradient, x, upstream := m.operand(in.out).matrix(0), m.sparse[in.inputs[0]], m.operand(in.inputs[1])
	used := &usedRows{list: make([]int32, 0, gradient.Rows), has: make([]bool, gradient.Rows)}
	m.used[in.out] = used
	// Nothing else writes to the gradient buffer, so there the unused rows are still zero.
	undisturbed := m.program.homes[in.out].region == inGradients
	return step{run: func(core *kernel.Core, _ share) {
		if !undisturbed {
			clear(gradient.Data)
		}
		for _, row := range used.list {
			clear(gradient.Row(int(row)))
			used.has[row] = false
		}
		used.list = used.list[:0]
		for i := range m.rows {
			for cell := x.Offsets[i]; cell < x.Offsets[i+1]; cell++ {
				row := x.Indices[cell]
				if !used.has[row] {
					used.has[row], used.list = true, append(used.list, row)
				}
				core.AddScaled(gradient.Row(int(row)), upstream.matrix(m.rows).Row(i), x.Values[cell])
			}
		}
	}}
}
