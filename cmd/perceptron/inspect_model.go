package main

import (
	"strings"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
)

type modelJSON struct {
	trainingJSON
	weightsJSON
	Flags string `json:"flags"`
}

func (a *app) inspectModel(path string) error {
	model, err := loadModel(path)
	if err != nil {
		return err
	}
	m := modelJSON{trainingJSON: newTrainingJSON(model, path), weightsJSON: newWeightsJSON(model)}
	m.Flags = strings.Join(commandline.Flags(m.Settings), " ")
	return a.result(m, func() { a.showModel(model, m) })
}

func (a *app) showModel(model *perceptron.Model, m modelJSON) {
	for _, target := range m.Targets {
		a.out.Sayf("Predicts %s: %s.", console.Bold(target.Name), describeTask(target))
		a.showThreshold(target)
	}
	a.out.Sayf("Holds %s, %s in all.", describeModel(m.Training), console.Counted(m.Parameters, "parameter"))
	a.out.Sayf("Trained on %s: %s.", console.Counted(m.Rows, "row"), describeStop(m.Training))
	a.showRule(m.Training)
	a.out.Printf("\nNeeds %s:\n", console.Counted(len(m.Columns), "column"))
	showColumns(a.out, m.Columns, len(m.Columns))
	a.showLayers(model, m.weightsJSON)
	a.showHeldOut(m.Training)
	if len(m.Notes) > 0 {
		a.out.Printf("\nNotes from training:\n")
	}
	for _, note := range m.Notes {
		a.out.Labelled(console.Faint("-"), note.String())
	}
	if m.Continued {
		m.Flags += " --from EARLIER_MODEL"
	}
	a.out.Printf("\nWith the same data, these flags train it again:\n  %s\n", m.Flags)
}

func (a *app) showThreshold(t perceptron.Target) {
	if t.Task == perceptron.Binary && len(t.Thresholds) == 1 {
		a.out.Sayf("The model predicts %s for %s from a probability of %s.", t.Positive, t.Name, console.Number(t.Thresholds[0]))
	}
}
