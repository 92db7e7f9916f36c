package fit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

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
	if err := r.trainInRounds(ctx); err != nil {
		return nil, err
	}
	return r.result(ctx)
}

// run is a job in progress.
type run struct {
	job      *Job
	own      []int // the members that this rank trains
	workers  int   // members that train at once
	learners []*learner
	teams    []*parallel.Team
	due      atomic.Bool // the round is over

	reporting sync.Mutex
	standings []standing // of the own members
}

// start spends the threads on members side by side, and any that are left inside the members.
func start(job *Job) (*run, error) {
	threads, own := parallel.Threads(job.Threads), job.ownMembers()
	r := &run{
		job: job, own: own, workers: max(min(threads, len(own)), 1),
		learners: make([]*learner, len(job.Members)), standings: make([]standing, len(own)),
	}
	if job.pooled() != nil {
		return r, r.startInStep(threads)
	}
	teams, errs := make([]*parallel.Team, len(r.learners)), make([]error, len(r.learners))
	for _, i := range own {
		teams[i] = parallel.NewTeam(threads / len(own))
		r.teams = append(r.teams, teams[i])
	}
	parallel.Each(r.workers, len(r.learners), func(_, i int) { r.learners[i], errs[i] = newLearner(job, i, teams[i], &r.due) })
	return r, cmp.Or(errs...)
}

// startInStep is for ranks that share each step. They must take the members in one order, so those get all threads in turn.
func (r *run) startInStep(threads int) (err error) {
	r.workers, r.teams = 1, []*parallel.Team{parallel.NewTeam(threads)}
	for i := 0; i < len(r.learners) && err == nil; i++ {
		r.learners[i], err = newLearner(r.job, i, r.teams[0], &r.due)
	}
	return err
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
	for _, i := range r.unfinished() {
		waiting <- i
	}
	parallel.Each(r.workers, r.workers, func(int, int) {
		for {
			select {
			case i := <-waiting:
				switch err := r.turn(ctx, i); {
				case errors.Is(err, errPaused):
					return
				case err != nil:
					errs[i] = err
					stop()
					return
				case r.learners[i].stopReason() == "":
					waiting <- i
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
	}
	return nil
}

func (r *run) result(ctx context.Context) (*Result, error) {
	result := &Result{}
	var weights [][]float32
	var reasons []string
	for _, l := range r.learners {
		if len(l.history) == 0 {
			return nil, cmp.Or(ctx.Err(), context.Canceled) // or another rank's has ended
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
