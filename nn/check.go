package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

const (
	checkedElements = 8
	checkStep       = 1e-6
	checkTolerance  = 1e-3 // of the tensor's largest gradient
	checkFloor      = 1e-6 // for a gradient that is zero but for rounding
)

// CheckGradients runs Backward, and compares the gradients of each parameter and each watched input,
// at up to eight elements, with central differences of the loss. Those come from a separate, slow
// evaluation in float64 with the same dropout, so use a small batch. It returns an error for the first
// that differs, as one also does exactly at a corner, such as ReLU's at zero.
func (t *Trainer) CheckGradients(feeds ...Feed) error {
	if _, err := t.Backward(feeds...); err != nil {
		return err
	}
	s, sources := t.session, map[graph.Value][]float64{}
	forward := s.network.graph // without the gradients' nodes
	for v := range t.loss + 1 {
		if len(forward.Node(v).Inputs) == 0 {
			for _, x := range s.read(v) {
				sources[v] = append(sources[v], float64(x))
			}
		}
	}
	loss := func() float64 { return forward.Reference(s.rows, t.mode(), sources)[t.loss].Data[0] }
	for v := range t.loss + 1 {
		var name string
		switch op := forward.Node(v).Op.(type) {
		case graph.Weights:
			name = op.Name
		case graph.Input:
			name = op.Name
		default:
			continue
		}
		if err := compare(t.Gradient(Tensor{s.network, v}), sources[v], loss); err != nil {
			return fmt.Errorf("nn: the gradient of %q: %w", name, err)
		}
	}
	return nil
}

func compare(gradient []float32, values []float64, loss func() float64) error {
	count := min(len(gradient), checkedElements)
	for k := range count {
		i := k * (len(gradient) - 1) / max(count-1, 1)
		value := values[i]
		values[i] = value + checkStep
		above := loss()
		values[i] = value - checkStep
		estimate := (above - loss()) / (2 * checkStep)
		values[i] = value
		largest := float64(max(slices.Max(gradient), -slices.Min(gradient)))
		if !(math.Abs(float64(gradient[i])-estimate) <= checkTolerance*largest+checkFloor) {
			return fmt.Errorf("element %d is %g, but central differences give %g", i, gradient[i], estimate)
		}
	}
	return nil
}
