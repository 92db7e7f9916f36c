package perceptron

import (
	"cmp"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/train"
)

// network is the method of the multilayer perceptron.
type network struct{ *train.Network }

func (c Config) network() network {
	return network{&train.Network{
		Preset: c.Preset, Edit: c.override,
		KeepMembers: c.Members != 0, KeepEpochs: c.Epochs != 0, KeepValidation: c.Validation != nil,
	}}
}

// override puts the user's settings over a preset's.
func (c Config) override(r *fit.Recipe) {
	if c.Hidden != nil {
		r.Hidden = slices.Clone(c.Hidden)
	}
	r.Members = cmp.Or(c.Members, r.Members)
	r.Activation = cmp.Or(graph.Function(c.Activation), r.Activation)
	r.Optimizer = cmp.Or(graph.Method(c.Optimizer), r.Optimizer)
	r.Schedule = cmp.Or(fit.Schedule(c.Schedule), r.Schedule)
	r.LearningRate = cmp.Or(c.LearningRate, r.LearningRate)
	r.BatchSize = cmp.Or(c.BatchSize, r.BatchSize)
	r.Epochs = cmp.Or(c.Epochs, r.Epochs)
	r.Precision = cmp.Or(c.Precision, r.Precision)
	r.Momentum = *cmp.Or(c.Momentum, &r.Momentum)
	if r.Optimizer != graph.AdamW && r.Optimizer != graph.Shampoo {
		r.WeightDecay = 0 // added to the gradient, a preset's decay would flatten the network
	}
	r.WeightDecay = *cmp.Or(c.WeightDecay, &r.WeightDecay)
	r.Dropout = *cmp.Or(c.Dropout, &r.Dropout)
	r.Patience = *cmp.Or(c.Patience, &r.Patience)
	r.Shuffle = *cmp.Or(c.Shuffle, &r.Shuffle)
	r.Validation = *cmp.Or(c.Validation, &r.Validation)
	switch {
	case c.Scale == nil:
	case !*c.Scale:
		r.Encoding.Scaling = encode.None
	case r.Encoding.Scaling == encode.None:
		r.Encoding.Scaling = encode.Standard
	}
}

// withRecipe is the reverse of override.
func (c Config) withRecipe(r fit.Recipe) Config {
	c.Preset, c.Hidden, c.Members = r.Preset, append([]int{}, r.Hidden...), r.Members
	c.Activation, c.Optimizer, c.Schedule = string(r.Activation), string(r.Optimizer), string(r.Schedule)
	c.LearningRate, c.BatchSize, c.Epochs, c.Precision = r.LearningRate, r.BatchSize, r.Epochs, r.Precision
	c.Momentum, c.WeightDecay, c.Dropout, c.Patience = &r.Momentum, &r.WeightDecay, &r.Dropout, &r.Patience
	c.Shuffle, c.Scale = &r.Shuffle, new(r.Encoding.Scaling != encode.None)
	return c
}

func (network) record(t *Training, result *train.Result) {
	t.Settings = t.Settings.withRecipe(result.Details.(fit.Recipe))
}
