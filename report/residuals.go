package report

import (
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/console"
)

const mostSpecks = 1000

func (s *subject) residualFigures() []figure {
	var predicted, actual, residuals []float64
	for _, i := range rand.New(rand.NewPCG(s.Seed, 0)).Perm(len(s.rows))[:min(len(s.rows), mostSpecks)] {
		p, a := s.answer(s.rows[i])[0], s.truth.Row(s.rows[i])[0]
		predicted, actual, residuals = append(predicted, p), append(actual, a), append(residuals, a-p)
	}
	sampled := ""
	if len(s.rows) > mostSpecks {
		sampled = " A sample of " + console.Counted(mostSpecks, "row") + "."
	}
	low, high := slices.Min(predicted), slices.Max(predicted)
	figures := []figure{
		newFigure("Actual against predicted", "A perfect model puts every row on the diagonal."+sampled, numberAxis("predicted"), numberAxis("actual"),
			chart.Series{Mark: chart.Specks, X: predicted, Y: actual}, guide(low, low, high, high)),
		newFigure("Residuals", "A bend shows a pattern that the model missed, and a funnel that its errors vary in size."+sampled,
			numberAxis("predicted"), numberAxis("actual − predicted"), chart.Series{Mark: chart.Specks, X: predicted, Y: residuals}, guide(low, 0, high, 0)),
	}
	if levels, covered := s.coverage(); levels != nil {
		figures = append(figures, newFigure("Interval coverage", "How often the intervals hold the actual value. Below the diagonal, they are too narrow.",
			shareAxis("level asked for"), shareAxis("rows inside"), guide(0, 0, 1, 1), chart.Series{Mark: chart.Dots, X: levels, Y: covered}))
	}
	return figures
}

// coverage tries each level that the model has intervals for.
func (s *subject) coverage() (levels, covered []float64) {
	for _, level := range []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99} {
		reach, err := s.head.Reach(level)
		if err != nil {
			break
		}
		inside := 0
		for _, row := range s.rows {
			lower, upper := s.head.Interval(s.answer(row)[0], reach*s.chunk.Answers.Spread(s.model.Heads, row, s.index))
			if actual := s.truth.Row(row)[0]; lower <= actual && actual <= upper {
				inside++
			}
		}
		levels, covered = append(levels, level), append(covered, float64(inside)/float64(len(s.rows)))
	}
	return levels, covered
}
