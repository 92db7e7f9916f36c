package report

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

func TestWilsonWorkedByHand(t *testing.T) {
	for _, c := range [][4]float64{{0.5, 100, 0.4038, 0.5962}, {0, 20, 0, 0.1611}} {
		if got := wilson(c[0], c[1]); math.Abs(got.low-c[2]) > 1e-4 || math.Abs(got.high-c[3]) > 1e-4 {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestCurvesWorkedByHand(t *testing.T) {
	got, _ := sweep([]outcome{{0.1, false}, {0.9, true}, {0.5, true}, {0.5, false}})
	if want := (curves{[]float64{0, 0.5, 1}, []float64{0.5, 1, 1}, []float64{1, 2. / 3, 0.5}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := reliability([]outcome{{0, false}, {1, true}, {1, false}}), []bin{{1, 0, 0}, {2, 1, 0.5}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func normals(random *rand.Rand, name string, rows int, mean, deviation float64) *table.Column {
	values := make([]float64, rows)
	for i := range values {
		values[i] = mean + deviation*random.NormFloat64()
	}
	return table.NumberColumn(name, values)
}

// The RMSE of n normal errors has the standard error σ/√(2n), also where the resamples are shorter than the table.
func TestTheBootstrapHasTheWidthOfTheory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, rows := range []int{1000, 40_000} {
		noise, _ := table.New(normals(random, "x", rows, 0, 1), normals(random, "y", rows, 0, 1))
		m, err := perceptron.Train(t.Context(), noise, perceptron.Config{Hidden: []int{}, Members: 1, Epochs: 1, Validation: new(0.0)})
		if err != nil {
			t.Fatal(err)
		}
		s, _ := newStudy(m, noise, Options{})
		r, _ := s.bootstrap(t.Context())
		whole := s.evaluation.Targets[0].Constant[score.RMSE]
		got := r.interval(0, whole, func(m metrics) (float64, bool) { return m[constant][score.RMSE], true })
		if ratio := (got.high - got.low) / (2 * z95 / math.Sqrt(2*float64(rows))); ratio < 0.8 || ratio > 1.2 {
			t.Errorf("%d rows: %v is %.2f times as wide as theory", rows, got, ratio)
		}
	}
}

func TestDriftIsFoundAndNotImagined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	summary := func(rows int) encode.Summary {
		data, _ := table.New(normals(random, "x", rows, 0, 1))
		summaries, _ := encode.Describe(data, encode.Options{})
		return summaries[0]
	}
	alarms := 0
	for _, rows := range [][2]int{{30, 5}, {30, 1000}, {1000, 5}, {1000, 40}, {200, 200}} {
		for range 100 {
			if numberDrift(summary(rows[0]), normals(random, "x", rows[1], 0, 1)).Drifted {
				alarms++
			}
		}
	}
	if alarms > 2 {
		t.Errorf("%d false alarms in 500", alarms)
	}
	for _, change := range [][2]float64{{0.4, 1}, {0, 1.6}, {0, 0.5}, {math.NaN(), 1}} {
		if !numberDrift(summary(1000), normals(random, "x", 1000, change[0], change[1])).Drifted {
			t.Errorf("it misses the mean and deviation %v", change)
		}
	}
}
