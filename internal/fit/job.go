// Package fit trains an ensemble of multilayer perceptrons on encoded rows: the recipes, the
// network that they describe, and the loop of epochs, validation and early stopping.
//
// The weights depend on the job and the kernel tier alone, never on the threads or the clock.
package fit

import (
	"errors"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
)

// Job is what to train, and on what.
type Job struct {
	Recipe  Recipe
	Layout  encode.Layout
	Heads   []Head
	Members []Member
	Seed    uint64
	// From, if set, is an ensemble of this recipe whose weights the members start from.
	From *graph.Network
	// Threads is the most cores to use; 0 means all.
	Threads int
	// Progress may be nil. Its calls never overlap, and hold up training.
	Progress func(Progress)
	// Checkpoints may be nil.
	Checkpoints *Checkpoints
	// Cluster, if set, is the ranks that run this job together. Each has its own share of every member's training rows
	// and all the validation rows; or, with SpreadMembers, all rows and some of the members. All get the result.
	Cluster       *cluster.Group
	SpreadMembers bool
}

// Head is the outputs for one target. They follow those of the head before.
type Head struct {
	Loss  graph.Loss
	Width int
}

// Member is the rows of one network in the ensemble: the split that Recipe.SplitOf names.
// Validation may be nil.
type Member struct{ Train, Validation Source }

// Progress says how far training has come.
type Progress struct {
	// Done is the share of all members' steps that is done, or that early stopping has saved.
	Done float64
	// Epoch is how many epochs the slowest member has finished, out of Epochs.
	Epoch, Epochs int
	// Losses are the means of the members' latest.
	Losses Epoch
}

// Epoch holds the mean losses of an epoch. ValidationLoss is 0 where nothing is validated.
type Epoch struct {
	TrainingLoss   float64 `json:"training_loss"`
	ValidationLoss float64 `json:"validation_loss,omitempty"`
}

// Result is a trained ensemble.
type Result struct {
	// Network gives the weighted mean of the members' outputs.
	Network graph.Network
	// HeldOut holds, for each of the recipe's splits, its own members' output on its validation rows.
	HeldOut [][]float32
	// History holds, for each epoch, the mean over the members that reached it.
	History    []Epoch
	Epochs     int
	StopReason string
}

// The reasons why training stops.
const (
	MaxEpochs     = "max_epochs"
	NoImprovement = "no_improvement"
	Interrupted   = "interrupted"
)

// ErrDiverged is wrapped by the error of a run whose loss ran away.
var ErrDiverged = errors.New("training diverged")

func (j *Job) outputs() (n int) {
	for _, head := range j.Heads {
		n += head.Width
	}
	return n
}

func (j *Job) targets() (n int) {
	for _, head := range j.Heads {
		n += head.Loss.TargetWidth(head.Width)
	}
	return n
}

func (j *Job) check() error {
	if err := j.Recipe.Check(); err != nil {
		return err
	}
	if j.Layout.Width() == 0 || len(j.Heads) == 0 || len(j.Members) == 0 {
		return errors.New("training needs an input, a target and a member")
	}
	b := newBlueprint(j)
	b.network("", 0, 0)
	if b.Err() != nil || b.Size() > maxWeights/len(j.Members) {
		return require("Hidden", false, "with these inputs and members gives more than %d weights; use narrower layers", maxWeights)
	}
	return j.checkFrom()
}
