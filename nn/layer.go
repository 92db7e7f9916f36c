package nn

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/graph"
)

// A Layer adds a step to a network's description. Those with weights take their input's width from it.
type Layer interface {
	Apply(x Tensor) Tensor
}

// Through returns x after each of the layers in turn.
func (x Tensor) Through(layers ...Layer) Tensor {
	for _, layer := range layers {
		x = layer.Apply(x)
	}
	return x
}

// Sequential is layers that follow each other.
type Sequential []Layer

// Apply implements Layer.
func (s Sequential) Apply(x Tensor) Tensor { return x.Through(s...) }

// Residual adds its input to the result of its layers, which must have the same shape.
type Residual []Layer

// Apply implements Layer.
func (r Residual) Apply(x Tensor) Tensor {
	branch := x.Through(r...)
	return x.network.build("Residual", func(g *graph.Graph) graph.Value { return g.Add(branch.value, x.value) }, branch)
}

// An Activation is a layer that applies a function to each element.
type Activation string

// The activations. GELU is the exact one, x·Φ(x).
const (
	ReLU    Activation = "relu"
	GELU    Activation = "gelu"
	SiLU    Activation = "silu"
	Tanh    Activation = "tanh"
	Sigmoid Activation = "sigmoid"
)

// Apply implements Layer.
func (a Activation) Apply(x Tensor) Tensor {
	return x.apply("Activation", graph.Activate{Function: graph.Function(a)})
}

// Dropout is a layer that, in a [Trainer], sets this share of the elements to zero and scales the
// rest up to keep their mean. In a [Predictor] it does nothing.
type Dropout float64

// Apply implements Layer.
func (d Dropout) Apply(x Tensor) Tensor {
	return x.network.build("Dropout", func(g *graph.Graph) graph.Value { return g.Dropout(x.value, float64(d)) })
}

// Flatten is a layer that makes each example one row of numbers.
type Flatten struct{}

// Apply implements Layer.
func (Flatten) Apply(x Tensor) Tensor {
	return x.network.build("Flatten", func(g *graph.Graph) graph.Value { return g.Reshape(x.value, Rows, x.shape().Size(1)) })
}

// scope is a layer with weights, while it is being built.
type scope struct {
	*Network
	prefix string
}

// layer builds a layer whose parameters' names begin with its own.
func (x Tensor) layer(kind, name string, add func(s scope) graph.Value) Tensor {
	s, step := scope{x.network, name + "."}, fmt.Sprintf("%s %q", kind, name)
	if name == "" {
		s.prefix = ""
	}
	return s.build(step, func(*graph.Graph) graph.Value {
		s.lastLayer = ""
		v := add(s)
		if s.graph.Err() == nil {
			s.lastLayer = step
		}
		return v
	})
}

func (s scope) parameter(name string, init Init, stored layout, shape ...int) graph.Value {
	if s.prefix == "" && s.parameterNamed(name) >= 0 {
		return s.failf("another layer has no name either: give each a Name, or both the same one to share their weights")
	}
	return s.declare(s.prefix+name, init, stored, shape...)
}

func (s scope) vector(name string, value float32, width int) graph.Value {
	return s.parameter(name, Fill(value), layout{axes: []int{width}}, width)
}
