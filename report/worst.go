package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
)

const (
	mostWorst   = 10
	mostReasons = 3
	longestCell = 60
)

type worstRows []worstRow

type worstRow struct {
	Where, Actual, Predicted, Detail string
	Kept, Reasons                    []cell
}

type cell struct{ Column, Value string }

// badness ranks the rows that were answered wrongly, and is NaN for the others.
func (s *subject) badness(row int) float64 {
	actual, answer := s.truth.Row(row), s.answer(row)
	switch {
	case s.head.Task == model.Regression && actual[0] != answer[0]:
		return math.Abs(actual[0] - answer[0])
	case s.head.Task == model.Multilabel:
		missed := 0.0
		for label, p := range answer {
			if s.head.Has(answer, label) != (actual[label] == 1) {
				missed += math.Abs(actual[label] - p)
			}
		}
		return cmp.Or(missed, math.NaN())
	case s.head.Task == model.Regression || s.truth.Unknown(row) || s.head.Class(answer) == int(actual[0]):
		return math.NaN()
	case s.head.HasProbabilities():
		return -answer[int(actual[0])]
	}
	return slices.Max(answer) - answer[int(actual[0])]
}

func (s *subject) worst(ctx context.Context, e *explain.Explainer) (worstRows, error) {
	var rows []int
	badness := make([]float64, s.table.Rows())
	for _, row := range s.rows {
		if badness[row] = s.badness(row); !math.IsNaN(badness[row]) {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(badness[b], badness[a]), a-b) })
	rows = rows[:min(len(rows), mostWorst)]
	explanations, err := e.Rows(ctx, s.inputs.Select(rows))
	if err != nil {
		return nil, err
	}
	worst := make(worstRows, len(rows))
	for i, row := range rows {
		worst[i] = s.describeMiss(row)
		worst[i].Where, worst[i].Reasons = s.where(row), reasons(explanations[i])
		for _, c := range s.table.Kept() {
			worst[i].Kept = append(worst[i].Kept, cell{c.Name(), console.Shorten(c.Text(row), longestCell)})
		}
	}
	return worst, nil
}

func (s *subject) describeMiss(row int) worstRow {
	actual, answer := s.truth.Row(row), s.answer(row)
	switch s.head.Task {
	case model.Regression:
		return worstRow{Actual: console.Number(actual[0]), Predicted: console.Number(answer[0]), Detail: "off by " + console.Number(s.badness(row))}
	case model.Multilabel:
		var labels []string
		for label, has := range actual {
			if has == 1 {
				labels = append(labels, s.head.Labels[label])
			}
		}
		return worstRow{Actual: cmp.Or(strings.Join(labels, ", "), "(none)"), Predicted: cmp.Or(strings.Join(s.head.Applying(answer), ", "), "(none)")}
	}
	class := s.head.Class(answer)
	miss := worstRow{Actual: s.head.Labels[int(actual[0])], Predicted: s.head.Labels[class]}
	if s.head.HasProbabilities() {
		miss.Detail = console.Percent(answer[class]) + " sure"
	}
	return miss
}

// where leaves out the file's name if there is only one. A reader has no use for its folder either.
func (s *subject) where(row int) string {
	file := func(row int) string { return s.table.Where(row)[:strings.LastIndexByte(s.table.Where(row), ',')+1] }
	place := s.table.Where(row)
	if file(0) == file(s.table.Rows()-1) {
		return strings.TrimSpace(strings.TrimPrefix(place, file(0)))
	}
	return place[strings.LastIndexAny(place, `/\`)+1:]
}

// reasons picks the columns that did most to take the prediction from the baseline to where it is.
func reasons(x explain.Explanation) (cells []cell) {
	direction := math.Copysign(1, x.Value-x.Baseline)
	slices.SortStableFunc(x.Contributions, func(a, b explain.Contribution) int { return cmp.Compare(direction*b.Effect, direction*a.Effect) })
	for _, c := range x.Contributions[:min(len(x.Contributions), mostReasons)] {
		if c.Feature != nil {
			c.Column = fmt.Sprintf("%s:%d", c.Column, *c.Feature)
		}
		if direction*c.Effect > 0 {
			cells = append(cells, cell{c.Column, console.Shorten(console.Value(c.Value), longestCell)})
		}
	}
	return cells
}
