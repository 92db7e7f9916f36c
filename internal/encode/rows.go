// Package encode turns the columns of a table into the inputs of a model.
//
// An Encoder is fitted once, on training rows, and never changes afterwards. It is stored in the model file as JSON,
// and any number of goroutines may use it at once. A row's encoding never depends on another row.
package encode

// Layout gives the widths of the three parts of an encoded row. Any of them may be zero.
type Layout struct {
	Numbers    int `json:"numbers"`    // scaled numbers, dates among them
	Indicators int `json:"indicators"` // one-hot levels, missing flags and other inputs that are 0 or 1
	Sparse     int `json:"sparse"`     // distinct sparse features: large categories, n-grams, LIBSVM features
}

// Width is the number of features in all three parts.
func (l Layout) Width() int { return l.Numbers + l.Indicators + l.Sparse }

// Rows holds encoded rows in row-major order.
type Rows struct {
	N          int
	Numbers    []float32 // N x Layout.Numbers
	Indicators []float32 // N x Layout.Indicators

	// The sparse features of row i are Indices[Offsets[i]:Offsets[i+1]], each in [0, Layout.Sparse), and the Values
	// beside them. Offsets is nil when Layout.Sparse is zero.
	Offsets []int32
	Indices []int32
	Values  []float32
}
