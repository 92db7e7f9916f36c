package graph

import (
	"fmt"
	"slices"
)

// Gather replaces each whole number in its first input by that row of its second.
type Gather struct{}

// Kind implements Op.
func (Gather) Kind() string { return "gather" }

func (Gather) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	table := inputs[1]
	if len(table) != 2 || table.HasRows() || table[0] > MaxIndices {
		return nil, fmt.Errorf("takes a matrix of fixed size with at most %d rows, not %v", MaxIndices, table)
	}
	return append(slices.Clone(inputs[0]), table[1]), nil
}

// MaxIndices is how many whole numbers, from 0, a float32 holds exactly.
const MaxIndices = 1 << 24

func (Gather) gradient(g *Graph, at backward) Value {
	if at.input == 0 {
		return None
	}
	return g.Apply(Scatter{g.Shape(at.inputs[1])[0]}, at.inputs[0], at.upstream)
}

func (Gather) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i, index := range inputs[0].Data {
		copy(out.row(i), inputs[1].row(int(index)))
	}
}

// Scatter adds each row of its second input to the row that its first names, in a matrix of zeros.
type Scatter struct{ Height int }

// Kind implements Op.
func (Scatter) Kind() string { return "scatter" }

func (op Scatter) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	return Shape{op.Height, inputs[1].Width()}, nil
}

func (Scatter) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i, index := range inputs[0].Data {
		for j, x := range inputs[1].row(i) {
			out.row(int(index))[j] += x
		}
	}
}
