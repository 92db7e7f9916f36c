package graphtest

import "github.com/perceptron/perceptron/internal/graph"

// layerCases use the ops of networks on images and sequences.
func layerCases() []Case {
	return []Case{
		{"functions", functions},
		{"axes", axes},
		{"convolution", convolution},
		{"pooled convolutions", pooledConvolutions},
		{"strided convolution", stridedConvolution},
		{"layer norm", layerNorm},
		{"attention", attention(false)},
		{"causal attention", attention(true)},
	}
}

func flatten(g *graph.Graph, x graph.Value) graph.Value {
	return g.Reshape(x, rows, g.Shape(x).Size(1))
}

func functions(g *graph.Graph) graph.Value {
	x := g.Dropout(dense(g, "first", g.Input("x", rows, 3), 19), 0.3)
	positive := g.Add(g.Apply(graph.Exp{}, x), g.Apply(graph.Power{Exponent: 2}, x))
	x = g.Div(g.Apply(graph.Log{}, positive), g.Apply(graph.Power{Exponent: 0.5}, positive))
	return squared(g, g.Apply(graph.Softmax{}, g.Div(x, g.Apply(graph.Exp{}, g.Weights("divisor", 19)))))
}

func axes(g *graph.Graph) graph.Value {
	x := g.Add(dense(g, "first", g.Input("x", rows, 3, 2), 17), g.Repeat(g.Weights("offsets", 1, 3, 17), 0, rows))
	x = g.Mul(g.Add(x, g.Repeat(g.Sum(x, 2, true), 2, 17)), g.Repeat(g.Sum(x, 1, false), 1, 3))
	x = g.Columns(g.Concat(x, g.Repeat(g.Sum(x, 0, true), 0, rows)), 5, 30)
	return g.Reshape(g.Sum(g.Sum(flatten(g, g.Mul(x, x)), 1, true), 0, true))
}

func convolve(g *graph.Graph, name string, x graph.Value, filters, size, stride, padding int) graph.Value {
	weights := g.Weights(name+".weight", size*size*g.Shape(x).Width(), filters)
	return g.Add(g.Convolve(x, weights, size, stride, padding), g.Weights(name+".bias", filters))
}

func convolution(g *graph.Graph) graph.Value {
	x := g.MaxPool(convolve(g, "first", g.Input("x", rows, 5, 6, 1), 3, 3, 1, 1), 2)
	x = g.MaxPool(g.Activate(convolve(g, "second", g.Activate(x, graph.ReLU, 0), 2, 3, 1, 1), graph.ReLU, 0), 2)
	return squared(g, flatten(g, x))
}

func pooledConvolutions(g *graph.Graph) graph.Value {
	x := g.MaxPool(convolve(g, "first", g.Input("x", rows, 6, 4, 1), 2, 1, 1, 0), 2)
	return squared(g, flatten(g, g.MaxPool(convolve(g, "second", x, 3, 3, 1, 1), 2)))
}

func stridedConvolution(g *graph.Graph) graph.Value {
	x := convolve(g, "first", g.Input("x", rows, 5, 7, 2), 2, 2, 1, 0)
	return squared(g, flatten(g, convolve(g, "second", g.Activate(x, graph.Tanh, 0), 3, 3, 2, 1)))
}

func layerNorm(g *graph.Graph) graph.Value {
	x := dense(g, "first", g.Input("x", rows, 2, 3), 19)
	return squared(g, flatten(g, g.Add(g.Apply(graph.LayerNorm{}, x, g.Weights("gain", 19), g.Weights("bias", 19)), x)))
}

// attention is a small language model whose embedding also scores the next token.
func attention(causal bool) func(*graph.Graph) graph.Value {
	return func(g *graph.Graph) graph.Value {
		embedding := g.Weights("embedding", 3, 4)
		x := g.Apply(graph.Gather{}, g.Input("tokens", rows, 5), embedding)
		x = g.Add(g.Attend(dense(g, "in", x, 12), 2, causal), x)
		logits := g.MatMul(x, g.Apply(graph.Transpose{}, embedding))
		loss := graph.Loss{Kind: graph.CrossEntropy}
		return g.MeanLoss(loss, logits, g.Input(string(loss.Kind), rows, 5, 1), g.Input("weights", rows, 5, 1))
	}
}
