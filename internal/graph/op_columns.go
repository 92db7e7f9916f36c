package graph

import (
	"errors"
	"fmt"
	"slices"
)

// Concat sets matrices side by side.
type Concat struct{}

// Concat adds the parts side by side; a single part is returned as it is.
func (g *Graph) Concat(parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	return g.Apply(Concat{}, parts...)
}

// Kind implements Op.
func (Concat) Kind() string { return "concat" }

func (Concat) shape(inputs []Shape) (Shape, error) {
	if len(inputs) == 0 {
		return nil, errors.New("takes at least one input")
	}
	if err := wantStacks(inputs, len(inputs)); err != nil {
		return nil, err
	}
	width := 0
	for _, s := range inputs {
		if !slices.Equal(s.leading(), inputs[0].leading()) {
			return nil, mismatch(inputs[0], s)
		}
		width += s.Width()
	}
	return inputs[0].WithWidth(width), nil
}

func (Concat) gradient(g *Graph, at backward) Value {
	from := 0
	for _, v := range at.inputs[:at.input] {
		from += g.Shape(v).Width()
	}
	return g.Columns(at.upstream, from, from+g.Shape(at.inputs[at.input]).Width())
}

func (Concat) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		rest := out.row(i)
		for _, part := range inputs {
			rest = rest[copy(rest, part.row(i)):]
		}
	}
}

// Columns takes the columns of a matrix from From up to, but without, To.
type Columns struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Columns adds a range of x's columns; the whole range is x itself.
func (g *Graph) Columns(x Value, from, to int) Value {
	if from == 0 && to == g.Shape(x).Width() {
		return x
	}
	return g.Apply(Columns{From: from, To: to}, x)
}

// Kind implements Op.
func (Columns) Kind() string { return "columns" }

func (op Columns) shape(inputs []Shape) (Shape, error) {
	if err := wantStacks(inputs, 1); err != nil {
		return nil, err
	}
	if op.From < 0 || op.To <= op.From || op.To > inputs[0].Width() {
		return nil, fmt.Errorf("%v has no columns %d to %d", inputs[0], op.From, op.To)
	}
	return inputs[0].WithWidth(op.To - op.From), nil
}

func (op Columns) gradient(g *Graph, at backward) Value {
	return g.Apply(Pad{Before: op.From, After: g.Shape(at.inputs[0]).Width() - op.To}, at.upstream)
}

func (op Columns) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		copy(out.row(i), inputs[0].row(i)[op.From:])
	}
}

// Pad sets columns of zeros on both sides of a matrix.
type Pad struct{ Before, After int }

// Kind implements Op.
func (Pad) Kind() string { return "pad" }

func (op Pad) shape(inputs []Shape) (Shape, error) {
	if err := wantStacks(inputs, 1); err != nil {
		return nil, err
	}
	return inputs[0].WithWidth(op.Before + inputs[0].Width() + op.After), nil
}

func (op Pad) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		copy(out.row(i)[op.Before:], inputs[0].row(i))
	}
}
