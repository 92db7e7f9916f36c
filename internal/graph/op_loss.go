package graph

import "slices"

// MeanLoss is a scalar: the mean over the rows of each row's loss times its weight. Its inputs are
// the outputs, the targets and the weights, [rows x 1]; only the outputs have a gradient.
type MeanLoss struct{ Loss Loss }

// MeanLoss adds the weighted mean of a loss.
func (g *Graph) MeanLoss(loss Loss, outputs, targets, weights Value) Value {
	return g.Apply(MeanLoss{loss}, outputs, targets, weights)
}

// Kind implements Op.
func (MeanLoss) Kind() string { return "mean_loss" }

func (op MeanLoss) shape(inputs []Shape) (Shape, error) {
	if err := wantStacks(inputs, 3); err != nil {
		return nil, err
	}
	outputs, targets, weights := inputs[0], inputs[1], inputs[2]
	if !slices.Equal(targets, outputs.WithWidth(op.Loss.TargetWidth(outputs.Width()))) {
		return nil, mismatch(outputs, targets)
	}
	if !slices.Equal(weights, outputs.WithWidth(1)) {
		return nil, mismatch(outputs, weights)
	}
	return Shape{}, op.Loss.check()
}

func (op MeanLoss) gradient(g *Graph, at backward) Value {
	if at.input != 0 {
		return None
	}
	return g.Apply(LossGradient(op), at.inputs[0], at.inputs[1], at.inputs[2], at.upstream)
}

func (op MeanLoss) reference(out Tensor, inputs []Tensor, _ Mode) {
	outputs, targets, weights := inputs[0], inputs[1], inputs[2]
	slopes := make([]float64, outputs.Width)
	for i, weight := range weights.Data {
		out.Data[0] += weight * op.Loss.Row(slopes, outputs.row(i), targets.row(i)) / float64(outputs.Height)
	}
}

// LossGradient is the gradient of the outputs, from MeanLoss's inputs and its result's gradient.
type LossGradient struct{ Loss Loss }

// Kind implements Op.
func (LossGradient) Kind() string { return "loss_gradient" }

func (LossGradient) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 4); err != nil {
		return nil, err
	}
	return inputs[0], nil
}

func (op LossGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	outputs, targets, weights, upstream := inputs[0], inputs[1], inputs[2], inputs[3].Data[0]
	for i, weight := range weights.Data {
		op.Loss.Row(out.row(i), outputs.row(i), targets.row(i))
		for j := range out.Width {
			out.row(i)[j] *= upstream * weight / float64(out.Height)
		}
	}
}
