package linear_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/perceptron/perceptron/linear"
)

func TestStepsWorkedByHand(t *testing.T) {
	type step struct {
		row       linear.Row
		predicted int
		after     []float64
	}
	for name, c := range map[string]struct {
		config linear.Config
		steps  []step
	}{
		"a score of zero is class 1": {linear.Config{Rate: 0.5}, []step{
			{row(1, 3, 1), 1, []float64{0, 0, 0}},
			{row(0, 2, -1), 1, []float64{-2, 1, -1}},
			{row(1, 1, 2), 0, []float64{-1, 3, 0}},
			{row(0, 1, 0), 0, []float64{-1, 3, 0}},
		}},
		"starting weights": {linear.Config{Rate: 0.1, Weights: [][]float64{{0.3, -0.1}}, Biases: []float64{-0.2}}, []step{
			{row(0, 1, 0), 1, []float64{0.1, -0.1, -0.4}},
		}},
		"margin": {linear.Config{Rate: 0.5, Margin: 3}, []step{
			{row(1, 1), 1, []float64{1, 1}},
			{row(1, 1), 1, []float64{2, 2}},
			{row(1, 1), 1, []float64{2, 2}},
		}},
		"three classes": {linear.Config{Classes: 3}, []step{
			{row(2, 2), 0, []float64{-2, -1, 0, 0, 2, 1}},
			{row(1, 1), 2, []float64{-2, -1, 1, 1, 1, 0}},
		}},
		// The raw weights are (−4, −2), (−4, −2), then (−2, 0).
		"averaged": {linear.Config{Rule: linear.Averaged}, []step{
			{row(0, 2), 1, []float64{-4, -2}},
			{row(0, 1), 0, []float64{-4, -2}},
			{row(1, 1), 0, []float64{-10.0 / 3, -4.0 / 3}},
		}},
		// (−2, −2) has a run of 1, which (0, 0) must beat.
		"pocket": {linear.Config{Rule: linear.Pocket}, []step{
			{row(0, 1), 1, []float64{0, 0}},
			{row(0, 1), 1, []float64{-2, -2}},
			{row(1, 1), 0, []float64{-2, -2}},
			{row(1, 1), 0, []float64{-2, -2}},
			{row(1, 1), 0, []float64{0, 0}},
		}},
		// τ = 1/(4 + 1), then min(0.5, (1 + 0.6)/2).
		"passive-aggressive": {linear.Config{Rule: linear.PassiveAggressive, Rate: 0.5}, []step{
			{row(1, 2), 1, []float64{0.4, 0.2}},
			{row(0, 1), 1, []float64{-0.1, -0.3}},
		}},
		// τ = 1/(2·(4 + 1)).
		"passive-aggressive, three classes": {linear.Config{Rule: linear.PassiveAggressive, Classes: 3}, []step{
			{row(0, 2), 0, []float64{0.2, 0.1, -0.2, -0.1, 0, 0}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			learner := must(linear.New(c.config))
			for i, s := range c.steps {
				if got := must(learner.Update(s.row)); got != s.predicted {
					t.Fatalf("step %d predicted %d", i, got)
				}
				requireClose(t, flat(learner.Model()), s.after, 1e-15)
			}
		})
	}
}

func TestRulesAgreeWithScikitLearn(t *testing.T) {
	p, _ := expected(t)
	for name, config := range map[string]linear.Config{
		"perceptron": {}, "averaged": {Rule: linear.Averaged}, "margin": {Margin: 1},
		"weighted": {ClassWeights: []float64{1, 3}}, "passive-aggressive": {Rule: linear.PassiveAggressive},
	} {
		t.Run(name, func(t *testing.T) {
			config.Rate, config.Weights, config.Biases = 0.25, [][]float64{p.Start[:10]}, p.Start[10:]
			rows := must(linear.Dense(p.X, p.Classes))
			for i := range rows {
				if name == "weighted" {
					rows[i].Weight = p.Weights[i]
				}
			}
			model, _ := fit(t, config, rows, linear.FitOptions{Epochs: 3, Tolerance: -1})
			requireClose(t, flat(model), p.Fitted[name], 1e-11)
		})
	}
}

func TestXORCycles(t *testing.T) {
	// By hand, the epochs end at (−2, 0, −2), (−2, 0, 0), (−2, 0, 0); the longest vector met is (−2, 0, −2) or its like.
	model, result := fit(t, linear.Config{}, xor(), linear.FitOptions{})
	want := linear.Result{Stop: linear.Cycle, Epochs: 3, Updates: 10, Error: 1, Period: 1, MaxNorm: math.Sqrt(8)}
	if result != want {
		t.Errorf("got %+v, want %+v", result, want)
	}
	requireClose(t, flat(model), []float64{-2, 0, 0}, 0)

	if _, result := fit(t, linear.Config{}, xor(), linear.FitOptions{Shuffle: true}); result.Stop != linear.MaxEpochs {
		t.Errorf("shuffled, a repeat proves nothing, but the stop is %s", result.Stop)
	}
	if model, _ := fit(t, linear.Config{Rule: linear.Pocket}, xor(), linear.FitOptions{Shuffle: true}); errorRate(model, xor()) != 0.25 {
		t.Errorf("the pocket gets %v of XOR wrong", errorRate(model, xor()))
	}
}

// printedRule is the rule as a book has it, with a memory of every state.
func printedRule(rows []linear.Row) (w [3]float64, result linear.Result) {
	answer := func(r linear.Row) float64 {
		return float64(2*class(w[0]*r.X.Values[0]+w[1]*r.X.Values[1]+w[2] >= 0) - 1)
	}
	seen, longest := map[[3]float64]int{w: 0}, 0.0
	for epoch := 1; ; epoch++ {
		for _, r := range rows {
			if e := float64(2*r.Class-1) - answer(r); e != 0 {
				w = [3]float64{w[0] + e*r.X.Values[0], w[1] + e*r.X.Values[1], w[2] + e}
				longest = max(longest, math.Sqrt(w[0]*w[0]+w[1]*w[1]+w[2]*w[2]))
				result.Updates++
			}
		}
		if !slices.ContainsFunc(rows, func(r linear.Row) bool { return answer(r) != float64(2*r.Class-1) }) {
			return w, linear.Result{Stop: linear.Converged, Epochs: epoch, Updates: result.Updates}
		}
		if first, again := seen[w]; again {
			return w, linear.Result{Stop: linear.Cycle, Epochs: epoch, Period: epoch - first, MaxNorm: longest}
		}
		seen[w] = epoch
	}
}

func TestFitFollowsThePrintedRule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Map(rapid.IntRange(-9, 9), func(v int) float64 { return float64(v) })
		rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) linear.Row {
			return row(rapid.IntRange(0, 1).Draw(t, "class"), value.Draw(t, "x"), value.Draw(t, "y"))
		}), 1, 12).Draw(t, "rows")
		w, want := printedRule(rows)
		learner := must(linear.New(linear.Config{}))
		got := must(learner.Fit(context.Background(), rows, linear.FitOptions{Epochs: 3*want.Epochs + 1}))
		if got.Stop != want.Stop || got.Period != want.Period || got.MaxNorm != want.MaxNorm {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if got.Stop == linear.Converged &&
			(got.Epochs != want.Epochs || got.Updates != want.Updates || !slices.Equal(flat(learner.Model()), w[:])) {
			t.Fatalf("got %+v at %v, want %+v at %v", got, flat(learner.Model()), want, w)
		}
	})
}

// family is every rule in every space.
func family(classes, features int) map[string]linear.Config {
	configs := map[string]linear.Config{}
	for _, rule := range []linear.Rule{linear.Perceptron, linear.Averaged, linear.Pocket, linear.PassiveAggressive} {
		name := fmt.Sprint(rule, "/", classes)
		configs[name] = linear.Config{Rule: rule, Classes: classes}
		configs[name+"/mark1"] = linear.Config{Rule: rule, Classes: classes, Features: features, Mark1: &linear.Mark1{Units: 200}}
		if rule != linear.Pocket {
			configs[name+"/rbf"] = linear.Config{Rule: rule, Classes: classes, Kernel: &linear.Kernel{Budget: 60}}
			configs[name+"/polynomial"] = linear.Config{Rule: rule, Classes: classes, Kernel: &linear.Kernel{Degree: 2, Budget: 60}}
		}
	}
	return configs
}

func TestEveryRuleLearnsOnlyWhatIsThere(t *testing.T) {
	for _, classes := range []int{2, 3} {
		rows := generate(seeded(1), 1200, 3, func(x []float64) int {
			k := slices.Index(x, slices.Max(x[:classes]))
			x[k] += 0.5
			return k
		})
		scrambled, random := slices.Clone(rows), seeded(2)
		for i := range scrambled {
			scrambled[i].Class = random.IntN(classes)
		}
		for name, config := range family(classes, 3) {
			t.Run(name, func(t *testing.T) {
				model, result := fit(t, config, rows[:600], linear.FitOptions{Epochs: 200})
				if result.Stop != linear.Converged || errorRate(model, rows[:600]) != 0 || errorRate(model, rows[600:]) > 0.05 {
					t.Errorf("%+v with test error %v", result, errorRate(model, rows[600:]))
				}
				if model, _ = fit(t, config, scrambled[:600], linear.FitOptions{Epochs: 2}); errorRate(model, scrambled[600:]) < 0.4 {
					t.Errorf("random labels gave the error %v", errorRate(model, scrambled[600:]))
				}
			})
		}
	}
}

func TestToleranceIsMetByTheWeightsReturned(t *testing.T) {
	rows := noisy(1, 400, 4, 2)
	for _, rule := range []linear.Rule{linear.Perceptron, linear.Averaged, linear.Pocket, linear.PassiveAggressive} {
		options := linear.FitOptions{Tolerance: 0.2, Epochs: 500, Shuffle: true}
		if model, result := fit(t, linear.Config{Rule: rule}, rows, options); result.Stop != linear.Converged || errorRate(model, rows) > 0.2 {
			t.Errorf("%s: %+v with error %v", rule, result, errorRate(model, rows))
		}
	}
}

func TestConvergenceIncludesTheMargin(t *testing.T) {
	model, result := fit(t, linear.Config{Margin: 10}, and(), linear.FitOptions{})
	for _, r := range and() {
		if score := must(model.Predict(r.X)).Scores[0]; result.Stop != linear.Converged || score*float64(2*r.Class-1) < 10 {
			t.Errorf("%s with the score %v for %v", result.Stop, score, r)
		}
	}
}

func TestPocketIsNeverWorseThanTheRule(t *testing.T) {
	for seed := range uint64(20) {
		rows, options := noisy(seed, 100, 3, 2+int(seed%2)), linear.FitOptions{Epochs: 10}
		plain, _ := fit(t, linear.Config{Classes: 2 + int(seed%2)}, rows, options)
		pocket, _ := fit(t, linear.Config{Classes: 2 + int(seed%2), Rule: linear.Pocket}, rows, options)
		if errorRate(pocket, rows) > errorRate(plain, rows) {
			t.Errorf("seed %d: %v in the pocket, %v without", seed, errorRate(pocket, rows), errorRate(plain, rows))
		}
	}
}

func TestQuadraticKernelEqualsItsFeatures(t *testing.T) {
	expand := func(r linear.Row) linear.Row {
		x, y := r.X.Values[0], r.X.Values[1]
		return row(r.Class, x*x, y*y, math.Sqrt2*x*y, math.Sqrt2*x, math.Sqrt2*y, 1)
	}
	for _, rule := range []linear.Rule{linear.Perceptron, linear.Averaged, linear.PassiveAggressive} {
		dual := must(linear.New(linear.Config{Rule: rule, Kernel: &linear.Kernel{Degree: 2}}))
		primal := must(linear.New(linear.Config{Rule: rule}))
		for _, r := range slices.Repeat(noisy(1, 50, 2, 2), 3) {
			must(dual.Update(r))
			must(primal.Update(expand(r)))
		}
		probe := row(0, 0.3, -1.2)
		requireClose(t, must(dual.Model().Predict(probe.X)).Scores, must(primal.Model().Predict(expand(probe).X)).Scores, 1e-9)
		if supports := len(flat(dual.Model())) - 1; supports > 50 {
			t.Errorf("%d support vectors from 50 rows", supports)
		}
	}
}

func TestRBFKernel(t *testing.T) {
	learner := must(linear.New(linear.Config{Kernel: &linear.Kernel{Gamma: 0.5}}))
	must(learner.Update(linear.Row{X: linear.Vector{Indices: []int32{2, 0}, Values: []float64{1e9, 1}}}))
	probe := linear.Vector{Indices: []int32{1, 2}, Values: []float64{1, 1e9 + 1}}
	requireClose(t, must(learner.Model().Predict(probe)).Scores, []float64{-2*math.Exp(-1.5) - 2}, 1e-15)

	// With the budget full, x = 3 hands its update of −2 to x = 2, times their kernel.
	learner = must(linear.New(linear.Config{Kernel: &linear.Kernel{Gamma: 0.5, Budget: 2}}))
	for _, r := range []linear.Row{row(0, -9), row(1, 2), row(0, 3)} {
		must(learner.Update(r))
	}
	requireClose(t, flat(learner.Model()), []float64{-2, 2 - 2*math.Exp(-0.5), -2}, 1e-15)

	ring := generate(seeded(1), 3000, 2, func(x []float64) int { return class(math.Hypot(x[0], x[1]) > 1.18) })
	config := linear.Config{Rule: linear.Averaged, Kernel: &linear.Kernel{Budget: 30}}
	model, _ := fit(t, config, ring[:2000], linear.FitOptions{Epochs: 3})
	if supports := len(flat(model)) - 1; supports != 30 || errorRate(model, ring[2000:]) > 0.05 {
		t.Errorf("%d support vectors give the error %v", supports, errorRate(model, ring[2000:]))
	}
}

func TestHiddenLayersSolveXOR(t *testing.T) {
	for _, config := range []linear.Config{{Mark1: &linear.Mark1{}}, {Kernel: &linear.Kernel{}}, {Kernel: &linear.Kernel{Degree: 2}}} {
		if model, _ := fit(t, config, xor(), linear.FitOptions{}); errorRate(model, xor()) != 0 {
			t.Errorf("%+v fails", model.Config())
		}
	}
}

func TestCircuitRefusesLooseWires(t *testing.T) {
	for _, c := range []linear.Circuit{
		{Inputs: 2},
		{Inputs: 1, Units: []linear.Unit{{Excitatory: []int{1}}}},
		{Inputs: 1, Units: []linear.Unit{{Inhibitory: []int{-1}}}},
		{Inputs: 1, Outputs: []int{1}},
	} {
		if _, err := c.Run(true); err == nil {
			t.Errorf("%+v ran", c)
		}
	}
}
