package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
)

// commonest returns up to that many of the labels, in their own order.
func (s *subject) commonest(most int) []int {
	labels := make([]int, len(s.score.Labels))
	for i := range labels {
		labels[i] = i
	}
	slices.SortStableFunc(labels, func(a, b int) int { return cmp.Compare(s.score.Labels[b].Support, s.score.Labels[a].Support) })
	return slices.Sorted(slices.Values(labels[:min(len(labels), most)]))
}

type confusion struct {
	Labels []string
	Rows   [][]confusionCell
}

type confusionCell struct {
	Count string
	Right bool
	Shade float64 // an opacity
}

func (s *subject) confusion() *confusion {
	const most = 10
	if s.score.Confusion == nil {
		return nil
	}
	shown := s.commonest(most)
	c := &confusion{}
	for _, label := range shown {
		c.Labels = append(c.Labels, s.head.Labels[label])
	}
	if len(shown) < len(s.head.Labels) {
		c.Labels = append(c.Labels, "(others)")
	}
	places := slices.Repeat([]int{len(shown)}, len(s.head.Labels))
	for place, label := range shown {
		places[label] = place
	}
	var counts [most + 1][most + 1]float64
	var totals [most + 1]float64
	for actual, row := range s.score.Confusion {
		for predicted, count := range row {
			counts[places[actual]][places[predicted]] += count
			totals[places[actual]] += count
		}
	}
	for i := range c.Labels {
		c.Rows = append(c.Rows, make([]confusionCell, len(c.Labels)))
		for j := range c.Labels {
			shade := math.Round(40*math.Sqrt(counts[i][j]/max(totals[i], 1))) / 100
			c.Rows[i][j] = confusionCell{console.Number(counts[i][j]), i == j && i < len(shown), shade}
		}
	}
	return c
}

type labelTable struct {
	Rows [][]string // label, rows, precision, recall, F1
	More int
}

func (s *subject) labelTable() *labelTable {
	shown := s.commonest(30)
	t := &labelTable{More: len(s.score.Labels) - len(shown)}
	for _, label := range shown {
		l := s.score.Labels[label]
		row := []string{l.Label, console.Number(l.Support)}
		for _, name := range []string{score.Precision, score.Recall, score.F1} {
			cell := console.Undefined
			if value, ok := l.Metrics[name]; ok {
				cell = console.Metric(name, value)
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// An outcome is a score beside whether what it stands for came true.
type outcome struct {
	score    float64
	happened bool
}

func (s *subject) outcomes(label int) (outcomes []outcome) {
	for _, row := range s.rows {
		if actual := s.truth.Row(row); s.head.Task == model.Multilabel {
			outcomes = append(outcomes, outcome{s.answer(row)[label], actual[label] == 1})
		} else if !s.truth.Unknown(row) {
			outcomes = append(outcomes, outcome{s.answer(row)[label], int(actual[0]) == label})
		}
	}
	return outcomes
}

// drawn returns the labels that get a line in a chart.
func (s *subject) drawn() []int {
	if s.head.Task == model.Binary {
		return []int{s.head.Positive}
	}
	return s.commonest(len(colors))
}

func (s *subject) classFigures() (figures []figure) {
	roc, precision := []chart.Series{guide(0, 0, 1, 1)}, []chart.Series{}
	for i, label := range s.drawn() {
		c, ok := sweep(s.outcomes(label))
		if !ok {
			continue
		}
		roc = append(roc, chart.Series{Name: s.head.Labels[label], Color: colors[i], X: append([]float64{0}, c.falseAlarms...), Y: append([]float64{0}, c.recalls...)})
		precision = append(precision, chart.Series{
			Name: s.head.Labels[label], Color: colors[i], X: append([]float64{0}, c.recalls...), Y: append([]float64{c.precisions[0]}, c.precisions...),
		})
		if s.head.Task == model.Binary {
			share := c.precisions[len(c.precisions)-1]
			precision = append(precision, guide(0, share, 1, share))
		}
	}
	if len(precision) > 0 {
		scope := ""
		if len(s.head.Labels) > len(colors) {
			scope = fmt.Sprintf(" These are the %d commonest labels.", len(colors))
		}
		figures = append(figures,
			newFigure("ROC curve", "How many are found, against false alarms, as the threshold falls. Nearer the top left is better; dashes mark chance."+scope,
				shareAxis("false positive rate"), shareAxis("recall"), roc...),
			newFigure("Precision and recall", "How often an alarm is right, as more of the actual cases are found. Nearer the top right is better."+scope,
				shareAxis("recall"), shareAxis("precision"), precision...))
	}
	if gap, ok := s.score.Metrics[score.CalibrationError]; ok {
		figures = append(figures, s.calibration(gap))
	}
	return figures
}

// curves holds the rates at falling thresholds.
type curves struct{ falseAlarms, recalls, precisions []float64 }

// sweep keeps the thresholds that move a curve visibly. It needs outcomes of both kinds.
func sweep(outcomes []outcome) (c curves, ok bool) {
	const step = 0.005
	var positives, found, last float64
	for _, o := range outcomes {
		if o.happened {
			positives++
		}
	}
	negatives := float64(len(outcomes)) - positives
	if positives == 0 || negatives == 0 {
		return c, false
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(b.score, a.score) })
	for i, o := range outcomes {
		if o.happened {
			found++
		}
		alarms := float64(i + 1)
		falseAlarms, recall := (alarms-found)/negatives, found/positives
		if i == len(outcomes)-1 || outcomes[i+1].score != o.score && falseAlarms+recall >= last+step {
			c = curves{append(c.falseAlarms, falseAlarms), append(c.recalls, recall), append(c.precisions, found/alarms)}
			last = falseAlarms + recall
		}
	}
	return c, true
}

func (s *subject) calibration(gap float64) figure {
	var outcomes []outcome
	what := "probability of the positive label"
	switch s.head.Task {
	case model.Binary:
		outcomes = s.outcomes(s.head.Positive)
	case model.Multilabel:
		what = "probability of a label"
		for label := range s.head.Labels {
			outcomes = append(outcomes, s.outcomes(label)...)
		}
	default:
		what = "probability of the predicted class"
		for _, row := range s.rows {
			if class := s.head.Class(s.answer(row)); !s.truth.Unknown(row) {
				outcomes = append(outcomes, outcome{s.answer(row)[class], int(s.truth.Row(row)[0]) == class})
			}
		}
	}
	series := []chart.Series{guide(0, 0, 1, 1)}
	dots := chart.Series{Mark: chart.Dots}
	for _, b := range reliability(outcomes) {
		bounds := wilson(b.observed, b.rows)
		series = append(series, chart.Series{X: []float64{b.predicted, b.predicted}, Y: []float64{bounds.low, bounds.high}})
		dots.X, dots.Y = append(dots.X, b.predicted), append(dots.Y, b.observed)
	}
	caption := "Probabilities can be taken at face value where the bars (95% intervals) meet the diagonal. The mean gap is " + console.Percent(gap) + "."
	return newFigure("Calibration", caption, shareAxis(what), shareAxis("how often it was so"), append(series, dots)...)
}

type bin struct{ rows, predicted, observed float64 }

// reliability groups outcomes by tenths of probability.
func reliability(outcomes []outcome) (filled []bin) {
	var bins [10]bin
	for _, o := range outcomes {
		b := &bins[max(int(math.Ceil(10*o.score))-1, 0)]
		b.rows, b.predicted = b.rows+1, b.predicted+o.score
		if o.happened {
			b.observed++
		}
	}
	for _, b := range bins {
		if b.rows > 0 {
			filled = append(filled, bin{b.rows, b.predicted / b.rows, b.observed / b.rows})
		}
	}
	return filled
}
