package nn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// Rows stands, first in a shape, for the number of examples in a batch.
const Rows = graph.Rows

// A Network holds the description of a computation, and its weights.
type Network struct {
	graph *graph.Graph
	seed  uint64
	err   error
	// layer is the layer being built, and lastLayer the one before it that had a name. Errors cite them.
	layer, lastLayer string

	constants map[graph.Value][]float32
	limits    map[graph.Value]int // what each input of indices must stay below

	parameters []parameter // in the graph's order
	weights    []float32
	started    int  // how many parameters have their first values
	compiled   bool // something holds the weights, so they cannot move
}

// New returns an empty network. The seed chooses its first weights, and what dropout drops.
func New(seed uint64) *Network {
	return &Network{graph: &graph.Graph{}, seed: seed, constants: map[graph.Value][]float32{}, limits: map[graph.Value]int{}}
}

// Err returns the first mistake in the description.
func (n *Network) Err() error { return n.err }

// Input adds numbers that are fed at each run, with [Tensor.With].
func (n *Network) Input(name string, shape ...int) Tensor {
	return n.build(fmt.Sprintf("Input %q", name), func(g *graph.Graph) graph.Value { return g.Input(name, slices.Clone(shape)...) })
}

// Indices is an input of whole numbers from 0, such as classes or tokens.
type Indices struct {
	// column has a last axis of length 1, since the graph has no vector of rows.
	column Tensor
}

// Indices adds whole numbers that are fed at each run, with [Indices.With].
func (n *Network) Indices(name string, shape ...int) Indices {
	column := n.Input(name, append(slices.Clone(shape), 1)...)
	n.limits[column.value] = graph.MaxIndices
	return Indices{column}
}

// below records that the indices choose among that many things.
func (i Indices) below(limit int) graph.Value {
	limits := i.column.network.limits
	limits[i.column.value] = min(limits[i.column.value], limit)
	return i.column.value
}

// Constant adds fixed numbers. If the shape begins with [Rows], they are those of each example.
func (n *Network) Constant(values []float32, shape ...int) Tensor {
	return n.build("Constant", func(g *graph.Graph) graph.Value {
		v := g.Input(fmt.Sprintf("constant %d", g.Len()), slices.Clone(shape)...)
		if v != graph.None && len(values) != g.Shape(v).Size(1) {
			return n.failf("there are %d values for the shape %v", len(values), g.Shape(v))
		}
		n.constants[v] = slices.Clone(values)
		return v
	})
}

// build runs a step of the description unless one has failed, and names the step in its error.
func (n *Network) build(step string, add func(g *graph.Graph) graph.Value, operands ...Tensor) Tensor {
	if n == nil || n.err != nil {
		return Tensor{n, graph.None}
	}
	if n.layer == "" {
		n.layer = step
		defer func() { n.layer = "" }()
	}
	if slices.ContainsFunc(operands, func(x Tensor) bool { return x.network != n }) {
		return Tensor{n, n.failf("an operand does not belong to this network")}
	}
	v := add(n.graph)
	if err := n.graph.Err(); err != nil {
		n.failf("%w", errors.Unwrap(err))
	}
	if n.err != nil {
		v = graph.None
	}
	return Tensor{n, v}
}

// failf records a mistake in the step being built, if it is the first.
func (n *Network) failf(format string, args ...any) graph.Value {
	if n.err == nil {
		where := n.layer
		if n.lastLayer != "" {
			where += ", after " + n.lastLayer
		}
		n.err = fmt.Errorf("nn: %s: %w", where, fmt.Errorf(format, args...))
	}
	return graph.None
}
