package graph

import (
	"fmt"
	"slices"
)

// Reshape gives the same elements another shape. The rows stay the rows.
type Reshape struct{ Shape Shape }

// Reshape adds x in another shape; in its own shape it is x itself.
func (g *Graph) Reshape(x Value, shape ...int) Value {
	if g.has(x) && slices.Equal(g.Shape(x), shape) {
		return x
	}
	return g.Apply(Reshape{slices.Clone(shape)}, x)
}

// Kind implements Op.
func (Reshape) Kind() string { return "reshape" }

func (op Reshape) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 1); err != nil {
		return nil, err
	}
	if inputs[0].HasRows() != op.Shape.HasRows() || inputs[0].Size(1) != op.Shape.Size(1) {
		return nil, mismatch(inputs[0], op.Shape)
	}
	return op.Shape, nil
}

func (Reshape) gradient(g *Graph, at backward) Value {
	return g.Reshape(at.upstream, g.Shape(at.inputs[0])...)
}

func (Reshape) reference(out Tensor, inputs []Tensor, _ Mode) { copy(out.Data, inputs[0].Data) }

// Transpose swaps the two axes of a matrix of fixed size.
type Transpose struct{}

// Kind implements Op.
func (Transpose) Kind() string { return "transpose" }

func (Transpose) shape(inputs []Shape) (Shape, error) {
	if err := wantMatrices(inputs, 1); err != nil {
		return nil, err
	}
	if inputs[0].HasRows() {
		return nil, fmt.Errorf("takes a matrix of fixed size, not %v", inputs[0])
	}
	return Shape{inputs[0][1], inputs[0][0]}, nil
}

func (Transpose) gradient(g *Graph, at backward) Value { return g.Apply(Transpose{}, at.upstream) }

func (Transpose) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		for j := range out.Width {
			out.row(i)[j] = inputs[0].at(j, i)
		}
	}
}
