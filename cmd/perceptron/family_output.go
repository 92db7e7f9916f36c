package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
)

func describeFamily(s perceptron.Config) string {
	switch s.Model {
	case "perceptron":
		return "a perceptron"
	case "averaged":
		return "an averaged perceptron"
	case "kernel":
		return "a perceptron with the " + s.Kernel + " kernel"
	case "mark1":
		return "a Mark I perceptron with " + commandline.Widths(s.Hidden) + " random units"
	}
	return "a " + s.Model + " perceptron"
}

// showRule says what a model of the perceptron family or the textbook network did, and why it stopped.
func (a *app) showRule(t perceptron.Training) {
	if n := len(t.History); t.Settings.Preset == "textbook" && n > 0 {
		a.out.Sayf("The mean error went from %s in the first epoch to %s in the last.",
			console.Number(t.History[0].TrainingLoss), console.Number(t.History[n-1].TrainingLoss))
	}
	if t.Updates == nil || t.OnlineError == nil {
		return
	}
	a.out.Sayf("It made %s. Its test-then-train error, on rows met for the first time, was %s.",
		console.Counted(int(*t.Updates), "update"), console.Percent(*t.OnlineError))
	if t.TrainingError != nil {
		a.out.Sayf("It now gets %s of its training rows wrong.", console.Percent(*t.TrainingError))
	}
	switch {
	case t.StopReason == "cycle":
		advice := "--model pocket keeps the best weights that it meets, and --model mlp can bend the boundary"
		if t.Settings.Model == "pocket" {
			advice = "--model mlp can bend the boundary"
		}
		a.out.Sayf("The weights repeat with a period of %s, so the rule will never converge. Their largest norm was %s. %s.",
			console.Counted(t.Period, "epoch"), console.Number(t.MaxNorm), advice)
	case t.StopReason == "max_epochs" && t.Settings.Model == "perceptron" && t.Epochs > 1:
		a.out.Sayf(`It has not converged. "perceptron separable" proves whether it can; --model averaged does better where it cannot.`)
	}
}

// mostTraced is how many of a step's inputs are spelled out.
const mostTraced = 12

func (a *app) showTrace(steps []perceptron.Step, model string) {
	for _, step := range steps {
		a.out.Printf("%s (epoch %d, row %d)\n", console.Bold(fmt.Sprint("Step ", step.Number)), step.Epoch, step.Row)
		a.out.Printf("  x = %s   d = %s   η = %s", vector(step.Inputs), vector(step.Desired), digits(step.Rate))
		list := console.Table{Header: []string{"neuron", "v", "y", "e", "δ"}, Align: "lrrrr"}
		if inFamily(model) {
			list.Header = list.Header[:4]
		} else {
			a.out.Printf("   α = %s   E = %s", digits(step.Momentum), digits(step.Error))
		}
		changes := console.Table{Header: []string{"neuron", "input", "w", "Δw", "w + Δw"}, Align: "llrrr"}
		inputs := step.Features
		for i, neurons := range step.Layers {
			names := neuronNames(i, len(step.Layers), len(neurons))
			for j, n := range neurons {
				list.Add([]string{names[j], digits(n.Field), digits(n.Output), digits(n.Error), digits(n.Gradient)}[:len(list.Header)]...)
				addChanges(&changes, names[j], inputs, n)
			}
			inputs = names
		}
		a.out.Printf("\n\n")
		a.out.Table(list)
		a.out.Printf("\n")
		a.out.Table(changes)
		a.out.Printf("\n")
	}
}

// addChanges leaves out a wide neuron's weights that stay as they are.
func addChanges(list *console.Table, neuron string, inputs []string, n perceptron.Neuron) {
	for k, input := range append([]string{"bias"}, inputs...) {
		if len(inputs) <= mostTraced || n.Changes[k] != 0 {
			list.Add(neuron, input, digits(n.Weights[k]), digits(n.Changes[k]), digits(n.Weights[k]+n.Changes[k]))
			neuron = ""
		}
	}
}

// neuronNames calls the hidden neurons h1.1, h1.2 and so on, and the last ones out1, out2 and so on.
func neuronNames(layer, layers, neurons int) (names []string) {
	for j := range neurons {
		if layer < layers-1 {
			names = append(names, fmt.Sprintf("h%d.%d", layer+1, j+1))
		} else {
			names = append(names, fmt.Sprint("out", j+1))
		}
	}
	return names
}

// digits writes as many as a hand calculation is checked to, and never a negative zero.
func digits(v float64) string { return strconv.FormatFloat(v+0, 'g', 6, 64) }

func vector(values []float64) string {
	var items []string
	for _, v := range values[:min(len(values), mostTraced)] {
		items = append(items, digits(v))
	}
	if len(values) == 1 {
		return items[0]
	} else if len(values) > mostTraced {
		items = append(items, "...")
	}
	return "(" + strings.Join(items, ", ") + ")"
}
