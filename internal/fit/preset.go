package fit

import (
	"cmp"
	"math"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
)

// Presets lists the names that Preset takes.
var Presets = []string{"default", "fast", "best", "plain"}

// Preset returns the named recipe, or the default one for "", for a table of that many rows.
func Preset(name string, rows int) (Recipe, error) {
	name = cmp.Or(name, Presets[0])
	if problem := oneOf("Preset", name, Presets); problem != nil {
		return Recipe{}, problem
	}
	r := map[string]func(rows int) Recipe{"default": tabular, "fast": fast, "best": best, "plain": plain}[name](rows)
	r.Preset = name
	return r, nil
}

func plain(rows int) Recipe {
	r := Recipe{
		Encoding: encode.Options{Scaling: encode.Standard},
		Members:  1, Hidden: []int{128, 128}, Activation: graph.ReLU,
		Optimizer: graph.Adam, LearningRate: 0.003, Schedule: Cosine, Momentum: 0.9, Memory: 0.999, Precision: Float32,
		BatchSize: 128, Shuffle: true, Validation: 0.1,
	}
	// A long table gets fewer than 60 epochs, or it would overfit, and stop early, before the rate has fallen.
	r.Epochs = max(10, r.epochsFor(rows, 1000), min(60, r.epochsFor(rows, 5000)))
	r.Patience = max(20, r.Epochs/3)
	return r
}

func tabular(rows int) Recipe {
	r := Recipe{
		Encoding: encode.Options{Scaling: encode.Robust, Ranks: true},
		Members:  8, Blended: true,
		Variants: []Variant{
			{Activation: graph.GELU, WaveSpread: 0.5, Freedom: 0.5},
			{Activation: graph.ReLU, WaveSpread: 1},
			{Activation: graph.SiLU, WaveSpread: 1, Gated: true, Freedom: 0.85},
			{Activation: graph.ReLU},
		},
		Hidden: []int{128, 128, 128}, Dropout: 0.05, Waves: 16, WaveBoost: 1.5, ScaleBoost: 6, EmbeddingBoost: 3,
		Optimizer: graph.Shampoo, LearningRate: 0.013, Schedule: Plateau, Momentum: 0.9, Memory: 0.95,
		WeightDecay: 0.15, Smoothing: 0.01, Averaging: 0.97, Precision: Float32,
		BatchSize: 256, Shuffle: true, Validation: 0.1, Slack: 0.02,
	}
	r.pace(rows, 1)
	return r
}

func fast(rows int) Recipe {
	r := tabular(rows)
	r.Members, r.Blended, r.Hidden, r.Waves, r.Dropout = 2, false, []int{64, 64}, 8, 0
	r.Variants = []Variant{{Activation: graph.SiLU, WaveSpread: 1}, {Activation: graph.ReLU, WaveSpread: 1}}
	r.LearningRate, r.WaveBoost, r.WeightDecay, r.Averaging = 0.022, 2, 0.1, 0.9
	r.pace(rows, 0.55)
	return r
}

func best(rows int) Recipe {
	r := tabular(rows)
	r.Variants = append(r.Variants, Variant{Activation: graph.GELU, WaveSpread: 3}, Variant{Activation: graph.GELU, Gated: true, Freedom: 0.85})
	r.Members = 5 * len(r.Variants)
	r.pace(rows, 1.4)
	return r
}

// pace sets the batch and the epochs: 100 on a tiny table, then what 400 steps need, and on a long table
// fewer as the square root of its rows grows, down to 5. An effort of 1 is the default preset's.
func (r *Recipe) pace(rows int, effort float64) {
	if rows > 9000 {
		r.BatchSize = 512
	}
	long := max(20*math.Sqrt(11_000/float64(max(rows, 9000))), 5)
	short := float64(min(r.epochsFor(rows, 400), 100))
	r.Epochs = int(math.Round(effort * max(long, short)))
}

// epochsFor returns the epochs that give at least that many steps.
func (r *Recipe) epochsFor(rows, steps int) int {
	trainingRows := max(int(float64(rows)*(1-r.Validation)), 1)
	return ceilDiv(steps, ceilDiv(trainingRows, r.BatchSize))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
