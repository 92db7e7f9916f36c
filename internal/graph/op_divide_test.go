package graph_test

import (
	"math"
	"testing"

	"github.com/perceptron/perceptron/internal/graph"
)

func TestDivAgreesWithFiniteDifferences(t *testing.T) {
	const step = 1e-6
	var g graph.Graph
	a, b := g.Weights("a", 2, 2), g.Weights("b", 2)
	targets, weights := g.Input("targets", 2, 2), g.Input("weights", 2, 1)
	loss := g.MeanLoss(graph.Loss{Kind: graph.Squared}, g.Div(a, b), targets, weights)
	gradients := g.Gradients(loss, a, b)
	feeds := map[graph.Value][]float64{a: {1, -2, 3, 8}, b: {0.5, -4}, weights: {1, 1}}
	values := g.Reference(1, graph.Mode{}, feeds)
	if got, want := values[loss].Data[0], (4+0.25+36+4)/2; got != want {
		t.Errorf("the loss is %g, not %g", got, want)
	}
	for i, v := range []graph.Value{a, b} {
		for j, w := range feeds[v] {
			at := func(x float64) float64 {
				feeds[v][j] = x
				defer func() { feeds[v][j] = w }()
				return g.Reference(1, graph.Mode{}, feeds)[loss].Data[0]
			}
			if got, want := values[gradients[i]].Data[j], (at(w+step)-at(w-step))/(2*step); math.Abs(got-want) > 1e-6 {
				t.Errorf("input %d, element %d: got %g, want %g", i, j, got, want)
			}
		}
	}
}
