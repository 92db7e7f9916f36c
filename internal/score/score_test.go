package score

import (
	"math"
	"testing"

	"github.com/perceptron/perceptron/internal/model"
)

// The expected values are those of scikit-learn 1.9, with these weights.
var weights = []float64{1, 2, 0.5, 1, 3}

func tally(head *model.Head, actual, answers [][]float64) Result {
	t := New(head, 0)
	for i, weight := range weights {
		t.Add(Row{Actual: actual[i], Answer: answers[i], Weight: weight})
	}
	return t.Result()
}

func check(t *testing.T, got, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if !(math.Abs(got[name]-value) < 1e-12) {
			t.Errorf("%s is %v, want %v", name, got[name], value)
		}
	}
}

func TestLossesOfNumbers(t *testing.T) {
	head := &model.Head{Task: model.Regression, Constant: []float64{2}, Quantile: 0.8, Exponential: true}
	r := tally(head, [][]float64{{0}, {3}, {1}, {7}, {2}}, [][]float64{{0.5}, {2}, {1}, {4}, {2.5}})
	check(t, r.Values, map[string]float64{PinballLoss: 0.5866666666666667, PoissonDeviance: 0.5363306283497831})
	check(t, r.Baseline, map[string]float64{PoissonDeviance: 1.6948154234230908})
}

func TestLabelSets(t *testing.T) {
	head := &model.Head{Task: model.Multilabel, Labels: []string{"a", "b"}, Constant: []float64{0.5, 0.5}, Temperature: 1}
	r := tally(head, [][]float64{{1, 0}, {1, 1}, {0, 0}, {0, 1}, {1, 0}}, [][]float64{{0.9, 0.2}, {0.4, 0.7}, {0.4, 0.6}, {0.1, 0.6}, {0.8, 0.1}})
	check(t, r.Values, map[string]float64{
		ErrorRate: 1.0 / 6, ExactMatch: 2.0 / 3, F1: 0.8615384615384616, AUC: 0.962962962962963, LogLoss: 0.3459794624505206,
	})
}
