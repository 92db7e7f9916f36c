package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
)

// A watcher shows a training as it goes: how the table was understood, then a bar.
type watcher struct {
	app   *app
	label string
	rule  bool // its loss is a share of mistakes
	bar   *console.Bar
	noted map[perceptron.Note]bool
}

// watch sets the callbacks of config. Call stop when the training ends.
func (a *app) watch(config *perceptron.Config, label string) *watcher {
	w := &watcher{app: a, label: label, bar: a.log.Bar(label), noted: make(map[perceptron.Note]bool)}
	config.Start, w.rule = w.start, inFamily(modelName(*config))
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
		log.Sayf("Learning %s: %s.", console.Bold(target.Name), describeTask(target))
	}
	w.noteRest(setup.Notes)
	w.bar = log.Bar(w.label)
}

func (w *watcher) progress(p perceptron.Progress) {
	state := fmt.Sprintf("epoch %d/%d", min(p.Epoch+1, p.Epochs), p.Epochs)
	switch {
	case w.rule:
		state += ", test-then-train error " + console.Percent(p.TrainingLoss)
	case p.ValidationLoss != 0:
		state += fmt.Sprintf(", loss %.4f", p.ValidationLoss)
	case p.TrainingLoss != 0:
		state += fmt.Sprintf(", loss %.4f", p.TrainingLoss)
	}
	w.bar.Set(p.Done, state)
}

func (w *watcher) stop() { w.bar.Close() }

// noteRest prints the notes that it has not printed yet.
func (w *watcher) noteRest(notes []perceptron.Note) {
	rest := slices.DeleteFunc(slices.Clone(notes), func(note perceptron.Note) bool { return w.noted[note] })
	for _, note := range rest {
		w.noted[note] = true
	}
	w.app.showNotes(rest...)
}

// showNotes says once what holds for several columns alike.
func (a *app) showNotes(notes ...perceptron.Note) {
	var kinds []perceptron.Note
	columns := make(map[perceptron.Note][]string)
	for _, note := range notes {
		kind := note
		if kind.Column = ""; columns[kind] == nil {
			kinds = append(kinds, kind)
		}
		columns[kind] = append(columns[kind], strconv.Quote(note.Column))
	}
	for _, kind := range kinds {
		text := kind.String()
		if names := columns[kind]; len(names) > 1 {
			text = "columns " + console.List(names, 10) + ": " + text
		} else if names[0] != `""` {
			text = "column " + names[0] + ": " + text
		}
		if kind.Warning {
			a.warn(text)
		} else {
			a.note(text)
		}
	}
}
