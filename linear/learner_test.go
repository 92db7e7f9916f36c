package linear_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/perceptron/perceptron/linear"
)

func TestAThenBEqualsAPlusB(t *testing.T) {
	once := linear.FitOptions{Epochs: 1}
	for _, classes := range []int{2, 3} {
		dense := noisy(1, 2400, 4, classes)
		for name, config := range family(classes, 4) {
			t.Run(name, func(t *testing.T) {
				for _, rows := range [][]linear.Row{dense[:300], sparse(dense)} {
					whole, _ := fit(t, config, rows, once)
					first, _ := fit(t, config, rows[:100], once)
					before := must(first.State())
					learner := must(linear.Restore(before)).Learner()
					must(learner.Fit(t.Context(), rows[100:], once))
					got, want := must(learner.Model().State()), must(whole.State())
					got.Settings = []byte(strings.Replace(string(got.Settings), `"epochs":2`, `"epochs":1`, 1))
					if !reflect.DeepEqual(got, want) {
						t.Fatalf("the states differ:\n%s\n%s", got.Settings, want.Settings)
					}
					must(first.Learner().Fit(t.Context(), rows, once))
					if !reflect.DeepEqual(must(first.State()), before) {
						t.Fatal("the model changed when its learner went on")
					}
				}
			})
		}
	}
}

func TestUpdateAnswersAsTheModelWould(t *testing.T) {
	for name, config := range family(3, 4) {
		learner, mistakes := must(linear.New(config)), int64(0)
		for i, r := range noisy(1, 40, 4, 3) {
			want := must(learner.Model().Predict(r.X)).Class
			if got := must(learner.Update(r)); got != want {
				t.Fatalf("%s, row %d: got %d, want %d", name, i, got, want)
			}
			mistakes += int64(class(want != r.Class))
		}
		if got := learner.Counts(); got.Rows != 40 || got.Mistakes != mistakes {
			t.Errorf("%s: %+v, want %d mistakes", name, got, mistakes)
		}
	}
}

func TestRestoreRefusesDamage(t *testing.T) {
	for name, config := range family(3, 4) {
		model, _ := fit(t, config, noisy(1, 100, 4, 3), linear.FitOptions{Epochs: 1})
		sound := must(model.State())
		refuse := func(damage string, state linear.State) {
			if _, err := linear.Restore(state); err == nil {
				t.Errorf("%s: %s was accepted", name, damage)
			}
		}
		for tensor, values := range sound.Tensors {
			damaged := [][]float64{nil, values[1:], append([]float64{math.NaN()}, values[1:]...)}
			if strings.HasSuffix(tensor, "indices") || tensor == "support_ends" || tensor == "recent" {
				damaged = append(damaged, append([]float64{1e9}, values[1:]...))
			}
			for _, d := range damaged {
				state := linear.State{Settings: sound.Settings, Tensors: maps.Clone(sound.Tensors)}
				state.Tensors[tensor] = d
				refuse("a damaged "+tensor, state)
			}
		}
		for old, changed := range map[string]string{
			`"version":1`: `"version":2`, `"classes":3`: `"classes":4`, `"features":4`: `"features":99999999999`,
			`"rows":100`: `"rows":-1`, `"rule":"`: `"rule":"x`, `}`: ``,
		} {
			refuse(changed, linear.State{Settings: []byte(strings.Replace(string(sound.Settings), old, changed, 1)), Tensors: sound.Tensors})
		}
	}
}

// stream reuses one row's memory, as a file reader would.
func stream(rows []linear.Row) iter.Seq2[linear.Row, error] {
	return func(yield func(linear.Row, error) bool) {
		var x linear.Vector
		for _, r := range rows {
			x.Indices, x.Values = append(x.Indices[:0], r.X.Indices...), append(x.Values[:0], r.X.Values...)
			if r.X = x; !yield(r, nil) {
				return
			}
		}
	}
}

func TestStreamsEqualSlices(t *testing.T) {
	for name, config := range family(2, 4) {
		for _, shuffle := range []bool{false, true} {
			rows, options := sparse(noisy(1, 150, 4, 2)), linear.FitOptions{Epochs: 3, Shuffle: shuffle, Seed: 7}
			want, wantResult := fit(t, config, rows, options)
			learner := must(linear.New(config))
			result := must(learner.FitStream(t.Context(), stream(rows), options))
			if result != wantResult || !slices.Equal(flat(learner.Model()), flat(want)) {
				t.Errorf("%s, shuffle %v: got %+v, want %+v", name, shuffle, result, wantResult)
			}
		}
	}
}

// Slices take the fast loops, and streams the general one.
func TestFastLoopsEqualTheGeneralOne(t *testing.T) {
	odd := sparse(noisy(1, 600, 12, 2))
	odd[7].Weight = 2
	for _, r := range odd[100:200] {
		slices.Reverse(r.X.Indices)
	}
	for name, rows := range map[string][]linear.Row{
		"dense": noisy(1, 600, 12, 2), "odd": odd, "ones": ones(noisy(1, 600, 12, 2)), "cycling": ones(xor()),
	} {
		for _, options := range []linear.FitOptions{{Epochs: 9}, {Epochs: 9, Shuffle: true}, {Epochs: 9, Tolerance: 0.01}} {
			want := must(linear.New(linear.Config{Rate: 0.3}))
			wantResult := must(want.FitStream(t.Context(), stream(rows), options))
			got, result := fit(t, linear.Config{Rate: 0.3}, rows, options)
			if result != wantResult || !reflect.DeepEqual(must(got.State()), must(want.Model().State())) {
				t.Errorf("%s, %+v: got %+v, want %+v", name, options, result, wantResult)
			}
		}
	}
}

func TestStreamFaults(t *testing.T) {
	long := noisy(1, 70000, 2, 2)
	long[69000].Class = 5
	passes := 0
	for want, rows := range map[string]iter.Seq2[linear.Row, error]{
		"row 69000: the class 5": stream(long),
		"no rows":                stream(nil),
		"unexpected EOF":         func(yield func(linear.Row, error) bool) { yield(linear.Row{}, io.ErrUnexpectedEOF) },
		"gave 4 rows, then 0": func(yield func(linear.Row, error) bool) {
			if passes++; passes == 1 {
				stream(xor())(yield)
			}
		},
	} {
		_, err := must(linear.New(linear.Config{})).FitStream(t.Context(), rows, linear.FitOptions{Shuffle: true})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCancellingKeepsTheLearner(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	learner := must(linear.New(linear.Config{}))
	result, err := learner.Fit(ctx, xor(), linear.FitOptions{Progress: func(linear.Result) { cancel() }})
	if !errors.Is(err, context.Canceled) || result.Stop != linear.Interrupted || result.Epochs != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
	requireClose(t, flat(learner.Model()), []float64{-2, 0, -2}, 0)
}

func TestBadRowsAreNamedAndTeachNothing(t *testing.T) {
	at := func(indices ...int32) linear.Row {
		return linear.Row{X: linear.Vector{Indices: indices, Values: []float64{1}}}
	}
	for name, config := range family(2, 2) {
		for want, bad := range map[string]linear.Row{
			"row 1: feature 1: NaN is not":         row(0, 1, math.NaN()),
			"row 1: feature 0: -Inf is not":        row(0, math.Inf(-1), 1),
			"row 1: 3 features, but 2":             row(0, 1, 2, 3),
			"row 1: the class -1":                  row(-1, 1, 2),
			"row 1: the weight -1":                 {Weight: -1},
			"row 1: the index -4":                  at(-4),
			"row 1: 2 indices for 1":               at(0, 1),
			"row 1: feature 2147483647: the limit": at(math.MaxInt32),
		} {
			learner, good := must(linear.New(config)), row(0, 1, 2)
			_, err := learner.Fit(t.Context(), []linear.Row{good, bad}, linear.FitOptions{})
			if _, ok := errors.AsType[*linear.InputError](err); !ok || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
			clean := must(linear.New(config))
			must(clean.Update(good))
			if !reflect.DeepEqual(must(learner.Model().State()), must(clean.Model().State())) {
				t.Errorf("%s learned from %v", name, bad)
			}
		}
	}
}

func TestHugeValuesGiveAFiniteAnswerOrAnError(t *testing.T) {
	for name, config := range family(3, 3) {
		learner := must(linear.New(config))
		for _, r := range slices.Concat(noisy(1, 20, 3, 3), []linear.Row{row(0, 0, 1e300, 0), row(1, 0, 1e308, 0), row(2, 0, 1e150, 0)}) {
			_, learnErr := learner.Update(r)
			p, predictErr := must(linear.Restore(must(learner.Model().State()))).Predict(r.X)
			if text := fmt.Sprint(p); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("%s: %s", name, text)
			}
			for _, err := range []error{learnErr, predictErr} {
				if err != nil && !strings.Contains(err.Error(), "feature 1: the arithmetic overflows") {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
}

func TestFeaturesGrowAndNeverShift(t *testing.T) {
	learner := must(linear.New(linear.Config{Rule: linear.PassiveAggressive}))
	must(learner.Update(linear.Row{X: linear.Vector{Indices: []int32{3, 0, 3}, Values: []float64{1, 2, 1}}}))
	model := learner.Model()
	requireClose(t, flat(model), []float64{-2.0 / 9, 0, 0, -2.0 / 9, -1.0 / 9}, 1e-15)
	unseen := linear.Vector{Indices: []int32{math.MaxInt32, 3}, Values: []float64{5, 4}}
	requireClose(t, must(model.Predict(unseen)).Scores, []float64{-1}, 1e-15)
}

func TestBadSettings(t *testing.T) {
	for _, config := range []linear.Config{
		{Rule: "adaline"}, {Classes: 1}, {Features: -1}, {Rate: -1}, {Rate: math.NaN()}, {Margin: -1},
		{ClassWeights: []float64{1}}, {ClassWeights: []float64{1, 0}}, {Biases: []float64{1, 2}},
		{Features: 3, Weights: [][]float64{{1, 2}}}, {Weights: [][]float64{{math.Inf(1)}}},
		{Kernel: &linear.Kernel{Degree: -1}}, {Kernel: &linear.Kernel{Budget: 1}}, {Mark1: &linear.Mark1{Units: 1 << 30}},
		{Kernel: &linear.Kernel{}, Rule: linear.Pocket}, {Kernel: &linear.Kernel{}, Mark1: &linear.Mark1{}},
	} {
		if _, err := linear.New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
	for _, options := range []linear.FitOptions{{Epochs: -1}, {Tolerance: 1}, {Tolerance: math.NaN()}} {
		if _, err := must(linear.New(linear.Config{})).Fit(t.Context(), and(), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

// calibrationError is the mean gap between confidence and accuracy, over ten bins.
func calibrationError(t *testing.T, m *linear.Model, rows []linear.Row) (gap float64) {
	var bins [11]float64
	for _, r := range rows {
		p := must(m.Predict(r.X))
		confidence := p.Probabilities[p.Class]
		if confidence != slices.Max(p.Probabilities) {
			t.Fatalf("the class is not the most probable in %+v", p)
		}
		bins[int(confidence*10)] += confidence - float64(class(p.Class == r.Class))
	}
	for _, b := range bins {
		gap += math.Abs(b) / float64(len(rows))
	}
	return gap
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	for _, classes := range []int{2, 4} {
		rows := noisy(1, 30000, 4, classes)
		for rule, limit := range map[linear.Rule]float64{linear.Averaged: 0.04, linear.PassiveAggressive: 0.12} {
			model, _ := fit(t, linear.Config{Rule: rule, Classes: classes}, rows[:5000], linear.FitOptions{Epochs: 2})
			if gap := calibrationError(t, model, rows[10000:]); gap > limit {
				t.Errorf("%s, %d classes: off by %.3f from its own scores", rule, classes, gap)
			}
			calibrated := must(linear.Restore(must(must(model.Calibrate(rows[5000:10000])).State())))
			if gap := calibrationError(t, calibrated, rows[10000:]); gap > limit/2 {
				t.Errorf("%s, %d classes: off by %.3f after calibration", rule, classes, gap)
			}
			// At the least log loss, each class's mean probability is its share of the rows.
			excess := make([]float64, classes)
			for _, r := range rows[5000:10000] {
				for k, p := range must(calibrated.Predict(r.X)).Probabilities {
					excess[k] += (p - float64(class(k == r.Class))) / 5000
				}
			}
			requireClose(t, excess, make([]float64, classes), 1e-4)
			requireClose(t, flat(calibrated.Learner().Model()), flat(model), 0)
		}
	}
	plain, _ := fit(t, linear.Config{}, and(), linear.FitOptions{})
	if _, err := plain.Calibrate(and()); err == nil || must(plain.Predict(and()[0].X)).Probabilities != nil {
		t.Error("the plain rule claims probabilities")
	}
}

func TestOneModelServesManyGoroutines(t *testing.T) {
	rows := noisy(1, 50, 4, 3)
	for name, config := range family(3, 4) {
		model, _ := fit(t, config, rows, linear.FitOptions{Epochs: 1})
		want := errorRate(model, rows)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				if got := errorRate(model, rows); got != want {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
			})
		}
		group.Wait()
	}
}

func BenchmarkFit(b *testing.B) {
	for name, rows := range map[string][]linear.Row{
		"dense": noisy(1, 20000, 50, 2), "sparse": sparse(noisy(1, 20000, 30, 2)), "ones": ones(noisy(1, 20000, 30, 2)),
	} {
		for _, rule := range []linear.Rule{linear.Perceptron, linear.Averaged, linear.PassiveAggressive} {
			b.Run(name+"/"+string(rule), func(b *testing.B) {
				learner := must(linear.New(linear.Config{Rule: rule}))
				for b.Loop() {
					must(learner.Fit(b.Context(), rows, linear.FitOptions{Epochs: 20}))
				}
				b.ReportMetric(float64(learner.Counts().Rows)/b.Elapsed().Seconds(), "rows/s")
			})
		}
	}
}

func TestRenumberKeepsTheAnswers(t *testing.T) {
	rows := sparse(noisy(1, 200, 3, 3))
	moved := make([]linear.Row, len(rows))
	for i, r := range rows {
		moved[i] = linear.Row{X: linear.Vector{Values: r.X.Values}, Class: r.Class}
		for _, j := range r.X.Indices {
			moved[i].X.Indices = append(moved[i].X.Indices, 2*j+1)
		}
	}
	for _, config := range []linear.Config{
		{Rule: linear.Averaged}, {Rule: linear.Pocket}, {Kernel: &linear.Kernel{Budget: 20}}, {Mark1: &linear.Mark1{Units: 20}},
	} {
		config.Classes, config.Features = 3, 3
		model, _ := fit(t, config, rows[:100], linear.FitOptions{Epochs: 1})
		wide, narrow := must(model.Renumber(7, []int32{1, 3, 5})).Learner(), model.Learner()
		for i := 100; i < len(rows); i++ {
			if must(wide.Update(moved[i])) != must(narrow.Update(rows[i])) {
				t.Fatalf("%+v answers row %d otherwise", config, i)
			}
		}
		if _, err := model.Renumber(7, []int32{1, 5, 3}); err == nil {
			t.Error("places out of order are accepted")
		}
	}
}
