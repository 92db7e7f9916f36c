package explain_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func makeTable(header string, rows int, seed uint64, line func(*rand.Rand) string) *table.Table {
	random, lines := rand.New(rand.NewPCG(seed, 1)), []string{header}
	for range rows {
		lines = append(lines, line(random))
	}
	return must(table.Read(strings.NewReader(strings.Join(lines, "\n")), table.Options{}))
}

// known has y = 3a + 2b² + 4·[plan is pro], with a and b even on [−1, 1] and a quarter of the rows pro.
func known(seed uint64) *table.Table {
	return makeTable("a,b,plan,useless,y", 1500, seed, func(r *rand.Rand) string {
		a, b, plan, lift := 2*r.Float64()-1, 2*r.Float64()-1, "free", 0.0
		if r.IntN(4) == 0 {
			plan, lift = "pro", 4
		}
		return fmt.Sprint(a, ",", b, ",", plan, ",", r.NormFloat64(), ",", 3*a+2*b*b+lift)
	})
}

var knownModel = sync.OnceValue(func() *perceptron.Model {
	return must(perceptron.Train(context.Background(), known(1), perceptron.Config{Preset: "plain", Hidden: []int{64, 64}}))
})

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func TestImportanceFindsTheTrueEffects(t *testing.T) {
	im := must(must(explain.New(knownModel(), explain.Options{})).Importance(t.Context(), known(2)))
	// Shuffling a term adds twice its variance to the squared error.
	variances := map[string]float64{"a": 3, "plan": 3, "b": 4 * 4.0 / 45, "useless": 0}
	for _, c := range im.Columns {
		near(t, c.Column, c.Mean, math.Sqrt(im.Score*im.Score+2*variances[c.Column])-im.Score, 0.02+0.06*variances[c.Column])
		if !(c.Deviation > 0 && c.Deviation < 0.1) {
			t.Errorf("%s has the deviation %g", c.Column, c.Deviation)
		}
	}
	if im.Metric != "rmse" || len(im.Columns) != 4 || im.Columns[3].Column != "useless" {
		t.Errorf("got %+v", im)
	}
	alone := must(must(explain.New(knownModel(), explain.Options{Threads: 1})).Importance(t.Context(), known(2)))
	if !reflect.DeepEqual(im, alone) {
		t.Error("the threads changed the result")
	}
	byR2 := must(must(explain.New(knownModel(), explain.Options{Metric: "r2"})).Importance(t.Context(), known(2)))
	near(t, "the fall of R²", byR2.Columns[0].Mean, 6/6.36, 0.1)
}

func TestDependenceTracesTheTrueEffects(t *testing.T) {
	e, data := must(explain.New(knownModel(), explain.Options{})), known(2)
	effects := map[string]func(explain.Point) float64{
		"a":       func(p explain.Point) float64 { return 3 * p.Number },
		"B":       func(p explain.Point) float64 { return 2 * p.Number * p.Number },
		"useless": func(explain.Point) float64 { return 0 },
		"plan":    func(p explain.Point) float64 { return map[any]float64{"pro": 4}[p.Value] },
	}
	for column, effect := range effects {
		points := must(e.Dependence(t.Context(), data, column)).Points
		if len(points) != 20 && column != "plan" || len(points) < 2 {
			t.Errorf("%s has %d points", column, len(points))
		}
		for _, p := range points {
			near(t, fmt.Sprint(column, " at ", p.Value), p.Means[0]-points[0].Means[0], effect(p)-effect(points[0]), 0.12)
		}
	}
}

func TestContributionsAreTheTrueEffects(t *testing.T) {
	x := must(must(explain.New(knownModel(), explain.Options{})).Row(map[string]any{"a": 0.5, "b": "-0.8", "plan": "PRO", "useless": 1}))
	a, b := x.Contributions[0].Typical.(float64), x.Contributions[1].Typical.(float64)
	for i, want := range []float64{3 * (0.5 - a), 2 * (0.64 - b*b), 4, 0} {
		near(t, x.Contributions[i].Column, x.Contributions[i].Effect, want, 0.15)
	}
	near(t, "the baseline", x.Baseline, 3*a+2*b*b, 0.15)
	if c := x.Contributions[2]; c.Typical != "free" || c.Value != "PRO" {
		t.Errorf("got %+v", c)
	}
}

// mixed has every type of column, and more of them than can be explained exactly.
func mixed() *table.Table {
	return makeTable("a,b,c,d,e,f,g,h,i,j,day,plan,note,kind,amount", 200, 3, func(r *rand.Rand) (line string) {
		sum := 0.0
		for range 10 {
			if x := r.NormFloat64(); r.IntN(20) > 0 {
				line, sum = line+fmt.Sprint(x), sum+x
			}
			line += ","
		}
		note := fmt.Sprint("the service was ", []string{"good", "slow", "rude"}[r.IntN(3)], " on visit ", r.IntN(1000))
		kind := []string{"low", "mid", "high"}[int(min(max(sum/2+1.5, 0), 2))]
		return fmt.Sprintf("%s2024-03-%02d,%s,%s,%s,%g", line, 1+r.IntN(28), []string{"x", "y", ""}[r.IntN(3)], note, kind, sum)
	})
}

func TestContributionsAddUpToThePrediction(t *testing.T) {
	data := mixed()
	for _, config := range []perceptron.Config{
		{Preset: "fast", Targets: []string{"amount", "kind"}},
		{Model: "averaged", Targets: []string{"kind"}},
	} {
		config.Epochs = 3
		m, few := must(perceptron.Train(t.Context(), data, config)), data.Select([]int{0, 1, 2, 3, 4, 5, 6, 7})
		predictions := must(m.PredictTable(few, perceptron.PredictOptions{}))
		for target, name := range config.Targets {
			e := must(explain.New(m, explain.Options{Target: name}))
			for i, x := range must(e.Rows(t.Context(), few)) {
				answer, sum, row := predictions.Row(i).Targets[target], x.Baseline, map[string]any{}
				for _, c := range x.Contributions {
					sum, row[c.Column] = sum+c.Effect, c.Value
				}
				near(t, "the sum", sum, x.Value, 1e-12)
				if x.Label != answer.Label || x.Value != answer.Value+answer.Probabilities[answer.Label] {
					t.Errorf("explained %s %g, predicted %+v", x.Label, x.Value, answer)
				}
				if alone := must(e.Row(row)); !reflect.DeepEqual(alone, x) {
					t.Errorf("alone, the row gives %+v, and in a table %+v", alone, x)
				}
			}
		}
	}
}

func TestSparseFeaturesAreExplainedOneByOne(t *testing.T) {
	data := must(table.Read(strings.NewReader(strings.Repeat("1 1:1 5:1\n-1 5:1 9:2\n1 1:1 9:2\n-1 5:1\n", 20)), table.Options{Format: "libsvm"}))
	m := must(perceptron.Train(t.Context(), data, perceptron.Config{Model: "perceptron"}))
	e, column := must(explain.New(m, explain.Options{})), m.Columns()[0].Name
	if im := must(e.Importance(t.Context(), data)); im.Columns[0].Column != column+":1" || len(im.Columns) != 3 {
		t.Errorf("got %+v", im)
	}
	points := must(e.Dependence(t.Context(), data, column+":1")).Points
	x := must(e.Row(map[string]any{column: "1:1 9:2"}))
	if len(points) != 2 || len(x.Contributions) != 2 || *x.Contributions[1].Feature != 9 {
		t.Fatalf("got %+v and %+v", points, x)
	}
	near(t, "the weight", x.Contributions[0].Effect, points[1].Means[0]-points[0].Means[0], 1e-9)
}

func TestErrorsSayWhatIsWrong(t *testing.T) {
	for field, options := range map[string]explain.Options{
		"Target": {Target: "z"}, "Label": {Label: "yes"}, "Metric": {Metric: "speed"}, "Repeats": {Repeats: 1}, "Sample": {Sample: -1},
	} {
		_, err := explain.New(knownModel(), options)
		if wrong, ok := errors.AsType[*perceptron.ConfigError](err); !ok || wrong.Field != field {
			t.Errorf("%+v: got %v", options, err)
		}
	}
	e, data := must(explain.New(knownModel(), explain.Options{Metric: "auc"})), known(2)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"auc does not apply":  second(e.Importance(t.Context(), data)),
		"only one row":        second(e.Importance(t.Context(), data.Select([]int{0}))),
		"no row":              second(e.Dependence(t.Context(), data.Select(nil), "a")),
		`not use a column "q`: second(e.Dependence(t.Context(), data, "q")),
		`no column "b"`:       second(e.Row(map[string]any{"a": 1})),
		"not a number":        second(e.Row(map[string]any{"a": "many"})),
		"canceled":            second(e.Rows(ended, data)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
