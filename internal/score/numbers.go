package score

import (
	"math"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/metric"
	"github.com/perceptron/perceptron/internal/model"
)

// numbers scores a regression target.
type numbers struct {
	head              *model.Head
	own, constant     metric.Residuals
	pinball, deviance metric.Mean
	covered, width    metric.Mean
	hasIntervals      bool
}

func (n *numbers) Add(row Row) {
	actual, predicted := row.Actual[0], row.Answer[0]
	n.own.Add(actual, predicted, row.Weight)
	n.constant.Add(actual, n.head.Constant[0], row.Weight)
	if n.head.Quantile > 0 {
		loss, _ := (&graph.Loss{Kind: graph.Quantile, Quantile: n.head.Quantile}).Element(predicted, actual)
		n.pinball.Add(loss, row.Weight)
	}
	if n.head.Exponential {
		loss, _ := (&graph.Loss{Kind: graph.Poisson}).Element(math.Log(max(predicted, math.SmallestNonzeroFloat64)), actual)
		n.deviance.Add(2*loss, row.Weight)
	}
	if row.Interval != nil {
		lower, upper := row.Interval[0], row.Interval[1]
		n.hasIntervals = true
		n.covered.Add(indicator(lower <= actual && actual <= upper), row.Weight)
		n.width.Add(upper-lower, row.Weight)
	}
}

func (n *numbers) Result() Result {
	r := Result{Figures: residualFigures(&n.own), Baseline: residualFigures(&n.constant).Values}
	if n.head.Quantile > 0 {
		r.set(PinballLoss)(n.pinball.Value())
	}
	if n.head.Exponential {
		r.set(PoissonDeviance)(n.deviance.Value())
	}
	if n.hasIntervals {
		r.set(Coverage)(n.covered.Value())
		r.set(IntervalWidth)(n.width.Value())
	}
	return r
}

func residualFigures(residuals *metric.Residuals) Figures {
	var f Figures
	f.set(RMSE)(residuals.RMSE())
	f.set(MAE)(residuals.MAE())
	f.set(R2)(residuals.R2())
	return f
}
