package fit

import (
	"cmp"
	"encoding/binary"
	"errors"
	"time"
)

// Checkpoints says how to keep a run's state: a string of bytes for each member.
type Checkpoints struct {
	// From, if set, is what Save was given in a run of the same job. This run goes on from there.
	From [][]byte
	// Save is called on rank 0: at the start, after Every of training, when the context ends, and at the end.
	Save  func(members [][]byte) error
	Every time.Duration
}

var errBadState = errors.New("the saved state does not fit the network")

// visitState calls visit with all that the rest of the member's training depends on, to save it or to overwrite it.
// The random numbers and the order of the rows need no state, since they follow from the step.
func (l *learner) visitState(visit func(part any)) {
	counts := [...]int64{int64(len(l.history)), int64(l.stepInEpoch), int64(l.bestEpoch)}
	visit(counts[:])
	epochs := int(min(max(counts[0], 0), int64(l.recipe.Epochs)))
	l.history = append(l.history, make([]Epoch, max(epochs-len(l.history), 0))...)[:epochs]
	l.stepInEpoch, l.bestEpoch = int(min(max(counts[1], 0), int64(l.stepsPerEpoch-1))), int(counts[2])
	visit(l.history)
	visit(&l.epochLoss)
	visit(&l.best)
	if l.validation != nil {
		visit(l.kept)
		visit(l.heldOut)
	}
	l.trainer.State(visit)
}

func (l *learner) state() []byte {
	size := 0
	l.visitState(func(part any) { size += binary.Size(part) })
	state := make([]byte, 0, size)
	l.visitState(func(part any) { state, _ = binary.Append(state, binary.LittleEndian, part) }) // each part has a fixed size
	return state
}

func (l *learner) restore(state []byte) error {
	var failure error
	l.visitState(func(part any) {
		n, err := binary.Decode(state, binary.LittleEndian, part)
		state, failure = state[n:], cmp.Or(failure, err)
	})
	if l.placed = false; failure != nil || len(state) > 0 {
		return errBadState
	}
	return nil
}

// resume restores the members if there is a checkpoint, and otherwise saves the first one.
func (r *run) resume() error {
	saved := r.job.Checkpoints
	switch {
	case saved == nil:
		return nil
	case saved.From == nil:
		return r.save()
	case len(saved.From) != len(r.learners):
		return errBadState
	}
	for i, l := range r.learners {
		if err := l.restore(saved.From[i]); err != nil {
			return err
		}
		saved.From[i] = nil // it is as large as the member
	}
	for _, i := range r.own {
		r.report(i, r.learners[i].stepsDone())
	}
	return nil
}

func (r *run) save() error {
	if r.job.Checkpoints == nil || r.job.Cluster.Rank() != 0 {
		return nil
	}
	var states [][]byte
	for _, l := range r.learners {
		states = append(states, l.state())
	}
	return r.job.Checkpoints.Save(states)
}
