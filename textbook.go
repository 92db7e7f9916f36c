package perceptron

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/textbook"
	"github.com/perceptron/perceptron/internal/train"
)

const textbookPreset = "textbook"

// A Step is all that the textbook network or the perceptron computed for one row.
// The perceptron is one neuron with y = sign(v), whose δ is its e.
type Step struct {
	Number int `json:"number"` // from 1
	Epoch  int `json:"epoch"`  // from 1
	Row    int `json:"row"`    // of the table, from 1

	Rate     float64 `json:"rate"`     // η
	Momentum float64 `json:"momentum"` // α

	Features []string  `json:"features"`
	Inputs   []float64 `json:"inputs"`  // x: one for each feature, after any scaling
	Desired  []float64 `json:"desired"` // d: one for each output neuron
	Error    float64   `json:"error"`   // E = ½ Σ e² over the output neurons, times the row's weight

	Layers [][]Neuron `json:"layers"`
}

// A Neuron is one neuron in a [Step].
type Neuron struct {
	Field  float64 `json:"field"`  // the induced local field v
	Output float64 `json:"output"` // y = φ(v)
	// Error is e = −∂E/∂y: d − y at an output, and Σ δ·w over the next layer elsewhere.
	Error    float64 `json:"error"`
	Gradient float64 `json:"gradient"` // the local gradient δ = e·φ′(v)
	// Weights are those before the step, and Changes their Δw. The bias is the first of each.
	Weights []float64 `json:"weights"`
	Changes []float64 `json:"changes"`
}

// backpropagation is the method of the preset textbook.
type backpropagation struct{ *train.Textbook }

func (c Config) withTextbookDefaults() Config {
	if c.Hidden == nil && len(c.Init) > 0 {
		c.Hidden = []int{}
		for _, layer := range c.Init[:len(c.Init)-1] {
			c.Hidden = append(c.Hidden, len(layer.Weights))
		}
	} else if c.Hidden == nil {
		c.Hidden = []int{10}
	}
	c.Activation, c.LearningRate, c.Momentum = cmp.Or(c.Activation, string(graph.Sigmoid)), cmp.Or(c.LearningRate, 0.1), cmp.Or(c.Momentum, new(0.5))
	c.Shuffle, c.Scale = cmp.Or(c.Shuffle, new(true)), cmp.Or(c.Scale, new(c.Init == nil))
	return c
}

func (c Config) backpropagation() (method, error) {
	const mostLayers, mostWidth = 256, 1 << 16
	c = c.withTextbookDefaults()
	var activations []string
	for _, f := range graph.Functions {
		activations = append(activations, string(f))
	}
	err := firstProblem(
		c.onlyUses("the preset textbook", "Preset", "Hidden", "Activation", "Momentum", "Optimizer", "BatchSize", "Members",
			"Init", "RateDecay", "MomentumDecay", "MinChange", "MinGradient", "Trace"),
		require("Optimizer", c.Optimizer == "" || c.Optimizer == string(graph.SGD), "the preset textbook is sgd; plain takes others"),
		require("BatchSize", c.BatchSize == 0 || c.BatchSize == 1, "the preset textbook makes an update for each row; plain takes batches"),
		require("Members", c.Members == 0 || c.Members == 1, "the preset textbook is one network"),
		require("Hidden", len(c.Hidden) <= mostLayers && !slices.ContainsFunc(c.Hidden, func(n int) bool { return n < 1 || n > mostWidth }),
			"there may be up to %d layers, each of 1 to %d neurons", mostLayers, mostWidth),
		oneOf("Activation", c.Activation, activations),
		require("Epochs", c.Epochs >= 0, "must be 1 or more, not %d", c.Epochs),
		require("Momentum", *c.Momentum >= 0 && *c.Momentum < 1, "must be at least 0 and below 1, not %g", *c.Momentum),
		nonNegative("LearningRate", c.LearningRate), nonNegative("RateDecay", c.RateDecay), nonNegative("MomentumDecay", c.MomentumDecay),
		nonNegative("MinChange", c.MinChange), nonNegative("MinGradient", c.MinGradient),
		c.checkInit(),
	)
	t := &train.Textbook{
		Settings: textbook.Settings{
			Rate: c.LearningRate, Momentum: *c.Momentum, RateDecay: c.RateDecay, MomentumDecay: c.MomentumDecay,
			MinChange: c.MinChange, MinGradient: c.MinGradient, Epochs: c.Epochs, Shuffle: *c.Shuffle,
		},
		Hidden: c.Hidden, Activation: graph.Function(c.Activation), Start: privateLayers(c.Init),
		Scale: *c.Scale, Validation: deref(c.Validation),
	}
	if c.Validation == nil && c.Group+c.Time != "" {
		t.Validation = 0.1
	}
	if c.Trace != nil {
		t.Trace, t.TraceSteps = c.tracer()
	}
	return backpropagation{t}, err
}

func (c Config) tracer() (trace train.Tracer, steps int) {
	return func(step textbook.Step, features []encode.Feature) { c.Trace(newStep(step, features)) }, cmp.Or(c.TraceSteps, 4)
}

func newStep(s textbook.Step, features []encode.Feature) Step {
	step := Step{
		Number: s.Number, Epoch: s.Epoch, Row: s.Example + 1, Rate: s.Rate, Momentum: s.Momentum,
		Features: featureNames(features), Inputs: s.Inputs, Desired: s.Desired, Error: s.Error, Layers: make([][]Neuron, len(s.Layers)),
	}
	for i, neurons := range s.Layers {
		for _, n := range neurons {
			step.Layers[i] = append(step.Layers[i], Neuron(n))
		}
	}
	return step
}

func (backpropagation) record(t *Training, result *train.Result) {
	t.Settings = t.Settings.withTextbookDefaults()
	t.Settings.Epochs = result.Details.(int)
}
