package cpu

import (
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// What the steps cost for each element, against one multiply-add of a product.
const (
	streamCost     = 16
	activationCost = 24
	waveCost       = 16
	updateCost     = 32
)

// bind resolves an instruction's kernel and memory, once.
func (m *Machine) bind(in instruction) step {
	switch op := in.op.(type) {
	case graph.MatMul:
		return m.product(op, in)
	case graph.SumRows:
		return m.sumRows(in)
	case graph.SparseMatMul:
		return m.sparseProduct(in)
	case graph.SparseGradient:
		return m.sparseGradient(in)
	case graph.Add:
		return m.combine((*kernel.Core).Add, in)
	case graph.Mul:
		return m.combine((*kernel.Core).Mul, in)
	case graph.Gate:
		return m.combine((*kernel.Core).Gate, in)
	case graph.Scale:
		return m.scale(float32(op.Factor), in)
	case graph.Activate:
		return m.activate(op, in.inputs[0], in.out, in.twin)
	case graph.Slope:
		return m.activate(op.Of, in.inputs[0], in.out, in.out)
	case graph.Concat:
		return m.concat(in)
	case graph.Columns:
		return m.columns(op, in)
	case graph.Pad:
		return m.pad(op, in)
	case graph.Periodic:
		return m.periodic(in)
	case graph.PeriodicGradient:
		return m.periodicGradient(in)
	case graph.MeanLoss:
		return m.loss(op.Loss, in.inputs, in.out, in.twin)
	case graph.LossGradient:
		return m.loss(op.Loss, in.inputs, graph.None, in.out)
	}
	return m.bindLayer(in)
}
