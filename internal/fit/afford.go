package fit

import (
	"context"
	"time"

	"github.com/perceptron/perceptron/internal/parallel"
)

// Allowance is the time that a job may take, and what may change to make the best of it.
type Allowance struct {
	Time time.Duration
	// KeepMembers and KeepEpochs are for settings that the user chose.
	KeepMembers, KeepEpochs bool
}

const (
	// spendable leaves room for a machine that slows down, and for the work after training.
	spendable = 0.85
	// Beyond this many members an ensemble no longer improves.
	usefulMembers = 32
	longestProbe  = 150 * time.Millisecond
)

// Afford times a few steps, and returns the job's recipe with the members and epochs that make the
// best of the allowance. It is never less than one epoch. Running that recipe does not look at the
// clock, so it gives the same bytes again. The caller builds the job's Members anew for it.
func Afford(ctx context.Context, job Job, allowance Allowance) (Recipe, error) {
	began := time.Now()
	if err := job.check(); err != nil {
		return Recipe{}, err
	}
	threads := parallel.Threads(job.Threads)
	job.Members = job.Members[:min(threads, len(job.Members))]
	r, err := start(&job)
	defer r.close()
	if err != nil {
		return Recipe{}, err
	}
	epoch, err := r.timeEpoch(ctx, min(allowance.Time/25, longestProbe))
	if err != nil {
		return Recipe{}, err
	}
	epochs := spendable * (allowance.Time - time.Since(began)).Seconds() / epoch.Seconds()
	return allowance.spend(job.Recipe, epochs, r.workers), nil
}

// spend adapts a recipe to the time in which each of some workers can do that many epochs.
// Members go before epochs do, since a short schedule costs more accuracy than a small ensemble.
func (a Allowance) spend(recipe Recipe, epochs float64, workers int) Recipe {
	if !a.KeepMembers {
		rounds := min(max(epochs/float64(recipe.Epochs), 1), usefulMembers)
		recipe.Members = min(int(rounds)*workers, usefulMembers)
	}
	if !a.KeepEpochs {
		each := epochs * float64(workers) / float64(max(recipe.Members, workers))
		recipe.Epochs = int(min(max(each, 1), float64(recipe.Epochs)))
	}
	return recipe
}

// timeEpoch estimates the slowest member's epoch, with all of them running as they will.
func (r *run) timeEpoch(ctx context.Context, probe time.Duration) (time.Duration, error) {
	times, errs := make([]time.Duration, len(r.learners)), make([]error, len(r.learners))
	parallel.Each(r.workers, len(r.learners), func(_, i int) { times[i], errs[i] = r.learners[i].timeEpoch(ctx, probe) })
	slowest := time.Nanosecond
	for i, err := range errs {
		if err != nil {
			return 0, err
		}
		slowest = max(slowest, times[i])
	}
	return slowest, nil
}

func (l *learner) timeEpoch(ctx context.Context, probe time.Duration) (time.Duration, error) {
	began, steps := time.Now(), 0
	for ; steps == 0 || (time.Since(began) < probe && steps < l.steps() && ctx.Err() == nil); steps++ {
		if steps%l.stepsPerEpoch == 0 {
			if err := l.seek(); err != nil {
				return 0, err
			}
		}
		if _, err := l.step(ctx, steps); err != nil {
			return 0, err
		}
	}
	epochs := float64(steps) / float64(l.stepsPerEpoch)
	work := 1.0
	if l.validation != nil {
		work += float64(l.Validation.Rows()) / float64(l.Train.Rows()) / 3 // a forward pass is a third of a step
	}
	return time.Duration(float64(time.Since(began)) / epochs * work), ctx.Err()
}
