package train

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
)

// relativeLoss is the mean of several targets' losses, each over that of its constant answer.
const relativeLoss = "relative_loss"

// Objective names the metric by which to compare trainings with these targets and options.
func Objective(heads []model.Head, options Options) string {
	switch {
	case len(heads) > 1:
		return relativeLoss
	case options.Metric != "" && (heads[0].Task == model.Binary || options.Metric == score.F1):
		return options.Metric
	}
	return lossMetric(&heads[0], options.Loss)
}

func lossMetric(head *model.Head, loss graph.LossKind) string {
	if head.Task != model.Regression {
		return score.LogLoss
	}
	switch loss {
	case graph.Absolute, graph.Huber:
		return score.MAE
	case graph.Quantile:
		return score.PinballLoss
	case graph.Poisson:
		return score.PoissonDeviance
	}
	return score.RMSE
}

// ObjectiveValue returns a validated result's value of the metric that Objective named.
func ObjectiveValue(name string, r *Result) (float64, error) {
	if name != relativeLoss {
		if reason, undefined := r.Validation[0].Undefined[name]; undefined {
			return 0, fmt.Errorf("%s is undefined on the validation rows, since %s", name, reason)
		}
		return r.Validation[0].Values[name], nil
	}
	var mean float64
	for i, result := range r.Validation {
		own := lossMetric(&r.Model.Heads[i], r.Job.Options.Loss)
		if result.Baseline[own] > 0 {
			mean += result.Values[own] / result.Baseline[own] / float64(len(r.Validation))
		}
	}
	return mean, nil
}

// AsLoss turns an objective's value into one that is 0 at best.
func AsLoss(name string, value float64) float64 {
	if name == score.F1 || name == score.Accuracy || name == score.BalancedAccuracy {
		return 1 - value
	}
	return value
}
