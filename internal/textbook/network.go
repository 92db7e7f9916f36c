// Package textbook is backpropagation as the books print it, on the same graph as every other network.
//
// Neuron j has the induced local field v = Σ w·y + b and the output φ(v). An example's error is E = ½ Σ e², with
// e = d − y at the outputs, and a neuron's local gradient is δ = −∂E/∂v. After each example every weight changes by
//
//	Δw(n) = α·Δw(n−1) + η·δ·y
//
// where y is the input on that weight, and 1 for a bias.
package textbook

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
)

// A Layer is as a model keeps it.
type Layer = model.Layer

// A Shape describes a network.
type Shape struct {
	Inputs     int
	Hidden     []int
	Activation graph.Function // of the hidden neurons
	// Linear says for each output neuron whether it gives v itself, for a number, in place of the logistic function.
	Linear []bool
}

// widths returns the number of inputs, and then of each layer's neurons.
func (s Shape) widths() []int { return slices.Concat([]int{s.Inputs}, s.Hidden, []int{len(s.Linear)}) }

// Size returns the number of weights and biases.
func (s Shape) Size() (size int64) {
	widths := s.widths()
	for i, width := range widths[1:] {
		size += int64(widths[i]+1) * int64(width)
	}
	return size
}

// Random draws uniform weights with a mean of 0 and a variance of 1 over the fan-in, of which the bias is a part.
func (s Shape) Random(seed uint64) []Layer {
	random, widths := rand.New(rand.NewPCG(seed, 0)), s.widths()
	layers := make([]Layer, len(widths)-1)
	for i := range layers {
		for range widths[i+1] {
			weights := make([]float64, widths[i]+1)
			for k := range weights {
				weights[k] = math.Sqrt(3/float64(len(weights))) * (2*random.Float64() - 1)
			}
			layers[i].Weights, layers[i].Biases = append(layers[i].Weights, weights[1:]), append(layers[i].Biases, weights[0])
		}
	}
	return layers
}

// Check says how the layers differ from the shape.
func (s Shape) Check(layers []Layer) error {
	widths := s.widths()
	if len(layers) != len(widths)-1 {
		return fmt.Errorf("there are %d layers, and the network has %d", len(layers), len(widths)-1)
	}
	for i, layer := range layers {
		if len(layer.Weights) != widths[i+1] || len(layer.Biases) != widths[i+1] {
			return fmt.Errorf("layer %d needs %d of each, but has %d lists of weights and %d biases", i+1, widths[i+1], len(layer.Weights), len(layer.Biases))
		}
		for j, weights := range layer.Weights {
			if len(weights) != widths[i] {
				return fmt.Errorf("neuron %d of layer %d has %d weights for its %d inputs", j+1, i+1, len(weights), widths[i])
			}
			if !finite(layer.Biases[j]) || slices.ContainsFunc(weights, func(w float64) bool { return !finite(w) }) {
				return fmt.Errorf("neuron %d of layer %d has a weight that is not a finite float32", j+1, i+1)
			}
		}
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat32 }

// A circuit is a network's graph, up to its error.
type circuit struct {
	*graph.Graph
	x, desired, weight, loss graph.Value
	fields, outputs          []graph.Value // v and y, by layer
}

func (s Shape) circuit() *circuit {
	g, widths := &graph.Graph{}, s.widths()
	c := &circuit{
		Graph: g, x: g.Input("x", graph.Rows, s.Inputs),
		desired: g.Input("d", graph.Rows, len(s.Linear)), weight: g.Input("row weight", graph.Rows, 1),
	}
	y := c.x
	for i, width := range widths[1:] {
		name := model.LayerName(i, len(widths)-1)
		v := g.Add(g.MatMul(y, g.Weights(name+".weight", widths[i], width)), g.Weights(name+".bias", width))
		if i < len(s.Hidden) {
			y = g.Activate(v, s.Activation, 0)
		} else {
			y = s.respond(g, v)
		}
		c.fields, c.outputs = append(c.fields, v), append(c.outputs, y)
	}
	c.loss = g.Scale(g.MeanLoss(graph.Loss{Kind: graph.Squared}, y, c.desired, c.weight), 0.5)
	return c
}

// respond adds the outputs of the last layer.
func (s Shape) respond(g *graph.Graph, v graph.Value) graph.Value {
	var parts []graph.Value
	for from, to := 0, 1; to <= len(s.Linear); to++ {
		if to < len(s.Linear) && s.Linear[to] == s.Linear[from] {
			continue
		}
		part := g.Columns(v, from, to)
		if !s.Linear[from] {
			part = g.Activate(part, graph.Sigmoid, 0)
		}
		parts, from = append(parts, part), to
	}
	return g.Concat(parts...)
}

// Graph returns the graph on which the network trains, without its gradients, and the error E in it.
func (s Shape) Graph() (*graph.Graph, graph.Value) {
	c := s.circuit()
	return c.Graph, c.loss
}

// feeds lays the layers out for graph.Reference.
func (c *circuit) feeds(layers []Layer) map[graph.Value][]float64 {
	feeds := map[graph.Value][]float64{}
	for i, layer := range layers {
		var matrix []float64
		for k := range layer.Weights[0] {
			for _, weights := range layer.Weights {
				matrix = append(matrix, weights[k])
			}
		}
		feeds[c.Parameters()[2*i].Value], feeds[c.Parameters()[2*i+1].Value] = matrix, layer.Biases
	}
	return feeds
}

// layers undoes feeds.
func (c *circuit) layers(values func(graph.Parameter) []float64) (layers []Layer) {
	for pair := range slices.Chunk(c.Parameters(), 2) {
		layers = append(layers, model.LayerOf(values(pair[0]), values(pair[1])))
	}
	return layers
}

// Run returns, in float64, the outputs for inputs that are laid end to end, and their mean error against desired.
func (s Shape) Run(layers []Layer, inputs, desired []float64) (outputs []float64, meanError float64) {
	c, rows := s.circuit(), len(inputs)/s.Inputs
	feeds := c.feeds(layers)
	feeds[c.x], feeds[c.desired], feeds[c.weight] = inputs, desired, slices.Repeat([]float64{1}, rows)
	values := c.Reference(rows, graph.Mode{}, feeds)
	return values[c.outputs[len(layers)-1]].Data, values[c.loss].Data[0]
}
