package fit

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/perceptron/perceptron/internal/cluster"
)

// errPaused ends a member's turn between two steps, so that its state can be saved.
var errPaused = errors.New("paused")

// longestRound is how long ranks with members of their own go without hearing from each other.
const longestRound = 30 * time.Second

// trainInRounds trains until all members have finished or a rank's context ends. Between two rounds no member is
// within a step, and that is when checkpoints are made. Where the rounds end has no effect on the weights.
func (r *run) trainInRounds(ctx context.Context) error {
	if err := r.resume(); err != nil {
		return err
	}
	for {
		if err := r.round(ctx); err != nil {
			return err
		}
		working, stopped, err := r.job.Cluster.Meet(cluster.Vote(len(r.unfinished()) > 0), cluster.Vote(ctx.Err() != nil))
		last := working == 0 || stopped > 0
		if err == nil && (last || r.job.Checkpoints != nil) {
			err = r.shareMembers()
		}
		if err == nil {
			// A finished training is worth more than its last checkpoint, and the one before still resumes.
			if failure := r.save(); working > 0 {
				err = failure
			}
		}
		if err != nil || last {
			return err
		}
	}
}

func (r *run) round(ctx context.Context) error {
	var length time.Duration
	if r.job.Checkpoints != nil {
		length = r.job.Checkpoints.Every
	} else if r.job.SpreadMembers {
		length = longestRound
	}
	if r.due.Store(false); length > 0 {
		defer time.AfterFunc(length, func() { r.due.Store(true) }).Stop()
	}
	return r.train(ctx)
}

// unfinished lists this rank's members that have epochs left, those with the fewest done first.
func (r *run) unfinished() []int {
	members := slices.DeleteFunc(slices.Clone(r.own), func(i int) bool { return r.learners[i].stopReason() != "" })
	slices.SortStableFunc(members, func(a, b int) int { return len(r.learners[a].history) - len(r.learners[b].history) })
	return members
}
