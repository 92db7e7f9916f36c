package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

const (
	andCSV = "x1,x2,y\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n"
	xorCSV = "x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
)

var familyModels = []string{"perceptron", "averaged", "pocket", "passive-aggressive", "kernel", "mark1"}

// onePass is the setting under which training on A and then B equals training on both.
func onePass(c perceptron.Config) perceptron.Config {
	c.Epochs, c.Shuffle, c.Scale, c.Validation = 1, new(false), new(false), new(0.0)
	switch c.Model {
	case "kernel":
		c.Gamma, c.Budget = 0.2, 30
	case "mark1":
		c.Hidden = []int{40}
	}
	return c
}

func oneNeuron(bias float64, weights ...float64) []perceptron.Layer {
	return []perceptron.Layer{{Weights: [][]float64{weights}, Biases: []float64{bias}}}
}

func wantLayers(t *testing.T, m *perceptron.Model, want []perceptron.Layer) {
	t.Helper()
	if got := m.Layers(); !reflect.DeepEqual(got, want) {
		t.Errorf("the weights are %v, want %v", got, want)
	}
}

func TestThePerceptronEqualsAHandCalculation(t *testing.T) {
	m := reloaded(mustTrain(t, readCSV(andCSV), perceptron.Config{Model: "perceptron"}))
	wantLayers(t, m, oneNeuron(-6, 4, 2))
	if got := m.Training(); got.StopReason != "converged" || *got.Updates != 11 || *got.TrainingError != 0 {
		t.Errorf("it stopped with %s after %d updates", got.StopReason, *got.Updates)
	}
	if p := must(m.Predict(map[string]any{"x1": 1, "x2": 1})); p.Label != "yes" || p.Probabilities != nil {
		t.Errorf("a score of 0 gives %+v", p.Answer)
	}

	// From (1, 1) and −1, only (0, 1) is a mistake: it takes away 2·0.25·(0, 1, 1), and then (1, 1) scores 0.
	var steps []perceptron.Step
	m = mustTrain(t, readCSV(andCSV), perceptron.Config{
		Model: "perceptron", LearningRate: 0.25, Init: oneNeuron(-1, 1, 1), Trace: func(s perceptron.Step) { steps = append(steps, s) },
	})
	wantLayers(t, m, oneNeuron(-1.5, 1, 0.5))
	want := perceptron.Neuron{Output: 1, Error: -2, Gradient: -2, Weights: []float64{-1, 1, 1}, Changes: []float64{-0.5, 0, -0.5}}
	if len(steps) != 4 || !reflect.DeepEqual(steps[1].Layers[0][0], want) {
		t.Errorf("the trace is %+v", steps)
	}
}

func TestThePositiveLabelIsPlusOneAndWinsATie(t *testing.T) {
	m := reloaded(mustTrain(t, readCSV("x,y\n1,b\n-1,a\n"), perceptron.Config{Model: "perceptron", Positive: "a"}))
	wantLayers(t, m, oneNeuron(-2, -2))
	if label := must(m.Predict(map[string]any{"x": -1})).Label; label != "a" {
		t.Errorf("a score of 0 gives %s", label)
	}
}

func TestACycleIsReported(t *testing.T) {
	got := mustTrain(t, readCSV(xorCSV), perceptron.Config{Model: "perceptron"}).Training()
	if got.StopReason != "cycle" || got.Period != 1 || got.MaxNorm != math.Sqrt(8) {
		t.Errorf("%s, with the period %d and the norm %g", got.StopReason, got.Period, got.MaxNorm)
	}
	for _, c := range []perceptron.Config{{Model: "kernel"}, {Model: "kernel", Degree: 2}, {Preset: "textbook"}} {
		wantWithin(t, "the error on XOR", metricsOn(mustTrain(t, readCSV(xorCSV), c), readCSV(xorCSV))["error_rate"], 0, 0)
	}
}

// blobs has three classes that lines nearly part, with every kind of column, and one on a scale of its own.
func blobs(rows int, seed uint64) *table.Table {
	return makeTable("plan,big,x,note,class", rows, seed, func(i int, r *rand.Rand) []any {
		class := i % 3
		return []any{
			[]string{"free", "pro"}[r.IntN(2)], 1e4 + 300*(float64(class%2)+r.NormFloat64()/4),
			choose[any](i%11 == 0, "", float64(class/2)+r.NormFloat64()/4), fmt.Sprint("we met at number ", r.IntN(500), " of the street"), "abc"[class : class+1],
		}
	})
}

func TestEveryModelLearnsAndSurvivesItsFile(t *testing.T) {
	test := blobs(300, 2)
	for _, name := range familyModels {
		c := perceptron.Config{Model: name, Scale: new(true), Epochs: 4, Ignore: choose(name == "mark1", []string{"note"}, nil)}
		m := mustTrain(t, blobs(300, 1), c)
		wantWithin(t, name+"'s error", metricsOn(m, test)["error_rate"], 0, 0.2)
		if predictedCSV(m, test, perceptron.PredictOptions{}) != predictedCSV(reloaded(m), test, perceptron.PredictOptions{}) {
			t.Errorf("%s answers otherwise after loading", name)
		}
		if again := mustTrain(t, blobs(300, 1), m.Training().Settings); !reflect.DeepEqual(metricsOn(again, test), metricsOn(m, test)) {
			t.Errorf("%s's settings train another model", name)
		}
	}
}

func TestWeightsAreInTheTablesOwnUnits(t *testing.T) {
	data := makeTable("a,plan,b,y", 200, 1, func(i int, r *rand.Rand) []any {
		a, b := r.NormFloat64(), r.NormFloat64()
		return []any{1000 + 50*a, choose(i%3 == 0, "pro", "free"), b / 100, a+b+r.NormFloat64() > 0}
	})
	m := mustTrain(t, data, perceptron.Config{Model: "averaged"})
	if want := []string{"a", "plan=free", "plan=pro", "b"}; !slices.Equal(m.Features(), want) {
		t.Fatalf("the features are %q", m.Features())
	}
	// On the hyperplane, both classes are as likely.
	w, bias := m.Layers()[0].Weights[0], m.Layers()[0].Biases[0]
	p := must(m.Predict(map[string]any{"a": 1020, "plan": "pro", "b": -(1020*w[0] + w[2] + bias) / w[3]}))
	wantWithin(t, "the probability", p.Probabilities["true"], 0.5-1e-9, 0.5+1e-9)
}

func TestProbabilitiesOfTheFamilyAreCalibrated(t *testing.T) {
	logistic := func(rows int, seed uint64) *table.Table {
		return makeTable("a,b,y", rows, seed, func(_ int, r *rand.Rand) []any {
			a, b := r.NormFloat64(), r.NormFloat64()
			return []any{a, b, r.Float64() < 1/(1+math.Exp(1-2*a-b))}
		})
	}
	test := logistic(5000, 2)
	for _, c := range []perceptron.Config{
		{Model: "averaged"}, {Model: "averaged", Validation: new(0.0), Positive: "false"}, {Model: "passive-aggressive", Validation: new(0.4)},
	} {
		c.Epochs = 3
		wantWithin(t, c.Model+"'s calibration error", metricsOn(mustTrain(t, logistic(4000, 1), c), test)["calibration_error"], 0, 0.04)
	}
}

func TestClassWeightsMultiplyTheSteps(t *testing.T) {
	// "a" is −1: 3·(−2)·(1, 1), and then 2·(2, 1).
	c := onePass(perceptron.Config{Model: "perceptron", ClassWeights: map[string]float64{"a": 3}})
	wantLayers(t, mustTrain(t, readCSV("x,y\n1,a\n2,b\n"), c), oneNeuron(-4, -2))
	// Now "a" is +1 and wins the tie: −2·(2, 1), and then 3·2·(1, 1).
	c.Positive = "a"
	wantLayers(t, mustTrain(t, readCSV("x,y\n2,b\n1,a\n"), c), oneNeuron(4, 2))
}

// libsvm writes rows whose features are index(0) to index(features−1). The first two decide the class.
func libsvm(rows, features int, seed uint64, index func(int) int64) string {
	var b strings.Builder
	r := rand.New(rand.NewPCG(seed, 0))
	for range rows {
		class := r.IntN(2)
		fmt.Fprintf(&b, "%+d %d:%d", 2*choose(r.IntN(10) == 0, 1-class, class)-1, index(class), 1+r.IntN(3))
		for feature := 2 + r.IntN(6); feature < features; feature += 1 + r.IntN(6) {
			fmt.Fprintf(&b, " %d:%g", index(feature), float64(1+r.IntN(8))/8)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func fromOne(i int) int64 { return int64(i + 1) }

func TestAThenBEqualsBoth(t *testing.T) {
	dense := func(seed uint64) string {
		return makeCSV("", 80, seed, func(i int, r *rand.Rand) []any {
			return []any{r.NormFloat64() + float64(i%3), r.NormFloat64(), "abc"[i%3 : i%3+1]}
		})[1:]
	}
	scattered := func(i int) int64 { return math.MaxInt64 - 1<<40*int64(40-i) }
	for name, parts := range map[string][3]string{
		"columns":              {"x,z,y\n", dense(1), dense(2)},
		"new indices":          {"", libsvm(80, 20, 1, fromOne), libsvm(80, 30, 2, fromOne)},
		"a first index 0":      {"", libsvm(80, 20, 1, fromOne), libsvm(80, 20, 2, func(i int) int64 { return int64(i) })},
		"indices near the end": {"", libsvm(80, 20, 1, func(i int) int64 { return scattered(2 * i) }), libsvm(80, 30, 2, scattered)},
	} {
		for _, model := range familyModels {
			if model == "mark1" && parts[0] == "" {
				continue // its wires are drawn among the features that it starts with
			}
			c, both := onePass(perceptron.Config{Model: model}), readCSV(parts[0]+parts[1]+parts[2])
			whole := mustTrain(t, both, c)
			c.From = reloaded(mustTrain(t, readCSV(parts[0]+parts[1]), c))
			continued := mustTrain(t, readCSV(parts[0]+parts[2]), c)
			wantLayers(t, continued, whole.Layers())
			if predictedCSV(continued, both, perceptron.PredictOptions{}) != predictedCSV(whole, both, perceptron.PredictOptions{}) {
				t.Errorf("%s, %s: the answers differ", name, model)
			}
		}
	}
}

func TestALaterBatchKeepsEveryClass(t *testing.T) {
	first := mustTrain(t, blobs(90, 1), perceptron.Config{Model: "averaged", Epochs: 2})
	m := mustTrain(t, blobs(90, 2).Select([]int{0, 3, 6}), perceptron.Config{From: first, Epochs: 1})
	if labels := m.Targets()[0].Labels; len(labels) != 3 || !m.Training().Continued {
		t.Errorf("the labels are %q", labels)
	}
}

func TestANetworkGoesOnFromItsWeights(t *testing.T) {
	data := shapes(800, 2)
	for _, first := range []*perceptron.Model{shapesModel(), mustTrain(t, data, perceptron.Config{Preset: "textbook", Epochs: 30})} {
		before := metricsOn(first, data)["auc"]
		m := mustTrain(t, data, perceptron.Config{From: reloaded(first), Epochs: 1, LearningRate: 1e-7})
		wantWithin(t, "the AUC after a tiny step", metricsOn(m, data)["auc"], max(0.9, before-1e-3), before+1e-3)
	}
}

func TestALearnerEqualsTraining(t *testing.T) {
	c := onePass(perceptron.Config{Model: "averaged", Positive: "-1"})
	a, b := libsvm(100, 12, 1, fromOne), libsvm(100, 12, 2, fromOne)
	first := mustTrain(t, readCSV(a), c)
	before, learner, wrong := savedBytes(first), must(first.Learner()), 0
	for line := range strings.Lines(b) {
		label, features, _ := strings.Cut(line, " ")
		if must(learner.Update(map[string]any{"features": features}, label)) != label {
			wrong++
		}
	}
	_, err := learner.Update(map[string]any{"features": "1:1"}, "7")
	wantError(t, err, `"7"`)
	m, whole := reloaded(must(learner.Model())), mustTrain(t, readCSV(a+b), c)
	if predictedCSV(m, readCSV(b), perceptron.PredictOptions{}) != predictedCSV(whole, readCSV(b), perceptron.PredictOptions{}) {
		t.Error("the learner's model answers otherwise than training on all rows")
	}
	if got := *m.Training().OnlineError; got != float64(wrong)/100 || !bytes.Equal(before, savedBytes(first)) {
		t.Errorf("the online error is %g after %d mistakes, or the first model changed", got, wrong)
	}
	_, err = shapesModel().Learner()
	wantError(t, err, "perceptron family")
}

func TestLIBSVMFeaturesNeverShift(t *testing.T) {
	for text, want := range map[string][]string{
		"-1 0:1\n+1 2:1\n":                   {"features:0", "features:1", "features:2"},
		"-1 2:1\n+1 3:1\n":                   {"features:1", "features:2", "features:3"},
		"-1 2:1\n+1 9223372036854775807:1\n": {"features:2", "features:9223372036854775807"},
	} {
		m := mustTrain(t, readCSV(text), perceptron.Config{Model: "perceptron"})
		if !slices.Equal(m.Features(), want) {
			t.Errorf("%q has the features %q", text, m.Features())
		}
		if wrong := metricsOn(m, readCSV(strings.ReplaceAll(text, ":1\n", ":1 77777:9\n")))["error_rate"]; wrong != 0 {
			t.Errorf("%q: an index that training never saw makes the error %g", text, wrong)
		}
	}
}

func TestTheFamilyRefusesWhatItCannotLearn(t *testing.T) {
	for text, parts := range map[string][]string{
		"x,price\n1,1.5\n2,2.25\n3,7.1\n": {`"price"`, "regression", "--model mlp"},
		"x,y\n1,a\ninf,b\n3,a\n4,b\n":     {"line 3", `"x"`, "finite"},
	} {
		_, err := perceptron.Train(t.Context(), readCSV(text), perceptron.Config{Model: "averaged"})
		wantError(t, err, parts...)
		_, err = perceptron.Separable(t.Context(), readCSV(text), perceptron.SeparableOptions{})
		wantError(t, err, parts...)
	}
	_, err := perceptron.Train(t.Context(), readCSV("x,y\n1e100,a\n2e100,b\n"), perceptron.Config{Model: "kernel", Degree: 9, Scale: new(false), Shuffle: new(false)})
	wantError(t, err, "line 2", `"x"`, "overflows")
	_, err = perceptron.Train(t.Context(), readCSV(andCSV), perceptron.Config{Model: "perceptron", Init: oneNeuron(0, 1)})
	wantError(t, err, "1 weights for its 2 inputs", `"x2"`)

	from := mustTrain(t, readCSV(andCSV), perceptron.Config{Model: "perceptron"})
	for field, c := range map[string]perceptron.Config{
		"Model": {Model: "svm"}, "Dropout": {Model: "pocket", Dropout: new(0.1)}, "Tolerance": {Tolerance: 0.1},
		"Degree": {Model: "kernel", Kernel: "rbf", Degree: 2}, "Margin": {Model: "averaged", Margin: math.NaN()}, "MinChange": {MinChange: 1},
		"BatchSize": {Preset: "textbook", BatchSize: 8}, "Init": {Preset: "textbook", Init: oneNeuron(0, 1), Scale: new(true)},
		"LearningRate": {From: from, LearningRate: 2}, "Scale": {From: from, Scale: new(true)}, "From": {From: &perceptron.Model{}},
	} {
		if bad, ok := errors.AsType[*perceptron.ConfigError](c.Check()); !ok || bad.Field != field {
			t.Errorf("a bad %s gives %v", field, c.Check())
		}
	}
}

func TestRowsInTheOrderOfTheirClassesGetAWarning(t *testing.T) {
	isWarning := func(n perceptron.Note) bool { return n.Warning }
	data := makeTable("x,y", 100, 1, func(i int, r *rand.Rand) []any { return []any{r.Float64(), i < 50} })
	wantNote(t, mustTrain(t, data, perceptron.Config{Model: "perceptron", Epochs: 1}).Training().Notes, "y", 0, "sorted by class")
	if notes := mustTrain(t, shapes(100, 1), perceptron.Config{Model: "perceptron", Epochs: 1}).Training().Notes; slices.ContainsFunc(notes, isWarning) {
		t.Errorf("mixed rows get the notes %v", notes)
	}
}

func TestAnInterruptedRuleKeepsItsWeights(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, err := perceptron.Train(ctx, shapes(200, 1), perceptron.Config{Model: "averaged", Progress: func(perceptron.Progress) { cancel() }})
	if !errors.Is(err, context.Canceled) || m == nil || m.Training().StopReason != "interrupted" {
		t.Errorf("got %v", err)
	}
}
