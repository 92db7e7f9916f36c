package perceptron

import (
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// Task is the kind of answer that a target needs.
type Task string

// The tasks.
const (
	Binary     Task = "binary"     // one of two labels
	Multiclass Task = "multiclass" // one of more labels
	Multilabel Task = "multilabel" // any number of labels, written as in "red;round"
	Regression Task = "regression" // a number

	// Classification asks, in a [Config], for Binary or Multiclass as the labels require.
	Classification Task = "classification"
)

// A Target is a column that a model predicts.
type Target struct {
	Name string `json:"name"`
	Task Task   `json:"task"`
	// Labels are sorted, by value if all are numbers.
	Labels []string `json:"labels,omitzero"`
	// Positive is the label of a binary target that precision, recall, F1 and the threshold refer to.
	Positive string `json:"positive,omitzero"`
	// Thresholds are the probabilities from which Positive, or each label of a multi-label target,
	// is predicted. Without them, the likeliest answer wins.
	Thresholds []float64 `json:"thresholds,omitzero"`

	HasProbabilities bool `json:"has_probabilities"`
	HasIntervals     bool `json:"has_intervals"`
}

// Targets lists what the model predicts.
func (m *Model) Targets() []Target { return newTargets(model.Of(m).Heads) }

func newTargets(heads []model.Head) []Target {
	targets := make([]Target, len(heads))
	for i := range heads {
		h := &heads[i]
		targets[i] = Target{
			Name: h.Target.Name, Task: Task(h.Task), Labels: slices.Clone(h.Labels), Thresholds: slices.Clone(h.Thresholds),
			HasProbabilities: h.HasProbabilities(), HasIntervals: len(h.Errors) > 0,
		}
		if h.Task == model.Binary {
			targets[i].Positive = h.Labels[h.Positive]
		}
	}
	return targets
}

// A Column is an input of a model, as the training rows showed it.
type Column struct {
	Name    string     `json:"name"`
	Type    table.Type `json:"type"`
	Missing int        `json:"missing"` // rows without a value
	// Levels are a category's values, commonest first. Rare ones may be absent.
	Levels []string `json:"levels,omitzero"`
	// Min, Max and Mean describe a number, or a date in Unix seconds.
	Min  float64 `json:"min,omitzero"`
	Max  float64 `json:"max,omitzero"`
	Mean float64 `json:"mean,omitzero"`

	// Use says in words how the column is encoded, and LeftOut why it is not.
	Use     string `json:"use,omitzero"`
	LeftOut string `json:"left_out,omitzero"`
}

// Columns lists the columns that a row must have.
func (m *Model) Columns() []Column { return newColumns(model.Of(m).Encoder.Inputs()) }

func newColumns(summaries []encode.Summary) []Column {
	columns := make([]Column, len(summaries))
	for i, s := range summaries {
		c := Column{Name: s.Field.Name, Type: s.Field.Type, Missing: s.Missing, Use: s.Use, LeftOut: string(s.LeftOut)}
		for _, level := range s.Levels {
			c.Levels = append(c.Levels, level.Label)
		}
		if s.Range != nil {
			c.Min, c.Max, c.Mean = s.Range.Min, s.Range.Max, s.Range.Mean
		}
		columns[i] = c
	}
	return columns
}
