package perceptron

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/perceptron/perceptron/internal/fit"
)

// vary returns best with some settings drawn anew around the preset's. Those that given sets stay.
func vary(best, given Config, preset fit.Recipe, random *rand.Rand) Config {
	draw := func(free bool) bool { return random.Float64() < 0.35 && free }
	pick := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
	if draw(given.Hidden == nil) {
		best.Hidden = slices.Repeat([]int{int(pick(32, 64, 128, 192, 256))}, int(pick(1, 2, 3, 4)))
	}
	if draw(given.Activation == "") {
		best.Activation = []string{"relu", "silu", "gelu"}[random.IntN(3)]
	}
	if draw(given.LearningRate == 0) {
		best.LearningRate = twoDigits(preset.LearningRate * math.Pow(4, 2*random.Float64()-1))
	}
	if draw(given.Dropout == nil) {
		best.Dropout = new(pick(0, 0.05, 0.1, 0.2, 0.3))
	}
	if draw(given.WeightDecay == nil) {
		// Without a decay of its own, the preset's optimiser adds it to the gradient, where a little goes far.
		best.WeightDecay = new(twoDigits(max(preset.WeightDecay, 1e-4) * pick(0, 0.3, 1, 3, 10)))
	}
	if draw(given.BatchSize == 0) {
		best.BatchSize = max(int(float64(preset.BatchSize)*pick(0.5, 1, 2)), 1)
	}
	if draw(given.Epochs == 0) {
		best.Epochs = max(int(float64(preset.Epochs)*pick(0.5, 1, 2, 3)), 1)
	}
	return best
}

// twoDigits rounds a setting so that a person can type it.
func twoDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return rounded
}
