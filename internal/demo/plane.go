package demo

import (
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/linear"
)

// A line is the weights (w₁, w₂, b) of a perceptron in the plane.
type line [3]float64

func lineOf(m *linear.Model) line {
	weights, biases := m.Weights()
	return line{weights[0][0], weights[0][1], biases[0]}
}

func (w line) at(x, y float64) float64 { return w[0]*x + w[1]*y + w[2] }
func (w line) dot(v line) float64      { return w[0]*v[0] + w[1]*v[1] + w[2]*v[2] }
func (w line) norm() float64           { return math.Sqrt(w.dot(w)) }
func (w line) String() string          { return fmt.Sprintf("(%.3g, %.3g, %.3g)", w[0], w[1], w[2]) }

func (w line) mistakes(rows []linear.Row) (count int) {
	for _, row := range rows {
		if (w.at(row.X.Values[0], row.X.Values[1]) >= 0) != (row.Class == 1) {
			count++
		}
	}
	return count
}

func point(x, y float64, positive bool) linear.Row {
	row := linear.Row{X: linear.Vector{Values: []float64{x, y}}}
	if positive {
		row.Class = 1
	}
	return row
}

// halfRate makes an update add just d·(x, 1), as the proofs have it.
var halfRate = linear.Config{Rate: 0.5, Features: 2}

// An update is the weights after a mistake on a row.
type update struct {
	weights    line
	row, epoch int
}

// watch runs the rule for some epochs. Its first entry is the start.
func watch(rows []linear.Row, epochs int) ([]update, error) {
	learner, err := linear.New(halfRate)
	if err != nil {
		return nil, err
	}
	updates := []update{{row: -1}}
	for epoch := 1; epoch <= epochs; epoch++ {
		for i, row := range rows {
			predicted, err := learner.Update(row)
			if err != nil {
				return nil, err
			}
			if predicted != row.Class {
				updates = append(updates, update{lineOf(learner.Model()), i, epoch})
			}
		}
	}
	return updates, nil
}

// plane draws the rows, in a square that reaches from low to high.
func plane(title string, rows []linear.Row, low, high float64, region func(x, y float64) float64) chart.Chart {
	series := []chart.Series{{Name: "d = −1", Mark: chart.Dots}, {Name: "d = +1", Mark: chart.Crosses, Color: chart.Orange}}
	for _, row := range rows {
		s := &series[row.Class]
		s.X, s.Y = append(s.X, row.X.Values[0]), append(s.Y, row.X.Values[1])
	}
	return chart.Chart{
		Title: title, Series: series, Region: region,
		X: chart.Axis{Label: "x1", Min: low, Max: high}, Y: chart.Axis{Label: "x2", Min: low, Max: high},
	}
}

// afterUpdate draws the boundary after update k, with a ring round the row that caused it.
func afterUpdate(rows []linear.Row, reach float64, updates []update, k int) chart.Chart {
	u := updates[k]
	c := plane(fmt.Sprintf("After update %d: %d of %d rows wrong", k, u.weights.mistakes(rows), len(rows)), rows, -reach, reach, u.weights.at)
	ring := chart.Series{Name: "the last mistake", Mark: chart.Rings, Color: chart.Black}
	if k > 0 {
		ring.X, ring.Y = rows[u.row].X.Values[:1], rows[u.row].X.Values[1:]
	}
	c.Series = append(c.Series, ring)
	return c
}

// curve is the series of f(0), f(1) … f(last).
func curve(name string, mark chart.Mark, color chart.Color, last int, f func(k int) float64) chart.Series {
	s := chart.Series{Name: name, Mark: mark, Color: color}
	for k := range last + 1 {
		s.X, s.Y = append(s.X, float64(k)), append(s.Y, f(k))
	}
	return s
}
