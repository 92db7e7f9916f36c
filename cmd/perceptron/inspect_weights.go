package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/signalflow"
)

// newWeightsJSON is empty for a model whose weights have no plain form, and for a large network.
func newWeightsJSON(m *perceptron.Model) (w weightsJSON) {
	const mostNetworkWeights = 10_000
	layers := m.Layers()
	if layers == nil || len(layers) > 1 && m.Training().Parameters > mostNetworkWeights {
		return w
	}
	for _, layer := range layers {
		w.Layers = append(w.Layers, layerJSON{layer.Weights, layer.Biases})
	}
	if w.Features = m.Features(); len(layers) == 1 {
		w.layerJSON, w.Layers = w.Layers[0], nil
	}
	return w
}

// outputNames says what each neuron of a last layer answers for, and with which function.
func outputNames(m *perceptron.Model, count int) (names, functions []string) {
	parts, settings := model.Of(m), m.Training().Settings
	for _, neuron := range model.OutputNeurons(parts.Scorer, parts.Heads, count) {
		name, function := neuron.Head.Target.Name+" = "+neuron.Label, "softmax"
		if len(parts.Heads) == 1 && count > 2 {
			name = neuron.Label
		}
		switch {
		case neuron.Head.Exponential:
			name, function = neuron.Head.Target.Name, "exp"
		case neuron.Head.Task == model.Regression:
			name, function = neuron.Head.Target.Name, "linear"
		case inFamily(settings.Model) && count == 1:
			function = "sign"
		case inFamily(settings.Model):
			function = "argmax"
		case settings.Preset == "textbook" || neuron.Head.Task == model.Multilabel:
			function = "sigmoid"
		}
		names, functions = append(names, name), append(functions, function)
	}
	return names, functions
}

// showLayers prints the weights of a linear model or a textbook network.
func (a *app) showLayers(m *perceptron.Model, w weightsJSON) {
	const mostColumns = 12
	layers := w.Layers
	if w.Weights != nil {
		layers = []layerJSON{w.layerJSON}
	} else if m.Training().Settings.Preset != "textbook" {
		return
	}
	inputs := w.Features
	for i, layer := range layers {
		names := neuronNames(i, len(layers), len(layer.Bias))
		if i == len(layers)-1 {
			names, _ = outputNames(m, len(layer.Bias))
		}
		if i == 0 {
			a.out.Printf("\nWeights, in the table's own units:")
		}
		a.out.Printf("\n")
		n := min(len(names), mostColumns)
		a.showWeights(inputs, names[:n], perceptron.Layer{Weights: layer.Weights[:n], Biases: layer.Bias[:n]}, digits)
		if inputs = names; len(names) > n {
			a.out.Printf("  and %s; --json lists all\n", console.Counted(len(names)-n, "more neuron"))
		}
	}
}

// showWeights prints a column for each neuron. Of very many inputs, it keeps those with the largest weights.
func (a *app) showWeights(inputs, neurons []string, layer perceptron.Layer, format func(float64) string) {
	const all, largest = 60, 20
	shown, sizes := make([]int, len(inputs)), make([]float64, len(inputs))
	for k := range inputs {
		shown[k] = k
		for _, weights := range layer.Weights {
			sizes[k] = max(sizes[k], math.Abs(weights[k]))
		}
	}
	if len(inputs) > all {
		slices.SortFunc(shown, func(i, j int) int { return cmp.Or(cmp.Compare(sizes[j], sizes[i]), i-j) })
		shown = shown[:largest]
	}
	list := console.Table{Header: append([]string{"input"}, neurons...), Align: "l" + strings.Repeat("r", len(neurons))}
	add := func(name string, weight func(neuron int) float64) {
		row := []string{name}
		for j := range neurons {
			row = append(row, format(weight(j)))
		}
		list.Add(row...)
	}
	for _, k := range shown {
		add(inputs[k], func(j int) float64 { return layer.Weights[j][k] })
	}
	add("bias", func(j int) float64 { return layer.Biases[j] })
	a.out.Table(list)
	if len(shown) < len(inputs) {
		a.out.Printf("  and %s; --json lists all\n", console.Counted(len(inputs)-len(shown), "smaller weight"))
	}
}

type graphFlags struct {
	wanted bool
	output string
}

func (g *graphFlags) add(cmd *cobra.Command) {
	addFlags(cmd, "For a model", func(f *pflag.FlagSet) {
		f.BoolVar(&g.wanted, "graph", false, "print the computation graph, forward and backward, as Graphviz's DOT")
		f.StringVarP(&g.output, "output", "o", "", "write the graph to `FILE`; .svg or .png draws a small network's signal flow")
	})
}

func (a *app) drawModel(ctx context.Context, flags graphFlags, args []string) error {
	output := cmp.Or(flags.output, "-")
	switch {
	case !flags.wanted:
		return usageErrorf("-o names the file for --graph")
	case len(args) > 1 || !isModel(args[0]):
		return usageErrorf("--graph draws one model, and %s is not one", console.List(args, 2))
	}
	if err := checkOutput(output, args...); err != nil {
		return err
	}
	m, err := loadModel(args[0])
	if err != nil {
		return err
	}
	if extension := strings.ToLower(filepath.Ext(output)); extension == ".svg" || extension == ".png" {
		return a.drawSignalFlow(ctx, m, output)
	}
	text, err := m.DOT()
	if err != nil {
		return err
	}
	if a.json && output == "-" {
		return a.result(map[string]string{"dot": text}, nil)
	}
	err = a.writeFile(ctx, output, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		return err
	}
	return a.wrote("the graph", output)
}

func (a *app) drawSignalFlow(ctx context.Context, m *perceptron.Model, output string) error {
	const otherwise = `; "dot -Tsvg" draws the DOT of any model`
	network := signalflow.Network{Inputs: m.Features(), Hidden: m.Training().Settings.Activation}
	for _, layer := range m.Layers() {
		network.Layers = append(network.Layers, model.Layer(layer))
		network.Outputs, network.Functions = outputNames(m, len(layer.Biases))
	}
	if network.Layers == nil {
		return errors.New("a signal-flow graph is of a linear model, or of one network of the preset textbook or plain" + otherwise)
	}
	figure, err := network.Figure()
	if err != nil {
		return errors.New(err.Error() + otherwise)
	}
	if err := a.writePicture(ctx, output, figure); err != nil {
		return err
	}
	return a.wrote("the graph", output)
}
