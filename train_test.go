package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/model"
)

func TestNetworkBeatsBothBaselines(t *testing.T) {
	s := must(shapesModel().Evaluate(shapes(1000, 2), perceptron.EvaluateOptions{})).Targets[0]
	wantWithin(t, "the network's error", s.Metrics["error_rate"], 0, 0.06)
	wantWithin(t, "the linear error", s.Linear["error_rate"], 0.25, 0.42)
	wantWithin(t, "the constant's error", s.Constant["error_rate"], 0.28, 0.42)
}

func TestLinearBaselineReachesTheNoiseOfALinearTarget(t *testing.T) {
	m := mustTrain(t, noisyLine(1000, 1), quick(perceptron.Config{Epochs: 1}))
	s := must(m.Evaluate(noisyLine(4000, 2), perceptron.EvaluateOptions{})).Targets[0]
	noise := math.Sqrt(0.04 + 0.4 + 4.0/3) // the root of the mean of (0.2 + 2x)²
	wantWithin(t, "the linear RMSE", s.Linear["rmse"], 0.95*noise, 1.05*noise)
}

func TestShuffledLabelsTeachNothing(t *testing.T) {
	data := makeTable("x,y,label", 600, 1, func(_ int, r *rand.Rand) []any { return []any{r.Float64(), r.Float64(), r.IntN(2)} })
	training := mustTrain(t, data, quick(perceptron.Config{Test: 0.4})).Training()
	wantWithin(t, "the test AUC", training.Test.Targets[0].Metrics["auc"], 0.38, 0.62)
	if training.Rows != 600 || training.Test.Rows != 240 || training.Validation.Rows != 36 {
		t.Errorf("%d rows, %d tested and %d validated", training.Rows, training.Test.Rows, training.Validation.Rows)
	}
}

func TestZeroConfigLearnsXOR(t *testing.T) {
	xor := readCSV("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
	m := mustTrain(t, xor, perceptron.Config{})
	if wrong := metricsOn(m, xor)["error_rate"]; wrong != 0 || m.Training().Validation != nil {
		t.Errorf("error rate %g, validation %v", wrong, m.Training().Validation)
	}
	wantNote(t, m.Training().Notes, "y", 0, "last column")
	wantNote(t, m.Training().Notes, "", 0, "too few")
}

func TestEverySmallSizeTrains(t *testing.T) {
	for _, rows := range []int{2, 3, 4, 5, 29, 30, 31, 33, 65} {
		for _, task := range []perceptron.Task{perceptron.Classification, perceptron.Regression} {
			data := makeTable("x,y", rows, 1, func(i int, r *rand.Rand) []any { return []any{r.Float64(), i % 2} })
			config := perceptron.Config{Task: task, Hidden: []int{4}, BatchSize: 32, Epochs: 2}
			if _, err := perceptron.Train(t.Context(), data, config); err != nil {
				t.Errorf("%d rows of %s: %v", rows, task, err)
			}
		}
	}
}

func TestAClassOfTwoRowsIsKept(t *testing.T) {
	data := makeTable("x,kind", 102, 1, func(i int, r *rand.Rand) []any {
		return []any{float64(i/50*4) + r.Float64(), []string{"a", "b", "rare"}[i/50]}
	})
	for seed := range uint64(12) {
		m := mustTrain(t, data, quick(perceptron.Config{Seed: seed, Test: 0.5, Validation: new(0.4), Epochs: 2}))
		if shares := model.Of(m).Heads[0].Constant; len(shares) != 3 || shares[2] == 0 {
			t.Errorf("seed %d: the classes' shares in training are %v", seed, shares)
		}
		for _, label := range m.Training().Validation.Targets[0].Labels {
			if _, defined := label.Metrics["recall"]; label.Support == 0 && (defined || label.Undefined["recall"] == "") {
				t.Errorf("seed %d: the recall of an absent class is not called undefined: %+v", seed, label)
			}
		}
	}
}

func TestPredictionsUseTheUsersLabels(t *testing.T) {
	for _, labels := range [][2]string{{"cat", "dog"}, {"0", "1"}, {"-1", "+1"}, {"false", "true"}, {"9", "10"}, {"No", "Yes"}} {
		data := makeTable("x,y", 60, 1, func(i int, r *rand.Rand) []any {
			return []any{float64(i%2*3) + r.Float64(), choose(i%3 == 0, " ", "") + labels[i%2]}
		})
		m := mustTrain(t, data, quick(perceptron.Config{}))
		low, high := must(m.Predict(map[string]any{"x": 0.5})), must(m.Predict(map[string]any{"x": 3.5}))
		if got := [2]string{low.Label, high.Label}; got != labels || !slices.Equal(m.Targets()[0].Labels, labels[:]) {
			t.Errorf("predicted %q of %q, want %q", got, m.Targets()[0].Labels, labels)
		}
	}
}

func TestTaskIsInferredAndCanBeOverridden(t *testing.T) {
	for _, c := range []struct {
		value  func(i int) any
		config perceptron.Config
		want   perceptron.Task
	}{
		{func(i int) any { return i % 2 }, perceptron.Config{}, perceptron.Binary},
		{func(i int) any { return i % 3 }, perceptron.Config{}, perceptron.Multiclass},
		{func(i int) any { return i % 3 }, perceptron.Config{Task: perceptron.Regression}, perceptron.Regression},
		{func(i int) any { return i % 3 }, perceptron.Config{Loss: "poisson"}, perceptron.Regression},
		{func(i int) any { return float64(i%3) / 2 }, perceptron.Config{}, perceptron.Regression},
		{func(i int) any { return 100 + i%30 }, perceptron.Config{Task: "auto"}, perceptron.Regression},
		{func(i int) any { return 100 + i%30 }, perceptron.Config{Task: perceptron.Classification}, perceptron.Multiclass},
	} {
		data := makeTable("x,y", 90, 1, func(i int, r *rand.Rand) []any { return []any{r.Float64(), c.value(i)} })
		c.config.Epochs = 1
		if got := mustTrain(t, data, quick(c.config)).Targets()[0].Task; got != c.want {
			t.Errorf("values such as %v with task %q: %s, want %s", c.value(1), c.config.Task, got, c.want)
		}
	}
}

func TestUselessColumnsAndRowsAreNoted(t *testing.T) {
	data := makeTable("id,same,empty,tiny,copy,x,y", 200, 1, func(i int, r *rand.Rand) []any {
		y := r.NormFloat64()
		return []any{fmt.Sprintf("C%06d", r.IntN(1e6)), 7, "", 1e-12 * r.Float64(), 2 * y, r.Float64(), choose[any](i < 5, choose(i < 3, "", "inf"), y)}
	})
	var setup perceptron.Setup
	m := mustTrain(t, data, quick(perceptron.Config{Epochs: 1, Start: func(s perceptron.Setup) { setup = s }}))
	var used []string
	for _, c := range m.Columns() {
		used = append(used, c.Name)
	}
	if !slices.Equal(used, []string{"tiny", "copy", "x"}) || setup.Rows != 195 || len(setup.Columns) != 6 {
		t.Errorf("uses %q; set up %d rows and %d columns", used, setup.Rows, len(setup.Columns))
	}
	for _, notes := range [][]perceptron.Note{setup.Notes, m.Training().Notes} {
		wantNote(t, notes, "id", 0, "identifier")
		wantNote(t, notes, "same", 0, "constant")
		wantNote(t, notes, "empty", 0, "empty")
		wantNote(t, notes, "copy", 0, "gives the target")
		wantNote(t, notes, "y", 5, "missing or infinite")
	}
}

func TestDataThatCannotBeLearnedIsRefused(t *testing.T) {
	const two = "x,w,g,y\n1,1,a,no\n2,-3,a,yes\n3,1,a,no\n4,1,a,yes\n"
	for _, c := range []struct {
		csv    string
		config perceptron.Config
		want   []string
	}{
		{"x,y\n1,a\n2,a\n", perceptron.Config{}, []string{`"y"`, "one class"}},
		{"x,churned\n1,a\n2,b\n", perceptron.Config{Targets: []string{"churn"}}, []string{`"churn"`, `"churned"`}},
		{"x,y\n", perceptron.Config{}, []string{"no rows"}},
		{"x,y\n1,\n2,\n", perceptron.Config{Targets: []string{"y"}}, []string{`"y"`, "no usable value"}},
		{"y\na\nb\n", perceptron.Config{}, []string{"no column to predict from"}},
		{"x,y\n5,a\n5,b\n", perceptron.Config{}, []string{"constant"}},
		{"x,y\n1,2.5\n2,-1\n3,4\n", perceptron.Config{Loss: "poisson"}, []string{"line 3", "negative", "Poisson"}},
		{"x,y\n1,2.5\n2,-1\n3,4\n", perceptron.Config{Balance: true}, []string{"only classes"}},
		{two, perceptron.Config{Weight: "w"}, []string{"line 3", `"w"`, "negative"}},
		{two, perceptron.Config{Weight: "g"}, []string{"weights must be numbers"}},
		{two, perceptron.Config{Task: perceptron.Regression, Targets: []string{"g"}}, []string{"needs numbers"}},
		{two, perceptron.Config{Targets: []string{"y"}, Ignore: []string{"y"}}, []string{"cannot be both"}},
		{two, perceptron.Config{Positive: "maybe"}, []string{`"maybe"`, `"yes"`}},
		{two, perceptron.Config{Loss: "huber"}, []string{"huber", "binary"}},
		{two, perceptron.Config{Metric: "f1"}, []string{"validation rows"}},
		{two, perceptron.Config{Group: "g", Validation: new(0.5)}, []string{"one group"}},
	} {
		_, err := perceptron.Train(t.Context(), readCSV(c.csv), quick(c.config))
		wantError(t, err, c.want...)
	}
	_, err := perceptron.Train(t.Context(), nil, perceptron.Config{})
	wantError(t, err, "no rows")
}

// Whatever a small table holds, training gives an error or a model that can be saved and used.
func TestAnySmallTableTrainsOrIsRefused(t *testing.T) {
	cells := [][]string{{"0", "1"}, {"a", "b", "b", "b", "c", ""}, {"1", "2.5", "-3", "", "inf"}, {"1e300", "-1e300", "0", "1e-300"}, {"2024-01-31", "2023-05-06", ""}, {"a;b", "b", ""}}
	trained := 0
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		kinds := []int{r.IntN(6), r.IntN(6), r.IntN(6), r.IntN(6)}
		data := makeTable("a,b,c,y", 1+r.IntN(90), seed, func(_ int, r *rand.Rand) (row []any) {
			for _, kind := range kinds {
				row = append(row, cells[kind][r.IntN(len(cells[kind]))])
			}
			return row
		})
		config := []perceptron.Config{
			{}, {Test: 0.3}, {Group: "a"}, {Time: "a"}, {Weight: "a"}, {Balance: true}, {Metric: "f1"}, {Loss: "huber"}, {Loss: "poisson"},
			{Task: perceptron.Multilabel}, {Task: perceptron.Regression}, {Targets: []string{"c", "y"}}, {Validation: new(0.9)}, {Scale: new(false)},
		}[r.IntN(14)]
		config.Hidden, config.Epochs = []int{2}, 1
		if m, err := perceptron.Train(t.Context(), data, config); err == nil {
			if trained++; !useIfLoaded(t, savedBytes(m), data) {
				t.Errorf("seed %d: the model does not load", seed)
			}
		} else if strings.Contains(err.Error(), "json") || errors.Is(err, perceptron.ErrDiverged) && config.Scale == nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	wantWithin(t, "the number of models", float64(trained), 60, 140)
}

func TestBadSettingsNameTheirField(t *testing.T) {
	for field, config := range map[string]perceptron.Config{
		"Preset": {Preset: "quick"}, "Task": {Task: "ranking"}, "Loss": {Loss: "l2"}, "Metric": {Metric: "auc"},
		"Hidden": {Hidden: []int{8, 0}}, "Members": {Members: -1}, "Activation": {Activation: "step"},
		"LearningRate": {LearningRate: math.NaN()}, "Dropout": {Dropout: new(1.0)}, "Epochs": {Epochs: -1},
		"Validation": {Validation: new(1.0)}, "Test": {Test: math.NaN()}, "Quantile": {Quantile: 0.9, Loss: "huber"},
		"Group": {Group: "a", Time: "b"}, "TimeLimit": {TimeLimit: -1},
	} {
		_, err := perceptron.Train(t.Context(), shapes(10, 1), config)
		for _, err := range []error{err, config.Check()} {
			if problem, ok := errors.AsType[*perceptron.ConfigError](err); !ok || problem.Field != field {
				t.Errorf("%s: %v", field, err)
			}
		}
	}
}

func TestDivergenceIsAnErrorThatSaysWhen(t *testing.T) {
	m, err := perceptron.Train(t.Context(), noisyLine(300, 1), quick(perceptron.Config{Optimizer: "sgd", LearningRate: 1000}))
	if m != nil || !errors.Is(err, perceptron.ErrDiverged) {
		t.Fatalf("got %v, %v", m, err)
	}
	wantError(t, err, "diverged", "epoch", "learning rate")
}

func TestSameSeedSameBytesAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	data := noisyLine(400, 1)
	train := func(seed uint64, threads int) []byte {
		return savedBytes(mustTrain(t, data, perceptron.Config{Hidden: []int{24}, Epochs: 3, Test: 0.1, Seed: seed, Threads: threads}))
	}
	one := train(7, 1)
	for _, threads := range []int{2, 3, 0} {
		if !bytes.Equal(one, train(7, threads)) {
			t.Errorf("%d threads give other bytes than one", threads)
		}
	}
	if bytes.Equal(one, train(8, 1)) {
		t.Error("another seed gives the same bytes")
	}
}

func TestStoredSettingsTrainTheSameBytes(t *testing.T) {
	for name, c := range map[string]struct {
		rows   int
		config perceptron.Config
	}{
		"a preset":      {200, perceptron.Config{Preset: "fast", Hidden: []int{8}}},
		"a time limit":  {200, perceptron.Config{Hidden: []int{8}, TimeLimit: 100 * time.Millisecond}},
		"a small table": {12, perceptron.Config{Hidden: []int{}, Epochs: 5}},
	} {
		data := shapes(c.rows, 1)
		first := savedBytes(mustTrain(t, data, c.config))
		settings := must(perceptron.Load(bytes.NewReader(first))).Training().Settings
		if !bytes.Equal(first, savedBytes(mustTrain(t, data, settings))) {
			t.Errorf("%s: the settings %+v give another model", name, settings)
		}
	}
}

func TestTimeLimitShortensTraining(t *testing.T) {
	settings := mustTrain(t, shapes(300, 1), perceptron.Config{Preset: "best", TimeLimit: time.Nanosecond, Threads: 1}).Training().Settings
	if settings.Epochs != 1 || settings.Members != 1 {
		t.Errorf("%d members for %d epochs", settings.Members, settings.Epochs)
	}
}

func TestWithoutValidationEveryEpochRuns(t *testing.T) {
	var last perceptron.Progress
	config := quick(perceptron.Config{Validation: new(0.0), Epochs: 7, Progress: func(p perceptron.Progress) { last = p }})
	training := mustTrain(t, shapes(100, 1), config).Training()
	if training.Epochs != 7 || len(training.History) != 7 || training.StopReason != "max_epochs" || training.Validation != nil {
		t.Errorf("%+v", training)
	}
	if last.Done != 1 || last.Epoch != 7 || last.TrainingLoss != training.History[6].TrainingLoss {
		t.Errorf("the last progress is %+v", last)
	}
}

func TestInterruptionKeepsTheModelSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	config := quick(perceptron.Config{Epochs: 100_000, Patience: new(0), Progress: func(p perceptron.Progress) {
		if p.Epoch == 20 {
			cancel()
		}
	}})
	m, err := perceptron.Train(ctx, shapes(500, 1), config)
	if !errors.Is(err, context.Canceled) || m == nil || m.Training().StopReason != "interrupted" || m.Training().Epochs != 20 {
		t.Fatalf("got %v, %v", m, err)
	}
	wantWithin(t, "the error", metricsOn(m, shapes(500, 2))["error_rate"], 0, 0.15)
	if m, err = perceptron.Train(ctx, shapes(500, 1), config); m != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("with an ended context: %v, %v", m, err)
	}
}
