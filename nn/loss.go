package nn

import (
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// CrossEntropy returns the mean of −log(probability of the true class), in nats. The logits have the
// shape of the classes with one more axis, along which [Tensor.Softmax] would give the probabilities.
func CrossEntropy(logits Tensor, classes Indices) Tensor {
	return SmoothedCrossEntropy(logits, classes, 0)
}

// SmoothedCrossEntropy is [CrossEntropy] with a share of each label spread evenly over all classes.
func SmoothedCrossEntropy(logits Tensor, classes Indices, share float64) Tensor {
	return logits.network.build("CrossEntropy", func(*graph.Graph) graph.Value {
		if column := classes.column.shape(); !slices.Equal(column, logits.shape().WithWidth(1)) {
			return logits.network.mismatch(logits.shape(), column[:len(column)-1])
		}
		return logits.meanLoss(graph.Loss{Kind: graph.CrossEntropy, Smoothing: share}, classes.below(logits.Width()), 1)
	}, classes.column)
}

// BinaryCrossEntropy returns the mean cross-entropy of each logit's sigmoid against a target from 0
// to 1. The targets have no gradient.
func BinaryCrossEntropy(logits, targets Tensor) Tensor {
	return logits.elementLoss("BinaryCrossEntropy", graph.Loss{Kind: graph.Logistic}, targets)
}

// MeanSquaredError returns the mean of (output − target)².
func MeanSquaredError(outputs, targets Tensor) Tensor {
	return outputs.missLoss("MeanSquaredError", graph.Loss{Kind: graph.Squared}, targets)
}

// MeanAbsoluteError returns the mean of |output − target|.
func MeanAbsoluteError(outputs, targets Tensor) Tensor {
	return outputs.missLoss("MeanAbsoluteError", graph.Loss{Kind: graph.Absolute}, targets)
}

// HuberLoss returns the mean of (output − target)² / 2, continued as a straight line beyond an error of delta.
func HuberLoss(outputs, targets Tensor, delta float64) Tensor {
	return outputs.missLoss("HuberLoss", graph.Loss{Kind: graph.Huber, Delta: delta}, targets)
}

// missLoss scores the difference against zero, so that the targets have a gradient too.
func (x Tensor) missLoss(step string, loss graph.Loss, targets Tensor) Tensor {
	return x.network.build(step, func(*graph.Graph) graph.Value {
		if !slices.Equal(x.shape(), targets.shape()) {
			return x.network.mismatch(x.shape(), targets.shape())
		}
		return x.Sub(targets).elementLoss(step, loss, x.network.filled(0, x.shape())).value
	}, targets)
}

func (x Tensor) elementLoss(step string, loss graph.Loss, targets Tensor) Tensor {
	return x.network.build(step, func(*graph.Graph) graph.Value { return x.meanLoss(loss, targets.value, 1/float32(x.Width())) }, targets)
}

// meanLoss weighs the loss of each run along the last axis.
func (x Tensor) meanLoss(loss graph.Loss, targets graph.Value, weight float32) graph.Value {
	return x.network.graph.MeanLoss(loss, x.value, targets, x.network.filled(weight, x.shape().WithWidth(1)).value)
}

func (n *Network) filled(value float32, shape graph.Shape) Tensor {
	return n.Constant(slices.Repeat([]float32{value}, shape.Size(1)), shape...)
}
