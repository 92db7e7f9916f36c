package graph

import (
	"fmt"
	"slices"
)

// Add is the sum of two values of one shape, or of a value and a vector added to each of its rows.
type Add struct{}

// Add adds a + b.
func (g *Graph) Add(a, b Value) Value { return g.Apply(Add{}, a, b) }

// Kind implements Op.
func (Add) Kind() string { return "add" }

func (Add) shape(inputs []Shape) (Shape, error) { return broadcastShape(inputs) }

func (Add) gradient(g *Graph, at backward) Value {
	return g.sumTo(at.upstream, at.inputs[at.input])
}

func (Add) reference(out Tensor, inputs []Tensor, _ Mode) {
	out.combine(inputs, func(a, b float64) float64 { return a + b })
}

// Mul is the product, element by element, of the same pairs that Add takes.
type Mul struct{}

// Mul adds a × b.
func (g *Graph) Mul(a, b Value) Value { return g.Apply(Mul{}, a, b) }

// Kind implements Op.
func (Mul) Kind() string { return "mul" }

func (Mul) shape(inputs []Shape) (Shape, error) { return broadcastShape(inputs) }

func (Mul) gradient(g *Graph, at backward) Value {
	return g.sumTo(g.Mul(at.upstream, at.inputs[1-at.input]), at.inputs[at.input])
}

func (Mul) reference(out Tensor, inputs []Tensor, _ Mode) {
	out.combine(inputs, func(a, b float64) float64 { return a * b })
}

func broadcastShape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	a, b := inputs[0], inputs[1]
	if !slices.Equal(a, b) && (len(a) < 2 || !slices.Equal(b, Shape{a.Width()})) {
		return nil, mismatch(a, b)
	}
	return a, nil
}

// sumTo undoes a broadcast: it gives a gradient the shape of the value that it belongs to.
func (g *Graph) sumTo(gradient, of Value) Value {
	if slices.Equal(g.Shape(gradient), g.Shape(of)) {
		return gradient
	}
	if g.err == nil {
		// Unpooling adds only zeros, so the sum can be taken on the small side.
		if _, unpooled := g.nodes[gradient].Op.(Unpool); unpooled {
			gradient = g.nodes[gradient].Inputs[0]
		}
	}
	return g.Apply(SumRows{}, gradient)
}

// SumRows adds up the rows of a value into one vector.
type SumRows struct{}

// Kind implements Op.
func (SumRows) Kind() string { return "sum_rows" }

func (SumRows) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 1); err != nil {
		return nil, err
	}
	return Shape{inputs[0].Width()}, nil
}

func (SumRows) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i, x := range inputs[0].Data {
		out.Data[i%out.Width] += x
	}
}

// Scale multiplies a value by a fixed factor.
type Scale struct {
	Factor float64 `json:"factor"`
}

// Scale adds factor × x.
func (g *Graph) Scale(x Value, factor float64) Value { return g.Apply(Scale{factor}, x) }

// Kind implements Op.
func (Scale) Kind() string { return "scale" }

func (op Scale) shape(inputs []Shape) (Shape, error) {
	if !(op.Factor >= -1e30 && op.Factor <= 1e30) {
		return nil, fmt.Errorf("the factor %g is out of range", op.Factor)
	}
	return sameShape(inputs)
}

func (op Scale) gradient(g *Graph, at backward) Value { return g.Scale(at.upstream, op.Factor) }

func (op Scale) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i, x := range inputs[0].Data {
		out.Data[i] = op.Factor * x
	}
}

func sameShape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 1); err != nil {
		return nil, err
	}
	return inputs[0], nil
}
