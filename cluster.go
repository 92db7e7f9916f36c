package perceptron

import (
	"github.com/perceptron/perceptron/internal/cluster"
)

// A Cluster is the processes, or ranks, that train one network together. Package mpi has one.
//
// All ranks call Sum and Gather in the same order, and a call returns once all have made it. A rank's calls never
// overlap, but may come from different goroutines.
type Cluster interface {
	// Rank is this process's number, from 0 to Size − 1.
	Rank() int
	Size() int
	// Sum replaces each value by its sum over the ranks, which must be the same to the last bit on all.
	Sum(values []float32) error
	// Gather returns every rank's data, in the order of the ranks.
	Gather(data []byte) ([][]byte, error)
}

// The values of Config.Distribute.
const (
	byRows    = "rows"
	byMembers = "members"
)

// together runs this rank's part of a training. If it fails on any rank it fails on all, with that rank's message.
func (c Config) together(train func() (*Model, error)) (*Model, error) {
	m, err := train()
	return m, cluster.New(c.Cluster).Finish(err)
}
