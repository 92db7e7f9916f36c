package score

import (
	"slices"

	"github.com/perceptron/perceptron/internal/model"
)

// MainMetric names the metric that is nearest to what a head was trained for. Lower is better.
func MainMetric(head *model.Head) string {
	switch {
	case head.HasProbabilities():
		return LogLoss
	case head.Task != model.Regression:
		return ErrorRate
	case head.Quantile > 0:
		return PinballLoss
	case head.Exponential:
		return PoissonDeviance
	}
	return RMSE
}

// Worsening returns by how much a metric is worse after than before.
func Worsening(metric string, before, after float64) float64 {
	if slices.Contains([]string{Accuracy, BalancedAccuracy, ExactMatch, AUC, Precision, Recall, F1, R2}, metric) {
		return before - after
	}
	return after - before
}
