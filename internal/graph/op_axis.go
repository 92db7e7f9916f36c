package graph

import (
	"fmt"
	"slices"
)

// Along is one axis of a value.
type Along struct {
	Axis int
	// Inner is how many elements lie between neighbours along the axis.
	Inner int
	// Mean divides the result by the length of the axis.
	Mean bool
}

func (g *Graph) along(x Value, axis int, mean bool) Along {
	shape := g.Shape(x)
	return Along{Axis: axis, Inner: shape[min(max(axis+1, 0), len(shape)):].Size(1), Mean: mean}
}

// resized returns the one input's shape with another length along the axis.
func (a Along) resized(inputs []Shape, length int) (Shape, error) {
	if err := wantInputs(inputs, 1); err != nil {
		return nil, err
	}
	if a.Axis < 0 || a.Axis >= len(inputs[0]) {
		return nil, fmt.Errorf("%v has no axis %d", inputs[0], a.Axis)
	}
	shape := slices.Clone(inputs[0])
	shape[a.Axis] = length
	return shape, nil
}

// each visits each element of the long value with the element of the short one that it meets.
func (a Along) each(long, short Tensor, visit func(long, short *float64, factor float64)) {
	length, factor := len(long.Data)/len(short.Data), 1.0
	if a.Mean {
		factor /= float64(length)
	}
	for i := range long.Data {
		visit(&long.Data[i], &short.Data[i/(length*a.Inner)*a.Inner+i%a.Inner], factor)
	}
}

// Sum adds up a value along an axis, which keeps a length of 1.
type Sum struct{ Along }

// Sum adds the sum, or the mean, of x along an axis.
func (g *Graph) Sum(x Value, axis int, mean bool) Value {
	return g.Apply(Sum{g.along(x, axis, mean)}, x)
}

// Kind implements Op.
func (Sum) Kind() string { return "sum" }

func (op Sum) shape(inputs []Shape) (Shape, error) { return op.resized(inputs, 1) }

func (op Sum) gradient(g *Graph, at backward) Value {
	return g.Apply(Repeat{op.Along, g.Shape(at.inputs[0])[op.Axis]}, at.upstream)
}

func (op Sum) reference(out Tensor, inputs []Tensor, _ Mode) {
	op.each(inputs[0], out, func(x, sum *float64, factor float64) { *sum += factor * *x })
}

// Repeat stretches an axis of length 1.
type Repeat struct {
	Along
	Length int
}

// Repeat adds x repeated along an axis; along the first, the length may be Rows.
func (g *Graph) Repeat(x Value, axis, length int) Value {
	return g.Apply(Repeat{g.along(x, axis, false), length}, x)
}

// Kind implements Op.
func (Repeat) Kind() string { return "repeat" }

func (op Repeat) shape(inputs []Shape) (Shape, error) {
	shape, err := op.resized(inputs, op.Length)
	if err == nil && inputs[0][op.Axis] != 1 {
		return nil, mismatch(inputs[0], shape)
	}
	return shape, err
}

func (op Repeat) gradient(g *Graph, at backward) Value { return g.Apply(Sum{op.Along}, at.upstream) }

func (op Repeat) reference(out Tensor, inputs []Tensor, _ Mode) {
	op.each(out, inputs[0], func(copied, x *float64, factor float64) { *copied = factor * *x })
}
