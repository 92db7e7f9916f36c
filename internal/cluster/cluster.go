// Package cluster keeps the ranks of one training in step, on top of two collective operations.
//
// Every exchange opens with the same small sum, which tells whether a rank has failed. So a rank may leave at any
// point by calling [Group.Finish]: that meets whatever the others call next, and nobody waits for ever.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Link is the transport. It is the root package's Cluster.
type Link interface {
	Rank() int
	Size() int
	Sum(values []float32) error
	Gather(data []byte) ([][]byte, error)
}

// A Group is one rank's view of all. A nil group is a process on its own. All ranks must make the same calls in the
// same order, each from one goroutine at a time.
type Group struct {
	link  Link
	tally [3]float32
	met   time.Time
}

// New returns nil unless there are other ranks.
func New(link Link) *Group {
	if link == nil || link.Size() == 1 {
		return nil
	}
	return &Group{link: link, met: time.Now()}
}

// Rank counts from 0.
func (g *Group) Rank() int {
	if g == nil {
		return 0
	}
	return g.link.Rank()
}

// Size is the number of ranks.
func (g *Group) Size() int {
	if g == nil {
		return 1
	}
	return g.link.Size()
}

// Meet returns the sums of two numbers over the ranks, or the error of a rank that has failed.
func (g *Group) Meet(a, b float32) (sumA, sumB float32, err error) {
	if g == nil {
		return a, b, nil
	}
	err = g.meet(nil, a, b)
	return g.tally[1], g.tally[2], err
}

// Vote is 1 for yes, so that Meet counts the ranks that say so.
func Vote(yes bool) float32 {
	if yes {
		return 1
	}
	return 0
}

// Sum replaces each value by its sum over the ranks. It may only follow a Meet, with nothing between that can fail.
func (g *Group) Sum(values []float32) error { return shared(g.link.Sum(values)) }

// Exchange returns every rank's data, in the order of the ranks.
func (g *Group) Exchange(data []byte) ([][]byte, error) {
	if g == nil {
		return [][]byte{data}, nil
	}
	if err := g.meet(nil, 0, 0); err != nil {
		return nil, err
	}
	all, err := g.link.Gather(data)
	return all, shared(err)
}

// Collect is Exchange for a value that JSON can hold.
func Collect[T any](g *Group, own T) ([]T, error) {
	if g == nil {
		return []T{own}, nil
	}
	data, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	all, err := g.Exchange(data)
	values := make([]T, len(all))
	for rank := 0; rank < len(all) && err == nil; rank++ {
		err = json.Unmarshal(all[rank], &values[rank])
	}
	return values, err
}

// pulse is how long a rank works on before it learns that another has failed.
const pulse = time.Second

// Pulse is called often during work that takes the ranks different times. Await must end that work.
func (g *Group) Pulse() error {
	if g == nil || time.Since(g.met) < pulse {
		return nil
	}
	_, _, err := g.Meet(1, 0)
	g.met = time.Now()
	return err
}

// Await answers the others' pulses until all are here.
func (g *Group) Await() error {
	for {
		if working, _, err := g.Meet(0, 0); err != nil || working == 0 {
			return err
		}
	}
}

// Finish ends a rank's part with its outcome. It returns nil only if all ranks succeeded.
func (g *Group) Finish(err error) error {
	if _, known := errors.AsType[sharedError](err); known || g == nil {
		return err
	}
	return g.meet(err, 0, 0)
}

// A sharedError is known to all ranks, or has broken the link.
type sharedError struct{ error }

func (e sharedError) Unwrap() error { return e.error }

func shared(err error) error {
	if err == nil {
		return nil
	}
	return sharedError{err}
}

// interrupted stands for a context's error, which says nothing of its own.
const interrupted = "\x00"

func (g *Group) meet(own error, a, b float32) error {
	g.tally = [...]float32{Vote(own != nil), a, b}
	if err := g.link.Sum(g.tally[:]); err != nil || g.tally[0] == 0 {
		return shared(err)
	}
	message := ""
	if errors.Is(own, context.Canceled) {
		message = interrupted
	} else if own != nil {
		message = own.Error()
	}
	messages, err := g.link.Gather([]byte(message))
	if err != nil {
		return shared(err)
	}
	first := slices.IndexFunc(messages, func(m []byte) bool { return len(m) > 0 && string(m) != interrupted })
	switch {
	case !slices.ContainsFunc(messages, func(m []byte) bool { return string(m) != message }), first < 0 && own != nil:
		return shared(own)
	case first < 0:
		return shared(context.Canceled)
	case first == g.Rank():
		return shared(fmt.Errorf("rank %d: %w", first, own))
	}
	return shared(fmt.Errorf("rank %d: %s", first, messages[first]))
}
