// Package block builds the dense layer and the MLP, for the networks on tables and for package nn alike.
package block

import "github.com/perceptron/perceptron/internal/graph"

// Dense holds a layer's parameters, each None if the layer lacks it.
type Dense struct {
	// Weight multiplies the dense input, and Embedding the sparse one. One of them must be there.
	Weight, Embedding graph.Value
	Bias              graph.Value
}

// Apply adds dense·Weight + Bias + sparse·Embedding to the graph.
func (d Dense) Apply(g *graph.Graph, dense, sparse graph.Value) graph.Value {
	if d.Weight == graph.None {
		return d.addBias(g, g.Apply(graph.SparseMatMul{}, sparse, d.Embedding))
	}
	// The bias comes straight after the product, into which a back end fuses it.
	sum := d.addBias(g, g.MatMul(dense, d.Weight))
	if d.Embedding == graph.None {
		return sum
	}
	return g.Add(sum, g.Apply(graph.SparseMatMul{}, sparse, d.Embedding))
}

func (d Dense) addBias(g *graph.Graph, x graph.Value) graph.Value {
	if d.Bias == graph.None {
		return x
	}
	return g.Add(x, d.Bias)
}

// MLP is a chain of dense layers, with an activation and dropout after each but the last.
type MLP struct {
	Hidden     []int
	Outputs    int
	Activation graph.Function
	Dropout    float64
	// Declare adds the parameters of a layer, numbered from 0, for its inputs, of which one may be None.
	Declare func(layer int, dense, sparse graph.Value, width int) Dense
	// Gate, unless it is nil, may multiply a hidden layer's activations by another dense layer on its dense input.
	Gate func(layer int, dense graph.Value, width int) (gate Dense, gated bool)
}

// Apply adds the MLP to the graph. Either input may be None.
func (m MLP) Apply(g *graph.Graph, dense, sparse graph.Value) graph.Value {
	for i, width := range m.Hidden {
		x := g.Activate(m.Declare(i, dense, sparse, width).Apply(g, dense, sparse), m.Activation, m.Dropout)
		if m.Gate != nil {
			if gate, gated := m.Gate(i, dense, width); gated {
				x = g.Mul(gate.Apply(g, dense, graph.None), x)
			}
		}
		dense, sparse = x, graph.None
	}
	return m.Declare(len(m.Hidden), dense, sparse, m.Outputs).Apply(g, dense, sparse)
}
