// Package calibrate turns a scorer's errors on held-out rows into honest statements of its
// uncertainty: a bend and a temperature for probabilities, and conformal quantiles for intervals.
package calibrate

import (
	"math"
	"slices"
)

const (
	// priorStrength is the weight, in rows, of the belief that the temperature is 1.
	priorStrength = 2.0

	leastTemperature = 0.2
	mostTemperature  = 20.0
)

// Temperature returns the T for which softmax(logits/T) best predicts classes. Each row has width
// logits; weights may be nil. Few rows leave T near 1, and perfectly separated rows do not drive it to 0.
func Temperature(logits []float64, width int, classes []int32, weights []float64) float64 {
	// The objective is convex in the sharpness 1/T: Newton's method, kept inside a shrinking bracket.
	rows := heldOut{logits, width, classes, normalised(weights, len(classes))}
	low, high, sharpness := 1/mostTemperature, 1/leastTemperature, 1.0
	for range 50 {
		slope, curvature := rows.derivatives(sharpness)
		slope += priorStrength * (1 - 1/sharpness)
		curvature += priorStrength / (sharpness * sharpness)
		if slope > 0 {
			high = sharpness
		} else {
			low = sharpness
		}
		next := sharpness - slope/curvature
		if math.Abs(next-sharpness) < 1e-4*sharpness {
			break
		}
		if !(next > low && next < high) {
			next = (low + high) / 2
		}
		sharpness = next
	}
	return 1 / sharpness
}

type heldOut struct {
	logits  []float64
	width   int
	classes []int32
	weights []float64
}

// derivatives returns the first two derivatives of the summed log loss by the sharpness.
func (h heldOut) derivatives(sharpness float64) (slope, curvature float64) {
	for i, class := range h.classes {
		row := h.logits[i*h.width : (i+1)*h.width]
		top := slices.Max(row)
		var total, mean, square float64
		for _, logit := range row {
			z := logit - top
			p := Exp(sharpness * z)
			total, mean, square = total+p, mean+p*z, square+p*z*z
		}
		mean, square = mean/total, square/total
		slope += h.weights[i] * (mean - h.wanted(row, class, top))
		curvature += h.weights[i] * (square - mean*mean)
	}
	return slope, curvature
}

// wanted returns the mean of row - origin under the probabilities that a row of the class should get.
// As in Platt's method, n rows without a mistake show only that mistakes are rarer than about 1/n.
func (h heldOut) wanted(row []float64, class int32, origin float64) float64 {
	var sum float64
	for _, value := range row {
		sum += value - origin
	}
	doubt, actual := 1/float64(len(h.classes)+2), row[class]-origin
	return (1-doubt)*actual + doubt*(sum-actual)/float64(h.width-1)
}

// normalised returns n weights with a mean of 1.
func normalised(weights []float64, n int) []float64 {
	scaled := slices.Repeat([]float64{1}, n)
	var total float64
	for _, w := range weights {
		total += w
	}
	if total > 0 {
		for i, w := range weights {
			scaled[i] = w / total * float64(n)
		}
	}
	return scaled
}
