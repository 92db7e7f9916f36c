package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
)

// trainingJSON is what train, tune and inspect print of a model.
type trainingJSON struct {
	Model   string              `json:"model"`
	Task    perceptron.Task     `json:"task"` // "mixed" if the targets differ
	Targets []perceptron.Target `json:"targets"`
	Columns []perceptron.Column `json:"columns"`
	perceptron.Training
	Validation map[string]any    `json:"validation,omitzero"`
	Test       map[string]any    `json:"test,omitzero"`
	Trace      []perceptron.Step `json:"trace,omitzero"`
}

func newTrainingJSON(model *perceptron.Model, path string) trainingJSON {
	targets, training := model.Targets(), model.Training()
	task := targets[0].Task
	if slices.ContainsFunc(targets, func(t perceptron.Target) bool { return t.Task != task }) {
		task = "mixed"
	}
	return trainingJSON{
		Model: path, Task: task, Targets: targets, Columns: model.Columns(), Training: training,
		Validation: evaluationJSON(training.Validation), Test: evaluationJSON(training.Test),
	}
}

func (a *app) showTraining(t perceptron.Training, elapsed time.Duration) {
	a.out.Sayf("Trained %s in %s: %s.", describeModel(t), console.Duration(elapsed), describeStop(t))
	a.showRule(t)
	a.showHeldOut(t)
	a.out.Printf("\n")
}

func describeModel(t perceptron.Training) string {
	s := t.Settings
	if inFamily(s.Model) {
		return describeFamily(s)
	}
	s.Members = max(s.Members, 1)
	if len(s.Hidden) == 0 {
		return console.Counted(s.Members, "network") + " without hidden layers"
	}
	return fmt.Sprintf("%s with hidden layers %s", console.Counted(s.Members, "network"), commandline.Widths(s.Hidden))
}

func describeStop(t perceptron.Training) string {
	epochs := console.Counted(t.Epochs, "epoch")
	switch t.StopReason {
	case "max_epochs":
		return epochs
	case "cycle":
		return "stopped after " + epochs + ", in a cycle"
	case "no_improvement":
		return "stopped after " + epochs + ", since validation no longer improved"
	}
	return fmt.Sprintf("%s after %s", t.StopReason, epochs)
}

func (a *app) showHeldOut(t perceptron.Training) {
	show := func(e *perceptron.Evaluation, kind string) {
		if e == nil {
			return
		}
		for _, score := range e.Targets {
			a.out.Printf("\n%s on %s:\n", console.Bold(score.Target), console.Counted(score.Rows, kind+" row"))
			a.showMetrics(score, mainMetrics(score, t.Settings))
		}
	}
	show(t.Validation, "validation")
	show(t.Test, "test")
}

// mainMetrics picks the few metrics that say how a training went, and those that its settings aim at.
func mainMetrics(score perceptron.Score, settings perceptron.Config) []string {
	names := []string{"error_rate", "log_loss", "auc", "rmse", "mae", "r2", "pinball_loss", "poisson_deviance", settings.Metric}
	if settings.Metric == "f1" || score.Task == perceptron.Multilabel {
		names = append(names, "precision", "recall", "f1")
	}
	if settings.Balance {
		names = append(names, "balanced_accuracy")
	}
	return names
}

// warnIfUseless spells out what the table of scores shows only to those who know their metrics.
func (a *app) warnIfUseless(t perceptron.Training) {
	evaluation := cmp.Or(t.Test, t.Validation)
	if evaluation == nil || t.Settings.Balance {
		return
	}
	for _, score := range evaluation.Targets {
		better := false
		for _, loss := range []string{"error_rate", "log_loss", "rmse", "mae", "pinball_loss", "poisson_deviance"} {
			own, applies := score.Metrics[loss]
			better = better || applies && own < score.Constant[loss]
		}
		if !better {
			a.warn(fmt.Sprintf("on the held-out rows, the model predicts %q no better than always guessing the same", score.Target))
		}
	}
}
