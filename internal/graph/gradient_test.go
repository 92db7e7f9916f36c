package graph_test

import (
	"math"
	"testing"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/graph/graphtest"
)

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	const rows, step = 4, 1e-6
	mode := graph.Mode{Training: true, Key: 7}
	for _, c := range graphtest.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			var forward, g graph.Graph
			c.Build(&forward)
			loss := c.Build(&g)
			gradients := g.ParameterGradients(loss)
			if g.Err() != nil {
				t.Fatal(g.Err())
			}
			feeds := graphtest.Feeds(&g, rows, 1)
			values := g.Reference(rows, mode, feeds)
			for i, p := range g.Parameters() {
				for j, w := range feeds[p.Value] {
					at := func(x float64) float64 {
						feeds[p.Value][j] = x
						return forward.Reference(rows, mode, feeds)[loss].Data[0]
					}
					want := (at(w+step) - at(w-step)) / (2 * step)
					feeds[p.Value][j] = w
					if got := values[gradients[i]].Data[j]; !(math.Abs(got-want) <= 1e-7*(1+math.Abs(want))) {
						t.Fatalf("%s[%d]: got %g, want %g", p.Name, j, got, want)
					}
				}
			}
		})
	}
}

func TestOneNeuronWorkedByHand(t *testing.T) {
	var g graph.Graph
	x, w, b := g.Input("x", graph.Rows, 2), g.Weights("w", 2, 1), g.Weights("b", 1)
	target, weight := g.Input("target", graph.Rows, 1), g.Input("weight", graph.Rows, 1)
	loss := g.MeanLoss(graph.Loss{Kind: graph.Squared}, g.Add(g.MatMul(x, w), b), target, weight)
	gradients := g.Gradients(loss, w, b)
	values := g.Reference(1, graph.Mode{}, map[graph.Value][]float64{x: {1, 2}, w: {3, 4}, b: {-1}, target: {7}, weight: {1}})
	// The output is 3 + 8 − 1 = 10, so the miss is 3, the loss 9 and its slope 6.
	got := [4]float64{values[loss].Data[0], values[gradients[0]].Data[0], values[gradients[0]].Data[1], values[gradients[1]].Data[0]}
	if want := [4]float64{9, 6, 12, 6}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCrossEntropyOfHugeLogitsIsExact(t *testing.T) {
	var g graph.Graph
	logits, class, weight := g.Input("logits", graph.Rows, 2), g.Input("class", graph.Rows, 1), g.Input("weight", graph.Rows, 1)
	loss := g.MeanLoss(graph.Loss{Kind: graph.CrossEntropy}, logits, class, weight)
	values := g.Reference(1, graph.Mode{}, map[graph.Value][]float64{logits: {5000, -5000}, class: {1}, weight: {1}})
	if got := values[loss].Data[0]; got != 10000 {
		t.Errorf("got %g, want 10000", got)
	}
}
