package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readCSV(text string) *table.Table {
	return must(table.Read(strings.NewReader(text), table.Options{}))
}

// makeCSV returns a file whose rows are the values that row returns.
func makeCSV(header string, rows int, seed uint64, row func(i int, r *rand.Rand) []any) string {
	var b strings.Builder
	b.WriteString(header)
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range rows {
		separator := "\n"
		for _, value := range row(i, random) {
			fmt.Fprint(&b, separator, value)
			separator = ","
		}
	}
	return b.String() + "\n"
}

func makeTable(header string, rows int, seed uint64, row func(i int, r *rand.Rand) []any) *table.Table {
	return readCSV(makeCSV(header, rows, seed, row))
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// shapesCSV has a target that no line separates: whether a point lies in a circle whose size depends on a category.
func shapesCSV(rows int, seed uint64) string {
	return makeCSV("x,y,size,inside", rows, seed, func(_ int, r *rand.Rand) []any {
		x, y, size := r.NormFloat64(), r.NormFloat64(), r.IntN(3)
		return []any{x, y, []string{"small", "medium", "large"}[size], choose(math.Hypot(x, y) < 0.6+0.3*float64(size), "yes", "no")}
	})
}

func shapes(rows int, seed uint64) *table.Table { return readCSV(shapesCSV(rows, seed)) }

// noisyLine has a target whose noise grows with x.
func noisyLine(rows int, seed uint64) *table.Table {
	return makeTable("x,z,y", rows, seed, func(_ int, r *rand.Rand) []any {
		x, z := r.Float64(), r.NormFloat64()
		return []any{x, z, 3*z + (0.2+2*x)*r.NormFloat64()}
	})
}

// quick makes a configuration train in milliseconds.
func quick(c perceptron.Config) perceptron.Config {
	c.Preset = "plain"
	if c.Hidden == nil {
		c.Hidden = []int{32}
	}
	if c.Epochs == 0 {
		c.Epochs = 40
	}
	if c.LearningRate == 0 {
		c.LearningRate, c.BatchSize = 0.02, 64
	}
	return c
}

func mustTrain(t testing.TB, data *table.Table, c perceptron.Config) *perceptron.Model {
	t.Helper()
	m, err := perceptron.Train(t.Context(), data, c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var shapesModel = sync.OnceValue(func() *perceptron.Model {
	return must(perceptron.Train(context.Background(), shapes(800, 1), quick(perceptron.Config{Members: 2})))
})

func savedBytes(m *perceptron.Model) []byte {
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func metricsOn(m *perceptron.Model, data *table.Table) map[string]float64 {
	return must(m.Evaluate(data, perceptron.EvaluateOptions{})).Targets[0].Metrics
}

func predictedCSV(m *perceptron.Model, data *table.Table, options perceptron.PredictOptions) string {
	var out strings.Builder
	w := table.NewCSVWriter(&out)
	if err := errors.Join(w.Write(must(m.PredictTable(data, options)).Table()), w.Close()); err != nil {
		panic(err)
	}
	return out.String()
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error should mention %q, and is: %v", part, err)
		}
	}
}

func wantNote(t *testing.T, notes []perceptron.Note, column string, rows int, part string) {
	t.Helper()
	if !slices.ContainsFunc(notes, func(n perceptron.Note) bool {
		return n.Column == column && n.Rows == rows && strings.Contains(n.Message, part)
	}) {
		t.Errorf("no note on column %q and %d rows mentions %q: %v", column, rows, part, notes)
	}
}

func wantWithin(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	if !(got >= least && got <= most) {
		t.Errorf("%s is %g, want %g to %g", what, got, least, most)
	}
}
