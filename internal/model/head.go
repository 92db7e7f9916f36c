package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/calibrate"
	"github.com/perceptron/perceptron/table"
)

// Task is the kind of answer that a target needs.
type Task string

// The tasks.
const (
	Binary     Task = "binary"
	Multiclass Task = "multiclass"
	Multilabel Task = "multilabel"
	Regression Task = "regression"
)

// MaxLabels is the most classes or labels that a target may have.
const MaxLabels = 2000

// A Head turns the scorer's outputs for one target into an answer in the user's terms.
type Head struct {
	Target table.Field `json:"target"`
	Task   Task        `json:"task"`
	// Constant is the best answer that ignores the inputs: the training rows' share of each label, or their
	// mean, median or quantile, as the loss requires.
	Constant []float64 `json:"constant"`

	Labels    []string `json:"labels,omitempty"`    // sorted; one output each
	Separator string   `json:"separator,omitempty"` // between the labels in a multi-label cell
	Positive  int      `json:"positive,omitempty"`  // the binary label that precision, recall and the threshold refer to
	// Temperature divides the logits. It is 0 if the outputs are scores that stand for no probability.
	Temperature float64 `json:"temperature,omitempty"`
	// Bend is applied to the logits before that, as calibrate.Bend does.
	Bend float64 `json:"bend,omitempty"`
	// Thresholds are the probabilities from which the positive label, or each of a multi-label
	// target, is predicted. Without them, the likelier answer wins.
	Thresholds []float64 `json:"thresholds,omitempty"`

	// A number is Center + Scale*output, or Scale*exp(output) if Exponential, clipped to [Min, Max].
	Center      float64 `json:"center,omitempty"`
	Scale       float64 `json:"scale,omitempty"`
	Exponential bool    `json:"exponential,omitempty"`
	Min         float64 `json:"min,omitempty"`
	Max         float64 `json:"max,omitempty"`
	// Quantile is the share of values that should lie below the prediction, if it was trained for one.
	Quantile float64 `json:"quantile,omitempty"`
	// Errors are the absolute errors of held-out rows, each divided by Scale and by its row's spread.
	Errors calibrate.Quantiles `json:"errors,omitempty"`
}

// Width returns the number of outputs that the head takes.
func (h *Head) Width() int { return max(len(h.Labels), 1) }

// HasClasses reports whether the answer is exactly one of the labels.
func (h *Head) HasClasses() bool { return h.Task == Binary || h.Task == Multiclass }

// HasProbabilities reports whether Activate gives probabilities.
func (h *Head) HasProbabilities() bool { return h.Temperature > 0 }

// Activate replaces one row's outputs by its probabilities or its value.
func (h *Head) Activate(row []float64) {
	switch {
	case len(h.Labels) == 0:
		row[0] = h.value(row[0])
	case !h.HasProbabilities():
	case h.Task == Binary:
		odds := calibrate.Exp(min(calibrate.BendOdds(row[1]-row[0], h.Bend)/h.Temperature, 700))
		row[0], row[1] = 1/(1+odds), odds/(1+odds)
	case h.Task == Multilabel:
		for i, logit := range row {
			row[i] = 1 / (1 + calibrate.Exp(-calibrate.BendOdds(logit, h.Bend)/h.Temperature))
		}
	default:
		if h.Bend != 0 {
			calibrate.Bend(row, h.Bend)
		}
		softmax(row, h.Temperature)
	}
}

func (h *Head) value(output float64) float64 {
	if h.Exponential {
		output = math.Exp(output)
	}
	return min(max(h.Center+h.Scale*output, h.Min), h.Max)
}

func softmax(row []float64, temperature float64) {
	top, total := slices.Max(row), 0.0
	for i, logit := range row {
		row[i] = calibrate.Exp((logit - top) / temperature)
		total += row[i]
	}
	for i := range row {
		row[i] /= total
	}
}

// Class returns the index of the label that an activated row predicts. A binary tie goes to the second label.
func (h *Head) Class(row []float64) int {
	if h.Task != Binary {
		return slices.Index(row, slices.Max(row))
	}
	switch {
	case h.Thresholds != nil && row[h.Positive] >= h.Thresholds[0]:
		return h.Positive
	case h.Thresholds != nil:
		return 1 - h.Positive
	case row[1] >= row[0]:
		return 1
	}
	return 0
}

// Find returns the index of a label in any of its spellings, or -1.
func (h *Head) Find(label string) int {
	key := table.Key(label)
	return slices.IndexFunc(h.Labels, func(own string) bool { return table.Key(own) == key })
}

// Has reports whether an activated row of a multi-label target predicts the given label.
func (h *Head) Has(row []float64, label int) bool {
	if h.Thresholds != nil {
		return row[label] >= h.Thresholds[label]
	}
	return row[label] >= 0.5
}

// Applying returns the labels that an activated row of a multi-label target predicts. It is never nil.
func (h *Head) Applying(row []float64) []string {
	labels := []string{}
	for i, label := range h.Labels {
		if h.Has(row, i) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Reach returns half the width of the interval at the given level, for a row whose spread is 1.
func (h *Head) Reach(level float64) (float64, error) {
	switch {
	case h.Task != Regression:
		return 0, fmt.Errorf("%q is not a number, so it has probabilities instead of intervals", h.Target.Name)
	case !(level > 0 && level < 1):
		return 0, fmt.Errorf("an interval's level lies between 0 and 1, such as 0.9, not %g", level)
	case len(h.Errors) == 0:
		return 0, errors.New("the model has no intervals, because it was trained without validation rows")
	}
	reach, ok := h.Errors.At(level)
	if !ok {
		return 0, fmt.Errorf("the model's validation rows support intervals up to a level of %g, not %g",
			math.Floor(1000*h.Errors.HighestLevel()+1e-9)/1000, level)
	}
	return reach * h.Scale, nil
}

// Interval returns value ± reach. It goes below zero only if the target did in training.
func (h *Head) Interval(value, reach float64) (lower, upper float64) {
	least := -math.MaxFloat64
	if h.Min >= 0 {
		least = 0
	}
	return max(value-reach, least), min(value+reach, math.MaxFloat64)
}

// uncalibrate forgets what was fitted to one scorer's outputs.
func (h *Head) uncalibrate() {
	h.Thresholds, h.Errors, h.Bend = nil, nil, 0
	if h.Task != Regression {
		h.Temperature = 1
	}
}

// check guards everything that the head's methods take for granted.
func (h *Head) check() error {
	labels, thresholds := len(h.Labels), 0
	var labelsFit bool
	switch h.Task {
	case Binary:
		labelsFit, thresholds = labels == 2, 1
	case Multiclass:
		labelsFit = labels >= 2
	case Multilabel:
		labelsFit, thresholds = labels >= 1 && h.Separator != "" && h.HasProbabilities(), labels
	case Regression:
		labelsFit = labels == 0 && h.Temperature == 0
	default:
		return fmt.Errorf("there is no task %q", h.Task)
	}
	switch {
	case !labelsFit || labels > MaxLabels || len(h.Constant) != h.Width() || h.Positive < 0 || h.Positive >= h.Width():
		return fmt.Errorf("its %d labels do not fit the task %s", labels, h.Task)
	case h.Thresholds != nil && (thresholds == 0 || len(h.Thresholds) != thresholds):
		return errors.New("its thresholds do not fit its labels")
	case h.Temperature < 0 || h.Bend < 0 || h.Bend > calibrate.MostBend:
		return errors.New("its temperature or bend is out of range")
	case slices.ContainsFunc(h.Constant, func(share float64) bool { return labels > 0 && (share < 0 || share > 1) }):
		return errors.New("its labels' shares are not between 0 and 1")
	case h.Task == Regression && (h.Scale <= 0 || h.Min > h.Max):
		return errors.New("its range is empty")
	case !slices.IsSorted(h.Errors) || len(h.Errors) > 0 && h.Errors[0] < 0:
		return errors.New("its held-out errors are out of order")
	}
	return nil
}
