package demo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/textbook"
	"github.com/perceptron/perceptron/linear"
)

func xorRows() []linear.Row {
	return []linear.Row{point(0, 0, false), point(0, 1, true), point(1, 0, true), point(1, 1, false)}
}

// xorJob is backpropagation on XOR, through one hidden layer.
func xorJob(hidden int, random *rand.Rand) textbook.Job {
	rows, shape := xorRows(), textbook.Shape{Inputs: 2, Hidden: []int{hidden}, Activation: graph.Sigmoid, Linear: []bool{false}}
	return textbook.Job{
		Shape: shape, Start: shape.Random(random.Uint64()), Examples: len(rows),
		Settings: textbook.Settings{Rate: 0.5, Momentum: 0.9, Epochs: 600},
		Example: func(i int, x, desired []float32) float32 {
			i = (i + 2) % len(rows) // (0, 0) would make a dull first step
			x[0], x[1], desired[0] = float32(rows[i].X.Values[0]), float32(rows[i].X.Values[1]), float32(rows[i].Class)
			return 1
		},
	}
}

var xorInputs, xorDesired = []float64{0, 0, 0, 1, 1, 0, 1, 1}, []float64{0, 1, 1, 0}

// A solution is a network's way to XOR.
type solution struct {
	textbook.Shape
	starts  int
	history [][]textbook.Layer // after each epoch
	errors  []float64
	first   textbook.Step
}

// solveXOR starts again until it gets past the local minima, in which so small a network often ends.
func solveXOR(ctx context.Context, hidden int, random *rand.Rand) (*solution, error) {
	for starts := 1; starts <= 100; starts++ {
		job := xorJob(hidden, random)
		s := &solution{Shape: job.Shape, starts: starts}
		job.Progress = func(_ int, _ float64, layers func() []textbook.Layer) { s.history = append(s.history, layers()) }
		job.Trace, job.TraceSteps = func(step textbook.Step) { s.first = step }, 1
		result, err := textbook.Train(ctx, job)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if s.errors = result.Errors; s.errors[len(s.errors)-1] < 0.005 {
			return s, nil
		}
	}
	return nil, errors.New("no start led to a solution; try another seed")
}

func xor(ctx context.Context, s *Show, random *rand.Rand) error {
	rows := xorRows()
	learner, err := linear.New(halfRate)
	if err != nil {
		return err
	}
	result, err := learner.Fit(ctx, rows, linear.FitOptions{})
	if err != nil {
		return err
	}
	w := lineOf(learner.Model())
	s.say("XOR is true where just one of its inputs is. On its four rows the perceptron stops with %q: after epoch %d its weights are %v, "+
		"as they were after epoch %d, with %d rows wrong.", result.Stop, result.Epochs, w, result.Epochs-result.Period, w.mistakes(rows))
	proof, err := xorCertificate(ctx, s, rows)
	if err != nil {
		return err
	}
	solved, err := solveXOR(ctx, 2, random)
	if err != nil {
		return err
	}
	last := len(solved.history) - 1
	layers := solved.history[last]
	outputs, _ := solved.Run(layers, xorInputs, xorDesired)
	s.Facts["stop_reason"], s.Facts["outputs"] = result.Stop, outputs
	s.say("Two hidden neurons move the rows to where a line does part them. Backpropagation found these in %d epochs, from random start number %d:",
		last+1, solved.starts)
	table := [][]string{{"x1", "x2", "h1", "h2", "output", "XOR"}}
	for i, row := range rows {
		x := row.X.Values
		h1, h2 := hiddenOutputs(layers, x[0], x[1])
		table = append(table, cells("%g|%g|%.3f|%.3f|%.3f|%d", x[0], x[1], h1, h2, outputs[i], row.Class))
	}
	s.table(table...)
	boundary, _ := networkCharts(rows, layers, "The network's boundary")
	s.plot(boundary)
	for _, epoch := range moments(last) {
		boundary, hidden := networkCharts(rows, solved.history[epoch], fmt.Sprintf("A 2-2-1 network after epoch %d", epoch+1))
		s.frame(proof, boundary, hidden)
	}
	return nil
}

func xorCertificate(ctx context.Context, s *Show, rows []linear.Row) (chart.Chart, error) {
	separation, err := linear.Separate(ctx, rows)
	if err != nil {
		return chart.Chart{}, err
	}
	hulls := []chart.Series{{Mark: chart.Dashes}, {Mark: chart.Dashes, Color: chart.Orange}}
	var means [2][2]float64
	var sums [2]string
	for _, share := range separation.Certificate {
		x, class := rows[share.Row].X.Values, rows[share.Row].Class
		means[class][0] += share.Weight * x[0]
		means[class][1] += share.Weight * x[1]
		sums[class] += fmt.Sprintf(" + %g·(%g, %g)", share.Weight, x[0], x[1])
		hulls[class].X, hulls[class].Y = append(hulls[class].X, x[0]), append(hulls[class].Y, x[1])
	}
	s.Facts["verdict"] = separation.Verdict
	s.say("No other weights could do better. The verdict is %q, and its certificate is one point that is a mean of each class:", separation.Verdict)
	s.show(fmt.Sprintf("  d = −1:%s = (%g, %g)\n  d = +1:%s = (%g, %g)", sums[0][2:], means[0][0], means[0][1], sums[1][2:], means[1][0], means[1][1]))
	c := plane("The classes' convex hulls meet", rows, -0.3, 1.3, nil)
	c.Series = append(c.Series, hulls[0], hulls[1], chart.Series{Name: "in both", Mark: chart.Rings, Color: chart.Black, X: means[0][:1], Y: means[0][1:]})
	s.plot(c)
	s.say("A mean of rows lies on their side of any line, and that point cannot lie on both sides.")
	return c, nil
}

func neuronLine(layer textbook.Layer, neuron int) line {
	return line{layer.Weights[neuron][0], layer.Weights[neuron][1], layer.Biases[neuron]}
}

func hiddenOutputs(layers []textbook.Layer, x, y float64) (h1, h2 float64) {
	sigmoid := func(neuron int) float64 { return 1 / (1 + math.Exp(-neuronLine(layers[0], neuron).at(x, y))) }
	return sigmoid(0), sigmoid(1)
}

// networkCharts draws a 2-2-1 network's boundary among its inputs, and among its hidden outputs.
func networkCharts(rows []linear.Row, layers []textbook.Layer, title string) (boundary, hidden chart.Chart) {
	output := neuronLine(layers[1], 0)
	var moved []linear.Row
	for _, row := range rows {
		h1, h2 := hiddenOutputs(layers, row.X.Values[0], row.X.Values[1])
		moved = append(moved, point(h1, h2, row.Class == 1))
	}
	hidden = plane("The rows as the output neuron sees them", moved, -0.1, 1.1, output.at)
	hidden.X.Label, hidden.Y.Label = "h1", "h2"
	return plane(title, rows, -0.3, 1.3, func(x, y float64) float64 { return output.at(hiddenOutputs(layers, x, y)) }), hidden
}
