package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
)

// shopsCSV has a category with enough levels to be embedded, so that a gradient is row-sparse.
func shopsCSV(rows int) string {
	return makeCSV("x,shop,plan,spend,big", rows, 1, func(_ int, r *rand.Rand) []any {
		x, shop := r.NormFloat64(), r.IntN(120)
		spend := x + float64(shop%3) + 0.1*r.NormFloat64()
		return []any{x, fmt.Sprint("s", shop), choose(r.IntN(2) == 0, "free", "pro"), spend, choose(spend > 1, "yes", "no")}
	})
}

// inPieces trains with interruptions until it gets through.
func inPieces(t *testing.T, c perceptron.Config, train func(context.Context, perceptron.Config) (*perceptron.Model, error)) *perceptron.Model {
	t.Helper()
	c.Checkpoint, c.Resume, c.Threads = filepath.Join(t.TempDir(), "checkpoint"), true, 1
	c.CheckpointEvery = 500 * time.Microsecond
	done, breaks := 0.0, 0
	for ; ; breaks++ {
		ctx, cancel := context.WithCancel(t.Context())
		before := done
		c.Progress = func(p perceptron.Progress) {
			if done = max(done, p.Done); p.Done > before+0.15 {
				cancel()
			}
		}
		m, err := train(ctx, c)
		cancel()
		switch {
		case err == nil && breaks < 2:
			t.Fatalf("there were only %d breaks", breaks)
		case err == nil:
			return m
		case !errors.Is(err, context.Canceled) || breaks > 10:
			t.Fatalf("after %d breaks: %v", breaks, err)
		}
	}
}

func TestAResumedTrainingGivesTheSameBytes(t *testing.T) {
	data := readCSV(shopsCSV(700))
	for name, c := range map[string]perceptron.Config{
		"shampoo, dropout, averages and a blend": {Members: 5, Hidden: []int{8, 8}, Epochs: 4, BatchSize: 64, Ignore: []string{"spend"}},
		"early stopping":                         {Preset: "plain", Hidden: []int{16}, Epochs: 30, Patience: new(8), LearningRate: 0.05, Ignore: []string{"spend"}},
		"momentum alone":                         {Preset: "plain", Hidden: []int{8}, Epochs: 8, Optimizer: "sgd", Validation: new(0.0), Targets: []string{"spend", "big"}},
	} {
		t.Run(name, func(t *testing.T) {
			resumed := inPieces(t, c, func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
				return perceptron.Train(ctx, data, c)
			})
			if !bytes.Equal(savedBytes(resumed), savedBytes(mustTrain(t, data, c))) {
				t.Error("the models differ")
			}
		})
	}
}

// The stored file stands for the checkpoints that users have kept: never replace it. It was saved with a quarter
// of the work left, which another CPU's kernels may round differently.
func TestACheckpointOfVersion1StillResumes(t *testing.T) {
	data := readCSV(shopsCSV(300))
	c := perceptron.Config{Members: 2, Hidden: []int{4, 4}, Epochs: 4, BatchSize: 100, Ignore: []string{"spend"}, Threads: 1}
	unbroken := mustTrain(t, data, c)
	c.Checkpoint, c.Resume = filepath.Join(t.TempDir(), "checkpoint"), true
	if err := os.WriteFile(c.Checkpoint, must(os.ReadFile("testdata/checkpoint1.safetensors")), 0o666); err != nil {
		t.Fatal(err)
	}
	var done []float64
	c.Progress = func(p perceptron.Progress) { done = append(done, p.Done) }
	wantWithin(t, "the gap between the weights", weightGap(t, mustTrain(t, data, c), unbroken), 0, 1e-3)
	wantWithin(t, "the share that was done already", done[1], 0.5, 0.9)
}

func TestAResumedTrainingKeepsWhatTheTimeLimitChose(t *testing.T) {
	data := shapes(200, 1)
	c := perceptron.Config{Preset: "plain", Hidden: []int{4}, TimeLimit: 30 * time.Millisecond, Checkpoint: filepath.Join(t.TempDir(), "c"), Resume: true}
	first := mustTrain(t, data, c)
	c.TimeLimit = time.Hour
	if !bytes.Equal(savedBytes(first), savedBytes(mustTrain(t, data, c))) {
		t.Error("the models differ")
	}
}

func TestACheckpointOfAnotherTrainingIsRefused(t *testing.T) {
	text, path := shapesCSV(100, 1), filepath.Join(t.TempDir(), "checkpoint")
	c := quick(perceptron.Config{Epochs: 2, Checkpoint: path, Resume: true})
	m := mustTrain(t, readCSV(text), c)
	saved := must(os.ReadFile(path))
	refused := func(text string, edit func(*perceptron.Config), parts ...string) {
		t.Helper()
		other, before := c, must(os.ReadFile(path))
		edit(&other)
		_, err := perceptron.Train(t.Context(), readCSV(text), other)
		if wantError(t, err, parts...); !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Error("the file changed")
		}
	}
	same := func(*perceptron.Config) {}
	refused(text, func(c *perceptron.Config) { c.Epochs, c.Seed = 3, 7 }, "--epochs was 2 and is now 3; --seed was 0 and is now 7")
	refused(text, func(c *perceptron.Config) { c.From = m }, "--from was absent")
	refused(text, func(c *perceptron.Config) { c.ValidationTable = shapes(20, 2) }, "--validation-file was absent")
	refused(strings.Replace(text, "small", "large", 1), same, `training: the data's column "size" differs; give`)
	refused(shapesCSV(101, 1), same, "rows in the data was 100 and is now 101")

	flipped := bytes.Clone(saved)
	flipped[len(flipped)-9] ^= 1
	for want, file := range map[string][]byte{"cut off": saved[:len(saved)/2], "checksum": flipped, "not a checkpoint": savedBytes(m)} {
		if err := os.WriteFile(path, file, 0o666); err != nil {
			t.Fatal(err)
		}
		refused(text, same, want)
	}
	if err := os.WriteFile(path, []byte("notes"), 0o666); err != nil {
		t.Fatal(err)
	}
	refused(text, func(c *perceptron.Config) { c.Resume = false }, "not a checkpoint")
}

func TestFineTuningCountsNewCategoriesAndClasses(t *testing.T) {
	text := strings.Replace(strings.Replace(shapesCSV(200, 3), "small", "tiny", 5), ",yes\n", ",maybe\n", 3)
	m := mustTrain(t, readCSV(text), perceptron.Config{From: shapesModel(), Epochs: 1})
	wantNote(t, m.Training().Notes, "size", 5, `"tiny"`)
	wantNote(t, m.Training().Notes, "inside", 3, "a class that the model lacks")
	if got, want := fmt.Sprint(m.Columns(), m.Targets()[0].Labels), fmt.Sprint(shapesModel().Columns(), shapesModel().Targets()[0].Labels); got != want {
		t.Errorf("the columns and labels went from %s to %s", want, got)
	}
}

func TestFineTuningKeepsOrNamesWhatShapedTheModel(t *testing.T) {
	data := makeTable("x,z,w,y", 300, 1, func(_ int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{x, r.NormFloat64(), 1 + r.Float64(), choose(x > 1, "rare", "usual")}
	})
	first := mustTrain(t, data, quick(perceptron.Config{Positive: "usual", Balance: true, Metric: "f1", Weight: "w"}))
	next := mustTrain(t, data, perceptron.Config{From: first, Epochs: 1}).Training()
	if c := next.Settings; c.Positive != "usual" || !c.Balance || c.Metric != "f1" {
		t.Errorf("Positive is %q, Balance %v and Metric %q", c.Positive, c.Balance, c.Metric)
	}
	wantNote(t, next.Notes, "", 0, `trained with --weight "w"`)
	_, err := perceptron.Train(t.Context(), data, perceptron.Config{From: first, Ignore: []string{"z"}})
	wantError(t, err, `"z"`, "train afresh")
}

func TestAFinishedModelSurvivesAFailedLastCheckpoint(t *testing.T) {
	dir := t.TempDir()
	c := quick(perceptron.Config{Epochs: 2})
	want := mustTrain(t, shapes(100, 1), c)
	c.Checkpoint, c.CheckpointEvery = filepath.Join(dir, "checkpoint"), time.Hour
	c.Progress = func(perceptron.Progress) { _ = os.RemoveAll(dir) }
	if !bytes.Equal(savedBytes(mustTrain(t, shapes(100, 1), c)), savedBytes(want)) {
		t.Error("the models differ")
	}
}
