package suite

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Ratios holds one model's figures over another's, table by table.
type Ratios struct{ Error, LogLoss, Seconds []float64 }

// Add adds a table.
func (r *Ratios) Add(ours, theirs Score) {
	r.Error, r.Seconds = append(r.Error, ours.Error/theirs.Error), append(r.Seconds, ours.Seconds/theirs.Seconds)
	if !math.IsNaN(ours.LogLoss) {
		r.LogLoss = append(r.LogLoss, ours.LogLoss/theirs.LogLoss)
	}
}

// Wins counts the tables with less error.
func (r *Ratios) Wins() (n int) {
	for _, ratio := range r.Error {
		if ratio < 1 {
			n++
		}
	}
	return n
}

// Mean is the geometric mean.
func Mean(ratios []float64) float64 { return stat.GeometricMean(ratios, nil) }

// Median takes the mean of the middle two of an even number.
func Median(ratios []float64) float64 {
	sorted := slices.Sorted(slices.Values(ratios))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
