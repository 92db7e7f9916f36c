package model

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
)

// A Layer holds each neuron's weights, one for each of its inputs, and each neuron's bias.
type Layer struct {
	Weights [][]float64
	Biases  []float64
}

// LayerName is what the names of a layer's parameters start with, as in every network.
func LayerName(layer, layers int) string {
	if layer == layers-1 {
		return "output"
	}
	return fmt.Sprintf("hidden%d", layer)
}

// LayerOf takes a matrix as a graph has it, with a row for each input.
func LayerOf[F float32 | float64](matrix, biases []F) Layer {
	layer := Layer{Weights: make([][]float64, len(biases))}
	for _, bias := range biases {
		layer.Biases = append(layer.Biases, float64(bias))
	}
	for i, w := range matrix {
		layer.Weights[i%len(biases)] = append(layer.Weights[i%len(biases)], float64(w))
	}
	return layer
}

// FromLayers returns the Network of a textbook's layers. Its outputs are the last layer's fields v. The one neuron of a
// binary target gives the logits 0 and v, so that the second label's probability is that neuron's output.
func FromLayers(layers []Layer, activation graph.Function, layout encode.Layout, heads []Head) (*Network, error) {
	g, contents := &graph.Graph{}, map[string][]float64{}
	matrix := func(name string, layer Layer, from, to int) graph.Value {
		for input := from; input < to; input++ {
			for _, weights := range layer.Weights {
				contents[name] = append(contents[name], weights[input])
			}
		}
		return g.Weights(name, to-from, len(layer.Biases))
	}
	var dense []graph.Value
	if layout.Numbers > 0 {
		dense = append(dense, g.Input("numbers", graph.Rows, layout.Numbers))
	}
	if layout.Indicators > 0 {
		dense = append(dense, g.Input("indicators", graph.Rows, layout.Indicators))
	}
	v, width := graph.None, layout.Numbers+layout.Indicators
	for i, layer := range layers {
		name := LayerName(i, len(layers))
		if i > 0 {
			dense = []graph.Value{g.Activate(v, activation, 0)}
		}
		var terms []graph.Value
		if width > 0 {
			terms = append(terms, g.MatMul(g.Concat(dense...), matrix(name+".weight", layer, 0, width)))
		}
		if i == 0 && layout.Sparse > 0 {
			terms = append(terms, g.Apply(graph.SparseMatMul{}, g.SparseInput("sparse", layout.Sparse), matrix(name+".embedding", layer, width, layout.Width())))
		}
		contents[name+".bias"], width = layer.Biases, len(layer.Biases)
		if v = g.Add(terms[0], g.Weights(name+".bias", width)); len(terms) > 1 {
			v = g.Add(v, terms[1])
		}
	}
	if g.SetOutputs(logits(g, v, heads)); g.Err() != nil {
		return nil, g.Err()
	}
	weights := g.NewWeights()
	for _, p := range g.Parameters() {
		for i, w := range contents[p.Name] {
			p.In(weights)[i] = float32(w)
		}
	}
	return NewNetwork(graph.Network{Graph: g, Weights: weights}, layout)
}

func logits(g *graph.Graph, v graph.Value, heads []Head) graph.Value {
	var parts []graph.Value
	from := 0
	for i := range heads {
		if heads[i].Task == Binary {
			own := g.Columns(v, from, from+1)
			parts, from = append(parts, g.Scale(own, 0), own), from+1
		} else {
			parts, from = append(parts, g.Columns(v, from, from+heads[i].Width())), from+heads[i].Width()
		}
	}
	return g.Concat(parts...)
}

// Layers returns the layers of a scorer that has nothing else, with the first one's inputs by encode.Feature.Index,
// and the activation of its hidden neurons.
func Layers(scorer Scorer, layout encode.Layout) (layers []Layer, activation graph.Function, ok bool) {
	if l, isLinear := scorer.(*Linear); isLinear {
		weights, biases := l.Weights()
		return []Layer{{Weights: weights, Biases: biases}}, "", l.config.Kernel == nil && l.config.Mark1 == nil
	}
	network, isNetwork := scorer.(*Network)
	if !isNetwork {
		return nil, "", false
	}
	g, left := network.Graph, map[string][]float32{}
	for _, p := range g.Parameters() {
		left[p.Name] = p.In(network.Weights)
	}
	count := 1
	for v := range graph.Value(g.Len()) {
		if op, hidden := g.Node(v).Op.(graph.Activate); hidden {
			count, activation = count+1, op.Function
		}
	}
	inputs := layout.Width()
	for i := range count {
		name := LayerName(i, count)
		matrix, biases := slices.Concat(left[name+".weight"], left[name+".embedding"]), left[name+".bias"]
		if len(biases) == 0 || len(matrix) != inputs*len(biases) {
			return nil, "", false
		}
		layers, inputs = append(layers, LayerOf(matrix, biases)), len(biases)
		for _, part := range []string{".weight", ".embedding", ".bias"} {
			delete(left, name+part)
		}
	}
	return layers, activation, len(left) == 0
}

// Outputs returns what a scorer gives for some rows of a table, before any head has seen it.
func Outputs(scorer Scorer, binding *encode.TableBinding, rows []int32) ([]float64, error) {
	runner, width := scorer.NewRunner(), scorer.Width()
	outputs := make([]float64, len(rows)*width)
	for i, row := range rows {
		if err := runner.Score(outputs[i*width:][:width], &tableBatch{binding: binding, from: int(row), to: int(row) + 1}); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// An OutputNeuron is what one neuron of a last layer answers for.
type OutputNeuron struct {
	Head  *Head
	Label string // empty for a number
}

// OutputNeurons describes a last layer of that many neurons. If they are fewer than the heads' outputs, each binary head has one.
func OutputNeurons(scorer Scorer, heads []Head, count int) (neurons []OutputNeuron) {
	for i := range heads {
		head := &heads[i]
		labels := head.Labels
		if l, isLinear := scorer.(*Linear); isLinear && count < Width(heads) {
			labels = labels[l.Class(1):][:1]
		} else if head.Task == Binary && count < Width(heads) {
			labels = labels[1:]
		} else if head.Task == Regression {
			labels = []string{""}
		}
		for _, label := range labels {
			neurons = append(neurons, OutputNeuron{head, label})
		}
	}
	return neurons
}
