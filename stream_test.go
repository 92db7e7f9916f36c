package perceptron_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

func trainStream(t *testing.T, text string, c perceptron.Config) (*perceptron.Model, error) {
	return perceptron.TrainStream(t.Context(), func() (*table.Reader, error) {
		return table.NewReader(strings.NewReader(text), table.Options{Name: "rows"})
	}, c)
}

func reviews(rows int, seed uint64) string {
	return makeCSV("review,stars,weight,mood", rows, seed, func(i int, r *rand.Rand) []any {
		mood := r.IntN(3)
		text := fmt.Sprint("the item number ", r.IntN(1000), " was ", []string{"bad", "fine", "great"}[mood], " when it came")
		return []any{text, r.IntN(5), i % 4, choose(i%50 == 1, "", "xyz"[mood:mood+1])}
	})
}

func TestAStreamTrainsAsATableDoes(t *testing.T) {
	huge := func(i int) int64 { return int64(i) << (2 * i) }
	for name, text := range map[string]string{
		"several chunks": libsvm(70_000, 16, 1, fromOne) + "3 40:1\n", // a class and an index that come last
		"huge indices":   libsvm(500, 28, 1, huge),
		"text":           reviews(600, 1),
		"numbers":        makeCSV("a,b,y", 300, 1, func(i int, r *rand.Rand) []any { return []any{r.Float64(), r.Float64(), i%2 == 0} }),
	} {
		c := onePass(perceptron.Config{Model: "averaged", Weight: choose(name == "text", "weight", "")})
		c.Epochs = 2
		streamed, whole := must(trainStream(t, text, c)), mustTrain(t, readCSV(text), c)
		wantLayers(t, reloaded(streamed), whole.Layers())
		got, want := streamed.Training(), whole.Training()
		if got.Rows != want.Rows || *got.Updates != *want.Updates || *got.OnlineError != *want.OnlineError || !slices.Equal(got.Notes, want.Notes) {
			t.Errorf("%s: the stream's account is %+v, and the table's %+v", name, got, want)
		}
	}
}

func TestAStreamGoesOnFromAModel(t *testing.T) {
	a, b := libsvm(200, 10, 1, fromOne), libsvm(200, 20, 2, fromOne)
	c := onePass(perceptron.Config{Model: "passive-aggressive"})
	whole := mustTrain(t, readCSV(a+b), c)
	c.From = must(trainStream(t, a, c))
	m := must(trainStream(t, b+"5 1:1\n", c))
	wantLayers(t, m, whole.Layers())
	wantNote(t, m.Training().Notes, "label", 1, "class that the model lacks")
}

func TestASortedStreamIsShuffledAndValidated(t *testing.T) {
	lines := slices.Sorted(strings.Lines(libsvm(50_000, 8, 1, fromOne)))
	m := must(trainStream(t, strings.Join(lines, ""), perceptron.Config{Model: "averaged", Epochs: 1}))
	got := m.Training()
	wantWithin(t, "the validation rows", float64(got.Validation.Rows), 4900, 5100)
	wantWithin(t, "the validation error", got.Validation.Targets[0].Metrics["error_rate"], 0.08, 0.12) // a tenth of the labels is noise
	wantWithin(t, "the test-then-train error", *got.OnlineError, 0.08, 0.12)
}

func TestAStreamsFaultsAreNamed(t *testing.T) {
	c := perceptron.Config{Model: "averaged"}
	_, err := trainStream(t, libsvm(100, 8, 1, fromOne)+"+1 3:oops\n", c)
	wantError(t, err, "rows, line 101", "3:oops")
	_, err = trainStream(t, makeCSV("x,price", 3000, 1, func(i int, r *rand.Rand) []any { return []any{i, r.Float64()} }), c)
	wantError(t, err, `"price"`, "regression")
	_, err = trainStream(t, "x,y\n1,a\n2,b\n-inf,a\n", c)
	wantError(t, err, "rows, line 4", "finite")
	_, err = trainStream(t, "x,y\n", c)
	wantError(t, err, "no rows")
	_, err = trainStream(t, andCSV, perceptron.Config{Group: "y"})
	wantError(t, err, "Group", "all rows in memory")
}

func TestANetworkTakesSparseRowsAndText(t *testing.T) {
	for _, c := range []perceptron.Config{quick(perceptron.Config{Epochs: 10}), {Preset: "textbook", Epochs: 10}} {
		m := mustTrain(t, readCSV(libsvm(400, 20, 1, fromOne)), c)
		wantWithin(t, "the error on sparse rows", metricsOn(reloaded(m), readCSV(libsvm(400, 20, 2, fromOne)))["error_rate"], 0.05, 0.18)
		m = mustTrain(t, readCSV(reviews(400, 1)), c)
		wantWithin(t, "the error on text", metricsOn(reloaded(m), readCSV(reviews(200, 2)))["error_rate"], 0, 0.05)
	}
}
