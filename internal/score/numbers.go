package score

import (
	"math"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/metric"
	"github.com/perceptron/perceptron/internal/model"
)

// numbers scores a regression target.
type numbers struct {
	head           *model.Head
	own, constant  misses
	covered, width metric.Mean
	hasIntervals   bool
}

func (n *numbers) Add(row Row) {
	actual := row.Actual[0]
	n.own.add(n.head, actual, row.Answer[0], row.Weight)
	n.constant.add(n.head, actual, n.head.Constant[0], row.Weight)
	if row.Interval != nil {
		lower, upper := row.Interval[0], row.Interval[1]
		n.hasIntervals = true
		n.covered.Add(indicator(lower <= actual && actual <= upper), row.Weight)
		n.width.Add(upper-lower, row.Weight)
	}
}

func (n *numbers) Result() Result {
	r := Result{Figures: n.own.figures(n.head), Baseline: n.constant.figures(n.head).Values}
	if n.hasIntervals {
		r.set(Coverage)(n.covered.Value())
		r.set(IntervalWidth)(n.width.Value())
	}
	return r
}

// misses tallies the errors of one predictor, also by the loss that the head was trained for.
type misses struct {
	residuals         metric.Residuals
	pinball, deviance metric.Mean
}

func (m *misses) add(head *model.Head, actual, predicted, weight float64) {
	m.residuals.Add(actual, predicted, weight)
	if head.Quantile > 0 {
		loss, _ := (&graph.Loss{Kind: graph.Quantile, Quantile: head.Quantile}).Element(predicted, actual)
		m.pinball.Add(loss, weight)
	}
	if head.Exponential {
		loss, _ := (&graph.Loss{Kind: graph.Poisson}).Element(math.Log(max(predicted, math.SmallestNonzeroFloat64)), actual)
		m.deviance.Add(2*loss, weight)
	}
}

func (m *misses) figures(head *model.Head) Figures {
	var f Figures
	f.set(RMSE)(m.residuals.RMSE())
	f.set(MAE)(m.residuals.MAE())
	f.set(R2)(m.residuals.R2())
	if head.Quantile > 0 {
		f.set(PinballLoss)(m.pinball.Value())
	}
	if head.Exponential {
		f.set(PoissonDeviance)(m.deviance.Value())
	}
	return f
}
