package encode

import (
	"math"
	"slices"
	"testing"

	"github.com/perceptron/perceptron/table"
)

var nan = math.NaN()

type failer interface {
	Helper()
	Fatal(...any)
}

func newTable(t failer, columns ...*table.Column) *table.Table {
	t.Helper()
	data, err := table.New(columns...)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func names(data *table.Table) (list []string) {
	for _, c := range data.Columns() {
		list = append(list, c.Name())
	}
	return list
}

func fitAll(t failer, data *table.Table, options Options) *Encoder {
	t.Helper()
	e, err := Fit(data, nil, names(data), options)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func bind(t failer, e *Encoder, data *table.Table) *TableBinding {
	t.Helper()
	b, err := e.BindTable(data)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func encodeAll(t failer, e *Encoder, data *table.Table) (*Rows64, []Note) {
	t.Helper()
	var rows Rows64
	var notes Notes
	bind(t, e, data).Encode64(&rows, 0, data.Rows(), &notes)
	return &rows, notes.List()
}

// flat lays one row's three parts end to end.
func flat[F Float](layout Layout, rows *RowsOf[F], i int) []F {
	sparse := make([]F, layout.Sparse)
	if layout.Sparse > 0 {
		for k := rows.Offsets[i]; k < rows.Offsets[i+1]; k++ {
			sparse[rows.Indices[k]] += rows.Values[k]
		}
	}
	return slices.Concat(rows.Numbers[i*layout.Numbers:][:layout.Numbers], rows.Indicators[i*layout.Indicators:][:layout.Indicators], sparse)
}

// named returns one row's features that are not zero, by name.
func named(t *testing.T, e *Encoder, row map[string]any) map[string]float64 {
	t.Helper()
	var rows Rows64
	if err := e.EncodeMap64(&rows, row, nil); err != nil {
		t.Fatal(err)
	}
	values, result := flat(e.Layout(), &rows, 0), map[string]float64{}
	for _, feature := range e.Features() {
		if values[feature.Index] != 0 {
			result[feature.Name] = values[feature.Index]
		}
	}
	return result
}

func series[T any](n int, value func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

func expectClose(t *testing.T, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
