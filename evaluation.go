package perceptron

import (
	"slices"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
)

// An Evaluation says how well a model's predictions match a table's actual values.
type Evaluation struct {
	Rows    int     `json:"rows"` // those that were scored
	Targets []Score `json:"targets"`
	// Groups follows [EvaluateOptions].By, largest first.
	Groups []Group `json:"groups,omitzero"`
	Notes  []Note  `json:"notes,omitzero"`
}

// A Group is the rows that have one value in a column.
type Group struct {
	Name    string  `json:"name"` // empty for a missing value
	Rows    int     `json:"rows"`
	Targets []Score `json:"targets"`
}

// A Score is the evaluation of one target. Its maps have the keys of [MetricNames].
type Score struct {
	Target string `json:"target"`
	Task   Task   `json:"task"`
	Rows   int    `json:"rows"`
	// Positive is the label of a binary target that precision, recall and F1 refer to.
	Positive string `json:"positive,omitzero"`

	Metrics map[string]float64 `json:"metrics"`
	// Undefined says, for each metric that has no value on these rows, why.
	Undefined map[string]string `json:"undefined,omitempty"`
	// Constant scores the answer that ignores the inputs: training's class shares, or its mean.
	Constant map[string]float64 `json:"constant,omitempty"`
	// Linear scores logistic or ridge regression on the same inputs, which a network keeps beside it.
	Linear map[string]float64 `json:"linear,omitempty"`

	Labels []LabelScore `json:"labels,omitzero"`
	// Confusion holds the weight of the rows by actual and then predicted class, in the order of Labels.
	Confusion [][]float64 `json:"confusion,omitzero"`
}

// A LabelScore is the precision, recall and F1 of one label against the rest.
type LabelScore struct {
	Label     string             `json:"label"`
	Support   float64            `json:"support"` // the weight of the rows that have it
	Metrics   map[string]float64 `json:"metrics"`
	Undefined map[string]string  `json:"undefined,omitempty"`
}

// MetricNames lists every metric, in the order in which to show them.
func MetricNames() []string { return slices.Clone(score.Names) }

func newScores(heads []model.Head, positives []int, results []score.Result) []Score {
	scores := make([]Score, len(heads))
	for i, r := range results {
		head := &heads[i]
		s := Score{
			Target: head.Target.Name, Task: Task(head.Task), Rows: r.Rows,
			Metrics: r.Values, Undefined: r.Undefined, Constant: r.Baseline, Linear: r.Linear, Confusion: r.Confusion,
		}
		if head.Task == model.Binary {
			s.Positive = head.Labels[positives[i]]
		}
		for label, l := range r.Labels {
			s.Labels = append(s.Labels, LabelScore{head.Labels[label], l.Support, l.Values, l.Undefined})
		}
		scores[i] = s
	}
	return scores
}

func ownPositives(heads []model.Head) (positives []int) {
	for i := range heads {
		positives = append(positives, heads[i].Positive)
	}
	return positives
}
