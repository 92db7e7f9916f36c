// Package signalflow draws a small network as a signal-flow graph.
package signalflow

import (
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/textbook"
)

// A Network is layers with names for what goes in and comes out.
type Network struct {
	Layers          []textbook.Layer
	Inputs, Outputs []string
	Hidden          string   // the function of the hidden neurons
	Functions       []string // of each output neuron
	// Remark, if not nil, is written under a neuron.
	Remark func(layer, neuron int) string
}

const (
	mostLayers, mostNeurons = 6, 32
	// mostLabels is how many weights between two layers can be written without a tangle.
	mostLabels = 24
)

// Figure returns the diagram at a size that suits it, or says why it would be too large to read.
func (n Network) Figure() (chart.Figure, error) {
	tallest := len(n.Inputs)
	for _, layer := range n.Layers {
		tallest = max(tallest, len(layer.Biases))
	}
	if tallest > mostNeurons || len(n.Layers) > mostLayers {
		return chart.Figure{}, fmt.Errorf("a signal-flow graph has room for %d layers with up to %d inputs or neurons each, and this model has %d with up to %d",
			mostLayers, mostNeurons, len(n.Layers), tallest)
	}
	title := "Blue weights are positive, orange ones negative"
	return chart.Figure{
		Panels: []chart.Panel{n.Diagram(title)}, Width: 130 + 280*float64(len(n.Layers)), Height: 80 + float64(tallest)*max(46, 150/float64(tallest)),
	}, nil
}

// Diagram gives each neuron a node that sums its field v, and one for its output y.
func (n Network) Diagram(title string) chart.Diagram {
	const sumAt = 0.72 // of the way from one layer's outputs to the next's
	d, depth := chart.Diagram{Title: title, Radius: 9}, float64(len(n.Layers))
	var before []int
	for i, name := range n.Inputs {
		before, d.Nodes = append(before, i), append(d.Nodes, chart.Node{Y: height(i, len(n.Inputs)), Label: "x", Above: name})
	}
	for i, layer := range n.Layers {
		var outputs []int
		largest, labelAt := largestWeight(layer), labelPlace(len(before), len(layer.Biases))
		for j, weights := range layer.Weights {
			y, at, function := height(j, len(layer.Biases)), len(d.Nodes), n.Hidden
			sum := chart.Node{X: (float64(i) + sumAt) / depth, Y: y, Label: "Σ", Above: "b = " + number(layer.Biases[j])}
			output := chart.Node{X: float64(i+1) / depth, Y: y, Label: "y"}
			if i == len(n.Layers)-1 {
				output.Above, function = n.Outputs[j], n.Functions[j]
			}
			if n.Remark != nil {
				sum.Below = n.Remark(i, j)
			}
			d.Nodes, outputs = append(d.Nodes, sum, output), append(outputs, at+1)
			d.Edges = append(d.Edges, chart.Edge{From: at, To: at + 1, Color: chart.Black, Label: function, LabelAt: 0.46})
			for k, w := range weights {
				edge := chart.Edge{From: before[k], To: at, Width: 0.3 + 1.7*math.Abs(w)/largest, LabelAt: labelAt}
				if w < 0 {
					edge.Color = chart.Orange
				}
				if len(before)*len(layer.Biases) <= mostLabels {
					edge.Label = number(w)
				}
				d.Edges = append(d.Edges, edge)
			}
		}
		before = outputs
	}
	return d
}

func number(v float64) string { return fmt.Sprintf("%.3g", v) }

func height(i, count int) float64 { return (float64(i) + 0.5) / float64(count) }

func largestWeight(layer textbook.Layer) float64 {
	largest := math.SmallestNonzeroFloat64
	for _, weights := range layer.Weights {
		largest = max(largest, slices.Max(weights), -slices.Min(weights))
	}
	return largest
}

// labelPlace returns how far along the edges between two layers they are farthest apart.
func labelPlace(from, to int) (best float64) {
	widest := -1.0
	for place := 0.15; place < 0.75; place += 0.01 {
		var heights []float64
		for i := range from * to {
			heights = append(heights, (1-place)*height(i%from, from)+place*height(i/from, to))
		}
		slices.Sort(heights)
		gap := 1.0
		for i := range heights[1:] {
			gap = min(gap, heights[i+1]-heights[i])
		}
		if gap = min(gap, 0.25) - 1e-3*math.Abs(place-0.45); gap > widest {
			best, widest = place, gap
		}
	}
	return best
}
