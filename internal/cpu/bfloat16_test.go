package cpu

import (
	"errors"
	"slices"
	"testing"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/graph/graphtest"
	"github.com/perceptron/perceptron/internal/kernel"
)

func TestBFloat16RoundsWideProductsOrIsRefused(t *testing.T) {
	const rows, width = 41, 2*leastBFloat16 + 1
	wide := graphtest.Case{Build: func(g *graph.Graph) graph.Value {
		hidden := g.Activate(g.Scale(g.MatMul(g.Input("x", graph.Rows, width), g.Weights("a", width, width)), 0.2), graph.Tanh, 0)
		outputs := g.MatMul(hidden, g.Weights("b", width, width))
		return g.MeanLoss(graph.Loss{Kind: graph.Squared}, outputs, g.Input("y", graph.Rows, width), g.Input("weights", graph.Rows, 1))
	}}
	for _, tier := range kernel.Supported() {
		options := Options{MaxRows: rows, tier: tier, BFloat16: true}
		if !tier.HasBFloat16() {
			var g graph.Graph
			if _, err := Compile(&g, []graph.Value{wide.Build(&g)}, options); !errors.Is(err, ErrNoBFloat16) {
				t.Errorf("%s: got %v", tier.Name, err)
			}
			continue
		}
		rounded, exact := newSubject(t, wide, options), newSubject(t, wide, Options{MaxRows: rows, tier: tier})
		rounded.Gradient(rows, 0)
		exact.Gradient(rows, 0)
		var want []float64
		for _, x := range exact.Gradients() {
			want = append(want, float64(x))
		}
		near(t, "gradients", rounded.Gradients(), want, 0.05)
		if slices.Equal(rounded.Gradients(), exact.Gradients()) {
			t.Error("nothing was rounded")
		}
	}
}
