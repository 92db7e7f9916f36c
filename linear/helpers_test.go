package linear_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/perceptron/perceptron/linear"
)

var corners = [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}

func and() []linear.Row { return must(linear.Dense(corners, []int{0, 0, 0, 1})) }
func xor() []linear.Row { return must(linear.Dense(corners, []int{0, 1, 1, 0})) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func row(class int, x ...float64) linear.Row {
	return linear.Row{X: linear.Vector{Values: x}, Class: class}
}

func fit(t testing.TB, config linear.Config, rows []linear.Row, options linear.FitOptions) (*linear.Model, linear.Result) {
	t.Helper()
	learner := must(linear.New(config))
	result := must(learner.Fit(t.Context(), rows, options))
	return learner.Model(), result
}

// flat returns each output's weights followed by its bias.
func flat(m *linear.Model) []float64 {
	weights, biases := m.Weights()
	var all []float64
	for k := range weights {
		all = append(append(all, weights[k]...), biases[k])
	}
	return all
}

func requireClose(t testing.TB, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func errorRate(m *linear.Model, rows []linear.Row) float64 {
	wrong := 0
	for _, r := range rows {
		if must(m.Predict(r.X)).Class != r.Class {
			wrong++
		}
	}
	return float64(wrong) / float64(len(rows))
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// generate labels standard normal rows.
func generate(random *rand.Rand, count, features int, label func(x []float64) int) []linear.Row {
	rows := make([]linear.Row, count)
	for i := range rows {
		x := make([]float64, features)
		for j := range x {
			x[j] = random.NormFloat64()
		}
		rows[i] = row(label(x), x...)
	}
	return rows
}

// noisy draws class k with probability softmax(2x)[k], after an offset that makes class 0 the commonest.
func noisy(seed uint64, count, features, classes int) []linear.Row {
	random := seeded(seed)
	return generate(random, count, features, func(x []float64) int {
		utilities := make([]float64, classes)
		for k := range utilities {
			utilities[k] = 2*x[k] - math.Log(random.ExpFloat64())
		}
		utilities[0]++
		return slices.Index(utilities, slices.Max(utilities))
	})
}

// sparse keeps each row's positive values.
func sparse(rows []linear.Row) []linear.Row {
	out := make([]linear.Row, len(rows))
	for i, r := range rows {
		out[i].Class = r.Class
		for j, v := range r.X.Values {
			if v > 0 {
				out[i].X.Indices, out[i].X.Values = append(out[i].X.Indices, int32(j)), append(out[i].X.Values, v)
			}
		}
	}
	return out
}

// ones marks each row's positive values.
func ones(rows []linear.Row) []linear.Row {
	rows = sparse(rows)
	for _, r := range rows {
		copy(r.X.Values, slices.Repeat([]float64{1}, len(r.X.Values)))
	}
	return rows
}

func class(positive bool) int {
	if positive {
		return 1
	}
	return 0
}

type problem struct {
	X              [][]float64
	Classes        []int
	Weights, Start []float64
	Fitted         map[string][]float64
	Margin         float64
}

func expected(t *testing.T) (rules problem, separations []problem) {
	var file struct {
		Rules       problem
		Separations []problem
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/expected.json")), &file); err != nil {
		t.Fatal(err)
	}
	return file.Rules, file.Separations
}
