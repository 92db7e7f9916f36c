package metric

import (
	"math"
	"slices"
)

const (
	calibrationBins = 10
	// leastProbability keeps the log loss of a certain and wrong prediction finite.
	leastProbability = 0x1p-52
)

// Probabilities scores predicted probabilities. The zero value is ready to use.
type Probabilities struct {
	logLoss Mean
	gaps    [calibrationBins]float64 // weighted sum of outcome - probability, by probability
}

// Add includes one row: its actual class, and the probability of each class.
func (p *Probabilities) Add(actual int, probabilities []float64, weight float64) {
	p.logLoss.Add(-math.Log(min(max(probabilities[actual], leastProbability), 1-leastProbability)), weight)

	class := 1
	if len(probabilities) != 2 {
		class = max(slices.Index(probabilities, slices.Max(probabilities)), 0)
	}
	gap := -probabilities[class]
	if class == actual {
		gap++
	}
	bin := int(math.Ceil(probabilities[class]*calibrationBins)) - 1
	p.gaps[min(max(bin, 0), calibrationBins-1)] += gap * weight
}

// LogLoss returns the mean of -log(probability of the actual class).
func (p *Probabilities) LogLoss() (float64, error) { return p.logLoss.Value() }

// CalibrationError returns the mean distance between probability and observed frequency, over ten bins of equal width.
// With two classes the probability is that of the second; with more, that of the likeliest.
func (p *Probabilities) CalibrationError() (float64, error) {
	sum := 0.0
	for _, gap := range p.gaps {
		sum += math.Abs(gap)
	}
	return ratio(sum, p.logLoss.weight, noRows)
}
