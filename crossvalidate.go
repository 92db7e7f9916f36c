package perceptron

import (
	"context"
	"math"

	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// A CrossValidation says how well a configuration predicts rows that it was not trained on.
type CrossValidation struct {
	Rows    int           `json:"rows"` // the usable ones
	Targets []FoldSummary `json:"targets"`
	Folds   []*Evaluation `json:"folds"`
	// Predictions is [Predictions.Table] for every row, each by the model that did not see it.
	// A row that no fold held out has missing values.
	Predictions *table.Table `json:"-"`
	Notes       []Note       `json:"notes,omitzero"`
}

// A FoldSummary is one target's [Score] over the folds. A metric counts the folds in which it is defined.
type FoldSummary struct {
	Target   string            `json:"target"`
	Task     Task              `json:"task"`
	Metrics  map[string]Spread `json:"metrics"`
	Constant map[string]Spread `json:"constant,omitempty"`
	Linear   map[string]Spread `json:"linear,omitempty"`
}

// A Spread is the mean and the sample standard deviation of a metric over the folds.
type Spread struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

// CrossValidate divides a table into folds, and scores each with a model that was trained on the others,
// encoder and all. The folds share out the classes evenly, and keep each [Config].Group whole; with
// [Config].Time, each is a period that is predicted from those before it. The time limit and the
// progress are those of all folds together, and Start is called for the first.
func CrossValidate(ctx context.Context, t *table.Table, config Config, folds int) (*CrossValidation, error) {
	err := firstProblem(
		config.onlyOnce("cross-validation"),
		require("Folds", folds >= 2, "must be 2 or more, not %d", folds),
		require("Test", config.Test == 0, "cross-validation tests on every row, so it takes no test share"))
	if err != nil {
		return nil, err
	}
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	outcome, err := train.CrossValidate(ctx, t, options, folds)
	if err != nil {
		return nil, publicError(err)
	}
	cv := &CrossValidation{Rows: outcome.Rows, Notes: trainingNotes(outcome.Notes)}
	for _, results := range outcome.Folds {
		cv.Folds = append(cv.Folds, &Evaluation{Rows: results[0].Rows, Targets: newScores(outcome.Heads, ownPositives(outcome.Heads), results)})
	}
	for i := range outcome.Heads {
		cv.Targets = append(cv.Targets, summarizeFolds(cv.Folds, i))
	}
	cv.Predictions, err = outputTable(t.Kept(), outcome.Predictions)
	return cv, err
}

func summarizeFolds(folds []*Evaluation, target int) FoldSummary {
	over := func(metrics func(Score) map[string]float64) map[string]Spread {
		values := map[string][]float64{}
		for _, fold := range folds {
			for name, value := range metrics(fold.Targets[target]) {
				values[name] = append(values[name], value)
			}
		}
		spreads := map[string]Spread{}
		for name := range values {
			spreads[name] = spreadOf(values[name])
		}
		return spreads
	}
	first := folds[0].Targets[target]
	return FoldSummary{
		Target: first.Target, Task: first.Task,
		Metrics:  over(func(s Score) map[string]float64 { return s.Metrics }),
		Constant: over(func(s Score) map[string]float64 { return s.Constant }),
		Linear:   over(func(s Score) map[string]float64 { return s.Linear }),
	}
}

func spreadOf(values []float64) (s Spread) {
	n := float64(len(values))
	for _, v := range values {
		s.Mean += v / n
	}
	for _, v := range values {
		s.Deviation = math.Hypot(s.Deviation, (v-s.Mean)/math.Sqrt(max(n-1, 1)))
	}
	return s
}
