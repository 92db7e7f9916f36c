package fit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/perceptron/perceptron/internal/parallel"
)

// Run trains the job's members. If the context ends after each has finished an epoch, it returns
// the best weights so far with the reason Interrupted; if it ends sooner, the context's error.
func Run(ctx context.Context, job Job) (*Result, error) {
	if err := job.check(); err != nil {
		return nil, err
	}
	r, err := start(&job)
	defer r.close()
	if err != nil {
		return nil, err
	}
	if err := r.train(ctx); err != nil {
		return nil, err
	}
	return r.result(ctx)
}

// run is a job in progress.
type run struct {
	job      *Job
	workers  int // members that train at once
	learners []*learner
	teams    []*parallel.Team

	reporting sync.Mutex
	standings []standing
}

// start spends the threads on members side by side, and any that are left inside the members.
func start(job *Job) (*run, error) {
	threads, members := parallel.Threads(job.Threads), len(job.Members)
	r := &run{
		job: job, workers: min(threads, members),
		learners: make([]*learner, members), teams: make([]*parallel.Team, members), standings: make([]standing, members),
	}
	errs := make([]error, members)
	parallel.Each(r.workers, members, func(_, i int) {
		r.teams[i] = parallel.NewTeam(threads / members)
		r.learners[i], errs[i] = newLearner(job, i, r.teams[i])
	})
	return r, cmp.Or(errs...)
}

func (r *run) close() {
	for _, team := range r.teams {
		team.Close()
	}
}

// train lets the members take turns, so that all cores stay busy to the end and an interrupted
// ensemble has no untrained member.
func (r *run) train(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	waiting, errs := make(chan int, len(r.learners)), make([]error, len(r.learners))
	for i := range r.learners {
		waiting <- i
	}
	parallel.Each(r.workers, r.workers, func(int, int) {
		for {
			select {
			case i := <-waiting:
				if err := r.turn(ctx, i); err == nil && r.learners[i].stopReason() == "" {
					waiting <- i
				} else if err != nil && !errors.Is(err, ctx.Err()) {
					errs[i] = err
					stop()
				}
			default:
				return // each unfinished member has a worker
			}
		}
	})
	return cmp.Or(errs...)
}

// stepsPerTurn makes a turn long enough to repay bringing a member into the core's cache.
const stepsPerTurn = 100

func (r *run) turn(ctx context.Context, member int) error {
	l := r.learners[member]
	report := func(steps int) { r.report(member, steps) }
	for steps := 0; steps < stepsPerTurn && l.stopReason() == ""; steps += l.stepsPerEpoch {
		if err := l.epoch(ctx, report); err != nil {
			return err
		}
		report(len(l.history) * l.stepsPerEpoch)
	}
	return nil
}

func (r *run) result(ctx context.Context) (*Result, error) {
	result := &Result{}
	var weights [][]float32
	var reasons []string
	for _, l := range r.learners {
		if len(l.history) == 0 {
			return nil, ctx.Err()
		}
		if err := l.checkKept(); err != nil {
			return nil, err
		}
		weights, reasons = append(weights, l.kept), append(reasons, l.stopReason())
		result.Epochs = max(result.Epochs, len(l.history))
	}
	switch {
	case slices.Contains(reasons, ""):
		result.StopReason = Interrupted
	case slices.Contains(reasons, MaxEpochs):
		result.StopReason = MaxEpochs
	default:
		result.StopReason = NoImprovement
	}
	for epoch := range result.Epochs {
		var mean meanEpoch
		for _, l := range r.learners {
			if epoch < len(l.history) {
				mean.add(l.history[epoch])
			}
		}
		result.History = append(result.History, mean.Epoch)
	}
	shares, heldOut, err := r.blend()
	if err != nil {
		return nil, err
	}
	result.HeldOut = heldOut
	result.Network, err = ensemble(r.job, weights, shares)
	return result, err
}
