package perceptron

import (
	"errors"

	"github.com/perceptron/perceptron/internal/model"
)

// A Prediction is a model's answer for one row.
type Prediction struct {
	// Answer is that for the first target, which in most models is the only one.
	Answer
	// Targets holds the answer for each target.
	Targets []Answer
	// Notes tell of values that training did not prepare the model for, such as an unseen category.
	Notes []Note
}

// An Answer is the prediction for one target.
type Answer struct {
	Target string
	Label  string   // the class, as the training table spelled it
	Labels []string // those of a multi-label target that apply
	Value  float64  // the number of a regression target
	// Probabilities holds each label's, if the model has them.
	Probabilities map[string]float64

	head   *model.Head
	spread float64
}

// Interval returns bounds that hold the actual number in about that share of rows, such as 0.9. They are
// wider where the model is less sure. A model that was trained without validation rows has none.
func (a Answer) Interval(level float64) (lower, upper float64, err error) {
	if a.head == nil {
		return 0, 0, errors.New("the answer did not come from a model")
	}
	reach, err := a.head.Reach(level)
	if err != nil {
		return 0, 0, err
	}
	lower, upper = a.head.Interval(a.Value, reach*a.spread)
	return lower, upper, nil
}

// Predict answers for one row, given by column name. A value is a number, a bool, a time.Time, a string,
// which is read as a cell of a file would be, or nil for a missing value. An absent column is an
// error, and extra keys are ignored.
func (m *Model) Predict(row map[string]any) (Prediction, error) {
	parts := model.Of(m)
	answers, err := parts.AnswerMap(row)
	if err != nil {
		return Prediction{}, err
	}
	p := newPrediction(parts.Heads, &answers, 0)
	p.Notes = surprises(answers.Notes).notes()
	return p, nil
}

func newPrediction(heads []model.Head, answers *model.Answers, row int) Prediction {
	targets := make([]Answer, len(heads))
	for i := range heads {
		head, values, a := &heads[i], answers.Of(heads, row, i), &targets[i]
		a.Target, a.head = head.Target.Name, head
		switch head.Task {
		case model.Regression:
			a.Value, a.spread = values[0], answers.Spread(heads, row, i)
		case model.Multilabel:
			a.Labels = head.Applying(values)
		default:
			a.Label = head.Labels[head.Class(values)]
		}
		if head.HasProbabilities() {
			a.Probabilities = make(map[string]float64, len(values))
			for label, p := range values {
				a.Probabilities[head.Labels[label]] = p
			}
		}
	}
	return Prediction{Answer: targets[0], Targets: targets}
}
