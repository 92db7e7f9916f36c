package nn

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// An Init gives a parameter its first values.
type Init func(weights []float32, random *rand.Rand)

// Fill starts every weight at one value.
func Fill(value float32) Init {
	return each(func(*rand.Rand) float64 { return float64(value) })
}

// Uniform draws weights evenly from −bound to bound.
func Uniform(bound float64) Init {
	return each(func(random *rand.Rand) float64 { return bound * (2*random.Float64() - 1) })
}

// Normal draws weights from a normal distribution around zero.
func Normal(deviation float64) Init {
	return each(func(random *rand.Rand) float64 { return deviation * random.NormFloat64() })
}

func each(draw func(*rand.Rand) float64) Init {
	return func(weights []float32, random *rand.Rand) {
		for i := range weights {
			weights[i] = float32(draw(random))
		}
	}
}

func (init Init) or(other Init) Init {
	if init == nil {
		return other
	}
	return init
}

type parameter struct {
	init   Init
	layout layout
}

// Parameter adds weights that training changes; a nil init leaves them at zero. Given a name that is
// in use, it returns those weights, which must have the same shape.
func (n *Network) Parameter(name string, init Init, shape ...int) Tensor {
	return n.build(fmt.Sprintf("Parameter %q", name), func(*graph.Graph) graph.Value {
		return n.declare(name, init, layout{axes: slices.Clone(shape)}, slices.Clone(shape)...)
	})
}

func (n *Network) declare(name string, init Init, stored layout, shape ...int) graph.Value {
	if i := n.parameterNamed(name); i >= 0 {
		p := n.graph.Parameters()[i]
		if !slices.Equal(p.Shape, shape) {
			return n.failf("%q is shared, and its shapes %v and %v do not fit", name, p.Shape, graph.Shape(shape))
		}
		return p.Value
	}
	if n.compiled {
		return n.failf("%q comes too late: add every parameter before the first trainer or predictor", name)
	}
	v := n.graph.Weights(name, shape...)
	if v != graph.None {
		n.parameters = append(n.parameters, parameter{init.or(Fill(0)), stored})
	}
	return v
}

func (n *Network) parameterNamed(name string) int {
	return slices.IndexFunc(n.graph.Parameters()[:len(n.parameters)], func(p graph.Parameter) bool { return p.Name == name })
}

// Names lists the parameters, in the order in which they were added.
func (n *Network) Names() []string {
	names := make([]string, len(n.parameters))
	for i := range names {
		names[i] = n.graph.Parameters()[i].Name
	}
	return names
}

// Lookup returns the parameter of that name, such as "head.weight". An unknown name is a mistake in the description.
func (n *Network) Lookup(name string) Tensor {
	return n.build("Lookup", func(g *graph.Graph) graph.Value {
		if n.parameterNamed(name) < 0 {
			return n.failf("there is no parameter %q among %q", name, n.Names())
		}
		return g.Lookup(name)
	})
}

// Weights returns a parameter's own memory, to read or to change, or nil for any other tensor. It
// moves if a parameter is added.
func (n *Network) Weights(x Tensor) []float32 {
	if p, ok := n.parameterOf(x); ok {
		return p.In(n.allWeights())
	}
	return nil
}

func (n *Network) parameterOf(x Tensor) (graph.Parameter, bool) {
	parameters := n.graph.Parameters()[:len(n.parameters)]
	i, found := slices.BinarySearchFunc(parameters, x.value, func(p graph.Parameter, v graph.Value) int { return int(p.Value - v) })
	if !found || x.network != n {
		return graph.Parameter{}, false
	}
	return parameters[i], true
}

// allWeights returns the flat buffer. A parameter's first values depend on the seed and its name alone.
func (n *Network) allWeights() []float32 {
	if n.started < len(n.parameters) {
		grown := n.graph.NewWeights()
		copy(grown, n.weights)
		n.weights = grown
	}
	for ; n.started < len(n.parameters); n.started++ {
		p, name := n.graph.Parameters()[n.started], fnv.New64a()
		name.Write([]byte(p.Name))
		n.parameters[n.started].init(p.In(n.weights), rand.New(rand.NewPCG(n.seed, name.Sum64())))
	}
	return n.weights
}
