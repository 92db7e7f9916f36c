package onnx

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/model"
)

// answer adds the file's outputs, following model.Head. reaches is nil without intervals.
func (b *builder) answer(m *model.Model, rows *encoded, outputs value, reaches []float64) {
	var numbers []number
	for i := range m.Heads {
		head, from, prefix := &m.Heads[i], model.Offset(m.Heads, i), ""
		if len(m.Heads) > 1 {
			prefix = head.Target.Name + "_"
		}
		own := b.headValues(head, b.slice(outputs, from, from+head.Width()))
		switch head.Task {
		case model.Regression:
			b.output(prefix+"prediction", b.flat(own))
			numbers = append(numbers, number{i, prefix, own})
		case model.Multilabel:
			thresholds := head.Thresholds
			if thresholds == nil {
				thresholds = slices.Repeat([]float64{0.5}, head.Width())
			}
			b.output(prefix+"prediction", b.test("GreaterOrEqual", own, b.vector(thresholds)), head.Width())
		default:
			l, isLinear := m.Scorer.(*model.Linear)
			class := b.class(head, own, isLinear && l.FirstIsPositive && !head.HasProbabilities())
			b.output(prefix+"prediction", b.op("Gather", b.constant(texts, head.Labels, len(head.Labels)), b.flat(class)))
		}
		if head.HasProbabilities() {
			b.output(prefix+"probabilities", own, head.Width())
		}
	}
	if reaches != nil {
		b.intervals(m, rows, numbers, reaches)
	}
}

func (b *builder) headValues(head *model.Head, x value) value {
	switch {
	case head.Task == model.Regression:
		if head.Exponential {
			x = b.op("Exp", x)
		}
		return b.clip(b.by("Add", b.by("Mul", x, head.Scale), head.Center), head.Min, head.Max)
	case !head.HasProbabilities():
		return x
	case head.Task == model.Multilabel:
		bent := b.op("Sub", x, b.by("Mul", b.by("Sub", b.by("Mul", b.op("Sigmoid", x), 2), 1), head.Bend))
		return b.op("Sigmoid", b.by("Div", bent, head.Temperature))
	}
	bent := b.op("Sub", x, b.by("Mul", b.op("Softmax", x), head.Bend))
	return b.op("Softmax", b.by("Div", bent, head.Temperature))
}

// class has the shape [N, 1].
func (b *builder) class(head *model.Head, x value, firstWinsTies bool) value {
	var isSecond value
	switch {
	case head.Task != model.Binary || firstWinsTies:
		return b.firstLargest(x)
	case head.Thresholds == nil:
		isSecond = b.test("GreaterOrEqual", b.slice(x, 1, 2), b.slice(x, 0, 1))
	case head.Positive == 1:
		isSecond = b.test("GreaterOrEqual", b.slice(x, 1, 2), b.scalar(head.Thresholds[0], doubles))
	default:
		isSecond = b.test("Less", b.slice(x, 0, 1), b.scalar(head.Thresholds[0], doubles))
	}
	return b.cast(isSecond, indices)
}

// A number is the prediction of a regression head.
type number struct {
	head   int
	prefix string
	value  value
}

// intervals follows model.SpreadInputs and model.SpreadOf.
func (b *builder) intervals(m *model.Model, rows *encoded, numbers []number, reaches []float64) {
	var spreads value
	if m.Spread != nil {
		inputs := &encoded{numbers: slices.Clone(rows.numbers), indicators: rows.indicators}
		for _, n := range numbers {
			scaled := b.by("Div", b.by("Sub", n.value, m.Heads[n.head].Center), m.Heads[n.head].Scale)
			inputs.numbers = append(inputs.numbers, b.cast(b.op("Asinh", b.cast(scaled, floats)), doubles))
		}
		spreads = b.op("Exp", b.clip(b.network(m.Spread.Network, inputs), math.Log(model.SpreadOf(math.Inf(-1))), math.Log(model.SpreadOf(math.Inf(1)))))
	}
	for i, n := range numbers {
		reach := b.scalar(reaches[n.head], doubles)
		if m.Spread != nil {
			reach = b.op("Mul", b.slice(spreads, i, i+1), reach)
		}
		least, most := m.Heads[n.head].Interval(0, math.Inf(1))
		b.output(n.prefix+"lower", b.flat(b.clip(b.op("Sub", n.value, reach), least, most)))
		b.output(n.prefix+"upper", b.flat(b.clip(b.op("Add", n.value, reach), least, most)))
	}
}
