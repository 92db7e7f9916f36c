package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/table"
)

func chirp(x float64) float64 { return math.Sin(6 * math.Pi * x * x) }

// grid returns points that spread evenly from 0 to 1, and the chirp at each.
func grid(points int) (x, y []float64) {
	for i := range points {
		x = append(x, float64(i)/float64(points-1))
		y = append(y, chirp(x[i]))
	}
	return x, y
}

// fitChirp trains one hidden layer, and returns its answers at the given points.
func fitChirp(ctx context.Context, width int, seed uint64, at []float64) ([]float64, error) {
	x, y := grid(128)
	t, err := table.New(table.NumberColumn("x", x), table.NumberColumn("y", y))
	if err != nil {
		return nil, err
	}
	m, err := perceptron.Train(ctx, t, perceptron.Config{
		Preset: "plain", Hidden: []int{width}, Activation: "tanh", LearningRate: 0.1, Epochs: 6000, Validation: new(0.0), Seed: seed, Threads: 1,
	})
	if err != nil {
		return nil, err
	}
	answers := make([]float64, len(at))
	for i, x := range at {
		p, err := m.Predict(map[string]any{"x": x})
		if err != nil {
			return nil, err
		}
		answers[i] = p.Value
	}
	return answers, nil
}

func approximation(ctx context.Context, s *Show, random *rand.Rand) error {
	widths := []float64{1, 2, 4, 6, 8, 16}
	x, y := grid(301)
	var fits []chart.Chart
	var errors []float64
	rows := [][]string{{"neurons", "root mean square error", "largest error"}}
	for _, width := range widths {
		answers, err := fitChirp(ctx, int(width), random.Uint64(), x)
		if err != nil {
			return err
		}
		var square, largest float64
		for i := range answers {
			square, largest = square+(answers[i]-y[i])*(answers[i]-y[i]), max(largest, math.Abs(answers[i]-y[i]))
		}
		errors = append(errors, math.Sqrt(square/float64(len(x))))
		rows = append(rows, cells("%g|%.3f|%.3f", width, errors[len(errors)-1], largest))
		fits = append(fits, chart.Chart{
			Title: fmt.Sprintf("A hidden layer of %g", width), X: chart.Axis{Label: "x", Max: 1}, Y: chart.Axis{Min: -1.2, Max: 1.2},
			Series: []chart.Series{{Name: "sin(6πx²)", Mark: chart.Dashes, Color: chart.Black, X: x, Y: y}, {Name: "the network", X: x, Y: answers}},
		})
	}
	s.Facts["widths"], s.Facts["rmse"] = widths, errors

	s.say("A network with one hidden layer is a sum of steps: Σ c·tanh(w·x + b). With enough of them it comes as close as one likes " +
		"to any continuous function on an interval. Here each width is trained on 128 points of sin(6πx²), and scored on 301.")
	const narrow = 2
	s.plot(fits[narrow])
	s.plot(fits[len(fits)-1])
	s.table(rows...)
	s.say("The theorem promises that good weights exist, not that training finds them, so the error need not fall at every step.")
	for i, fit := range fits {
		if i > narrow {
			earlier := chart.Series{Name: fmt.Sprint("a layer of ", widths[narrow]), Color: chart.Orange, X: x, Y: fits[narrow].Series[1].Y}
			fit.Series = []chart.Series{earlier, fit.Series[0], fit.Series[1]}
		}
		s.frame(fit, chart.Chart{
			Title: "The error by width", X: chart.Axis{Label: "hidden neurons", Log: true}, Y: chart.Axis{Label: "root mean square error", Log: true},
			Series: []chart.Series{
				{X: widths, Y: errors}, {Mark: chart.Dots, X: widths, Y: errors}, {Mark: chart.Rings, Color: chart.Orange, X: widths[i : i+1], Y: errors[i : i+1]},
			},
		})
	}
	return nil
}
