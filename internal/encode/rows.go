package encode

// Layout gives the widths of the three parts of an encoded row. Any of them may be zero.
type Layout struct {
	Numbers    int `json:"numbers"`    // scaled numbers, dates among them
	Indicators int `json:"indicators"` // one-hot levels, missing flags and other inputs that are 0 or 1
	Sparse     int `json:"sparse"`     // distinct sparse features: large categories, n-grams, LIBSVM features

	Ranks int `json:"ranks,omitempty"` // how many of the Numbers, at their end, are ranks
}

// Width is the number of features in all three parts.
func (l Layout) Width() int { return l.Numbers + l.Indicators + l.Sparse }

func (l Layout) plus(other Layout) Layout {
	return Layout{l.Numbers + other.Numbers, l.Indicators + other.Indicators, l.Sparse + other.Sparse, l.Ranks + other.Ranks}
}

// Float is the type of an encoded value.
type Float interface{ float32 | float64 }

// RowsOf holds encoded rows in row-major order. Encoding overwrites it, and allocates only a slice that lacks the
// capacity, so its slices may be a caller's own.
type RowsOf[F Float] struct {
	N          int
	Numbers    []F // N x Layout.Numbers
	Indicators []F // N x Layout.Indicators

	// The sparse features of row i are Indices[Offsets[i]:Offsets[i+1]], which ascend within [0, Layout.Sparse), and
	// the Values beside them. Offsets is nil when Layout.Sparse is zero.
	Offsets []int32
	Indices []int32
	Values  []F
}

// Rows are the inputs of a network.
type Rows = RowsOf[float32]

// Rows64 are the inputs of the perceptron family.
type Rows64 = RowsOf[float64]

// reset makes room for n rows, with no indicator set and no sparse feature. The numbers are left to be overwritten.
func (r *RowsOf[F]) reset(layout Layout, n int) {
	r.N = n
	r.Numbers = resized(r.Numbers, n*layout.Numbers)
	r.Indicators = resized(r.Indicators, n*layout.Indicators)
	clear(r.Indicators)
	r.Indices, r.Values = r.Indices[:0], r.Values[:0]
	if layout.Sparse == 0 {
		r.Offsets = nil
	} else {
		r.Offsets = resized(r.Offsets, n+1)[:1]
		r.Offsets[0] = 0
	}
}

func (r *RowsOf[F]) addSparse(index int, value F) {
	r.Indices = append(r.Indices, int32(index))
	r.Values = append(r.Values, value)
}

func (r *RowsOf[F]) endSparseRow() {
	if r.Offsets != nil {
		r.Offsets = append(r.Offsets, int32(len(r.Indices)))
	}
}

func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// output is one row of a RowsOf while it is being written.
type output[F Float] struct {
	rows                *RowsOf[F]
	numbers, indicators []F
	notes               *Notes
}

func (r *RowsOf[F]) output(layout Layout, row int, notes *Notes) output[F] {
	return output[F]{r, r.Numbers[row*layout.Numbers:], r.Indicators[row*layout.Indicators:], notes}
}

// largest bounds the size of an encoded value, far enough below overflow that its square and sums of products are finite.
func largest[F Float]() float64 {
	if _, single := any(F(0)).(float32); single {
		return 1e12
	}
	return 1e140
}
