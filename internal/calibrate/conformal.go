package calibrate

import (
	"math"
	"slices"
)

// mostQuantiles makes every level that is a whole number of thousandths exact.
const mostQuantiles = 999

// Quantiles are the errors of held-out rows, in rising order. With n of them, the error of a new
// row from the same population is at most the k-th with probability k/(n+1).
type Quantiles []float64

// NewQuantiles sorts errors, and keeps at most 999 of them.
func NewQuantiles(errors []float64) Quantiles {
	sorted := slices.Clone(errors)
	slices.Sort(sorted)
	if len(sorted) <= mostQuantiles {
		return sorted
	}
	kept := make(Quantiles, mostQuantiles)
	for i := range kept {
		kept[i], _ = Quantiles(sorted).At(float64(i+1) / (mostQuantiles + 1))
	}
	return kept
}

// At returns the error that a new row stays within with probability level, and false if there were too few rows to tell.
func (q Quantiles) At(level float64) (float64, bool) {
	rank := math.Ceil(level*float64(len(q)+1) - 1e-9)
	if !(level > 0 && max(rank, 1) <= float64(len(q))) {
		return 0, false
	}
	return q[max(int(rank), 1)-1], true
}

// HighestLevel returns the highest level that At answers for.
func (q Quantiles) HighestLevel() float64 {
	return float64(len(q)) / float64(len(q)+1)
}
