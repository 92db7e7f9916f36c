package graph

import (
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/kernel"
)

// Function is the name of an activation function.
type Function string

// The activation functions. GELU is the exact one, x·Φ(x).
const (
	ReLU    Function = "relu"
	Sigmoid Function = "sigmoid"
	Tanh    Function = "tanh"
	SiLU    Function = "silu"
	GELU    Function = "gelu"
)

// Functions lists the activation functions.
var Functions = []Function{ReLU, Sigmoid, Tanh, SiLU, GELU}

// at returns the function's value and derivative, and false for an unknown name.
func (f Function) at(x float64) (y, slope float64, known bool) {
	sigmoid := 1 / (1 + math.Exp(-x))
	switch f {
	case ReLU:
		if x > 0 {
			return x, 1, true
		}
		return 0, 0, true
	case Sigmoid:
		return sigmoid, sigmoid * (1 - sigmoid), true
	case Tanh:
		y = math.Tanh(x)
		return y, 1 - y*y, true
	case SiLU:
		return x * sigmoid, sigmoid * (1 + x*(1-sigmoid)), true
	case GELU:
		below := math.Erfc(-x/math.Sqrt2) / 2
		return x * below, below + x*math.Exp(-x*x/2)/math.Sqrt(2*math.Pi), true
	}
	return 0, 0, false
}

// Activate applies a function to each element. In training it then drops a share of them and
// scales the rest up to keep their mean.
type Activate struct {
	Function Function `json:"function"`
	Dropout  float64  `json:"dropout,omitempty"`
	// Stream tells this node's random numbers from those of the others.
	Stream uint64 `json:"stream,omitempty"`
}

// Activate adds f(x), with the given share dropped in training.
func (g *Graph) Activate(x Value, f Function, dropout float64) Value {
	op := Activate{Function: f, Dropout: dropout}
	if dropout > 0 {
		op.Stream = uint64(g.Len())
	}
	return g.Apply(op, x)
}

// Kind implements Op.
func (Activate) Kind() string { return "activate" }

// Mask returns which elements the node drops in a run of the given mode.
func (op Activate) Mask(mode Mode) kernel.Dropout {
	if !mode.Training {
		return kernel.Dropout{}
	}
	return kernel.NewDropout(op.Dropout, mode.Key, op.Stream)
}

func (op Activate) shape(inputs []Shape) (Shape, error) {
	if _, _, known := op.Function.at(0); !known {
		return nil, fmt.Errorf("there is no activation %q", op.Function)
	}
	if !(op.Dropout >= 0 && op.Dropout < 1) {
		return nil, fmt.Errorf("dropout must be at least 0 and below 1, not %g", op.Dropout)
	}
	return sameShape(inputs)
}

func (op Activate) gradient(g *Graph, at backward) Value {
	if op.Function == ReLU && op.Dropout == 0 {
		// The output tells the slope, so the input need not be kept.
		return g.Apply(Gate{}, at.upstream, at.output)
	}
	return g.Mul(at.upstream, g.Apply(Slope{op}, at.inputs[0]))
}

func (op Activate) reference(out Tensor, inputs []Tensor, mode Mode) {
	mask := op.Mask(mode)
	for i, x := range inputs[0].Data {
		y, _, _ := op.Function.at(x)
		out.Data[i] = y * float64(mask.Factor(i))
	}
}

// Slope is the derivative of an Activate node, at each element of that node's input.
type Slope struct{ Of Activate }

// Kind implements Op.
func (Slope) Kind() string { return "slope" }

func (op Slope) shape(inputs []Shape) (Shape, error) { return op.Of.shape(inputs) }

func (op Slope) reference(out Tensor, inputs []Tensor, mode Mode) {
	mask := op.Of.Mask(mode)
	for i, x := range inputs[0].Data {
		_, slope, _ := op.Of.Function.at(x)
		out.Data[i] = slope * float64(mask.Factor(i))
	}
}

// Gate keeps its first input where its second is positive, and is zero elsewhere.
type Gate struct{}

// Kind implements Op.
func (Gate) Kind() string { return "gate" }

func (Gate) shape(inputs []Shape) (Shape, error) { return broadcastShape(inputs) }

func (Gate) reference(out Tensor, inputs []Tensor, _ Mode) {
	out.combine(inputs, func(x, open float64) float64 {
		if open > 0 {
			return x
		}
		return 0
	})
}
