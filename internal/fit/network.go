package fit

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/block"
	"github.com/perceptron/perceptron/internal/graph"
)

// blueprint is a graph of the recipe's network, with how each parameter starts and learns.
type blueprint struct {
	*graph.Graph
	job                         *Job
	numbers, indicators, sparse graph.Value
	starts                      []func(weights []float32, random *rand.Rand) // by parameter
	tuning                      map[string]graph.Tuning
}

func newBlueprint(job *Job) *blueprint {
	b := &blueprint{
		Graph: &graph.Graph{}, job: job, tuning: map[string]graph.Tuning{},
		numbers: graph.None, indicators: graph.None, sparse: graph.None,
	}
	if n := job.Layout.Numbers; n > 0 {
		b.numbers = b.Input("numbers", graph.Rows, n)
	}
	if n := job.Layout.Indicators; n > 0 {
		b.indicators = b.Input("indicators", graph.Rows, n)
	}
	if n := job.Layout.Sparse; n > 0 {
		b.sparse = b.SparseInput("sparse", n)
	}
	return b
}

// network adds one member, with a prefix on its parameters' names, and returns its outputs.
func (b *blueprint) network(prefix string, member int, dropout float64) graph.Value {
	variant, hidden := b.job.Recipe.variant(member), b.job.Recipe.Hidden
	decay := b.job.Recipe.WeightDecay * (1 - variant.Freedom)
	return block.MLP{
		Hidden: hidden, Outputs: b.job.outputs(), Activation: variant.Activation, Dropout: dropout * (1 - variant.Freedom),
		Declare: func(layer int, dense, sparse graph.Value, width int) block.Dense {
			if layer == len(hidden) {
				return b.layer(prefix+"output", dense, sparse, width, decay, false)
			}
			return b.layer(fmt.Sprintf("%shidden%d", prefix, layer), dense, sparse, width, decay, true)
		},
		Gate: func(layer int, dense graph.Value, width int) (block.Dense, bool) {
			if layer != 1 || !variant.Gated {
				return block.Dense{}, false
			}
			return b.layer(prefix+"gate", dense, graph.None, width, decay, true), true
		},
	}.Apply(b.Graph, b.features(prefix, variant), b.sparse)
}

// features returns the dense inputs of the first layer, or None if there are none.
func (b *blueprint) features(prefix string, variant Variant) graph.Value {
	recipe, layout := &b.job.Recipe, b.job.Layout
	deep, firstRank := len(recipe.Hidden) > 0, layout.Numbers-layout.Ranks
	var parts []graph.Value
	if b.numbers != graph.None {
		parts = append(parts, b.Columns(b.numbers, 0, firstRank))
	}
	if deep && layout.Ranks > 0 && recipe.Waves > 0 && variant.WaveSpread > 0 {
		waves := b.parameter(prefix+"waves", graph.Tuning{Boost: recipe.WaveBoost}, startWaves(recipe.Waves, variant.WaveSpread),
			layout.Ranks, recipe.Waves, graph.WaveSize)
		parts = append(parts, b.Apply(graph.Periodic{}, b.Columns(b.numbers, firstRank, layout.Numbers), waves))
	}
	if b.indicators != graph.None {
		parts = append(parts, b.indicators)
	}
	if len(parts) == 0 {
		return graph.None
	}
	x := b.Concat(parts...)
	if deep && recipe.ScaleBoost > 0 {
		x = b.Mul(x, b.parameter(prefix+"scale", graph.Tuning{Boost: recipe.ScaleBoost}, constant(1), b.Shape(x).Width()))
	}
	return x
}

// sparseBound is small, so that a feature seen in few rows stays near the zero of an unseen one.
const sparseBound = 0.05

// whitenedBoost is how much higher a rate a whitened matrix bears.
const whitenedBoost = 2

// layer adds the parameters of a dense layer, of whose inputs either may be None.
func (b *blueprint) layer(name string, dense, sparse graph.Value, width int, decay float64, hidden bool) block.Dense {
	recipe := &b.job.Recipe
	tuning := graph.Tuning{Decay: decay}
	if hidden && recipe.Optimizer == graph.Shampoo {
		tuning.Whiten, tuning.Boost = true, whitenedBoost
	}
	layer := block.Dense{Weight: graph.None, Embedding: graph.None}
	if dense != graph.None {
		fanIn := b.Shape(dense).Width()
		layer.Weight = b.parameter(name+".weight", tuning, uniform(math.Sqrt(3/float64(fanIn))), fanIn, width)
	}
	if sparse != graph.None {
		tuning = graph.Tuning{Decay: decay / max(recipe.EmbeddingBoost, 1), Boost: recipe.EmbeddingBoost}
		layer.Embedding = b.parameter(name+".embedding", tuning, uniform(sparseBound), b.job.Layout.Sparse, width)
	}
	layer.Bias = b.parameter(name+".bias", graph.Tuning{}, constant(0), width)
	return layer
}

func (b *blueprint) sum(terms []graph.Value) graph.Value {
	total := terms[0]
	for _, term := range terms[1:] {
		total = b.Add(total, term)
	}
	return total
}

// loss adds the inputs "targets" and "weights", and the sum of the heads' losses.
func (b *blueprint) loss(outputs graph.Value, smoothing float64) graph.Value {
	targets, weights := b.Input("targets", graph.Rows, b.job.targets()), b.Input("weights", graph.Rows, 1)
	var losses []graph.Value
	output, target := 0, 0
	for _, head := range b.job.Heads {
		loss := head.Loss
		loss.Smoothing = smoothing
		outputEnd, targetEnd := output+head.Width, target+loss.TargetWidth(head.Width)
		losses = append(losses, b.MeanLoss(loss, b.Columns(outputs, output, outputEnd), b.Columns(targets, target, targetEnd), weights))
		output, target = outputEnd, targetEnd
	}
	return b.sum(losses)
}

func (b *blueprint) parameter(name string, tuning graph.Tuning, start func([]float32, *rand.Rand), shape ...int) graph.Value {
	b.tuning[name], b.starts = tuning, append(b.starts, start)
	return b.Weights(name, shape...)
}

func (b *blueprint) startingWeights(random *rand.Rand) []float32 {
	weights := b.NewWeights()
	for i, p := range b.Parameters() {
		b.starts[i](p.In(weights), random)
	}
	return weights
}

func constant(value float32) func([]float32, *rand.Rand) {
	return func(weights []float32, _ *rand.Rand) { fill(weights, value) }
}

func uniform(bound float64) func([]float32, *rand.Rand) {
	return func(weights []float32, random *rand.Rand) {
		for i := range weights {
			weights[i] = float32(bound * (2*random.Float64() - 1))
		}
	}
}

func startWaves(waves int, spread float64) func([]float32, *rand.Rand) {
	return func(weights []float32, random *rand.Rand) {
		for wave := weights; len(wave) > 0; wave = wave[graph.WaveSize:] {
			wave[0] = float32(spread * random.NormFloat64())
			uniform(math.Pi)(wave[1:2], random)
			uniform(1/math.Sqrt(float64(waves)))(wave[2:graph.WaveSize], random)
		}
	}
}

// prefix starts the names of a member's parameters in the ensemble.
func (j *Job) prefix(member int) string {
	if len(j.Members) == 1 {
		return ""
	}
	return fmt.Sprintf("member%d.", member)
}

// ensemble returns the forward graph that sums each member's outputs times its share.
func ensemble(job *Job, members [][]float32, shares []float64) (graph.Network, error) {
	b := newBlueprint(job)
	var outputs []graph.Value
	for i, share := range shares {
		if outputs = append(outputs, b.network(job.prefix(i), i, 0)); len(members) > 1 {
			outputs[i] = b.Scale(outputs[i], share)
		}
	}
	b.SetOutputs(b.sum(outputs))
	// A member's parameters lie in the ensemble as they did alone, one member after another.
	weights, offset := b.NewWeights(), 0
	for _, member := range members {
		offset += copy(weights[offset:], member)
	}
	return graph.Network{Graph: b.Graph, Weights: weights}, b.Err()
}
