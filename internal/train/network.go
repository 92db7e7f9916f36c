package train

import (
	"context"
	"fmt"
	"time"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/model"
)

// Network is the Method of package fit.
type Network struct {
	Preset string
	// Edit, if set, changes the preset's recipe. It may be called more than once.
	Edit func(*fit.Recipe)
	// The user chose these settings, so neither a time limit nor a small table changes them.
	KeepMembers, KeepEpochs, KeepValidation bool
	// NoBaseline saves the time of the linear baseline.
	NoBaseline bool
}

// Recipe returns the checked recipe for that many rows.
func (n *Network) Recipe(rows int) (fit.Recipe, error) {
	recipe, err := fit.Preset(n.Preset, rows)
	if err != nil {
		return recipe, err
	}
	if n.Edit != nil {
		n.Edit(&recipe)
	}
	// Only hidden layers can use ranks, and a linear model's weights should be those of the columns.
	recipe.Encoding.Ranks = recipe.Encoding.Ranks && len(recipe.Hidden) > 0
	return recipe, recipe.Check()
}

// Plan implements Method.
func (n *Network) Plan(rows int) (Plan, error) {
	recipe, err := n.Recipe(rows)
	return Plan{Encoding: recipe.Encoding, Members: recipe.Splits(), Validation: recipe.Validation, Optional: !n.KeepValidation}, err
}

// Learn implements Method.
func (n *Network) Learn(ctx context.Context, job *Job) (*Learned, error) {
	work, examples, err := n.work(job)
	if err != nil {
		return nil, err
	}
	var rows digest
	if job.Options.needsFacts() {
		rows.add(job.Data.Table)
	}
	return n.learn(ctx, job, work, rows, examples.Select(thin(job.Trained, sideRows)))
}

// learn runs the work, whose rows have the given digest. The baseline is fitted to a few of them.
func (n *Network) learn(ctx context.Context, job *Job, work fit.Job, rows digest, few fit.Source) (*Learned, error) {
	main := work
	main.Cluster, main.SpreadMembers = job.Options.Cluster, job.Options.SpreadMembers
	if from := job.Data.From; from != nil {
		main.From = &from.Scorer.(*model.Network).Network
	}
	if job.Options.needsFacts() {
		facts, err := job.facts(&work.Recipe, rows)
		if err != nil {
			return nil, err
		}
		if main.Checkpoints, err = job.checkpoints(&work.Recipe, facts); err != nil {
			return nil, err
		}
	}
	result, err := fit.Run(ctx, main)
	if err != nil {
		return nil, err
	}
	learned := &Learned{History: result.History, Epochs: result.Epochs, StopReason: result.StopReason, Details: work.Recipe}
	for _, outputs := range result.HeldOut {
		learned.HeldOut = append(learned.HeldOut, widen(outputs))
	}
	if learned.Scorer, err = model.NewNetwork(result.Network, work.Layout); err != nil {
		return nil, err
	}
	if len(work.Recipe.Hidden) > 0 && !n.NoBaseline {
		learned.Baseline = func() (*model.Network, error) { return linearBaseline(ctx, work, few) }
	}
	return learned, nil
}

// work encodes the job's rows.
func (n *Network) work(job *Job) (fit.Job, *fit.Examples, error) {
	recipe, err := n.Recipe(len(job.Rows))
	if err != nil {
		return fit.Job{}, nil, err
	}
	recipe.Validation = job.Plan.Validation
	work := job.emptyWork(recipe)
	training, err := job.Examples(job.Data, job.Trained)
	if err != nil {
		return work, nil, err
	}
	validation := training
	if job.Held != job.Data {
		if validation, err = job.Examples(job.Held, job.Held.Rows); err != nil {
			return work, nil, fmt.Errorf("the validation table: %w", err)
		}
	}
	for member := range recipe.Members {
		s := job.Splits[recipe.SplitOf(member)]
		work.Members = append(work.Members, fit.Member{Train: training.Select(s.Train), Validation: validation.Select(s.Held)})
	}
	return work, training, nil
}

// emptyWork lacks only its members' rows.
func (j *Job) emptyWork(recipe fit.Recipe) fit.Job {
	work := fit.Job{Recipe: recipe, Layout: j.Encoder.Layout(), Seed: j.Options.Seed, Threads: j.Options.Threads, Progress: j.Options.Progress}
	for i := range j.Heads {
		work.Heads = append(work.Heads, fit.Head{Loss: j.Losses[i], Width: j.Heads[i].Width()})
	}
	return work
}

// Examples encodes all of d's table for a network. The weights have a mean of 1 over the given rows.
func (j *Job) Examples(d *Data, rows []int32) (*fit.Examples, error) {
	binding, err := j.Encoder.BindTable(d.Table)
	if err != nil {
		return nil, err
	}
	examples := &fit.Examples{
		Layout: j.Encoder.Layout(), Inputs: new(encode.Rows),
		Targets: d.targets(j.Heads), Weights: d.lossWeights(j.Heads, rows, j.Options.Balance),
	}
	var surprises encode.Notes
	if binding.Encode(examples.Inputs, 0, d.Table.Rows(), &surprises); d.From != nil {
		j.noteSurprises(&surprises) // the encoder is frozen, so a new category gets no feature
	}
	return examples, nil
}

// within returns the network with the members and epochs that fit what is left of the job's time limit.
func (n *Network) within(ctx context.Context, job *Job, began time.Time) (*Network, error) {
	// A resumed training keeps what the clock chose the first time.
	if then, members, err := job.Options.Checkpoint.load(); err != nil {
		return nil, err
	} else if members != nil {
		return n.With(func(r *fit.Recipe) {
			if !n.KeepMembers {
				r.Members = then.Members
			}
			if !n.KeepEpochs {
				r.Epochs = then.Epochs
			}
		}), nil
	}
	work, _, err := n.work(job)
	if err != nil {
		return nil, err
	}
	// Preparing the rows is done a second time, for the new members.
	left := job.Options.TimeLimit - 2*time.Since(began)
	afforded, err := fit.Afford(ctx, work, fit.Allowance{Time: left, KeepMembers: n.KeepMembers, KeepEpochs: n.KeepEpochs})
	if err != nil {
		return nil, err
	}
	return n.With(func(r *fit.Recipe) { r.Members, r.Epochs = afforded.Members, afforded.Epochs }), nil
}

// With returns the network with one more edit of its recipe.
func (n *Network) With(edit func(*fit.Recipe)) *Network {
	edited := *n
	edited.Edit = func(r *fit.Recipe) {
		if n.Edit != nil {
			n.Edit(r)
		}
		edit(r)
	}
	return &edited
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}
