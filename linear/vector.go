package linear

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// maxWeights bounds features times classes, so that one stray index cannot claim all memory.
const maxWeights = 1 << 26

// A Vector is one row's features. With nil Indices and some Values it is dense, and must be as wide as the model.
// Otherwise it is sparse: Values[i] belongs to feature Indices[i], in any order, and repeated indices add up. A new
// index widens a [Learner], up to 2²⁶ weights in all; a [Model] gives it no weight.
type Vector struct {
	Indices []int32
	Values  []float64
}

// A Row is a vector with its right answer.
type Row struct {
	X      Vector
	Class  int
	Weight float64 // scales the row's updates and its share of the error; 0 means 1
}

// Dense pairs each dense vector with its class. The rows share x's memory.
func Dense(x [][]float64, classes []int) ([]Row, error) {
	if len(x) != len(classes) {
		return nil, fmt.Errorf("linear: %d rows but %d classes", len(x), len(classes))
	}
	rows := make([]Row, len(x))
	for i := range rows {
		rows[i] = Row{X: Vector{Values: x[i]}, Class: classes[i]}
	}
	return rows, nil
}

// An InputError says where input is unusable. A place that is unknown, or does not apply, is -1.
type InputError struct {
	Row, Feature int
	Problem      string
}

func (e *InputError) Error() string {
	place := ""
	if e.Row >= 0 {
		place += fmt.Sprintf("row %d: ", e.Row)
	}
	if e.Feature >= 0 {
		place += fmt.Sprintf("feature %d: ", e.Feature)
	}
	return "linear: " + place + e.Problem
}

func badInput(feature int, format string, args ...any) *InputError {
	return &InputError{Row: -1, Feature: feature, Problem: fmt.Sprintf(format, args...)}
}

func (e *InputError) inRow(row int) error {
	e.Row = row
	return e
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !finite(v) })
}

func (x Vector) dense() bool { return x.Indices == nil && len(x.Values) > 0 }

func (x Vector) feature(i int) int {
	if x.Indices == nil {
		return i
	}
	return int(x.Indices[i])
}

// width checks x against a space of so many features (0: not known yet), and returns how many it takes to hold both.
func (x Vector) width(features int) (int, *InputError) {
	switch {
	case x.dense() && features > 0 && len(x.Values) != features:
		return 0, badInput(-1, "%d features, but %d are expected", len(x.Values), features)
	case !x.dense() && len(x.Indices) != len(x.Values):
		return 0, badInput(-1, "%d indices for %d values", len(x.Indices), len(x.Values))
	}
	for i, v := range x.Values {
		j := x.feature(i)
		if j < 0 {
			return 0, badInput(-1, "the index %d is negative", j)
		}
		if !finite(v) {
			return 0, badInput(j, "%v is not a finite number", v)
		}
		features = max(features, j+1)
	}
	return features, nil
}

// overflow blames the largest value for a result that is not finite.
func (x Vector) overflow() *InputError {
	feature, largest := -1, 0.0
	for i, v := range x.Values {
		if math.Abs(v) > math.Abs(largest) {
			feature, largest = x.feature(i), v
		}
	}
	return badInput(feature, "the arithmetic overflows at the value %g; scale the features or lower the rate", largest)
}

func rising(indices []int32) bool {
	for i := 1; i < len(indices); i++ {
		if indices[i-1] >= indices[i] {
			return false
		}
	}
	return true
}

// ordered returns x with strictly rising indices, copying it only if it must.
func (x Vector) ordered() Vector {
	if rising(x.Indices) {
		return x
	}
	order := make([]int, len(x.Indices))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x.Indices[a], x.Indices[b]) })
	var out Vector
	for _, i := range order {
		if last := len(out.Indices) - 1; last >= 0 && out.Indices[last] == x.Indices[i] {
			out.Values[last] += x.Values[i]
		} else {
			out.push(int(x.Indices[i]), x.Values[i])
		}
	}
	return out
}

// within returns x without the features from the given one on.
func (x Vector) within(features int) Vector {
	var out Vector
	for i, v := range x.Values {
		if j := x.feature(i); j < features {
			out.push(j, v)
		}
	}
	return out
}

// scatter writes a sparse vector into zeros, as far as they reach.
func (x Vector) scatter(dst []float64) {
	for i, j := range x.Indices {
		if int(j) < len(dst) {
			dst[j] = x.Values[i]
		}
	}
}

// erase undoes scatter.
func (x Vector) erase(dst []float64) {
	for _, j := range x.Indices {
		if int(j) < len(dst) {
			dst[j] = 0
		}
	}
}

func (x *Vector) push(feature int, value float64) {
	x.Indices = append(x.Indices, int32(feature))
	x.Values = append(x.Values, value)
}

func (x Vector) clone() Vector {
	return Vector{Indices: slices.Clone(x.Indices), Values: slices.Clone(x.Values)}
}
