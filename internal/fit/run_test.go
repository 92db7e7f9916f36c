package fit

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
)

// quadrants returns points whose class is whether their two signs differ, with a share of wrong labels.
func quadrants(rows int, noise float64) *Examples {
	random := rand.New(rand.NewPCG(1, 1))
	e := &Examples{Layout: encode.Layout{Numbers: 2}, Inputs: &encode.Rows{N: rows}}
	for i := range rows {
		a, b := i%2, i/2%2
		for _, side := range []int{a, b} {
			e.Inputs.Numbers = append(e.Inputs.Numbers, float32(2*side-1)*(0.5+random.Float32()))
		}
		if random.Float64() < noise {
			a = 1 - a
		}
		e.Targets = append(e.Targets, float32(a^b))
	}
	return e
}

func span(from, to int) (rows []int32) {
	for i := from; i < to; i++ {
		rows = append(rows, int32(i))
	}
	return rows
}

// newJob trains two narrow members on all but the last rows, and validates them on those.
func newJob(t *testing.T, preset string, e *Examples, validationRows int) Job {
	recipe, err := Preset(preset, e.Inputs.N)
	if err != nil {
		t.Fatal(err)
	}
	recipe.Members, recipe.Hidden = 2, []int{16, 16}
	split := e.Inputs.N - validationRows
	member := Member{Train: e.Select(span(0, split)), Validation: e.Select(span(split, e.Inputs.N))}
	return Job{
		Recipe: recipe, Layout: e.Layout, Members: []Member{member, member},
		Heads: []Head{{Loss: graph.Loss{Kind: graph.CrossEntropy}, Width: 2}},
	}
}

func mustRun(t *testing.T, job Job) *Result {
	t.Helper()
	result, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func logitsOf(t *testing.T, network graph.Network, e *Examples) []float32 {
	g := network.Graph
	program, err := cpu.Compile(g, g.Outputs(), cpu.Options{MaxRows: e.Inputs.N})
	if err != nil {
		t.Fatal(err)
	}
	m := program.NewMachine(network.Weights)
	copy(m.Values(g.Lookup("numbers")), e.Inputs.Numbers)
	m.Run(e.Inputs.N)
	return m.Values(g.Outputs()[0])
}

func TestEachPresetLearnsExclusiveOr(t *testing.T) {
	for _, preset := range Presets {
		for _, rows := range []int{4, 33} {
			e := quadrants(rows, 0)
			job := newJob(t, preset, e, 0)
			job.Recipe.BatchSize = 32
			logits := logitsOf(t, mustRun(t, job).Network, e)
			for i, class := range e.Targets {
				if (logits[2*i+1] > logits[2*i]) != (class == 1) {
					t.Errorf("%s on %d rows: row %d is wrong", preset, rows, i)
				}
			}
		}
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	job := newJob(t, "default", quadrants(600, 0.1), 100)
	job.Recipe.Epochs, job.Recipe.Hidden, job.Threads = 2, []int{160, 160}, 1
	want := mustRun(t, job)
	for job.Threads = 2; job.Threads <= 4; job.Threads++ {
		if got := mustRun(t, job); !slices.Equal(got.Network.Weights, want.Network.Weights) || !slices.Equal(got.History, want.History) {
			t.Errorf("%d threads give other weights than one", job.Threads)
		}
	}
	if job.Seed++; slices.Equal(mustRun(t, job).Network.Weights, want.Network.Weights) {
		t.Error("another seed gives the same weights")
	}
}

func TestEarlyStoppingRestoresTheBestWeights(t *testing.T) {
	e := quadrants(120, 0.3)
	job := newJob(t, "plain", e, 60)
	job.Members = job.Members[:1]
	job.Recipe.Schedule, job.Recipe.LearningRate, job.Recipe.Patience = Constant, 0.03, 20
	stopped := mustRun(t, job)
	if stopped.StopReason != NoImprovement {
		t.Fatalf("stopped with %s", stopped.StopReason)
	}
	job.Recipe.Epochs, job.Members[0].Validation = stopped.Epochs-job.Recipe.Patience, nil
	if !slices.Equal(stopped.Network.Weights, mustRun(t, job).Network.Weights) {
		t.Error("the weights are not those of the best epoch")
	}
	if !slices.Equal(stopped.HeldOut[0], logitsOf(t, stopped.Network, e)[2*60:]) {
		t.Error("the held-out outputs are not those of the kept weights")
	}
}

func TestDivergenceIsAnErrorThatSaysWhen(t *testing.T) {
	for _, method := range graph.Methods {
		job := newJob(t, "plain", quadrants(200, 0.2), 0)
		job.Recipe.Optimizer, job.Recipe.LearningRate = method, 1e6
		if _, err := Run(t.Context(), job); !errors.Is(err, ErrDiverged) || !strings.Contains(err.Error(), "in epoch") {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestInterruptionKeepsWhatWasLearned(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := newJob(t, "default", quadrants(200, 0), 20)
	job.Recipe.Members, job.Members = 1, job.Members[:1] // of two, one may finish before the other starts
	job.Progress = func(p Progress) {
		if p.Epoch >= 2 {
			cancel()
		}
	}
	result, err := Run(ctx, job)
	if err != nil {
		t.Fatal(err)
	}
	if result.StopReason != Interrupted || result.Epochs >= job.Recipe.Epochs {
		t.Errorf("got %s after %d epochs", result.StopReason, result.Epochs)
	}
	if _, err := Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("before the first epoch: got %v", err)
	}
}

func TestReaderReturnsToASavedPosition(t *testing.T) {
	e := quadrants(50, 0)
	read := func(from Position) []float32 {
		rows := 50 - from.Row
		batch := Batch{Numbers: make([]float32, 2*rows), Targets: make([]float32, rows), Weights: make([]float32, rows)}
		reader := e.Select(span(0, 50)).NewReader()
		if err := errors.Join(reader.Seek(from), reader.Read(&batch, rows)); err != nil {
			t.Fatal(err)
		}
		return batch.Numbers
	}
	whole := read(Position{Order: 9})
	if !slices.Equal(read(Position{Order: 9, Row: 20}), whole[2*20:]) {
		t.Error("the rest of a pass differs")
	}
	if slices.Equal(whole, e.Inputs.Numbers) || !slices.Equal(slices.Sorted(slices.Values(whole)), slices.Sorted(slices.Values(e.Inputs.Numbers))) {
		t.Error("a shuffled pass is not the same rows in another order")
	}
}

func TestAllowanceGivesUpMembersBeforeEpochs(t *testing.T) {
	for _, c := range []struct {
		allowance               Allowance
		affordable              float64
		wantMembers, wantEpochs int
	}{
		{Allowance{}, 0.1, 2, 1},
		{Allowance{}, 25, 2, 25},
		{Allowance{}, 130, 6, 40},
		{Allowance{}, 1e9, usefulMembers, 40},
		{Allowance{KeepMembers: true}, 40, 4, 20},
		{Allowance{KeepEpochs: true}, 10, 2, 40},
	} {
		if got := c.allowance.spend(Recipe{Members: 4, Epochs: 40}, c.affordable, 2); got.Members != c.wantMembers || got.Epochs != c.wantEpochs {
			t.Errorf("%+v: got %d members and %d epochs", c, got.Members, got.Epochs)
		}
	}
	job := newJob(t, "default", quadrants(200, 0), 20)
	if recipe, err := Afford(t.Context(), job, Allowance{Time: time.Nanosecond}); err != nil || recipe.Epochs != 1 {
		t.Errorf("with no time: got %d epochs and %v", recipe.Epochs, err)
	}
}

func TestBadSettingIsNamed(t *testing.T) {
	for field, spoil := range map[string]func(*Recipe){
		"Dropout":      func(r *Recipe) { r.Dropout = 1 },
		"LearningRate": func(r *Recipe) { r.LearningRate = -1 },
		"Activation":   func(r *Recipe) { r.Activation = "step" },
		"Hidden":       func(r *Recipe) { r.Hidden = []int{60_000, 60_000} },
	} {
		job := newJob(t, "default", quadrants(8, 0), 0)
		spoil(&job.Recipe)
		_, err := Run(t.Context(), job)
		if problem, ok := errors.AsType[*SettingError](err); !ok || problem.Field != field {
			t.Errorf("%s: got %v", field, err)
		}
	}
}
