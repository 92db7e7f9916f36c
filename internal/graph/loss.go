package graph

import (
	"fmt"
	"math"
	"slices"
)

// LossKind is the name of a loss.
type LossKind string

// The losses. CrossEntropy takes a row of logits and the number of the true class. The others
// take a target for each output and add up their losses.
const (
	CrossEntropy LossKind = "cross-entropy"
	Logistic     LossKind = "logistic" // logits; targets of 0 or 1
	Squared      LossKind = "squared"
	Absolute     LossKind = "absolute"
	Huber        LossKind = "huber"
	Quantile     LossKind = "quantile"
	Poisson      LossKind = "poisson" // the output is the logarithm of the mean
)

// Loss measures how far a row's outputs are from its targets.
type Loss struct {
	Kind LossKind `json:"kind"`
	// Smoothing is the share of a label that CrossEntropy and Logistic spread over all classes.
	Smoothing float64 `json:"smoothing,omitempty"`
	// Delta is the error at which Huber turns from squared to linear.
	Delta float64 `json:"delta,omitempty"`
	// Quantile is the share of targets that should lie below the output.
	Quantile float64 `json:"quantile,omitempty"`
}

// TargetWidth returns how many targets go with a row of that many outputs.
func (l Loss) TargetWidth(outputs int) int {
	if l.Kind == CrossEntropy {
		return 1
	}
	return outputs
}

func (l Loss) check() error {
	switch {
	case !slices.Contains([]LossKind{CrossEntropy, Logistic, Squared, Absolute, Huber, Quantile, Poisson}, l.Kind):
		return fmt.Errorf("there is no loss %q", l.Kind)
	case !(l.Smoothing >= 0 && l.Smoothing < 1):
		return fmt.Errorf("label smoothing must be at least 0 and below 1, not %g", l.Smoothing)
	case l.Kind == Huber && !(l.Delta > 0):
		return fmt.Errorf("the Huber loss needs a positive delta, not %g", l.Delta)
	case l.Kind == Quantile && !(l.Quantile > 0 && l.Quantile < 1):
		return fmt.Errorf("the quantile must lie between 0 and 1, not %g", l.Quantile)
	}
	return nil
}

// Element returns the loss of one output and its derivative, for any kind but CrossEntropy.
func (l *Loss) Element(output, target float64) (loss, slope float64) {
	miss := output - target
	switch l.Kind {
	case Squared:
		return miss * miss, 2 * miss
	case Absolute:
		return math.Abs(miss), sign(miss)
	case Huber:
		slope = min(max(miss, -l.Delta), l.Delta)
		return slope * (miss - slope/2), slope
	case Quantile:
		slope = (sign(miss)+1)/2 - l.Quantile
		return slope * miss, slope
	case Poisson:
		mean := math.Exp(output)
		// The terms in the target alone make a perfect prediction score 0.
		loss = mean - target*output
		if target > 0 {
			loss += target*math.Log(target) - target
		}
		return loss, mean - target
	default:
		target += l.Smoothing * (0.5 - target)
		softplus := max(output, 0) + math.Log1p(math.Exp(-math.Abs(output)))
		return softplus - target*output, math.Exp(output-softplus) - target
	}
}

func sign(x float64) float64 {
	if x == 0 {
		return 0
	}
	return math.Copysign(1, x)
}

// Row returns the loss of one row and writes its derivatives to slopes.
func (l Loss) Row(slopes, outputs, targets []float64) (total float64) {
	if l.Kind != CrossEntropy {
		for j, output := range outputs {
			var loss float64
			loss, slopes[j] = l.Element(output, targets[j])
			total += loss
		}
		return total
	}
	largest, sum := slices.Max(outputs), 0.0
	for _, logit := range outputs {
		sum += math.Exp(logit - largest)
	}
	for class, logit := range outputs {
		share := l.Smoothing / float64(len(outputs))
		if class == int(targets[0]) {
			share += 1 - l.Smoothing
		}
		logProbability := logit - largest - math.Log(sum)
		total -= share * logProbability
		slopes[class] = math.Exp(logProbability) - share
	}
	return total
}
