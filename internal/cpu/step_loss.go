package cpu

import (
	"math"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// lossStep computes a mean loss and its gradient in one pass.
type lossStep struct {
	graph.Loss
	outputs          *operand
	targets, weights []float32
	slopes, totals   []float32
}

// loss takes graph.None for the result that is not wanted.
func (m *Machine) loss(loss graph.Loss, inputs []graph.Value, mean, gradient graph.Value) step {
	l := &lossStep{Loss: loss, outputs: m.operand(inputs[0]), targets: m.Values(inputs[1]), weights: m.Values(inputs[2])}
	l.totals = make([]float32, 2*len(l.weights))
	result, upstream := m.Values(mean), []float32{0}
	if gradient == graph.None {
		l.slopes = make([]float32, len(l.outputs.data))
	} else {
		l.slopes, upstream = m.Values(gradient), m.Values(inputs[3])
	}
	sum := l.elementwise
	if loss.Kind == graph.CrossEntropy {
		sum = l.crossEntropy
	}
	return step{run: func(core *kernel.Core, _ share) {
		outputs := l.outputs.matrix(m.rows)
		total := sum(core, outputs, upstream[0]/float32(outputs.Rows))
		if result != nil {
			result[0] = float32(total / float64(outputs.Rows))
		}
	}}
}

func (l *lossStep) elementwise(_ *kernel.Core, outputs kernel.Matrix, scale float32) (total float64) {
	for i, weight := range l.weights[:outputs.Rows] {
		for at := i * outputs.Columns; at < (i+1)*outputs.Columns; at++ {
			loss, slope := l.Element(float64(outputs.Data[at]), float64(l.targets[at]))
			total += float64(weight) * loss
			l.slopes[at] = scale * weight * float32(slope)
		}
	}
	return total
}

// manyClasses is where the call of a kernel for one row begins to pay.
const manyClasses = 32

func (l *lossStep) crossEntropy(core *kernel.Core, logits kernel.Matrix, scale float32) (total float64) {
	slopes := kernel.Dense(l.slopes, logits.Rows, logits.Columns)
	core.Softmax(slopes, kernel.Dense(l.totals, logits.Rows, 2), logits)
	spread, kept := float32(l.Smoothing)/float32(logits.Columns), float32(1-l.Smoothing)
	var logs weightedLogs
	for i, weight := range l.weights[:logits.Rows] {
		row, slope, class, largest := logits.Row(i), slopes.Row(i), int(l.targets[i]), l.totals[2*i]
		slope[class] -= kept
		shortfall := kept * (largest - row[class])
		if spread == 0 && len(row) >= manyClasses {
			core.Scale(slopes.RowRange(i, i+1), slopes.RowRange(i, i+1), scale*weight)
		} else {
			for j, logit := range row {
				shortfall += spread * (largest - logit)
				slope[j] = (slope[j] - spread) * (scale * weight)
			}
		}
		total += float64(weight * shortfall)
		logs.add(weight, l.totals[2*i+1])
	}
	return total + logs.sum()
}

// weightedLogs sums weight × log(x) for x ≥ 1, with one logarithm for each run of equal weights.
type weightedLogs struct {
	weight         float32
	product, total float64
}

func (w *weightedLogs) add(weight, x float32) {
	if weight != w.weight || w.product > 1e250 {
		*w = weightedLogs{weight: weight, product: 1, total: w.sum()}
	}
	w.product *= float64(x)
}

func (w *weightedLogs) sum() float64 {
	if w.weight == 0 {
		return w.total
	}
	return w.total + float64(w.weight)*math.Log(w.product)
}
