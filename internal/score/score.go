// Package score tallies a head's answers against the actual values, and names the results.
package score

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/model"
)

// The metrics' names.
const (
	ErrorRate        = "error_rate"
	Accuracy         = "accuracy"
	BalancedAccuracy = "balanced_accuracy"
	ExactMatch       = "exact_match"
	LogLoss          = "log_loss"
	AUC              = "auc"
	Precision        = "precision"
	Recall           = "recall"
	F1               = "f1"
	CalibrationError = "calibration_error"
	RMSE             = "rmse"
	MAE              = "mae"
	R2               = "r2"
	PinballLoss      = "pinball_loss"
	PoissonDeviance  = "poisson_deviance"
	Coverage         = "coverage"
	IntervalWidth    = "interval_width"
)

// Names lists every metric, in the order in which to show them.
var Names = []string{
	ErrorRate, Accuracy, BalancedAccuracy, ExactMatch, LogLoss, AUC, Precision, Recall, F1, CalibrationError,
	RMSE, MAE, R2, PinballLoss, PoissonDeviance, Coverage, IntervalWidth,
}

// A Tally accumulates the rows of one target.
type Tally interface {
	Add(Row)
	Result() Result
}

// A Row is one prediction beside the truth.
type Row struct {
	// Actual is the number, the class (negative if the model does not know it), or 0 or 1 for each label.
	Actual []float64
	// Answer is the head's activated row.
	Answer []float64
	// Interval holds the lower and upper bound, or nothing.
	Interval []float64
	Weight   float64
}

// Result is what a Tally found.
type Result struct {
	Figures
	// Rows and Linear, the score of the model's linear baseline, are left to a Tally's caller.
	Rows   int
	Linear map[string]float64
	// Baseline is the score of the head's constant answer.
	Baseline  map[string]float64
	Labels    []Label
	Confusion [][]float64
}

// Label is the score of one class or label against the rest.
type Label struct {
	Figures
	Support float64
}

// Figures are metrics by name. Each has either a finite value or the reason why it has none.
type Figures struct {
	Values    map[string]float64
	Undefined map[string]string
}

// New returns an empty tally. positive is the class that a binary target's precision, recall and F1 refer to.
func New(head *model.Head, positive int) Tally {
	switch head.Task {
	case model.Regression:
		return &numbers{head: head}
	case model.Multilabel:
		return newLabelSets(head)
	}
	return newClasses(head, positive)
}

// set returns a function that takes a metric's two results, so that a call can be passed straight to it.
func (f *Figures) set(name string) func(float64, error) {
	return func(value float64, err error) {
		if f.Values == nil {
			f.Values, f.Undefined = map[string]float64{}, map[string]string{}
		}
		switch {
		case err != nil:
			f.Undefined[name] = err.Error()
		case math.IsNaN(value) || math.IsInf(value, 0):
			f.Undefined[name] = "it is not finite"
		default:
			f.Values[name] = value
		}
	}
}

func likeliest(shares []float64) int { return slices.Index(shares, slices.Max(shares)) }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
