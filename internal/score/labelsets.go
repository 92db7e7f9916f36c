package score

import (
	"errors"

	"github.com/perceptron/perceptron/internal/metric"
	"github.com/perceptron/perceptron/internal/model"
)

// labelSets scores a multi-label target: each label as a binary target, and then their plain mean.
type labelSets struct {
	head   *model.Head
	labels []*classes
	exact  metric.Mean

	actual [1]float64
	answer [2]float64
}

func newLabelSets(head *model.Head) *labelSets {
	s := &labelSets{head: head}
	for label, share := range head.Constant {
		binary := &model.Head{
			Task: model.Binary, Labels: make([]string, 2), Positive: 1, Temperature: 1,
			Constant: []float64{1 - share, share},
		}
		if head.Thresholds != nil {
			binary.Thresholds = head.Thresholds[label : label+1]
		}
		s.labels = append(s.labels, newClasses(binary, 1))
	}
	return s
}

func (s *labelSets) Add(row Row) {
	exact := true
	for label, tally := range s.labels {
		s.actual[0], s.answer[0], s.answer[1] = row.Actual[label], 1-row.Answer[label], row.Answer[label]
		tally.Add(Row{Actual: s.actual[:], Answer: s.answer[:], Weight: row.Weight})
		exact = exact && indicator(s.head.Has(row.Answer, label)) == row.Actual[label]
	}
	s.exact.Add(indicator(exact), row.Weight)
}

func (s *labelSets) Result() Result {
	var r Result
	var own, baselines []Figures
	for _, tally := range s.labels {
		binary := tally.Result()
		r.Labels = append(r.Labels, binary.Labels[1])
		own, baselines = append(own, binary.Figures), append(baselines, Figures{Values: binary.Baseline})
	}
	r.Figures = meanOf(own, ErrorRate, LogLoss, AUC, F1, CalibrationError)
	r.set(ExactMatch)(s.exact.Value())
	r.Baseline = meanOf(baselines, ErrorRate, LogLoss).Values
	return r
}

// meanOf averages each named metric over the labels for which it is defined.
func meanOf(labels []Figures, names ...string) Figures {
	var means Figures
	for _, name := range names {
		var mean metric.Mean
		for _, label := range labels {
			if value, ok := label.Values[name]; ok {
				mean.Add(value, 1)
			}
		}
		value, err := mean.Value()
		if err != nil {
			err = errors.New(labels[0].Undefined[name])
		}
		means.set(name)(value, err)
	}
	return means
}
