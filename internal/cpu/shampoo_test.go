package cpu

import (
	"math"
	"testing"

	"github.com/perceptron/perceptron/internal/kernel"
)

// The gradient is R·diag(10, 0.5)·[I 0] for a rotation R. The change must keep those directions, with
// their sizes evened out, and have the promised size.
func TestShampooEvensOutTheDirections(t *testing.T) {
	const cos, sin, rate = 0.6, 0.8, 0.5
	wide := kernel.Dense([]float32{10 * cos, -0.5 * sin, 0, 10 * sin, 0.5 * cos, 0}, 2, 3)
	for _, tier := range kernel.Supported() {
		core, tall := tier.NewCore(), kernel.Dense(make([]float32, 6), 3, 2)
		core.Transpose(tall, wide)
		for _, gradient := range []kernel.Matrix{wide, tall} {
			change := kernel.Dense(make([]float32, 6), gradient.Rows, gradient.Columns)
			moving := kernel.Moving{Weights: change.Data, Gradients: gradient.Data, First: make([]float32, 6)}
			newWhitener(gradient.Rows, gradient.Columns).move(core, &workbench{}, moving, &kernel.Step{Rate: rate, Momentum: 0.9, Keep: 1}, 1)
			if gradient.Rows == 3 {
				change = kernel.Dense(make([]float32, 6), 2, 3)
				core.Transpose(change, kernel.Dense(moving.Weights, 3, 2))
			}
			c := change.Data
			strong, faint := -float64(cos*c[0]+sin*c[3]), -float64(cos*c[4]-sin*c[1])
			near(t, "change", c, []float64{-strong * cos, faint * sin, 0, -strong * sin, -faint * cos, 0}, 1e-4)
			if ratio := strong / faint; !(ratio > 0.55 && ratio < 1.8) {
				t.Errorf("%s: the directions, once 20 to 1, are %g to 1", tier.Name, ratio)
			}
			near(t, "size", []float32{float32(math.Hypot(strong, faint) / math.Sqrt(6))}, []float64{rate * changeSize}, 1e-5)
		}
	}
}
