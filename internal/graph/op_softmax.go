package graph

import (
	"math"
	"slices"
)

// Softmax turns each run of logits along the last axis into probabilities.
type Softmax struct{}

// Kind implements Op.
func (Softmax) Kind() string { return "softmax" }

func (Softmax) shape(inputs []Shape) (Shape, error) { return sameShape(inputs) }

func (Softmax) gradient(g *Graph, at backward) Value {
	return g.Apply(SoftmaxGradient{}, at.upstream, at.output)
}

func (Softmax) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		copy(out.row(i), softmax(inputs[0].row(i)))
	}
}

func softmax(logits []float64) []float64 {
	largest, sum, probabilities := slices.Max(logits), 0.0, make([]float64, len(logits))
	for _, logit := range logits {
		sum += math.Exp(logit - largest)
	}
	for j, logit := range logits {
		probabilities[j] = math.Exp(logit-largest) / sum
	}
	return probabilities
}

// SoftmaxGradient is the gradient of the logits, from that of the probabilities and the probabilities.
type SoftmaxGradient struct{}

// Kind implements Op.
func (SoftmaxGradient) Kind() string { return "softmax_gradient" }

func (SoftmaxGradient) shape(inputs []Shape) (Shape, error) { return broadcastShape(inputs) }

func (SoftmaxGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		copy(out.row(i), softmaxGradient(inputs[0].row(i), inputs[1].row(i)))
	}
}

func softmaxGradient(upstream, probabilities []float64) []float64 {
	mean, gradient := dot(upstream, probabilities), make([]float64, len(upstream))
	for j, p := range probabilities {
		gradient[j] = p * (upstream[j] - mean)
	}
	return gradient
}

func dot(a, b []float64) (sum float64) {
	for j, x := range a {
		sum += x * b[j]
	}
	return sum
}
