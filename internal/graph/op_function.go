package graph

import "math"

// Pointwise is an op that is a function of each element of its one input.
type Pointwise interface {
	Op
	At(x float64) float64
}

func (t Tensor) apply(op Pointwise, input Tensor) {
	for i, x := range input.Data {
		t.Data[i] = op.At(x)
	}
}

// Exp raises e to each element.
type Exp struct{}

// Kind implements Op.
func (Exp) Kind() string { return "exp" }

// At implements Pointwise.
func (Exp) At(x float64) float64 { return math.Exp(x) }

func (Exp) shape(inputs []Shape) (Shape, error) { return sameShape(inputs) }

func (Exp) gradient(g *Graph, at backward) Value { return g.Mul(at.upstream, at.output) }

func (op Exp) reference(out Tensor, inputs []Tensor, _ Mode) { out.apply(op, inputs[0]) }

// Log is the natural logarithm of each element.
type Log struct{}

// Kind implements Op.
func (Log) Kind() string { return "log" }

// At implements Pointwise.
func (Log) At(x float64) float64 { return math.Log(x) }

func (Log) shape(inputs []Shape) (Shape, error) { return sameShape(inputs) }

func (Log) gradient(g *Graph, at backward) Value { return g.Div(at.upstream, at.inputs[0]) }

func (op Log) reference(out Tensor, inputs []Tensor, _ Mode) { out.apply(op, inputs[0]) }

// Power raises each element to a fixed exponent.
type Power struct{ Exponent float64 }

// Kind implements Op.
func (Power) Kind() string { return "power" }

// At implements Pointwise.
func (op Power) At(x float64) float64 {
	if op.Exponent == 2 { // the usual case, at a tenth of the cost
		return x * x
	}
	return math.Pow(x, op.Exponent)
}

func (Power) shape(inputs []Shape) (Shape, error) { return sameShape(inputs) }

func (op Power) gradient(g *Graph, at backward) Value {
	if op.Exponent == 0 {
		return g.Scale(at.upstream, 0)
	}
	return g.Mul(g.Scale(at.upstream, op.Exponent), g.Apply(Power{op.Exponent - 1}, at.inputs[0]))
}

func (op Power) reference(out Tensor, inputs []Tensor, _ Mode) { out.apply(op, inputs[0]) }
