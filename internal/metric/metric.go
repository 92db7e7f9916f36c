// Package metric scores predictions against actual values.
//
// Each type is an accumulator: rows are added one at a time, each with a weight that is finite and not negative, and
// scores may be read at any point. All but Ranking and OneVsRest take constant memory. The definitions are those of
// scikit-learn, except that a score with no meaning is an Undefined error and never a stand-in such as 0.
package metric

// Undefined is the error of a score that has no value on the rows seen. Its text is the reason.
type Undefined string

func (u Undefined) Error() string { return string(u) }

const (
	noRows         Undefined = "there are no rows"
	oneClass       Undefined = "all rows are of one class"
	neverPredicted Undefined = "the class is never predicted"
	neverOccurs    Undefined = "no row is of the class"
	constantTarget Undefined = "the target has one value"
)

func ratio(part, whole float64, reason Undefined) (float64, error) {
	if whole == 0 {
		return 0, reason
	}
	return part / whole, nil
}

// Mean is a weighted mean. The zero value is ready to use.
type Mean struct{ sum, weight float64 }

// Add includes one value.
func (m *Mean) Add(value, weight float64) {
	if weight > 0 {
		m.sum += value * weight
		m.weight += weight
	}
}

// Value returns the mean.
func (m *Mean) Value() (float64, error) { return ratio(m.sum, m.weight, noRows) }
