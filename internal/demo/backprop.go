package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/signalflow"
	"github.com/perceptron/perceptron/internal/textbook"
)

// A term is an input, or an operation on two earlier terms.
type term struct {
	name, sign      string
	left, right     int
	x, y            float64 // on the page
	value, gradient float64
}

// differentiate fills in the terms' values, and the last one's gradient with respect to each.
func differentiate(terms []term) error {
	var g graph.Graph
	nodes, feeds := make([]graph.Value, len(terms)), map[graph.Value][]float64{}
	for i, t := range terms {
		switch a, b := nodes[t.left], nodes[t.right]; t.sign {
		case "+":
			nodes[i] = g.Add(a, b)
		case "−":
			nodes[i] = g.Add(a, g.Scale(b, -1))
		case "×":
			nodes[i] = g.Mul(a, b)
		case "÷":
			nodes[i] = g.Div(a, b)
		default:
			nodes[i] = g.Input(t.name)
			feeds[nodes[i]] = []float64{t.value}
		}
	}
	gradients := g.Gradients(nodes[len(nodes)-1], nodes...)
	if g.Err() != nil {
		return g.Err()
	}
	values := g.Reference(1, graph.Mode{}, feeds)
	for i := range terms {
		terms[i].value, terms[i].gradient = values[nodes[i]].Data[0], values[gradients[i]].Data[0]
	}
	return nil
}

// nudge estimates an input's gradient from the values alone.
func nudge(terms []term, input int) (float64, error) {
	const step = 1e-6
	var slope float64
	for _, side := range []float64{-1, 1} {
		moved := append([]term{}, terms...)
		moved[input].value += side * step
		if err := differentiate(moved); err != nil {
			return 0, err
		}
		slope += side * moved[len(moved)-1].value / (2 * step)
	}
	return slope, nil
}

func tree(b *strings.Builder, terms []term, i int, own, below string) {
	t, formula := terms[i], terms[i].name
	if t.sign != "" {
		formula += fmt.Sprintf(" = %s %s %s", terms[t.left].name, t.sign, terms[t.right].name)
	}
	fmt.Fprintf(b, "  %-22s %6.4g %10.4g\n", own+formula, t.value, t.gradient)
	if t.sign != "" {
		tree(b, terms, t.left, below+"├─ ", below+"│  ")
		tree(b, terms, t.right, below+"└─ ", below+"   ")
	}
}

// termDiagram shows the values of the first terms, and the gradients of the last.
func termDiagram(terms []term, values, gradients int) chart.Diagram {
	d := chart.Diagram{Title: "L = (a × b + c) ÷ (b − c): values above, gradients below"}
	for i, t := range terms {
		node := chart.Node{X: t.x, Y: t.y, Label: t.sign, Above: t.name, Lit: i == values-1 && gradients == 0 || i == len(terms)-gradients}
		if i < values {
			node.Above += fmt.Sprintf(" = %.4g", t.value)
		}
		if i >= len(terms)-gradients {
			node.Below = fmt.Sprintf("∂L/∂%s = %.4g", t.name, t.gradient)
		}
		if d.Nodes = append(d.Nodes, node); t.sign != "" {
			d.Edges = append(d.Edges, chart.Edge{From: t.left, To: i, Color: chart.Gray}, chart.Edge{From: t.right, To: i, Color: chart.Gray})
		}
	}
	return d
}

func backprop(ctx context.Context, s *Show, random *rand.Rand) error {
	const a, b, c, p, q, r = 0, 1, 2, 3, 4, 5
	terms := []term{
		{name: "a", value: 3}, {name: "b", value: 4, y: 0.5}, {name: "c", value: 2, y: 1},
		{name: "p", sign: "×", left: a, right: b, x: 0.33, y: 0.08}, {name: "q", sign: "+", left: p, right: c, x: 0.68, y: 0.28},
		{name: "r", sign: "−", left: b, right: c, x: 0.55, y: 0.92}, {name: "L", sign: "÷", left: q, right: r, x: 1, y: 0.55},
	}
	if err := differentiate(terms); err != nil {
		return err
	}
	s.say("Take L = (a × b + c) ÷ (b − c). Values flow from the inputs to L. Gradients flow back: each operation multiplies its own gradient " +
		"by its slope in an input, and an input that is used twice, like b, adds up what it gets.")
	var picture strings.Builder
	fmt.Fprintf(&picture, "  %-22s %6s %10s\n", "", "value", "∂L/∂·")
	tree(&picture, terms, len(terms)-1, "", "")
	s.show(picture.String())
	s.say("One backward pass gave every gradient. Nudging the inputs takes two passes for each, and agrees:")
	rows, gradients := [][]string{{"input", "backward pass", "nudged"}}, map[string]float64{}
	for i, t := range terms[:p] {
		slope, err := nudge(terms, i)
		if err != nil {
			return err
		}
		rows, gradients[t.name] = append(rows, cells("%s|%.6f|%.6f", t.name, t.gradient, slope)), t.gradient
	}
	s.table(rows...)
	s.Facts["value"], s.Facts["gradients"] = terms[len(terms)-1].value, gradients

	network, err := backpropNetwork(ctx, s, random)
	for step := p; step <= 2*len(terms); step++ {
		diagram := termDiagram(terms, min(step, len(terms)), max(step-len(terms), 0))
		s.Frames = append(s.Frames, chart.Figure{Panels: []chart.Panel{diagram, network}, Columns: 1, Width: 600, Height: 250})
	}
	return err
}

func backpropNetwork(ctx context.Context, s *Show, random *rand.Rand) (chart.Diagram, error) {
	solved, err := solveXOR(ctx, 3, random)
	if err != nil {
		return chart.Diagram{}, err
	}
	step := solved.first
	example := fmt.Sprintf("x = (%g, %g), d = %g", step.Inputs[0], step.Inputs[1], step.Desired[0])
	s.say("A network is a larger graph of that kind. Here is the first step of a 2-3-1 network on XOR, for %s and E = ½(d − y)². "+
		"Each neuron's local gradient δ = −∂E/∂v is its error e times the slope y(1 − y), and each of its weights moves by η·δ times its input, with η = %g:",
		example, step.Rate)
	rows, start := [][]string{{"neuron", "v", "y", "e", "δ", "Δb"}}, make([]textbook.Layer, len(step.Layers))
	for i, neurons := range step.Layers {
		for j, n := range neurons {
			name := []string{fmt.Sprint("hidden ", j+1), "output"}[i]
			rows = append(rows, cells("%s|%.4f|%.4f|%.4f|%.4f|%.4f", name, n.Field, n.Output, n.Error, n.Gradient, n.Changes[0]))
			start[i].Weights, start[i].Biases = append(start[i].Weights, n.Weights[1:]), append(start[i].Biases, n.Weights[0])
		}
	}
	s.table(rows...)
	s.plot(chart.Chart{Title: "The mean error, step after step", X: chart.Axis{Label: "epoch"}, Series: []chart.Series{{Y: solved.errors}}})

	s.say("The minimum that it found is one of many. Hidden neurons can swap places, with their weights, and the error stays the same:")
	trained, errors := solved.history[len(solved.history)-1], []float64{}
	rows = [][]string{{"order", "output weights", "mean error"}}
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		layers := permuted(trained, order)
		_, meanError := solved.Run(layers, xorInputs, xorDesired)
		rows = append(rows, cells("%d %d %d|%6.2f|%.12f", order[0]+1, order[1]+1, order[2]+1, layers[1].Weights[0], meanError))
		errors = append(errors, meanError)
	}
	s.table(rows...)
	s.Facts["permuted_errors"] = errors
	return signalflow.Network{
		Layers: start, Inputs: []string{"x1", "x2"}, Outputs: []string{"XOR"}, Hidden: "sigmoid", Functions: []string{"sigmoid"},
		Remark: func(layer, neuron int) string { return fmt.Sprintf("δ = %.3g", step.Layers[layer][neuron].Gradient) },
	}.Diagram("A network's first step, for " + example), nil
}

// permuted returns a network with one output, with its hidden neurons in another order.
func permuted(layers []textbook.Layer, order []int) []textbook.Layer {
	var hidden textbook.Layer
	var output []float64
	for _, j := range order {
		hidden.Weights, hidden.Biases = append(hidden.Weights, layers[0].Weights[j]), append(hidden.Biases, layers[0].Biases[j])
		output = append(output, layers[1].Weights[0][j])
	}
	return []textbook.Layer{hidden, {Weights: [][]float64{output}, Biases: layers[1].Biases}}
}
