package fit

import (
	"context"
	"errors"

	"github.com/perceptron/perceptron/internal/cluster"
)

// pooled is the group over which each member's rows are divided, or nil if they are not.
func (j *Job) pooled() *cluster.Group {
	if j.SpreadMembers {
		return nil
	}
	return j.Cluster
}

// ownMembers lists the members that this rank trains.
func (j *Job) ownMembers() (own []int) {
	for i := range j.Members {
		if !j.SpreadMembers || i%j.Cluster.Size() == j.Cluster.Rank() {
			own = append(own, i)
		}
	}
	return own
}

// shareMembers gives every rank the state of the members that the others train.
func (r *run) shareMembers() error {
	group := r.job.Cluster
	for first := 0; r.job.SpreadMembers && first < len(r.learners); first += group.Size() {
		var own []byte
		if i := first + group.Rank(); i < len(r.learners) {
			own = r.learners[i].state()
		}
		states, err := group.Exchange(own)
		for rank := 0; err == nil && rank < len(states); rank++ {
			if i := first + rank; i < len(r.learners) && rank != group.Rank() {
				err = r.learners[i].restore(states[rank])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A pace deals an epoch's rows out to its steps. A short last batch would take a full step on a noisy gradient, so
// the rows left over go to the steps in turn. Each rank goes on with that where the one before it stopped, and so a
// step has as many rows in all as it would have in one process.
type pace struct {
	stepsPerEpoch    int
	ownRows, allRows int
	firstLonger      int // the first step to get one of this rank's rows left over
}

var errNoRows = errors.New("no rows are left to train on")

func newPace(group *cluster.Group, rows, batchSize int) (pace, error) {
	shares, err := cluster.Collect(group, rows)
	if err != nil {
		return pace{}, err
	}
	p := pace{ownRows: rows}
	for rank, share := range shares {
		if rank == group.Rank() {
			p.firstLonger = p.allRows
		}
		p.allRows += share
	}
	if p.allRows == 0 {
		return p, errNoRows
	}
	p.stepsPerEpoch = ceilDiv(p.allRows, batchSize)
	p.firstLonger %= p.stepsPerEpoch
	return p, nil
}

// rowsBefore counts this rank's rows in the first steps of an epoch.
func (p pace) rowsBefore(step int) int {
	endOfLonger := p.firstLonger + p.ownRows%p.stepsPerEpoch
	wrapped := max(endOfLonger-p.stepsPerEpoch, 0)
	return step*(p.ownRows/p.stepsPerEpoch) + min(step, wrapped) + max(min(step, endOfLonger)-p.firstLonger, 0)
}

// rowsOf counts a step's rows, on this rank and on all.
func (p pace) rowsOf(step int) (own, all int) {
	if all = p.allRows / p.stepsPerEpoch; step < p.allRows%p.stepsPerEpoch {
		all++
	}
	return p.rowsBefore(step+1) - p.rowsBefore(step), all
}

// rankKeys keeps the ranks' dropout masks apart.
const rankKeys = 1 << 44

// pooledGradient leaves every rank with the gradient of the mean loss over all ranks' rows, and returns that loss.
// If one rank wants to pause after this step, all do.
func (l *learner) pooledGradient(ctx context.Context, rows, allRows int, key uint64) (loss float64, pause bool, err error) {
	if rows == 0 {
		l.pool.Abstain()
	} else {
		share := float32(rows) / float32(allRows)
		for i := range l.batch.Weights[:rows] {
			l.batch.Weights[i] *= share
		}
		loss = l.trainer.Gradient(rows, key+rankKeys*uint64(l.peers.Rank()))
	}
	total, pausing, err := l.peers.Meet(float32(loss), cluster.Vote(ctx.Err() != nil || l.due.Load()))
	if err == nil {
		err = l.pool.Add()
	}
	return float64(total), pausing > 0, err
}

// measureStart scores the starting weights on the first rows of each rank.
func (l *learner) measureStart() (err error) {
	rows := min(l.ownRows, scorerRows)
	if rows > 0 {
		l.startingLoss, err = l.scorer.score(nil, l.training, rows)
	}
	if err != nil || l.peers == nil {
		return err
	}
	total, count, err := l.peers.Meet(float32(l.startingLoss)*float32(rows), float32(rows))
	l.startingLoss = float64(total / count)
	return err
}
