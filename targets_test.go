package perceptron_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// rare has a class whose probability is a known function of x, and about a tenth in all.
func rare(rows int, seed uint64) *table.Table {
	return makeTable("x,fraud", rows, seed, func(_ int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{x, choose(r.Float64() < rareChance(x), "yes", "no")}
	})
}

func rareChance(x float64) float64 { return 1 / (1 + math.Exp(3-1.5*x)) }

func chanceAt(m *perceptron.Model, x float64) float64 {
	return must(m.Predict(map[string]any{"x": x})).Probabilities["yes"]
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	m := mustTrain(t, rare(6000, 1), perceptron.Config{Hidden: []int{8}, Epochs: 8})
	for _, x := range []float64{-1, 0, 1, 2} {
		wantWithin(t, "the probability less the true one", chanceAt(m, x)-rareChance(x), -0.05, 0.05)
	}
	wantWithin(t, "the calibration error", metricsOn(m, rare(6000, 2))["calibration_error"], 0, 0.02)
}

func TestBalanceMovesTheOddsByTheClassRatio(t *testing.T) {
	m := mustTrain(t, rare(4000, 1), quick(perceptron.Config{Balance: true, Epochs: 10, Validation: new(0.3)}))
	// The classes stand at about 1 to 9.5, and the true odds at x = 0.5 are 1 to 9.5 too.
	wantWithin(t, "the balanced probability", chanceAt(m, 0.5), 0.4, 0.6)
}

func TestRowWeightsCountAsRepeats(t *testing.T) {
	data := makeTable("x,w,y", 600, 1, func(i int, r *rand.Rand) []any {
		return []any{r.Float64(), []any{3, 1, 0}[i%3], []any{10.5, 2.5, 1000}[i%3]}
	})
	m := mustTrain(t, data, quick(perceptron.Config{Task: perceptron.Regression, Weight: "w", Validation: new(0.0)}))
	wantWithin(t, "the weighted mean", must(m.Predict(map[string]any{"x": 0.5})).Value, 8.1, 8.9)
	wantNote(t, m.Training().Notes, "w", 200, "zero weight")
}

func TestAThresholdImprovesItsMetricAndIsStored(t *testing.T) {
	data, test := rare(4000, 1), rare(6000, 2)
	config := quick(perceptron.Config{Epochs: 10, Validation: new(0.4)})
	usual := metricsOn(mustTrain(t, data, config), test)
	for _, metric := range []string{"f1", "balanced_accuracy"} {
		config.Metric = metric
		m := reloaded(mustTrain(t, data, config))
		wantWithin(t, metric, metricsOn(m, test)[metric], usual[metric]+0.05, 1)
		target := m.Targets()[0]
		for x := -1.0; x < 3; x += 0.1 {
			if p := must(m.Predict(map[string]any{"x": x})); target.Positive != "yes" || (p.Label == "yes") != (p.Probabilities["yes"] >= target.Thresholds[0]) {
				t.Fatalf("%+v predicts %v", target, p)
			}
		}
	}
}

func TestAThresholdMayAcceptNothing(t *testing.T) {
	data := makeTable("x,y", 400, 1, func(i int, _ *rand.Rand) []any { return []any{i / 200, choose(i%20 == 0, "yes", "no")} })
	m := reloaded(mustTrain(t, data, quick(perceptron.Config{Metric: "accuracy", Validation: new(0.5), Epochs: 2})))
	wantWithin(t, "the accuracy", metricsOn(m, data)["accuracy"], 0.9499, 0.9501)
}

func TestSparseRowsGetIntervals(t *testing.T) {
	var text strings.Builder
	for i := range 400 {
		fmt.Fprintf(&text, "%g %d:1 %d:0.5\n", float64(i%7)+math.Sin(float64(i))/4, 1+i%7, 1000+i%11)
	}
	data := must(table.Read(strings.NewReader(text.String()), table.Options{Format: "libsvm"}))
	m := reloaded(mustTrain(t, data, quick(perceptron.Config{Validation: new(0.3)})))
	metrics := must(m.Evaluate(data, perceptron.EvaluateOptions{Interval: 0.9})).Targets[0].Metrics
	wantWithin(t, "R²", metrics["r2"], 0.98, 1)
	wantWithin(t, "the coverage", metrics["coverage"], 0.82, 0.98)
}

func TestEachLossFindsItsOwnCentre(t *testing.T) {
	// An exponential distribution with a mean of 10.
	data := makeTable("x,y", 3000, 1, func(_ int, r *rand.Rand) []any { return []any{r.Float64(), 10 * r.ExpFloat64()} })
	for _, c := range []struct {
		config      perceptron.Config
		least, most float64
		metric      string
	}{
		{perceptron.Config{}, 9.3, 10.7, "rmse"},
		{perceptron.Config{Loss: "poisson"}, 9.3, 10.7, "poisson_deviance"},
		{perceptron.Config{Loss: "absolute"}, 6.3, 7.6, "mae"}, // 10 ln 2
		{perceptron.Config{Loss: "huber"}, 6.8, 8.5, "mae"},
		{perceptron.Config{Quantile: 0.9}, 21.5, 24.5, "pinball_loss"}, // 10 ln 10
	} {
		c.config.Epochs, c.config.Hidden, c.config.Validation = 10, []int{4}, new(0.0)
		m := mustTrain(t, data, quick(c.config))
		wantWithin(t, c.metric+"'s prediction", must(m.Predict(map[string]any{"x": 0.5})).Value, c.least, c.most)
		s := must(m.Evaluate(data, perceptron.EvaluateOptions{})).Targets[0]
		wantWithin(t, c.metric+" over the constant's", s.Metrics[c.metric]/s.Constant[c.metric], 0.98, 1.02)
	}
}

func TestTargetsOfAnyMagnitude(t *testing.T) {
	for _, c := range [][2]float64{{1e-30, 0}, {1e150, 0}, {1, 1e12}} {
		data := makeTable("x,y", 200, 1, func(_ int, r *rand.Rand) []any { x := r.Float64(); return []any{x, c[0]*x + c[1]} })
		wantWithin(t, "R²", metricsOn(reloaded(mustTrain(t, data, quick(perceptron.Config{}))), data)["r2"], 0.98, 1)
	}
}

func severalTargets(rows int, seed uint64) *table.Table {
	return makeTable("a,b,sum,side,third", rows, seed, func(_ int, r *rand.Rand) []any {
		a, b := r.Float64(), r.Float64()
		return []any{a, b, 100*(a+b) + r.NormFloat64(), choose(a > b, "left", "right"), []string{"low", "mid", "top"}[int(3*a)]}
	})
}

func TestSeveralTargetsShareOneNetwork(t *testing.T) {
	m := mustTrain(t, severalTargets(1000, 1), quick(perceptron.Config{Targets: []string{"side", "sum", "third"}}))
	p := must(m.Predict(map[string]any{"a": 0.85, "b": 0.25}))
	if p.Label != "left" || p.Targets[0].Label != "left" || p.Targets[2].Label != "top" {
		t.Errorf("%+v", p)
	}
	wantWithin(t, "the sum", p.Targets[1].Value, 103, 117)
	header, _, _ := strings.Cut(predictedCSV(m, severalTargets(3, 2), perceptron.PredictOptions{Interval: 0.9}), "\n")
	if header != "side_prediction,side_probability_left,side_probability_right,sum_prediction,sum_lower,sum_upper,"+
		"third_prediction,third_probability_low,third_probability_mid,third_probability_top" {
		t.Error(header)
	}
	scores := must(m.Evaluate(severalTargets(500, 2), perceptron.EvaluateOptions{})).Targets
	wantWithin(t, "the side's error", scores[0].Metrics["error_rate"], 0, 0.04)
	wantWithin(t, "the sum's R²", scores[1].Metrics["r2"], 0.98, 1)
	wantWithin(t, "the third's error", scores[2].Metrics["error_rate"], 0, 0.06)
}

func tagged(rows int, seed uint64) *table.Table {
	return makeTable("a,b,tags", rows, seed, func(_ int, r *rand.Rand) []any {
		a, b := r.NormFloat64(), r.NormFloat64()
		return []any{a, b, strings.Trim(choose(b > 0, "up", "")+";"+choose(a > 0, "right", ""), ";")}
	})
}

func TestMultilabel(t *testing.T) {
	m := reloaded(mustTrain(t, tagged(600, 1), quick(perceptron.Config{Task: perceptron.Multilabel, Metric: "f1"})))
	for point, want := range map[[2]float64][]string{{1, 1}: {"right", "up"}, {-1, 1}: {"up"}, {-1, -1}: {}} {
		if got := must(m.Predict(map[string]any{"a": point[0], "b": point[1]})).Labels; !slices.Equal(got, want) {
			t.Errorf("%v gets %q, want %q", point, got, want)
		}
	}
	if got := predictedCSV(m, readCSV("a,b\n1,1\n"), perceptron.PredictOptions{}); !strings.HasPrefix(got, "prediction,probability_right,probability_up\n\"right;up\",") {
		t.Error(got)
	}
	wantWithin(t, "the exact matches", metricsOn(m, tagged(500, 2))["exact_match"], 0.9, 1)
}

func TestIntervalsCoverAndFollowTheNoise(t *testing.T) {
	m := reloaded(mustTrain(t, noisyLine(4000, 1), quick(perceptron.Config{Members: 4, Epochs: 10})))
	test := noisyLine(5000, 2)
	for _, level := range []float64{0.5, 0.9} {
		s := must(m.Evaluate(test, perceptron.EvaluateOptions{Interval: level})).Targets[0]
		wantWithin(t, "the coverage", s.Metrics["coverage"], level-0.03, level+0.03)
	}
	rows := must(m.PredictTable(readCSV("x,z\n0.1,0\n0.9,0\n"), perceptron.PredictOptions{Interval: 0.9}))
	for row, x := range []float64{0.1, 0.9} {
		lower, upper, err := must(m.Predict(map[string]any{"x": x, "z": 0})).Interval(0.9)
		if c := rows.Table().Columns(); err != nil || c[1].Numbers()[row] != lower || c[2].Numbers()[row] != upper {
			t.Errorf("the map gives %g to %g, unlike the table; %v", lower, upper, err)
		}
		wantWithin(t, "the width over the true one", (upper-lower)/(2*1.645*(0.2+2*x)), 0.75, 1.35)
	}
}

func TestIntervalsSayWhyTheyAreMissing(t *testing.T) {
	data := noisyLine(100, 1)
	for want, c := range map[string]struct {
		model *perceptron.Model
		level float64
	}{
		"without validation": {mustTrain(t, data, quick(perceptron.Config{Validation: new(0.0), Epochs: 1})), 0.9},
		"up to a level":      {mustTrain(t, data, quick(perceptron.Config{Epochs: 1})), 0.99},
		"between 0 and 1":    {mustTrain(t, data, quick(perceptron.Config{Epochs: 1})), 90},
		"not a number":       {shapesModel(), 0.9},
	} {
		_, err := c.model.PredictTable(data, perceptron.PredictOptions{Interval: c.level})
		wantError(t, err, want)
	}
}
