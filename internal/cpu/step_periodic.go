package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

func (m *Machine) periodic(in instruction) step {
	embedding, numbers := m.operand(in.out), m.operand(in.inputs[0])
	waves := m.byColumn(in.inputs[1])
	return step{cost: len(waves.Data) / graph.WaveSize * waveCost, run: func(core *kernel.Core, s share) {
		z := numbers.matrix(m.rows)
		if from, to := s.of(z.Rows, 1); from < to {
			core.Periodic(embedding.matrix(m.rows).RowRange(from, to), z.RowRange(from, to), waves)
		}
	}}
}

func (m *Machine) periodicGradient(in instruction) step {
	numbers, upstream := m.operand(in.inputs[0]), m.operand(in.inputs[2])
	gradient, waves := m.byColumn(in.out), m.byColumn(in.inputs[1])
	return step{cost: 2 * len(waves.Data) / graph.WaveSize * waveCost, run: func(core *kernel.Core, s share) {
		if from, to := s.of(numbers.width, 1); from < to {
			core.PeriodicGradient(gradient.RowRange(from, to),
				upstream.matrix(m.rows).ColumnRange(from*graph.EmbeddingWidth, to*graph.EmbeddingWidth),
				numbers.matrix(m.rows).ColumnRange(from, to), waves.RowRange(from, to))
		}
	}}
}

// byColumn sees waves, or their gradient, as a matrix with a row for each embedded column.
func (m *Machine) byColumn(waves graph.Value) kernel.Matrix {
	shape := m.program.graph.Shape(waves)
	return kernel.Dense(m.Values(waves), shape[0], shape[1]*shape[2])
}
