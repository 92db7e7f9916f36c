package fit

import (
	"errors"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/graph"
)

// ErrOtherNetwork means that the network to continue from is not the one that the settings describe.
var ErrOtherNetwork = errors.New("the model to continue from has other layers than these settings give")

// checkFrom guards what startFrom takes for granted.
func (j *Job) checkFrom() error {
	if j.From == nil {
		return nil
	}
	own, err := ensemble(j, make([][]float32, len(j.Members)), make([]float64, len(j.Members)))
	alike := func(a, b graph.Parameter) bool { return a.Name == b.Name && slices.Equal(a.Shape, b.Shape) }
	if err == nil && !slices.EqualFunc(own.Graph.Parameters(), j.From.Graph.Parameters(), alike) {
		return ErrOtherNetwork
	}
	return err
}

// startFrom replaces a member's starting weights by its own in the network to continue from, if there is one.
func (j *Job) startFrom(member int, weights []float32) []float32 {
	if j.From != nil {
		parameters := j.From.Graph.Parameters()
		first := slices.IndexFunc(parameters, func(p graph.Parameter) bool { return strings.HasPrefix(p.Name, j.prefix(member)) })
		copy(weights, j.From.Weights[parameters[first].Offset:])
	}
	return weights
}
