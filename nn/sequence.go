package nn

import "github.com/perceptron/perceptron/internal/graph"

// Embedding is a table, Name.weight, with a row of Width numbers for each of Count things.
type Embedding struct {
	Name         string
	Count, Width int
	// Init starts the table; nil is Normal(1), as in PyTorch.
	Init Init
}

// Of returns each index's row: the shape of the indices, with an axis of the length Width added.
func (e Embedding) Of(indices Indices) Tensor {
	return indices.column.layer("Embedding", e.Name, func(s scope) graph.Value {
		table := s.parameter("weight", e.Init.or(Normal(1)), layout{axes: []int{e.Count, e.Width}}, e.Count, e.Width)
		return s.graph.Reshape(s.graph.Apply(graph.Gather{}, indices.below(e.Count), table), indices.column.shape().WithWidth(e.Width)...)
	})
}

// LayerNorm gives each run along the last axis mean 0 and variance 1, then multiplies it by
// Name.weight and adds Name.bias. It adds 1e-5 to the variance, as PyTorch does.
type LayerNorm struct{ Name string }

// Apply implements Layer.
func (l LayerNorm) Apply(x Tensor) Tensor {
	return x.layer("LayerNorm", l.Name, func(s scope) graph.Value {
		return s.graph.Apply(graph.LayerNorm{}, x.value, s.vector("weight", 1, x.Width()), s.vector("bias", 0, x.Width()))
	})
}

// Attention is multi-head self-attention over sequences. Its parameters are named as those of
// torch.nn.MultiheadAttention: Name.in_proj_weight, Name.in_proj_bias, Name.out_proj.weight and
// Name.out_proj.bias.
type Attention struct {
	Name string
	// Heads must divide the width.
	Heads int
	// Causal hides from each position those after it.
	Causal bool
	// Init is that of the two [Dense] layers.
	Init Init
}

// Apply implements Layer.
func (a Attention) Apply(x Tensor) Tensor {
	return x.layer("Attention", a.Name, func(s scope) graph.Value {
		if shape := x.shape(); len(shape) != 3 || !shape.HasRows() {
			return s.failf("takes sequences of the shape [rows x length x width], not %v", shape)
		}
		project := func(part string, v graph.Value, width int) graph.Value {
			return Dense{Outputs: width, Init: a.Init}.declare(s, part, v).Apply(s.graph, v, graph.None)
		}
		return project("out_proj.", s.graph.Attend(project("in_proj_", x.value, 3*x.Width()), a.Heads, a.Causal), x.Width())
	})
}
