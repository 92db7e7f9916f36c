package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/metric"
	"github.com/perceptron/perceptron/internal/model"
)

// huberDelta is where the Huber loss turns linear, in the target's robust standard deviations.
const huberDelta = 0.5

// fitHeads returns the heads with what the training rows say of their targets, and each one's loss.
func (d *Data) fitHeads(rows []int32, options Options) ([]model.Head, []graph.Loss, error) {
	heads, losses := slices.Clone(d.Heads), make([]graph.Loss, len(d.Heads))
	for i := range heads {
		head := &heads[i]
		head.Thresholds, head.Errors, head.Bend = nil, nil, 0
		if d.From == nil {
			head.Constant = d.constant(i, rows)
		}
		switch head.Task {
		case model.Regression:
			losses[i] = graph.Loss{Kind: cmp.Or(options.Loss, graph.Squared), Quantile: options.Quantile}
			if losses[i].Kind == graph.Huber {
				losses[i].Delta = huberDelta
			}
			if d.From != nil {
				continue
			}
			if err := d.scaleTarget(head, losses[i], i, rows); err != nil {
				return nil, nil, err
			}
		case model.Multilabel:
			head.Temperature, losses[i].Kind = 1, graph.Logistic
		default:
			head.Temperature, losses[i].Kind = 1, graph.CrossEntropy
		}
	}
	return heads, losses, nil
}

// constant returns the weighted share of each label, or the weighted mean.
func (d *Data) constant(head int, rows []int32) []float64 {
	var total float64
	for _, row := range rows {
		total += d.WeightOf(row)
	}
	h := &d.Heads[head]
	means := make([]float64, h.Width())
	for _, row := range rows {
		share := d.WeightOf(row) / total
		if h.HasClasses() {
			means[d.class(head, row)] += share
			continue
		}
		for j, v := range d.Truth[head].Row(int(row)) {
			means[j] += share * v
		}
	}
	if h.Task != model.Regression {
		for j := range means {
			means[j] = min(means[j], 1)
		}
	}
	return means
}

// scaleTarget sets the head's range, and the scale on which the network sees a number.
func (d *Data) scaleTarget(head *model.Head, loss graph.Loss, index int, rows []int32) error {
	values := make([]float64, len(rows))
	var spread metric.Residuals
	for i, row := range rows {
		values[i] = d.Truth[index].Row(int(row))[0]
		spread.Add(values[i], head.Constant[0], d.WeightOf(row))
	}
	head.Min, head.Max, head.Quantile = slices.Min(values), slices.Max(values), loss.Quantile
	head.Center = head.Constant[0]
	head.Scale, _ = spread.RMSE()
	switch loss.Kind {
	case graph.Poisson:
		head.Center, head.Scale, head.Exponential = 0, head.Constant[0], true
	case graph.Absolute, graph.Huber, graph.Quantile:
		// These losses are chosen for targets with outliers, which would swamp a mean and a deviation.
		slices.Sort(values)
		head.Center = values[len(values)/2]
		if loss.Kind == graph.Quantile {
			head.Center = values[int(loss.Quantile*float64(len(values)))]
		}
		head.Constant[0] = head.Center
		head.Scale = cmp.Or((values[len(values)*9/10]-values[len(values)/10])/normalDecileRange, head.Scale)
	}
	head.Scale = cmp.Or(head.Scale, 1)
	if math.IsInf(head.Max-head.Min, 0) {
		return fmt.Errorf("the values of column %q are too far apart to subtract: %g and %g", head.Target.Name, head.Min, head.Max)
	}
	return nil
}

// normalDecileRange is the distance between the first and the last decile of a normal distribution.
const normalDecileRange = 2.563

// checkCounts refuses a negative target, which the Poisson loss cannot take.
func (d *Data) checkCounts() error {
	for i, head := range d.Heads {
		for _, row := range d.Rows {
			if v := d.Truth[i].Row(int(row))[0]; head.Task == model.Regression && v < 0 {
				return fmt.Errorf("%s: column %q has the negative value %g, and the Poisson loss is for counts; choose another loss",
					d.Table.Where(int(row)), head.Target.Name, v)
			}
		}
	}
	return nil
}

// mostScaled keeps the square of an outlier's scaled value within float32.
const mostScaled = 1e9

// targets returns every row's targets as the network is to learn them. Those of unusable rows are 0.
func (d *Data) targets(heads []model.Head) []float32 {
	width := 0
	for _, truth := range d.Truth {
		width += truth.Width
	}
	targets := make([]float32, d.Table.Rows()*width)
	offset := 0
	for i, truth := range d.Truth {
		center, scale := heads[i].Center, cmp.Or(heads[i].Scale, 1)
		for _, row := range d.Rows {
			for j, v := range truth.Row(int(row)) {
				targets[int(row)*width+offset+j] = float32(min(max((v-center)/scale, -mostScaled), mostScaled))
			}
		}
		offset += truth.Width
	}
	return targets
}

// lossWeight returns a row's weight in training. With balance, each class weighs the same in all.
func (d *Data) lossWeight(heads []model.Head, row int32, balance bool) float64 {
	weight := d.WeightOf(row)
	if !balance {
		return weight
	}
	var factor metric.Mean
	for i := range heads {
		if heads[i].HasClasses() {
			if share := heads[i].Constant[d.class(i, row)]; share > 0 {
				factor.Add(1/(share*float64(heads[i].Width())), 1)
			}
		}
	}
	if mean, err := factor.Value(); err == nil {
		weight *= mean
	}
	return weight
}

// lossWeights returns every row's lossWeight, with a mean of 1 over the given rows; nil if all are equal.
func (d *Data) lossWeights(heads []model.Head, rows []int32, balance bool) []float32 {
	if d.Weights == nil && !balance {
		return nil
	}
	var total float64
	for _, row := range rows {
		total += d.lossWeight(heads, row, balance)
	}
	weights := make([]float32, d.Table.Rows())
	for _, row := range d.Rows {
		weights[row] = float32(min(d.lossWeight(heads, row, balance)/total*float64(len(rows)), mostScaled))
	}
	return weights
}
