package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// patients has a target that can only be learned by recognising the patient.
func patients(count int) *table.Table {
	return makeTable("patient,a,b,c,d,sick", 10*count, 1, func(i int, _ *rand.Rand) []any {
		own := rand.New(rand.NewPCG(uint64(i/10), 5))
		return []any{fmt.Sprint("p", i/10), own.Float64(), own.Float64(), own.Float64(), own.Float64(), own.IntN(2)}
	})
}

func TestGroupsKeepValidationHonest(t *testing.T) {
	validationError := func(config perceptron.Config) float64 {
		config.Members, config.Validation, config.Epochs = 2, new(0.5), 80
		return mustTrain(t, patients(60), quick(config)).Training().Validation.Targets[0].Metrics["error_rate"]
	}
	wantWithin(t, "the error with a leak", validationError(perceptron.Config{}), 0, 0.05)
	wantWithin(t, "the error on new groups", validationError(perceptron.Config{Group: "patient"}), 0.3, 0.7)
}

// drifting has its days out of order, and a class that comes only in the last fifth of them.
func drifting() *table.Table {
	return makeTable("day,x,kind", 100, 1, func(i int, r *rand.Rand) []any {
		day := i * 37 % 100
		date := time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		return []any{date, r.Float64(), choose(day >= 80, "late", choose(day%2 == 0, "even", "odd"))}
	})
}

func TestTheLatestRowsValidate(t *testing.T) {
	m := mustTrain(t, drifting(), quick(perceptron.Config{Time: "day", Validation: new(0.2), Members: 2, Epochs: 2}))
	validation := m.Training().Validation
	if late := validation.Targets[0].Labels[1]; validation.Rows != 20 || late.Label != "late" || late.Support != 20 {
		t.Errorf("%+v", validation)
	}
}

func TestAValidationTableIsScoredByTheWholeEnsemble(t *testing.T) {
	held := shapes(150, 2)
	m := mustTrain(t, shapes(300, 1), quick(perceptron.Config{ValidationTable: held, Members: 3, Epochs: 10}))
	validation, want := m.Training().Validation, metricsOn(m, held)["log_loss"]
	wantWithin(t, "the validation log loss", validation.Targets[0].Metrics["log_loss"], want-1e-5, want+1e-5)
	_, err := perceptron.Train(t.Context(), shapes(50, 1), quick(perceptron.Config{ValidationTable: readCSV("x,size,inside\n1,small,no\n")}))
	wantError(t, err, "validation table", `"y"`)
}

func TestHeldRowsDoNotShapeTheEncoder(t *testing.T) {
	data := makeTable("t,x,y", 100, 1, func(i int, r *rand.Rand) []any {
		return []any{float64(i) + r.Float64()/2, r.Float64() + choose(i >= 60, 1000.0, 0), r.Float64()}
	})
	m := mustTrain(t, data, quick(perceptron.Config{Time: "t", Test: 0.2, Validation: new(0.25), Epochs: 1}))
	wantWithin(t, "the largest x that the encoder saw", m.Columns()[1].Max, 0, 1)
}

func TestOutOfFoldPredictionsGiveTheFoldsScores(t *testing.T) {
	data := readCSV(shapesCSV(600, 1) + "0,0,small,\n")
	var done []float64
	cv := must(perceptron.CrossValidate(t.Context(), data, quick(perceptron.Config{Progress: func(p perceptron.Progress) { done = append(done, p.Done) }}), 3))
	predicted, actual, wrong := cv.Predictions.Columns()[0], data.Columns()[3], 0.0
	for row := range 600 {
		wrong += choose(predicted.Text(row) != actual.Text(row), 1.0/600, 0)
	}
	summary := cv.Targets[0]
	rate := summary.Metrics["error_rate"]
	wantWithin(t, "the mean error", rate.Mean, wrong-1e-9, min(wrong+1e-9, 0.1))
	var squares float64
	for _, fold := range cv.Folds {
		gap := fold.Targets[0].Metrics["error_rate"] - rate.Mean
		squares += gap * gap
	}
	wantWithin(t, "its deviation", rate.Deviation, math.Sqrt(squares/2)-1e-9, math.Sqrt(squares/2)+1e-9)
	wantWithin(t, "the linear error", summary.Linear["error_rate"].Mean, 0.25, 0.45)
	wantWithin(t, "the constant's error", summary.Constant["error_rate"].Mean, 0.25, 0.45)
	if cv.Rows != 600 || !predicted.Missing(600) || !slices.IsSorted(done) || done[len(done)-1] != 1 {
		t.Errorf("%d rows; the last is predicted as %q; progress %v", cv.Rows, predicted.Text(600), done)
	}
}

func TestCrossValidationOfAwkwardTables(t *testing.T) {
	single := readCSV(makeCSV("x,y", 60, 1, func(i int, r *rand.Rand) []any { return []any{r.Float64(), []string{"a", "b"}[i%2]} }) + "0.5,once\n")
	for name, c := range map[string]struct {
		data   *table.Table
		config perceptron.Config
	}{
		"a class of one row": {single, perceptron.Config{}},
		"periods":            {drifting(), perceptron.Config{Time: "day"}},
		"groups":             {patients(5), perceptron.Config{Group: "patient"}},
		"tiny folds":         {noisyLine(6, 1), perceptron.Config{}},
	} {
		c.config.Epochs = 1
		if cv, err := perceptron.CrossValidate(t.Context(), c.data, quick(c.config), 5); err != nil || len(cv.Folds) != 5 {
			t.Errorf("%s: %v", name, err)
		}
	}
	_, err := perceptron.CrossValidate(t.Context(), patients(4), perceptron.Config{Group: "patient"}, 5)
	wantError(t, err, "more folds (5) than groups (4)")
	_, err = perceptron.CrossValidate(t.Context(), patients(4), perceptron.Config{}, 1)
	wantError(t, err, "Folds")
}

func TestTuneImprovesOnItsStartAndRepeats(t *testing.T) {
	data := shapes(300, 1)
	config := perceptron.Config{Preset: "plain", Hidden: []int{16}, Epochs: 12, TimeLimit: time.Hour}
	var reported int
	tuning := must(perceptron.Tune(t.Context(), data, config, perceptron.TuneOptions{Trials: 12, Report: func(perceptron.Trial) { reported++ }}))
	first, dropped := tuning.Trials[0], 0
	for _, trial := range tuning.Trials {
		dropped += choose(trial.Dropped, 1, 0)
		if trial.Config.Epochs != 12 || !slices.Equal(trial.Config.Hidden, []int{16}) {
			t.Errorf("trial %d changed a setting that was given", trial.Number)
		}
	}
	if reported != 12 || first.Dropped || first.Config.LearningRate != 0 || dropped == 0 || tuning.Metric != "log_loss" {
		t.Errorf("%d reports, %d dropped; %+v", reported, dropped, tuning)
	}
	test := shapes(1000, 2)
	wantWithin(t, "the tuned log loss", metricsOn(tuning.Model, test)["log_loss"], 0, 0.9*metricsOn(mustTrain(t, data, first.Config), test)["log_loss"])
	again := must(perceptron.Tune(t.Context(), data, config, perceptron.TuneOptions{Trials: 12}))
	if saved := savedBytes(tuning.Model); !bytes.Equal(saved, savedBytes(again.Model)) || !bytes.Equal(saved, savedBytes(mustTrain(t, data, tuning.Best))) {
		t.Error("the search, or its winning settings, gave another model")
	}
}

func TestTuneAlwaysEnds(t *testing.T) {
	data := severalTargets(60, 1)
	config := perceptron.Config{Targets: []string{"sum", "side"}, TimeLimit: time.Nanosecond}
	if tuning := must(perceptron.Tune(t.Context(), data, config, perceptron.TuneOptions{})); tuning.Model == nil || len(tuning.Trials) != 0 {
		t.Errorf("with no time: %+v", tuning)
	} else if !bytes.Equal(savedBytes(tuning.Model), savedBytes(mustTrain(t, data, tuning.Best))) {
		t.Errorf("the settings that fitted the time, %+v, gave another model", tuning.Best)
	}
	config = quick(config)
	config.TimeLimit, config.Dropout, config.WeightDecay = time.Hour, new(0.0), new(0.0)
	if tuning := must(perceptron.Tune(t.Context(), data, config, perceptron.TuneOptions{})); len(tuning.Trials) != 3 || tuning.Metric != "relative_loss" {
		t.Errorf("with only the activation free: %+v", tuning)
	}
	ctx, cancel := context.WithCancel(t.Context())
	tuning, err := perceptron.Tune(ctx, data, config, perceptron.TuneOptions{Report: func(perceptron.Trial) { cancel() }})
	if !errors.Is(err, context.Canceled) || len(tuning.Trials) != 1 {
		t.Errorf("interrupted: %+v, %v", tuning, err)
	}
}
