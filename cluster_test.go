package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// A localRank is a Cluster of goroutines. mail[to][from] carries one message at a time.
type localRank struct {
	rank int
	mail [][]chan any
}

func (r localRank) Rank() int { return r.rank }
func (r localRank) Size() int { return len(r.mail) }

// swap panics, as MPI would hang, if the ranks make different calls.
func swap[T any](r localRank, own T) (all []T) {
	for _, to := range r.mail {
		to[r.rank] <- own
	}
	for _, from := range r.mail[r.rank] {
		all = append(all, (<-from).(T))
	}
	return all
}

func (r localRank) Sum(values []float32) error {
	all := swap(r, slices.Clone(values))
	clear(values)
	for _, other := range all {
		if len(other) != len(values) {
			panic("the ranks sum different things")
		}
		for i, v := range other {
			values[i] += v
		}
	}
	return nil
}

func (r localRank) Gather(data []byte) ([][]byte, error) { return swap(r, bytes.Clone(data)), nil }

type trainFunc func(context.Context, perceptron.Config) (*perceptron.Model, error)

// onRanks returns rank 0's outcome, and requires that the others had the same.
func onRanks(t *testing.T, ranks int, train trainFunc) trainFunc {
	return func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
		mail := make([][]chan any, ranks)
		for i := range ranks * ranks {
			mail[i/ranks] = append(mail[i/ranks], make(chan any, 1))
		}
		models, errs := make([]*perceptron.Model, ranks), make([]error, ranks)
		var running sync.WaitGroup
		for rank := range ranks {
			own, ownContext := c, ctx
			if own.Cluster, own.Threads = (localRank{rank, mail}), 1; rank > 0 {
				own.Progress, ownContext = nil, context.WithoutCancel(ctx)
			}
			running.Go(func() { models[rank], errs[rank] = train(ownContext, own) })
		}
		running.Wait()
		for rank, err := range errs {
			bothCanceled := errors.Is(err, context.Canceled) && errors.Is(errs[0], context.Canceled)
			if fmt.Sprint(err) != fmt.Sprint(errs[0]) && !bothCanceled {
				t.Errorf("rank %d ends with %v, and rank 0 with %v", rank, err, errs[0])
			} else if err == nil && !bytes.Equal(savedBytes(models[rank]), savedBytes(models[0])) {
				t.Errorf("ranks 0 and %d have different models", rank)
			}
		}
		return models[0], errs[0]
	}
}

// inFiles streams a table as files with that many rows each.
func inFiles(text string, sizes ...int) trainFunc {
	lines := slices.Collect(strings.Lines(text))
	var sources []func() (table.Source, error)
	rest := lines[1:]
	for i, size := range sizes {
		file := lines[0] + strings.Join(rest[:size], "")
		rest = rest[size:]
		sources = append(sources, func() (table.Source, error) {
			return table.Source{Name: fmt.Sprint("part", i), Text: strings.NewReader(file)}, nil
		})
	}
	return func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
		return perceptron.TrainStream(ctx, func() (*table.Reader, error) { return table.Join(table.Options{}, sources...) }, c)
	}
}

// With all rows in each step, and plain SGD at a rate of 1, a weight moves by its gradient.
// The activation is smooth, since rounding may carry a row over the kink of a ReLU.
func TestRanksHaveTheGradientOfOneProcess(t *testing.T) {
	text := shopsCSV(600)
	for _, optimizer := range []string{"sgd", "adam"} {
		c := perceptron.Config{
			Preset: "plain", Hidden: []int{8, 8}, Activation: "tanh", Ignore: []string{"spend"}, Balance: true, Validation: new(0.0), BatchSize: 600,
			Epochs: 3, Optimizer: optimizer, LearningRate: choose(optimizer == "sgd", 1, 0.01), Momentum: new(0.0), Schedule: "constant",
		}
		alone := mustTrain(t, readCSV(text), c)
		still := c
		still.LearningRate = 1e-20
		wantWithin(t, "the distance moved", weightGap(t, alone, mustTrain(t, readCSV(text), still)), 0.02, 10)
		for _, sizes := range [][]int{{600}, {150, 150, 150, 150}, {500, 0, 1, 99}, {300, 100, 200}} {
			for _, ranks := range []int{2, 4} {
				m := must(onRanks(t, ranks, inFiles(text, sizes...))(t.Context(), c))
				wantWithin(t, fmt.Sprint("the gap with ", optimizer, " on ", ranks, " ranks and the files ", sizes), weightGap(t, m, alone), 0, 2e-5)
				wantWithin(t, "the loss", m.Training().History[2].TrainingLoss/alone.Training().History[2].TrainingLoss, 1-1e-5, 1+1e-5)
				wantWithin(t, "the rows", float64(m.Training().Rows), 600, 600)
			}
		}
	}
}

func TestRanksWithSortedAndUnevenSharesLearn(t *testing.T) {
	lines := stripesCSV(30_000, 1)
	slices.Sort(lines[1:])
	c := perceptron.Config{Targets: []string{"class"}, Preset: "plain", Hidden: []int{16}, Epochs: 3, LearningRate: 0.03, Memory: leastMemory}
	m := must(onRanks(t, 4, inFiles(strings.Join(lines, ""), 20_000, 3, 0, 9997))(t.Context(), c))
	wantNote(t, m.Training().Notes, "", 0, "random sample")
	wantWithin(t, "the validation error", m.Training().Validation.Targets[0].Metrics["error_rate"], 0.06, 0.13)
	for _, column := range m.Columns() {
		wantWithin(t, "the mean of "+column.Name, column.Mean, 243, 256)
	}
	c.BatchSize = 1
	must(onRanks(t, 5, inFiles("class,x\na,1\nb,2\na,0\n", 3))(t.Context(), c))
}

func TestSpreadMembersGiveTheBytesOfOneProcess(t *testing.T) {
	text := shopsCSV(400)
	c := perceptron.Config{Members: 5, Hidden: []int{8, 8}, Epochs: 3, Targets: []string{"spend"}, Distribute: "members"}
	for _, train := range []trainFunc{inFiles(text, 400), func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
		return perceptron.Train(ctx, readCSV(text), c)
	}} {
		alone := savedBytes(must(train(t.Context(), c)))
		for _, ranks := range []int{2, 6} {
			if !bytes.Equal(savedBytes(must(onRanks(t, ranks, train)(t.Context(), c))), alone) {
				t.Errorf("%d ranks give another model", ranks)
			}
		}
	}
}

func TestRanksResumeToTheSameBytes(t *testing.T) {
	train := onRanks(t, 3, inFiles(shopsCSV(500), 300, 0, 200))
	for _, distribute := range []string{"rows", "members"} {
		c := perceptron.Config{Members: 4, Hidden: []int{8, 8}, Epochs: 6, BatchSize: 50, Ignore: []string{"spend"}, Distribute: distribute}
		if !bytes.Equal(savedBytes(inPieces(t, c, train)), savedBytes(must(train(t.Context(), c)))) {
			t.Errorf("by %s, the models differ", distribute)
		}
	}
}

func TestAFaultOnOneRankEndsAll(t *testing.T) {
	text, c := shapesCSV(100, 1), quick(perceptron.Config{Epochs: 2})
	_, err := onRanks(t, 4, inFiles(text+"1,2,small,yes,extra\n", 30, 30, 41, 0))(t.Context(), c)
	wantError(t, err, "rank 2: part2, line 42")

	train := inFiles(text, 50, 50)
	_, err = onRanks(t, 2, func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
		c.Epochs += c.Cluster.Rank()
		return train(ctx, c)
	})(t.Context(), c)
	wantError(t, err, "--epochs on rank 0 is 2 and on rank 1 is 3")

	c.Checkpoint = filepath.Join(t.TempDir(), "none", "checkpoint")
	_, err = onRanks(t, 2, train)(t.Context(), c)
	wantError(t, err, "rank 0: cannot save the checkpoint")

	c.Checkpoint, c.Resume = filepath.Join(t.TempDir(), "checkpoint"), true
	must(onRanks(t, 2, train)(t.Context(), c))
	_, err = onRanks(t, 3, train)(t.Context(), c)
	wantError(t, err, "ranks that share the rows was 2 and is now 3")

	c.Checkpoint, c.Resume, c.Optimizer, c.LearningRate, c.Epochs = "", false, "sgd", 1e9, 9
	if _, err = onRanks(t, 2, train)(t.Context(), c); !errors.Is(err, perceptron.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}
