package perceptron

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// TuneOptions are the settings of a search.
type TuneOptions struct {
	// Trials, if set, ends the search after that many. Unless the time limit comes first, the same seed then gives the same model.
	Trials int
	// Report, if set, is called after each trial.
	Report func(Trial)
}

// A Trial is one configuration that a search tried.
type Trial struct {
	Number int    `json:"number"` // from 1; the first is the configuration that Tune was given
	Config Config `json:"config"`
	// Score is the validation value of [Tuning].Metric. It is 0 if the trial diverged.
	Score float64 `json:"score"`
	// Dropped is set if the trial diverged, or went no further than a quarter of its epochs.
	Dropped bool `json:"dropped"`
}

// Tuning is the outcome of a search.
type Tuning struct {
	// Model was trained with Best.
	Model *Model `json:"-"`
	// Best is the given configuration with the settings that the winning trial changed and, if time was short,
	// with the members and epochs that fitted into it.
	Best Config `json:"best"`
	// Winner is the Number of the winning trial, or 0 if none finished.
	Winner int `json:"winner"`
	// Metric names the trials' score. For several targets it is "relative_loss": the mean of their losses, each over its constant baseline's.
	Metric string  `json:"metric"`
	Trials []Trial `json:"trials"`
}

// Tune searches for a network's layers, activation, learning rate, dropout, weight decay, batch size and
// epochs, leaving alone those that the configuration sets, and trains a model with the best. The search and
// that training share the time limit, which is a minute by default. Start and Progress are for that training.
//
// If the context ends, what was found so far comes back beside the error; its Model may be nil.
func Tune(ctx context.Context, t *table.Table, config Config, options TuneOptions) (*Tuning, error) {
	s, err := newSearch(t, config, options)
	if err != nil {
		return nil, publicError(err)
	}
	if err := s.run(ctx); ctx.Err() != nil {
		return &s.Tuning, ctx.Err()
	} else if err != nil {
		return nil, publicError(err)
	}
	if s.Model, err = s.trainBest(ctx); err != nil && ctx.Err() == nil {
		return nil, publicError(err)
	}
	return &s.Tuning, err
}

const (
	// A trial goes on if its first quarter of the epochs scores among the best third of those so far.
	glanceDivisor, keptDivisor = 4, 3
	// leastGain keeps the search from leaving a configuration for one that was merely lucky.
	leastGain = 0.005
	// mostRepeats is how many known configurations in a row show that there are no new ones.
	mostRepeats = 200
)

type search struct {
	Tuning
	given   Config
	options TuneOptions
	data    *train.Data
	rows    []int32
	preset  fit.Recipe

	limit     time.Duration
	end       time.Time
	finalTime time.Duration // expected of training with Best

	glances  []float64 // the loss of each trial's first quarter
	bestLoss float64
}

func newSearch(t *table.Table, config Config, options TuneOptions) (*search, error) {
	s := &search{options: options, limit: cmp.Or(config.TimeLimit, time.Minute), bestLoss: math.Inf(1)}
	s.end, s.finalTime = time.Now().Add(s.limit), s.limit
	resolved, err := config.options()
	if err != nil {
		return nil, err
	}
	method, isNetwork := resolved.Method.(network)
	err = firstProblem(
		config.onlyOnce("a search"),
		require("Preset", config.Preset != textbookPreset, "textbook has nothing to tune; plain has"),
		require("Model", isNetwork, "only the presets of the multilayer perceptron can be tuned"),
		require("From", config.From == nil, "a search changes the layers, so it cannot continue from a model"),
		require("Validation", config.Validation == nil || *config.Validation > 0, "a search compares its trials on validation rows, so it must be above 0"),
		require("Trials", options.Trials >= 0, "must be 0 or more, not %d", options.Trials))
	if err != nil {
		return nil, err
	}
	config.TimeLimit = 0
	s.given, s.Best = config, config
	if s.data, err = train.NewData(t, resolved.Roles); err != nil {
		return nil, err
	}
	if s.rows, _, err = s.data.SetAside(config.Test, config.Seed); err != nil {
		return nil, err
	}
	s.Metric = train.Objective(s.data.Heads, resolved)
	s.preset, err = method.Recipe(len(s.rows))
	return s, err
}

// run tries configurations until only the time for the final training is left, and for at least half of the limit.
func (s *search) run(ctx context.Context) error {
	random, tried := rand.New(rand.NewPCG(s.given.Seed, 0)), map[string]bool{}
	for config, repeats := s.given, 0; repeats < mostRepeats; config = vary(s.Best, s.given, s.preset, random) {
		recipe := s.preset
		config.override(&recipe)
		key := fmt.Sprint(recipe)
		if repeats++; tried[key] {
			continue
		}
		tried[key], repeats = true, 0
		limited, cancel := context.WithDeadline(ctx, s.end.Add(-min(s.finalTime, s.limit/2)))
		trial, err := s.try(limited, config, recipe)
		cancel()
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return nil
		case err != nil && !errors.Is(err, ErrDiverged):
			return err
		}
		if s.Trials = append(s.Trials, trial); s.options.Report != nil {
			s.options.Report(trial)
		}
		if len(s.Trials) == s.options.Trials {
			break
		}
	}
	return nil
}

// trainBest looks at the clock only where time is short, so that a search with enough of it can be repeated.
func (s *search) trainBest(ctx context.Context) (*Model, error) {
	options, err := s.Best.options()
	if err != nil {
		return nil, err
	}
	if left := time.Until(s.end); left < 2*s.finalTime {
		options.TimeLimit, options.Method.(network).KeepEpochs = max(left, 1), s.given.Epochs != 0
	}
	result, err := train.Run(ctx, s.data.Table, options)
	if err != nil {
		return nil, err
	}
	m, err := conclude(ctx, s.Best, options, result)
	if m != nil && options.TimeLimit > 0 {
		settled := m.Training().Settings
		s.Best.Members, s.Best.Epochs = settled.Members, settled.Epochs
	}
	return m, err
}

func (s *search) try(ctx context.Context, config Config, recipe fit.Recipe) (trial Trial, err error) {
	trial = Trial{Number: len(s.Trials) + 1, Config: config, Dropped: true}
	if trial.Score, err = s.score(ctx, config, max(recipe.Epochs/glanceDivisor, 1)); err != nil {
		return trial, err
	}
	rank, _ := slices.BinarySearch(s.glances, train.AsLoss(s.Metric, trial.Score))
	s.glances = slices.Insert(s.glances, rank, train.AsLoss(s.Metric, trial.Score))
	if rank > len(s.glances)/keptDivisor {
		return trial, nil
	}
	began := time.Now()
	if trial.Score, err = s.score(ctx, config, recipe.Epochs); err != nil {
		return trial, err
	}
	if loss := train.AsLoss(s.Metric, trial.Score); loss < s.bestLoss*(1-leastGain) {
		const margin = 1.3 // for the rows that a trial holds out, and for a noisy clock
		s.Best, s.Winner, s.bestLoss = config, trial.Number, loss
		s.finalTime = time.Duration(margin * float64(time.Since(began)) * max(float64(recipe.Members)/float64(s.members()), 1))
	}
	trial.Dropped = false
	return trial, nil
}

// members is the size of a trial's ensemble, whose members each score a different fifth of the rows.
// A small table needs all its rows scored to tell trials apart.
func (s *search) members() int {
	if len(s.rows) < 2000 {
		return 5
	}
	return 2
}

func (s *search) score(ctx context.Context, config Config, epochs int) (float64, error) {
	config.Epochs, config.Members, config.Start, config.Progress = epochs, s.members(), nil, nil
	if config.Validation == nil && config.ValidationTable == nil {
		config.Validation = new(0.2)
	}
	options, err := config.options()
	if err != nil {
		return 0, err
	}
	options.Method.(network).NoBaseline = true
	result, err := s.data.Fit(ctx, s.rows, options)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return 0, err
	}
	return train.ObjectiveValue(s.Metric, result)
}
