package fit

import (
	"cmp"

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
	r := tabular(rows)
	switch name {
	case "plain":
		r = plain(rows)
	case "fast":
		r.Members, r.Hidden, r.Waves = 2, []int{64, 64}, 8
		r.train(rows, 20, 600)
	case "best":
		r.Members = 16
	}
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
	r.train(rows, 60, 1000)
	r.Patience = r.Epochs / 3
	return r
}

func tabular(rows int) Recipe {
	r := Recipe{
		Encoding: encode.Options{Scaling: encode.Robust},
		Members:  4, Hidden: []int{128, 128, 128}, Activation: graph.SiLU, Dropout: 0.07,
		Waves: 16, WaveSpread: 1, WaveBoost: 2, ScaleBoost: 6,
		Optimizer: graph.AdamW, LearningRate: 0.006, Schedule: Plateau, Momentum: 0.9, Memory: 0.95,
		WeightDecay: 0.03, Smoothing: 0.05, Averaging: 0.99, Precision: Float32,
		BatchSize: 128, Shuffle: true, Validation: 0.1, Slack: 0.02,
	}
	if rows > 11_111 {
		r.BatchSize = 256
	}
	r.train(rows, 40, 1500)
	return r
}

// train sets the epochs, with more of them where the table is too short to give that many steps.
func (r *Recipe) train(rows, epochs, leastSteps int) {
	trainingRows := max(int(float64(rows)*(1-r.Validation)), 1)
	r.Epochs = max(epochs, ceilDiv(leastSteps, ceilDiv(trainingRows, r.BatchSize)))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
