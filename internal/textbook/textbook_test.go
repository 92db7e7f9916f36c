package textbook

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
)

// job takes examples that are their inputs followed by their desired outputs.
func job(shape Shape, settings Settings, examples ...[]float32) Job {
	return Job{
		Shape: shape, Settings: settings, Start: shape.Random(settings.Seed), Examples: len(examples),
		Example: func(i int, x, desired []float32) float32 {
			copy(desired, examples[i][copy(x, examples[i]):])
			return 1
		},
	}
}

func xor(settings Settings) Job {
	shape := Shape{Inputs: 2, Hidden: []int{4}, Activation: graph.Sigmoid, Linear: []bool{false}}
	return job(shape, settings, []float32{-1, -1, 0}, []float32{-1, 1, 1}, []float32{1, -1, 1}, []float32{1, 1, 0})
}

func train(t *testing.T, j Job) (result *Result, steps []Step) {
	t.Helper()
	j.Trace = func(s Step) { steps = append(steps, s) }
	result, err := Train(t.Context(), j)
	if err != nil {
		t.Fatal(err)
	}
	return result, steps
}

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// With x = (1, 2) the hidden fields are 0 and ln 3, so the outputs are 1/2 and 3/4, with slopes 1/4 and 3/16.
// The output's field is 2·1/2 − 4·3/4 + 2 = 0, so y = 1/2, e = 1/2 and δ = 1/8. That sends back 1/4 and −1/2,
// which make the hidden δ 1/16 and −3/32. With η = 1/2, each Δw is half of δ times its input.
func TestOneStepWorkedByHand(t *testing.T) {
	shape := Shape{Inputs: 2, Hidden: []int{2}, Activation: graph.Sigmoid, Linear: []bool{false}}
	j, ln3 := job(shape, Settings{Rate: 0.5, Momentum: 0.9, Epochs: 1}, []float32{1, 2, 1}), math.Log(3)
	j.Start, j.TraceSteps = []Layer{
		{Weights: [][]float64{{1, -1}, {2, -1}}, Biases: []float64{1, ln3}},
		{Weights: [][]float64{{2, -4}}, Biases: []float64{2}},
	}, 1
	result, steps := train(t, j)
	flat := func(n Neuron) []float64 {
		return append([]float64{n.Field, n.Output, n.Error, n.Gradient}, n.Changes...)
	}
	near(t, "hidden 1", flat(steps[0].Layers[0][0]), 0, 0.5, 0.25, 1.0/16, 1.0/32, 1.0/32, 1.0/16)
	near(t, "hidden 2", flat(steps[0].Layers[0][1]), ln3, 0.75, -0.5, -3.0/32, -3.0/64, -3.0/64, -3.0/32)
	near(t, "output", flat(steps[0].Layers[1][0]), 0, 0.5, 0.5, 1.0/8, 1.0/16, 1.0/32, 3.0/64)
	near(t, "E", append(result.Errors, steps[0].Error), 0.125, 0.125)
	hidden, output := result.Layers[0], result.Layers[1]
	near(t, "hidden weights", slices.Concat(hidden.Weights...), 1+1.0/32, -1+1.0/16, 2-3.0/64, -1-3.0/32)
	near(t, "other weights", slices.Concat(hidden.Biases, output.Weights[0], output.Biases), 1+1.0/32, ln3-3.0/64, 2+1.0/32, -4+3.0/64, 2+1.0/16)
}

func TestEveryStepFollowsTheDeltaRule(t *testing.T) {
	shape := Shape{Inputs: 2, Hidden: []int{3, 2}, Activation: graph.Tanh, Linear: []bool{false, true, false}}
	settings := Settings{Rate: 0.3, Momentum: 0.8, RateDecay: 0.5, MomentumDecay: 2, Epochs: 4, Shuffle: true}
	j := job(shape, settings, []float32{1, 2, 1, -2, 0}, []float32{-1, 0, 0, 1, 1}, []float32{0, 1, 1, 0.5, 1})
	j.TraceSteps = 12
	_, steps := train(t, j)
	orders := map[[3]int]bool{}
	for n := 1; n < len(steps); n++ {
		before, step, done := steps[n-1], steps[n], float64(n/3)
		if n%3 == 2 {
			orders[[3]int{steps[n-2].Example, before.Example, step.Example}] = true
		}
		inputs := append([]float64{1}, step.Inputs...)
		for i, neurons := range step.Layers {
			outputs := []float64{1}
			for j, neuron := range neurons {
				old := before.Layers[i][j]
				for k, y := range inputs {
					near(t, "Δw", neuron.Changes[k:k+1], 0.8/(1+2*done)*old.Changes[k]+0.3/(1+done/2)*neuron.Gradient*y)
					near(t, "w", neuron.Weights[k:k+1], old.Weights[k]+old.Changes[k])
				}
				outputs = append(outputs, neuron.Output)
			}
			inputs = outputs
		}
	}
	if len(orders) < 2 {
		t.Errorf("four epochs took only the orders %v", orders)
	}
}

func TestStops(t *testing.T) {
	inputs, desired := []float64{-1, -1, -1, 1, 1, -1, 1, 1}, []float64{0, 1, 1, 0}
	for name, settings := range map[string]Settings{"change": {MinChange: 1e-7}, "gradient": {MinGradient: 2e-4}} {
		settings.Rate, settings.Momentum, settings.Epochs, settings.Shuffle = 1, 0.8, 20_000, true
		j := xor(settings)
		result, _ := train(t, j)
		if _, e := j.Run(result.Layers, inputs, desired); result.StopReason != Converged || e > 0.001 {
			t.Errorf("%s: %s after %d epochs, with the error %g", name, result.StopReason, len(result.Errors), e)
		}
	}
	if result, _ := train(t, xor(Settings{Rate: 1, Epochs: 7})); result.StopReason != fit.MaxEpochs || len(result.Errors) != 7 {
		t.Errorf("%s after %d epochs, in place of 7", result.StopReason, len(result.Errors))
	}

	ctx, cancel := context.WithCancel(t.Context())
	j := xor(Settings{Rate: 1, Epochs: 7})
	j.Progress = func(int, float64, func() []Layer) { cancel() }
	if result, err := Train(ctx, j); err != nil || result.StopReason != fit.Interrupted {
		t.Errorf("cancelled: %+v, %v", result, err)
	}
	j = job(Shape{Inputs: 1, Linear: []bool{true}}, Settings{Rate: 10, Epochs: 100}, []float32{3, 1})
	if _, err := Train(t.Context(), j); !errors.Is(err, fit.ErrDiverged) {
		t.Errorf("a rate of 10 gives %v", err)
	}
}

func TestStartingWeightsSuitTheFanIn(t *testing.T) {
	var sum, square float64
	for _, weights := range (Shape{Inputs: 99, Linear: make([]bool, 200)}).Random(1)[0].Weights {
		for _, w := range weights {
			sum, square = sum+w/(99*200), square+w*w/(99*200)
		}
	}
	if math.Abs(sum) > 0.003 || math.Abs(square-0.01) > 0.0003 {
		t.Errorf("the mean is %g and the variance %g, in place of 0 and 0.01", sum, square)
	}
}
