// Package graph describes a network as a static graph of coarse operations.
//
// Each op keeps its shape rule, its gradient and a float64 reference together. Gradients are more
// nodes in the same graph. Nothing here is fast: a back end compiles the graph and runs it.
package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Value names the result of a node: its position in the graph.
type Value int

// None stands for a value that does not exist, such as the result of an op that failed to build.
const None Value = -1

// Node is one op applied to earlier values.
type Node struct {
	Op     Op
	Inputs []Value
	Shape  Shape
}

// Op is one of the operations in this package; the set is closed.
type Op interface {
	// Kind is the op's name in a stored graph, in pictures and in errors.
	Kind() string
	shape(inputs []Shape) (Shape, error)
	reference(out Tensor, inputs []Tensor, mode Mode)
}

// Graph is a list of nodes, each after its inputs. The zero value is an empty graph.
//
// The first error in building it is kept for Err, and every later call returns None, so that a
// network can be written as a plain expression.
type Graph struct {
	nodes      []Node
	named      map[string]Value
	parameters []Parameter
	size       int
	outputs    []Value
	err        error
}

// Network is a forward graph with its weights, laid out as Graph.Parameters says.
type Network struct {
	Graph   *Graph
	Weights []float32
}

// Apply adds a node and returns its value.
func (g *Graph) Apply(op Op, inputs ...Value) Value {
	if g.err != nil {
		return None
	}
	shape, err := g.resultShape(op, inputs)
	if err == nil {
		err = g.declare(op, shape)
	}
	if err != nil {
		g.err = fmt.Errorf("node %d (%s): %w", len(g.nodes), op.Kind(), err)
		return None
	}
	g.nodes = append(g.nodes, Node{Op: op, Inputs: slices.Clone(inputs), Shape: shape})
	return Value(len(g.nodes) - 1)
}

func (g *Graph) resultShape(op Op, inputs []Value) (Shape, error) {
	shapes := make([]Shape, len(inputs))
	for i, v := range inputs {
		if !g.has(v) {
			return nil, fmt.Errorf("input %d is not an earlier value of this graph", i+1)
		}
		if g.IsSparse(v) != takesSparse(op, i) {
			return nil, errors.New("sparse rows are the first input of a sparse product, and nothing else is")
		}
		shapes[i] = g.nodes[v].Shape
	}
	shape, err := op.shape(shapes)
	if err != nil {
		return nil, err
	}
	return shape, shape.check()
}

func (g *Graph) has(v Value) bool { return v >= 0 && int(v) < len(g.nodes) }

// Clone returns a graph with the same nodes, to which others can be added without changing g.
func (g *Graph) Clone() *Graph {
	clone := *g
	clone.nodes, clone.parameters, clone.named = slices.Clone(g.nodes), slices.Clone(g.parameters), maps.Clone(g.named)
	return &clone
}

// Err returns the first error in building the graph.
func (g *Graph) Err() error { return g.err }

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// Node returns the node that computes v. Its slices must not be changed.
func (g *Graph) Node(v Value) Node { return g.nodes[v] }

// Shape returns the shape of v, or nil for None.
func (g *Graph) Shape(v Value) Shape {
	if !g.has(v) {
		return nil
	}
	return g.nodes[v].Shape
}

// SetOutputs says which values a stored graph computes.
func (g *Graph) SetOutputs(values ...Value) {
	for _, v := range values {
		if g.err == nil && (!g.has(v) || g.IsSparse(v)) {
			g.err = fmt.Errorf("output %d is not a dense value of this graph", v)
		}
	}
	g.outputs = slices.Clone(values)
}

// Outputs returns what SetOutputs was given.
func (g *Graph) Outputs() []Value { return g.outputs }

// Needed reports, for each node, whether any of the given values depends on it.
func (g *Graph) Needed(values ...Value) []bool {
	needed := make([]bool, len(g.nodes))
	for _, v := range values {
		needed[v] = true
	}
	for v, node := range slices.Backward(g.nodes) {
		if needed[v] {
			for _, input := range node.Inputs {
				needed[input] = true
			}
		}
	}
	return needed
}
