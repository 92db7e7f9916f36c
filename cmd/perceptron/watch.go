package main

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
)

// A watcher shows a training as it goes: how the table was understood, then a bar.
type watcher struct {
	app   *app
	label string
	bar   *console.Bar
	noted []perceptron.Note
}

// watch sets the callbacks of config. Call stop when the training ends.
func (a *app) watch(config *perceptron.Config, label string) *watcher {
	w := &watcher{app: a, label: label, bar: a.log.Bar(label)}
	config.Start = w.start
	if a.log.Width() > 0 {
		config.Progress = w.progress
	}
	return w
}

func (w *watcher) start(setup perceptron.Setup) {
	w.bar.Close()
	log := w.app.log
	log.Printf("\n")
	showColumns(log, setup.Columns, mostColumnsShown)
	log.Printf("\n")
	for _, target := range setup.Targets {
		log.Sayf("Learning %s from %s: %s.", console.Bold(target.Name), console.Counted(setup.Rows, "row"), describeTask(target))
	}
	w.noteRest(setup.Notes)
	w.bar = log.Bar(w.label)
}

func (w *watcher) progress(p perceptron.Progress) {
	state := fmt.Sprintf("epoch %d/%d", min(p.Epoch+1, p.Epochs), p.Epochs)
	if p.ValidationLoss != 0 {
		state += fmt.Sprintf(", loss %.4f", p.ValidationLoss)
	} else if p.TrainingLoss != 0 {
		state += fmt.Sprintf(", loss %.4f", p.TrainingLoss)
	}
	w.bar.Set(p.Done, state)
}

func (w *watcher) stop() { w.bar.Close() }

// noteRest prints the notes that it has not printed yet.
func (w *watcher) noteRest(notes []perceptron.Note) {
	for _, note := range notes {
		if !slices.Contains(w.noted, note) {
			w.noted = append(w.noted, note)
			w.app.showNotes(note)
		}
	}
}

func (a *app) showNotes(notes ...perceptron.Note) {
	for _, note := range notes {
		if note.Warning {
			a.warn(note.String())
		} else {
			a.note(note.String())
		}
	}
}
