package perceptron_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

const leastMemory = 64 << 20

func opener(text string) func() (*table.Reader, error) {
	return func() (*table.Reader, error) {
		return table.NewReader(strings.NewReader(text), table.Options{Name: "rows"})
	}
}

// weightGap is the largest difference between two networks' weights.
func weightGap(t *testing.T, a, b *perceptron.Model) (gap float64) {
	t.Helper()
	own, other := model.Of(a).Scorer.(*model.Network).Weights, model.Of(b).Scorer.(*model.Network).Weights
	if len(own) != len(other) {
		t.Fatalf("there are %d and %d weights", len(own), len(other))
	}
	for i := range own {
		gap = max(gap, math.Abs(float64(own[i]-other[i])))
	}
	return gap
}

// In the file's order, and with all rows in the sample, a stream must give each step the rows that a table does.
func TestAStreamedNetworkSeesTheRowsOfTheTable(t *testing.T) {
	wide := makeCSV("a,b,y", 900, 1, func(_ int, r *rand.Rand) []any { return []any{fmt.Sprint("a", r.IntN(40)), r.IntN(9), r.Float64()} })
	for name, test := range map[string]struct {
		text   string
		config perceptron.Config
	}{
		"a blend with a test":  {shopsCSV(900), perceptron.Config{Members: 5, Test: 0.2, Ignore: []string{"spend"}}},
		"two targets":          {shopsCSV(900), perceptron.Config{Preset: "fast", Targets: []string{"spend", "big"}}},
		"40 indicators":        {wide, perceptron.Config{Preset: "plain", Loss: "poisson"}},
		"text, weights, gaps":  {reviews(900, 1), perceptron.Config{Preset: "plain", Weight: "weight", Balance: true}},
		"sparse rows":          {libsvm(900, 20, 1, fromOne), perceptron.Config{Preset: "plain", Validation: new(0.0)}},
		"a validation table":   {shapesCSV(900, 1), perceptron.Config{Preset: "plain", ValidationTable: shapes(50, 2)}},
		"a model to fine-tune": {shapesCSV(900, 2), perceptron.Config{From: shapesModel()}},
	} {
		t.Run(name, func(t *testing.T) {
			c := test.config
			if c.Epochs, c.Shuffle, c.Optimizer = 2, new(false), "sgd"; c.From == nil {
				c.Hidden = []int{8, 8}
			}
			streamed, err := trainStream(t, test.text, c)
			if err != nil {
				t.Fatal(err)
			}
			whole := mustTrain(t, readCSV(test.text), c)
			wantWithin(t, "the gap between the weights", weightGap(t, streamed, whole), 0, 1e-6)
			got, want := streamed.Training(), whole.Training()
			if got.Rows != want.Rows || len(got.Notes) != len(want.Notes) || fmt.Sprint(got.Test == nil, got.Validation == nil) != fmt.Sprint(want.Test == nil, want.Validation == nil) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			for _, note := range want.Notes {
				wantNote(t, got.Notes, note.Column, note.Rows, note.Message)
			}
		})
	}
}

// stripesCSV has five classes, and labels a tenth of the rows at random.
func stripesCSV(rows int, seed uint64) []string {
	return slices.Collect(strings.Lines(makeCSV("class,x,y", rows, seed, func(_ int, r *rand.Rand) []any {
		x, y := r.IntN(500), r.IntN(500)
		return []any{choose(r.IntN(10) == 0, r.IntN(5), (x+y)/200), x, y}
	})))
}

func TestAStreamSortedByItsTargetTrainsAsWell(t *testing.T) {
	lines := stripesCSV(120_000, 1)
	slices.SortStableFunc(lines[1:], func(a, b string) int { return int(a[0]) - int(b[0]) })
	lines = append(lines, "7,1,1\n") // a class that no sample would find by chance
	for i := range lines {
		lines[i] = choose(i == 0, "n", fmt.Sprint(i)) + "," + lines[i] // which gives the target away
	}
	// A constant rate lets the last rows have the last word, so a poor shuffle shows.
	c := perceptron.Config{Targets: []string{"class"}, Preset: "plain", Hidden: []int{16}, Epochs: 1, Schedule: "constant", LearningRate: 0.01, Test: 0.1, Memory: leastMemory}
	m := must(trainStream(t, strings.Join(lines, ""), c))
	if got := m.Training(); got.Rows != 120_001 || len(m.Targets()[0].Labels) != 6 || len(m.Columns()) != 2 {
		t.Errorf("there are %d rows, the labels %v and the columns %v", got.Rows, m.Targets()[0].Labels, m.Columns())
	}
	wantNote(t, m.Training().Notes, "", 0, "random sample")
	wantWithin(t, "the error", metricsOn(m, readCSV(strings.Join(stripesCSV(5000, 2), "")))["error_rate"], 0.07, 0.13)
	wantWithin(t, "the error on the test rows", m.Training().Test.Targets[0].Metrics["error_rate"], 0.06, 0.13)
	if again := must(trainStream(t, strings.Join(lines, ""), m.Training().Settings)); !bytes.Equal(savedBytes(again), savedBytes(m)) {
		t.Error("the stored settings give another model")
	}
}

func TestAStreamResumesToTheSameBytes(t *testing.T) {
	text := strings.Join(stripesCSV(70_000, 1), "") // several windows
	c := perceptron.Config{Targets: []string{"class"}, Preset: "plain", Hidden: []int{4}, Epochs: 3, BatchSize: 512, Memory: leastMemory, Members: 2}
	resumed := inPieces(t, c, func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
		return perceptron.TrainStream(ctx, opener(text), c)
	})
	if !bytes.Equal(savedBytes(resumed), savedBytes(must(trainStream(t, text, c)))) {
		t.Error("the models differ")
	}
}

func TestAStreamedNetworksFaultsAreNamedAndLeaveNothing(t *testing.T) {
	dir, text := t.TempDir(), shapesCSV(100, 1)
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	_, err := trainStream(t, text, perceptron.Config{Memory: 1 << 20})
	wantError(t, err, "Memory", "the least is 64 MiB")
	_, err = trainStream(t, text, perceptron.Config{Memory: leastMemory, Model: "averaged"})
	wantError(t, err, "Memory", "at least 256 MiB")
	_, err = trainStream(t, text, perceptron.Config{Memory: leastMemory, Hidden: []int{2000, 2000}})
	wantError(t, err, "Memory", "too little for this network")
	_, err = perceptron.Train(t.Context(), readCSV(text), perceptron.Config{Memory: leastMemory})
	wantError(t, err, "Memory", "TrainStream")
	_, err = trainStream(t, "x,y\n", perceptron.Config{})
	wantError(t, err, "no rows")
	_, err = trainStream(t, text, quick(perceptron.Config{Optimizer: "sgd", LearningRate: 1e9}))
	wantError(t, err, "diverged")

	texts := []string{text, shapesCSV(99, 1)}
	_, err = perceptron.TrainStream(t.Context(), func() (*table.Reader, error) {
		defer func() { texts = texts[1:] }()
		return opener(texts[0])()
	}, quick(perceptron.Config{}))
	wantError(t, err, "changed between its two readings")
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("it left %v", left)
	}

	t.Setenv("TMPDIR", filepath.Join(dir, "none"))
	t.Setenv("TMP", filepath.Join(dir, "none"))
	_, err = trainStream(t, text, quick(perceptron.Config{}))
	wantError(t, err, "temporary file", "set TMPDIR")
}

func TestAStreamsSampleMissesNoRareFlag(t *testing.T) {
	text := makeCSV("x,flag,y", 200_000, 1, func(i int, r *rand.Rand) []any {
		return []any{r.IntN(100), choose(i >= 100_000 && i%10_000 == 0, 1, 0), r.IntN(2)}
	})
	m := must(trainStream(t, text, perceptron.Config{Preset: "plain", Hidden: []int{2}, Epochs: 1, Memory: leastMemory}))
	if wantNote(t, m.Training().Notes, "", 0, "random sample"); len(m.Columns()) != 2 {
		t.Errorf("the columns are %v", m.Columns())
	}
}

func TestAStreamRefusesNumbersThatTurnToLabels(t *testing.T) {
	text := makeCSV("x,code,y", 400_000, 1, func(i int, r *rand.Rand) []any {
		return []any{r.IntN(100), choose(i < 300_000, fmt.Sprint(r.IntN(50)), "late"), r.IntN(2)}
	})
	_, err := trainStream(t, text, perceptron.Config{Preset: "plain", Hidden: []int{2}, Epochs: 1, Memory: leastMemory})
	wantError(t, err, `"code"`, "hold labels", "--type")
}
