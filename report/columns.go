package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

const (
	mostBars        = 20
	mostDependences = 6
)

type importance struct {
	Metric, Score       string
	Rows, Repeats, More int
	Bars                []bar
}

// A bar's lengths are percentages of the room for it.
type bar struct {
	Column, Mean, Deviation string
	Length, From, Spread    float64
}

type dependence struct {
	Quantity string
	Legend   []key
	Figures  []figure
}

// explain adds importance and dependence, if there are rows enough to shuffle.
func (s *subject) explain(ctx context.Context, e *explain.Explainer, section *targetSection) error {
	if _, scored := s.score.Metrics[score.MainMetric(s.head)]; !scored || len(s.rows) < 2 {
		return nil
	}
	im, err := e.Importance(ctx, s.table)
	if err != nil || len(im.Columns) == 0 {
		return err
	}
	section.Importance = newImportance(im)
	var leaders []string
	var all []*explain.Dependence
	for _, c := range im.Columns {
		if len(leaders) < 3 && c.Mean > 2*c.Deviation && c.Mean > im.Columns[0].Mean/20 {
			leaders = append(leaders, c.Column)
		}
		if len(all) < mostDependences && c.Type != table.Text {
			d, err := e.Dependence(ctx, s.table, c.Column)
			if err != nil {
				return err
			}
			all = append(all, d)
		}
	}
	if leaders != nil {
		section.findings = append(section.findings, finding{Lead: "It relies most on " + sentenceList(leaders) + "."})
	}
	if all != nil {
		section.Dependence = s.dependence(all)
	}
	return nil
}

func newImportance(im *explain.Importance) *importance {
	shown, longest := im.Columns[:min(len(im.Columns), mostBars)], math.SmallestNonzeroFloat64
	result := &importance{
		Metric: inSentence(im.Metric), Score: console.Metric(im.Metric, im.Score), Rows: im.Rows, Repeats: im.Repeats, More: len(im.Columns) - len(shown),
	}
	for _, c := range shown {
		longest = max(longest, c.Mean+c.Deviation)
	}
	length := func(x float64) float64 { return math.Round(1000*(max(x, 0)/longest)) / 10 }
	for _, c := range shown {
		from, to := length(c.Mean-c.Deviation), length(c.Mean+c.Deviation)
		result.Bars = append(result.Bars, bar{
			c.Column, console.Like(c.Mean, shown[0].Mean), console.Like(c.Deviation, shown[0].Mean), length(c.Mean), from, math.Round(10*(to-from)) / 10,
		})
	}
	return result
}

// dependence draws all columns on one scale, so that a small effect looks small.
func (s *subject) dependence(all []*explain.Dependence) *dependence {
	result, scale, lines := &dependence{Quantity: "prediction"}, numberAxis("mean prediction"), []int{0}
	if s.head.HasProbabilities() {
		result.Quantity, scale = "probability", chart.Axis{Label: "mean probability", Format: percentTick}
	} else if s.head.Task != model.Regression {
		result.Quantity, scale.Label = "score", "mean score"
	}
	if len(all[0].Labels) > 1 {
		lines = s.drawn()
		for i, label := range lines {
			result.Legend = append(result.Legend, newKey(s.head.Labels[label], colors[i]))
		}
	} else if len(all[0].Labels) == 1 {
		result.Quantity += " of " + all[0].Labels[0]
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, d := range all {
		for _, p := range d.Points {
			for _, line := range lines {
				low, high = min(low, p.Means[line]), max(high, p.Means[line])
			}
		}
	}
	scale.Min, scale.Max = low-(high-low)/20, high+(high-low)/20
	for _, d := range all {
		if d.Type == table.Category {
			result.Figures = append(result.Figures, levelsFigure(d, lines, scale))
		} else {
			result.Figures = append(result.Figures, curveFigure(d, lines, scale))
		}
	}
	return result
}

func levelsFigure(d *explain.Dependence, lines []int, scale chart.Axis) figure {
	const mostLevels, longestName = 12, 20
	points, caption := slices.Clone(d.Points[:min(len(d.Points), mostLevels)]), ""
	if len(points) < len(d.Points) {
		caption = "The " + console.Count(mostLevels) + " commonest values."
	}
	slices.SortStableFunc(points, func(a, b explain.Point) int { return cmp.Compare(a.Means[lines[0]], b.Means[lines[0]]) })
	var names chart.Axis
	series := make([]chart.Series, len(lines))
	for place, p := range points {
		names.Names = append(names.Names, console.Shorten(console.Value(p.Value), longestName))
		for i, line := range lines {
			series[i] = chart.Series{Mark: chart.Dots, Color: colors[i], X: append(series[i].X, p.Means[line]), Y: append(series[i].Y, float64(place))}
		}
	}
	scale.Ticks = 6
	return newFigure(d.Column, caption, scale, names, series...)
}

func curveFigure(d *explain.Dependence, lines []int, scale chart.Axis) figure {
	var series []chart.Series
	axis, caption := numberAxis(console.Shorten(d.Column, 40)), ""
	points, last := d.Points, d.Points[len(d.Points)-1]
	if last.Value == nil {
		points, caption = points[:len(points)-1], "Dashes mark a missing value."
	}
	from, to := 0.0, 1.0
	if len(points) > 0 {
		from, to = points[0].Number, points[len(points)-1].Number
	}
	place := func(x float64) float64 { return x }
	if d.Type == table.Date { // round numbers of seconds would make odd dates
		place = func(x float64) float64 { return 2 * (x - from) / cmp.Or(to-from, 1) }
		axis.Min, axis.Max, axis.Names = -0.1, 2.1, []string{dateText(from, to-from), dateText(from/2+to/2, to-from), dateText(to, to-from)}
	}
	for i, line := range lines {
		curve := chart.Series{Color: colors[i]}
		for _, p := range points {
			curve.X, curve.Y = append(curve.X, place(p.Number)), append(curve.Y, p.Means[line])
		}
		series = append(series, curve, chart.Series{Mark: chart.Specks, Color: colors[i], X: curve.X, Y: curve.Y})
		if last.Value == nil {
			series = append(series, chart.Series{Mark: chart.Dashes, Color: colors[i], X: []float64{place(from), place(to)}, Y: []float64{last.Means[line], last.Means[line]}})
		}
	}
	return newFigure(d.Column, caption, axis, scale, series...)
}
