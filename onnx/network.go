package onnx

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// A translation turns a stored graph into operators, node by node.
type translation struct {
	*builder
	graph.Network
	rows   *encoded
	values map[graph.Value]value
}

// network computes in floats, as the model does, and returns its outputs as doubles.
func (b *builder) network(network graph.Network, rows *encoded) value {
	t := &translation{b, network, rows, map[graph.Value]value{}}
	return b.cast(t.value(network.Graph.Outputs()[0]), doubles)
}

func (t *translation) value(v graph.Value) value {
	if _, done := t.values[v]; !done {
		t.values[v] = t.translate(v)
	}
	return t.values[v]
}

func (t *translation) translate(v graph.Value) value {
	node := t.Graph.Node(v)
	in := func(i int) value { return t.value(node.Inputs[i]) }
	switch op := node.Op.(type) {
	case graph.Input:
		if op.Name == "numbers" {
			return t.cast(t.beside(t.rows.numbers...), floats)
		}
		return t.cast(t.beside(t.rows.indicators...), floats)
	case graph.Weights:
		return t.constant(floats, t.weights(v), op.Shape...)
	case graph.MatMul:
		return t.op("MatMul", t.transposed(in(0), op.TransposeA), t.transposed(in(1), op.TransposeB))
	case graph.SparseMatMul:
		return t.rows.sparseProduct(t.builder, in(1))
	case graph.Add:
		return t.op("Add", in(0), in(1))
	case graph.Mul:
		return t.op("Mul", in(0), in(1))
	case graph.Scale:
		return t.by("Mul", in(0), op.Factor)
	case graph.Activate:
		return t.activate(op.Function, in(0))
	case graph.Concat:
		parts := make([]value, len(node.Inputs))
		for i := range parts {
			parts[i] = in(i)
		}
		return t.beside(parts...)
	case graph.Columns:
		return t.slice(in(0), op.From, op.To)
	case graph.Periodic:
		return t.periodic(in(0), node.Inputs[1])
	}
	return t.fail("the network's operation %q cannot be exported", node.Op.Kind())
}

func (t *translation) weights(v graph.Value) []float32 {
	parameters := t.Graph.Parameters()
	i := slices.IndexFunc(parameters, func(p graph.Parameter) bool { return p.Value == v })
	if i < 0 {
		t.fail("the network computes its waves, which cannot be exported")
		return nil
	}
	return parameters[i].In(t.Weights)
}

func (t *translation) transposed(x value, wanted bool) value {
	if wanted {
		return t.op("Transpose", x)
	}
	return x
}

func (t *translation) activate(f graph.Function, x value) value {
	switch f {
	case graph.ReLU:
		return t.op("Relu", x)
	case graph.Sigmoid:
		return t.op("Sigmoid", x)
	case graph.Tanh:
		return t.op("Tanh", x)
	case graph.SiLU:
		return t.op("Mul", x, t.op("Sigmoid", x))
	case graph.GELU:
		return t.by("Mul", t.op("Mul", x, t.by("Add", t.op("Erf", t.by("Div", x, math.Sqrt2)), 1)), 0.5)
	}
	return t.fail("the activation %q cannot be exported", f)
}

// periodic mixes each column's waves with one product, whose batch axis is the column.
func (t *translation) periodic(z value, waves graph.Value) value {
	var frequencies, phases, shares []float32
	for wave := range slices.Chunk(t.weights(waves), graph.WaveSize) {
		frequencies, phases, shares = append(frequencies, 2*math.Pi*wave[0]), append(phases, wave[1]), append(shares, wave[2:]...)
	}
	columns, count := t.Graph.Shape(waves)[0], t.Graph.Shape(waves)[1]
	byColumn := t.op("Unsqueeze", t.op("Transpose", z), t.ints(2))
	angles := t.op("Add", t.op("Mul", byColumn, t.constant(floats, frequencies, columns, 1, count)), t.constant(floats, phases, columns, 1, count))
	mixed := t.op("MatMul", t.op("Cos", angles), t.constant(floats, shares, columns, count, graph.EmbeddingWidth))
	return t.op("Flatten", t.opWith("Transpose", mixed, intsAttribute("perm", 1, 0, 2)))
}
