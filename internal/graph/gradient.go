package graph

import (
	"fmt"
	"slices"
)

// differentiable is an op with a gradient rule. Ops that only compute gradients have none.
type differentiable interface {
	// gradient adds the gradient of one input, or returns None if that input has none.
	gradient(g *Graph, at backward) Value
}

// backward is the place at which a gradient rule is applied.
type backward struct {
	inputs   []Value
	input    int // which of the inputs' gradients is wanted
	output   Value
	upstream Value // the gradient of output
}

// Gradients adds nodes that compute, by reverse-mode differentiation, the gradient of a scalar
// with respect to each of the given values. It is None where the scalar does not depend on one.
func (g *Graph) Gradients(scalar Value, of ...Value) []Value {
	if g.err == nil && (!g.has(scalar) || len(g.Shape(scalar)) != 0) {
		g.err = fmt.Errorf("only a scalar has gradients, not %v", g.Shape(scalar))
	}
	result := slices.Repeat([]Value{None}, len(of))
	if g.err != nil {
		return result
	}
	wanted := g.dependents(of)
	gradients := slices.Repeat([]Value{None}, g.Len())
	gradients[scalar] = g.Apply(Constant{1})
	for v := scalar; v >= 0 && g.err == nil; v-- {
		if gradients[v] != None {
			g.propagate(v, gradients, wanted)
		}
	}
	for i, v := range of {
		result[i] = gradients[v]
	}
	return result
}

// ParameterGradients is Gradients for all the parameters, in their order.
func (g *Graph) ParameterGradients(scalar Value) []Value {
	values := make([]Value, len(g.parameters))
	for i, p := range g.parameters {
		values[i] = p.Value
	}
	return g.Gradients(scalar, values...)
}

// dependents reports, for each node, whether it is one of the values or depends on one.
func (g *Graph) dependents(values []Value) []bool {
	depends := make([]bool, g.Len())
	for _, v := range values {
		depends[v] = true
	}
	for v, node := range g.nodes {
		depends[v] = depends[v] || slices.ContainsFunc(node.Inputs, func(input Value) bool { return depends[input] })
	}
	return depends
}

// propagate adds v's share to the gradient of each of its wanted inputs. Weights come last among
// an op's inputs and go first here, while the upstream gradient is still in the cache.
func (g *Graph) propagate(v Value, gradients []Value, wanted []bool) {
	node := g.nodes[v]
	for i, input := range slices.Backward(node.Inputs) {
		if !wanted[input] {
			continue
		}
		share := None
		if op, ok := node.Op.(differentiable); ok {
			share = op.gradient(g, backward{inputs: node.Inputs, input: i, output: v, upstream: gradients[v]})
		}
		if share == None && g.err == nil {
			g.err = fmt.Errorf("node %d (%s): input %d has no gradient", v, node.Op.Kind(), i+1)
		}
		if gradients[input] != None {
			share = g.Add(gradients[input], share)
		}
		gradients[input] = share
	}
}
