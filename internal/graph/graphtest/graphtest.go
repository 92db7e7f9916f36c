// Package graphtest holds small graphs that between them use every op, so that the gradient rules
// and each back end are checked on one table.
package graphtest

import (
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/graph"
)

// Case is a graph that ends in a scalar loss.
type Case struct {
	Name  string
	Build func(g *graph.Graph) (loss graph.Value)
}

const rows = graph.Rows

// Cases returns the table. Inputs whose names Feeds knows get values that suit their part.
func Cases() []Case {
	cases := []Case{
		{"transposes", transposes},
		{"shared value", sharedValue},
		{"columns", columns},
		{"periodic", periodic},
		{"sparse", sparse},
		{"two losses", twoLosses},
		{"wide layer", wideLayer},
	}
	for _, f := range graph.Functions {
		cases = append(cases, Case{string(f), activation(f, 0)}, Case{string(f) + " with dropout", activation(f, 0.3)})
	}
	for _, loss := range []graph.Loss{
		{Kind: graph.CrossEntropy, Smoothing: 0.1}, {Kind: graph.Logistic, Smoothing: 0.1}, {Kind: graph.Absolute},
		{Kind: graph.Huber, Delta: 0.7}, {Kind: graph.Quantile, Quantile: 0.8}, {Kind: graph.Poisson},
	} {
		cases = append(cases, Case{string(loss.Kind), func(g *graph.Graph) graph.Value {
			return meanLoss(g, loss, dense(g, "output", g.Input("x", rows, 5), 3))
		}})
	}
	return append(cases, layerCases()...)
}

func dense(g *graph.Graph, name string, x graph.Value, width int) graph.Value {
	return g.Add(g.MatMul(x, g.Weights(name+".weight", g.Shape(x).Width(), width)), g.Weights(name+".bias", width))
}

func meanLoss(g *graph.Graph, loss graph.Loss, outputs graph.Value) graph.Value {
	weights := g.Lookup("weights")
	if weights == graph.None {
		weights = g.Input("weights", rows, 1)
	}
	targets := g.Input(string(loss.Kind), rows, loss.TargetWidth(g.Shape(outputs).Width()))
	return g.MeanLoss(loss, outputs, targets, weights)
}

func squared(g *graph.Graph, outputs graph.Value) graph.Value {
	return meanLoss(g, graph.Loss{Kind: graph.Squared}, outputs)
}

func activation(f graph.Function, dropout float64) func(*graph.Graph) graph.Value {
	return func(g *graph.Graph) graph.Value {
		x := g.Activate(dense(g, "first", g.Input("x", rows, 3), 19), f, dropout)
		return squared(g, dense(g, "output", g.Activate(dense(g, "second", x, 5), f, dropout), 2))
	}
}

func transposes(g *graph.Graph) graph.Value {
	both := g.Apply(graph.MatMul{TransposeA: true, TransposeB: true}, g.Weights("a", 3, 4), g.Weights("b", 5, 3))
	first := g.Apply(graph.MatMul{TransposeA: true}, both, g.Weights("c", 4, 6))
	return squared(g, g.Apply(graph.MatMul{TransposeB: true}, g.Input("x", rows, 6), first))
}

func sharedValue(g *graph.Graph) graph.Value {
	w := g.Weights("w", 4, 4)
	x := g.Mul(g.MatMul(g.Input("x", rows, 4), w), g.Weights("scale", 4))
	return squared(g, g.Add(g.Scale(g.Mul(x, x), 0.3), g.MatMul(g.Activate(x, graph.Tanh, 0), w)))
}

func columns(g *graph.Graph) graph.Value {
	x := g.Input("x", rows, 3)
	wide := g.Concat(dense(g, "left", x, 2), x, dense(g, "right", x, 17))
	return squared(g, dense(g, "output", g.Columns(wide, 1, 20), 2))
}

func periodic(g *graph.Graph) graph.Value {
	x := g.Input("x", rows, 18)
	embedded := g.Concat(x, g.Apply(graph.Periodic{}, x, g.Weights("waves", 18, 3, graph.WaveSize)))
	return squared(g, dense(g, "output", g.Mul(embedded, g.Weights("scale", g.Shape(embedded).Width())), 2))
}

func sparse(g *graph.Graph) graph.Value {
	embedded := g.Apply(graph.SparseMatMul{}, g.SparseInput("sparse", 11), g.Weights("embedding", 11, 18))
	x := g.Add(dense(g, "first", g.Input("x", rows, 2), 18), embedded)
	return squared(g, dense(g, "output", g.Activate(x, graph.SiLU, 0), 1))
}

func wideLayer(g *graph.Graph) graph.Value {
	return squared(g, dense(g, "output", g.Activate(dense(g, "wide", g.Input("x", rows, 2), 150), graph.ReLU, 0), 2))
}

func twoLosses(g *graph.Graph) graph.Value {
	outputs := dense(g, "output", g.Input("x", rows, 4), 5)
	return g.Add(meanLoss(g, graph.Loss{Kind: graph.CrossEntropy}, g.Columns(outputs, 0, 3)), squared(g, g.Columns(outputs, 3, 5)))
}

// Feeds returns seeded values for each input and parameter. All are exact in float32.
func Feeds(g *graph.Graph, rows int, seed uint64) map[graph.Value][]float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	normal := func() float64 { return random.NormFloat64() / 2 }
	special := map[string]func() float64{
		"weights":                  func() float64 { return float64(random.IntN(4)) / 2 },
		"sparse":                   func() float64 { return float64(random.IntN(4)/3) * normal() },
		"tokens":                   func() float64 { return float64(random.IntN(3)) },
		string(graph.CrossEntropy): func() float64 { return float64(random.IntN(3)) },
		string(graph.Logistic):     func() float64 { return float64(random.IntN(2)) },
		string(graph.Poisson):      func() float64 { return float64(random.IntN(5)) },
	}
	feeds := map[graph.Value][]float64{}
	for v := range graph.Value(g.Len()) {
		draw := normal
		switch op := g.Node(v).Op.(type) {
		case graph.Weights:
		case graph.Input:
			if special[op.Name] != nil {
				draw = special[op.Name]
			}
		default:
			continue
		}
		for range g.Shape(v).Size(rows) {
			feeds[v] = append(feeds[v], float64(float32(draw())))
		}
	}
	return feeds
}
