package nn

import (
	"cmp"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/block"
	"github.com/perceptron/perceptron/internal/graph"
)

// Dense multiplies the last axis by a matrix, Name.weight, and adds a vector, Name.bias.
// The matrix has the shape [inputs x outputs]; files hold its transpose.
type Dense struct {
	Name    string
	Outputs int
	NoBias  bool
	// Init starts the matrix; nil is uniform within 1/√inputs, as in PyTorch. The bias starts at zero.
	Init Init
}

// Apply implements Layer.
func (d Dense) Apply(x Tensor) Tensor {
	return x.layer("Dense", d.Name, func(s scope) graph.Value { return d.declare(s, "", x.value).Apply(s.graph, x.value, graph.None) })
}

func (d Dense) declare(s scope, part string, x graph.Value) block.Dense {
	inputs := s.graph.Shape(x).Width()
	stored := layout{axes: []int{inputs, d.Outputs}, order: []int{1, 0}}
	dense := block.Dense{Embedding: graph.None, Bias: graph.None}
	dense.Weight = s.parameter(part+"weight", d.Init.or(byFanIn(inputs)), stored, inputs, d.Outputs)
	if !d.NoBias {
		dense.Bias = s.vector(part+"bias", 0, d.Outputs)
	}
	return dense
}

func byFanIn(inputs int) Init { return Uniform(1 / math.Sqrt(float64(inputs))) }

// MLP is a multilayer perceptron along the last axis: dense layers, with an activation and dropout
// after each but the last. The models for tables are built by the same code.
//
// Its layers are numbered as in the torch.nn.Sequential that does the same: Name.0, Name.2, Name.4
// and so on, or with dropout Name.0, Name.3, Name.6. With no Name they are just 0, 2, 4.
type MLP struct {
	Name    string
	Hidden  []int
	Outputs int
	// Activation is ReLU if it is empty.
	Activation Activation
	Dropout    float64
	// Init is that of each [Dense] layer.
	Init Init
}

// Apply implements Layer.
func (m MLP) Apply(x Tensor) Tensor {
	modules := 2
	if m.Dropout > 0 {
		modules = 3
	}
	return x.layer("MLP", m.Name, func(s scope) graph.Value {
		return block.MLP{
			Hidden: m.Hidden, Outputs: m.Outputs, Activation: graph.Function(cmp.Or(m.Activation, ReLU)), Dropout: m.Dropout,
			Declare: func(layer int, x, _ graph.Value, width int) block.Dense {
				return Dense{Outputs: width, Init: m.Init}.declare(s, fmt.Sprintf("%d.", layer*modules), x)
			},
		}.Apply(s.graph, x.value, graph.None)
	})
}
