package graph

import (
	"fmt"
	"math"
)

// Attend is multi-head attention. Its input, [rows x length x 3·width], holds each position's query,
// key and value side by side, and each of those its heads side by side.
type Attend struct {
	Length, Heads int
	// Causal hides later positions.
	Causal bool
}

// Attend adds attention over the sequences in x.
func (g *Graph) Attend(x Value, heads int, causal bool) Value {
	return g.Apply(Attend{Length: g.Shape(x).Height(1), Heads: heads, Causal: causal}, x)
}

// Kind implements Op.
func (Attend) Kind() string { return "attend" }

func (op Attend) shape(inputs []Shape) (Shape, error) {
	x, err := sameShape(inputs)
	switch {
	case err != nil:
		return nil, err
	case len(x) != 3 || !x.HasRows() || x[1] != op.Length || x[2]%3 != 0:
		return nil, fmt.Errorf("takes sequences of the shape [rows x length x 3·width], not %v", x)
	case op.Heads < 1 || x[2]/3%op.Heads != 0:
		return nil, fmt.Errorf("a width of %d cannot be split into %d heads", x[2]/3, op.Heads)
	}
	return Shape{Rows, x[1], x[2] / 3}, nil
}

func (op Attend) gradient(g *Graph, at backward) Value {
	return g.Apply(AttendGradient{op}, at.upstream, at.inputs[0])
}

// The thirds of Attend's input.
const (
	queryThird = iota
	keyThird
	valueThird
)

// glance is what one head sees from one position.
type glance struct {
	head, width, heads int
	position, first    int       // counted through all sequences
	shares             []float64 // of the positions from first on
}

// part returns the head's columns in one third of a row.
func (at glance) part(t Tensor, row, third int) []float64 {
	return t.row(row)[(third*at.heads+at.head)*at.width:][:at.width]
}

func (op Attend) eachGlance(x Tensor, visit func(glance)) {
	for i := range x.Height * op.Heads {
		at := glance{head: i % op.Heads, width: x.Width / 3 / op.Heads, heads: op.Heads, position: i / op.Heads}
		at.first = at.position / op.Length * op.Length
		var scores []float64
		for seen := at.first; seen < at.first+op.Length && (!op.Causal || seen <= at.position); seen++ {
			scores = append(scores, dot(at.part(x, at.position, queryThird), at.part(x, seen, keyThird))/math.Sqrt(float64(at.width)))
		}
		at.shares = softmax(scores)
		visit(at)
	}
}

func (op Attend) reference(out Tensor, inputs []Tensor, _ Mode) {
	op.eachGlance(inputs[0], func(at glance) {
		for j, share := range at.shares {
			addScaled(at.part(out, at.position, 0), at.part(inputs[0], at.first+j, valueThird), share)
		}
	})
}

func addScaled(dst, x []float64, factor float64) {
	for j := range dst {
		dst[j] += factor * x[j]
	}
}

// AttendGradient is the gradient of Attend's input, from its result's gradient and that input.
type AttendGradient struct{ Of Attend }

// Kind implements Op.
func (AttendGradient) Kind() string { return "attend_gradient" }

func (AttendGradient) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	return inputs[1], nil
}

func (op AttendGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	x := inputs[1]
	op.Of.eachGlance(x, func(at glance) {
		upstream, slopes := at.part(inputs[0], at.position, 0), make([]float64, len(at.shares))
		for j, share := range at.shares {
			addScaled(at.part(out, at.first+j, valueThird), upstream, share)
			slopes[j] = dot(upstream, at.part(x, at.first+j, valueThird)) / math.Sqrt(float64(at.width))
		}
		for j, slope := range softmaxGradient(slopes, at.shares) {
			addScaled(at.part(out, at.position, queryThird), at.part(x, at.first+j, keyThird), slope)
			addScaled(at.part(out, at.first+j, keyThird), at.part(x, at.position, queryThird), slope)
		}
	})
}
