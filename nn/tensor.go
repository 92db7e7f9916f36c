package nn

import (
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// A Tensor is a value in a network's description. Its methods add to that description.
type Tensor struct {
	network *Network
	value   graph.Value
}

// Network returns the network that x belongs to, where a layer of your own adds its parameters.
func (x Tensor) Network() *Network { return x.network }

// Shape returns the lengths of x's axes. After a mistake in the description it may be nil.
func (x Tensor) Shape() []int { return slices.Clone(x.shape()) }

// Width returns the length of x's last axis, or 1 if it has none.
func (x Tensor) Width() int { return x.shape().Width() }

func (x Tensor) shape() graph.Shape {
	if x.network == nil {
		return nil
	}
	return x.network.graph.Shape(x.value)
}

func (x Tensor) apply(step string, op graph.Op) Tensor {
	return x.network.build(step, func(g *graph.Graph) graph.Value { return g.Apply(op, x.value) })
}

// Add returns x + y. In this and the other arithmetic on two tensors, shapes are matched from their
// last axes, and an axis that is missing or has length 1 is repeated, as in NumPy.
func (x Tensor) Add(y Tensor) Tensor { return x.combine("Add", graph.Add{}, y) }

// Sub returns x − y.
func (x Tensor) Sub(y Tensor) Tensor { return x.combine("Sub", graph.Add{}, y.Scale(-1)) }

// Mul returns x × y, element by element.
func (x Tensor) Mul(y Tensor) Tensor { return x.combine("Mul", graph.Mul{}, y) }

// Div returns x ÷ y, element by element.
func (x Tensor) Div(y Tensor) Tensor { return x.combine("Div", graph.Div{}, y) }

func (x Tensor) combine(step string, op graph.Op, y Tensor) Tensor {
	return x.network.build(step, func(g *graph.Graph) graph.Value {
		shape, ok := commonShape(x.shape(), y.shape())
		if !ok {
			return x.network.mismatch(x.shape(), y.shape())
		}
		// The op itself repeats a vector along the other axes.
		if len(shape) > 1 && len(y.shape()) <= 1 {
			return g.Apply(op, x.stretch(shape), y.stretch(graph.Shape{shape.Width()}))
		}
		return g.Apply(op, x.stretch(shape), y.stretch(shape))
	}, y)
}

func (n *Network) mismatch(a, b graph.Shape) graph.Value {
	return n.failf("shapes %v and %v do not fit", a, b)
}

func withAxes(shape graph.Shape, count int) graph.Shape {
	return append(slices.Repeat(graph.Shape{1}, max(count-len(shape), 0)), shape...)
}

func commonShape(a, b graph.Shape) (graph.Shape, bool) {
	common := withAxes(a, len(b))
	for axis, length := range withAxes(b, len(a)) {
		if common[axis] == 1 {
			common[axis] = length
		}
		if length != 1 && length != common[axis] || axis > 0 && common[axis] == Rows {
			return nil, false
		}
	}
	return common, true
}

func (x Tensor) stretch(to graph.Shape) graph.Value {
	g, from := x.network.graph, withAxes(x.shape(), len(to))
	v := g.Reshape(x.value, from...)
	for axis, length := range slices.Backward(to) {
		if from[axis] != length {
			v = g.Repeat(v, axis, length)
		}
	}
	return v
}

// Scale returns factor × x.
func (x Tensor) Scale(factor float64) Tensor { return x.apply("Scale", graph.Scale{Factor: factor}) }

// Shift returns x + amount.
func (x Tensor) Shift(amount float64) Tensor {
	return x.Add(x.network.build("Shift", func(g *graph.Graph) graph.Value { return g.Apply(graph.Constant{Value: amount}) }))
}

// Exp returns e raised to each element.
func (x Tensor) Exp() Tensor { return x.apply("Exp", graph.Exp{}) }

// Log returns the natural logarithm of each element.
func (x Tensor) Log() Tensor { return x.apply("Log", graph.Log{}) }

// Pow returns each element raised to the exponent.
func (x Tensor) Pow(exponent float64) Tensor { return x.apply("Pow", graph.Power{Exponent: exponent}) }

// Softmax turns logits along the last axis into probabilities.
func (x Tensor) Softmax() Tensor { return x.apply("Softmax", graph.Softmax{}) }

// MatMul multiplies each run along x's last axis by a matrix of fixed size.
func (x Tensor) MatMul(matrix Tensor) Tensor {
	return x.network.build("MatMul", func(g *graph.Graph) graph.Value {
		if len(matrix.shape()) != 2 || matrix.shape().HasRows() {
			return x.network.mismatch(x.shape(), matrix.shape())
		}
		return g.MatMul(x.value, matrix.value)
	}, matrix)
}

// Transpose swaps the axes of a matrix of fixed size, such as a parameter.
func (x Tensor) Transpose() Tensor { return x.apply("Transpose", graph.Transpose{}) }

// Sum returns the sum of all elements, over the whole batch, as a scalar.
func (x Tensor) Sum() Tensor { return x.reduce("Sum", false) }

// Mean returns the mean of all elements, over the whole batch, as a scalar.
func (x Tensor) Mean() Tensor { return x.reduce("Mean", true) }

func (x Tensor) reduce(step string, mean bool) Tensor {
	return x.network.build(step, func(g *graph.Graph) graph.Value {
		v := x.value
		for axis, length := range slices.Backward(x.shape()) {
			if length != 1 {
				v = g.Sum(v, axis, mean)
			}
		}
		return g.Reshape(v)
	})
}

// SumAlong returns the sums along an axis, which keeps a length of 1. Axes count from 0, or back from −1.
func (x Tensor) SumAlong(axis int) Tensor { return x.reduceAlong("SumAlong", axis, false) }

// MeanAlong returns the means along an axis, as [Tensor.SumAlong] does the sums.
func (x Tensor) MeanAlong(axis int) Tensor { return x.reduceAlong("MeanAlong", axis, true) }

func (x Tensor) reduceAlong(step string, axis int, mean bool) Tensor {
	if count := len(x.shape()); axis < 0 && axis >= -count {
		axis += count
	}
	return x.network.build(step, func(g *graph.Graph) graph.Value { return g.Sum(x.value, axis, mean) })
}

// Reshape returns the same elements in another shape, which begins with [Rows] if x's does.
func (x Tensor) Reshape(shape ...int) Tensor {
	return x.network.build("Reshape", func(g *graph.Graph) graph.Value { return g.Reshape(x.value, shape...) })
}

// Slice returns a range of the last axis, from one position up to, but without, another.
func (x Tensor) Slice(from, to int) Tensor {
	return x.network.build("Slice", func(g *graph.Graph) graph.Value { return g.Columns(x.value, from, to) })
}

// Concat returns x and the others joined along the last axis.
func (x Tensor) Concat(others ...Tensor) Tensor {
	return x.network.build("Concat", func(g *graph.Graph) graph.Value {
		parts := []graph.Value{x.value}
		for _, other := range others {
			parts = append(parts, other.value)
		}
		return g.Concat(parts...)
	}, others...)
}
