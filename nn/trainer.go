package nn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/graph"
)

// ErrDiverged is in the error of a step whose loss or gradient is not finite. Such a step changes no weight.
var ErrDiverged = errors.New("training diverged")

// TrainOptions says how a [Trainer] runs. Only BatchSize must be set.
type TrainOptions struct {
	// BatchSize is the most rows that a step may have.
	BatchSize int
	// Optimizer is Adam if it is nil.
	Optimizer Optimizer
	// Rate is a fixed 0.001 if it is nil.
	Rate Schedule
	// Clip, unless it is 0, scales a longer gradient down to this Euclidean length, over all parameters together.
	Clip float64
	// Threads is the most cores to use; 0 is all.
	Threads int
	// Keep lists tensors for [Trainer.Value].
	Keep []Tensor
	// Watch lists tensors for both [Trainer.Value] and [Trainer.Gradient], at the cost of a second backward pass.
	Watch []Tensor
}

// A Trainer lowers a loss by changing the weights of its network in place. After the first step it
// allocates nothing.
type Trainer struct {
	session  *session
	loss     graph.Value
	engine   *cpu.Trainer
	clipper  *cpu.Clipper
	watched  map[Tensor]graph.Value
	rate     Schedule
	clip     float64
	momentum float64
	// passes and updates count the calls of Backward and Update.
	passes, updates int
}

// NewTrainer compiles a scalar loss and its gradients. Close the trainer after use.
func NewTrainer(loss Tensor, options TrainOptions) (*Trainer, error) {
	s, err := newSession(options.BatchSize, options.Threads, slices.Concat([]Tensor{loss}, options.Keep, options.Watch))
	if err != nil {
		return nil, err
	}
	t := &Trainer{session: s, loss: loss.value, rate: options.Rate, clip: options.Clip, watched: map[Tensor]graph.Value{}}
	if t.rate == nil {
		t.rate = FixedRate(0.001)
	}
	if err := t.compile(cmp.Or[Optimizer](options.Optimizer, Adam{}).rule(), options.Watch); err != nil {
		s.close()
		return nil, err
	}
	return t, nil
}

func (t *Trainer) compile(r rule, watch []Tensor) (err error) {
	s := t.session
	switch shape := s.graph.Shape(t.loss); {
	case len(shape) != 0:
		return fmt.Errorf("nn: a loss must be a scalar, not %v: take its Mean", shape)
	case len(s.graph.Parameters()) == 0:
		return errors.New("nn: the network has no parameter to train")
	case !(t.clip >= 0):
		return fmt.Errorf("nn: Clip must be at least 0, not %g", t.clip)
	case r.check() != nil:
		return r.check()
	}
	if len(watch) > 0 {
		gradients := s.graph.Gradients(t.loss, s.readable[len(s.readable)-len(watch):]...)
		for i, x := range watch {
			t.watched[x] = gradients[i]
		}
		s.options.Keep = append(s.options.Keep, gradients...)
	}
	t.engine, err = cpu.NewTrainer(s.graph, t.loss, s.network.allWeights(), r.optimizer(s.graph.Parameters()), s.options)
	if err != nil {
		return fmt.Errorf("nn: %w", err)
	}
	t.clipper, t.momentum = t.engine.NewClipper(), r.momentum
	s.start(t.engine.Machine)
	return nil
}

// Step is Backward and then Update. It returns the batch's loss before the update.
func (t *Trainer) Step(feeds ...Feed) (loss float64, err error) {
	if loss, err = t.Backward(feeds...); err != nil {
		return loss, err
	}
	return loss, t.Update()
}

// Backward computes a batch's loss and gradients, in place of the last ones. It changes no weight.
func (t *Trainer) Backward(feeds ...Feed) (loss float64, err error) {
	if err := t.session.feed(feeds); err != nil {
		return math.NaN(), err
	}
	t.passes++
	loss = t.engine.Gradient(t.session.rows, t.mode().Key)
	return loss, t.checkFinite("loss", loss)
}

// mode is that of the last pass.
func (t *Trainer) mode() graph.Mode {
	return graph.Mode{Training: true, Key: t.session.network.seed<<32 + uint64(t.passes)}
}

// Update clips the gradients and lets the optimizer change the weights by them.
func (t *Trainer) Update() error {
	rate := t.rate(t.updates)
	switch {
	case t.session.rows == 0 || t.session.closed:
		return errors.New("nn: Update needs a successful Backward before it, and no Close")
	case !(rate >= 0) || math.IsInf(rate, 0):
		return fmt.Errorf("nn: the schedule gives the rate %g at step %d", rate, t.updates)
	}
	if err := t.checkFinite("gradient's length", t.clipper.Clip(cmp.Or(t.clip, math.Inf(1)))); err != nil {
		return err
	}
	t.engine.Update(rate, t.momentum)
	t.updates++
	return nil
}

func (t *Trainer) checkFinite(what string, x float64) error {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("nn: %w at step %d: the %s is %g; lower the rate, or look for an input that is not finite", ErrDiverged, t.updates, what, x)
	}
	return nil
}

// Value returns a kept or watched tensor of the last pass, in memory that the next one overwrites.
// For any other tensor it is nil.
func (t *Trainer) Value(x Tensor) []float32 { return t.session.value(x) }

// Gradient returns the last gradient of a parameter or of a watched tensor that the loss depends on,
// and nil for any other. A parameter's is the memory that Update reads, so it can be changed.
func (t *Trainer) Gradient(x Tensor) []float32 {
	if p, ok := t.session.network.parameterOf(x); ok {
		return p.In(t.engine.Gradients())
	}
	if gradient, ok := t.watched[x]; ok {
		return t.session.read(gradient)
	}
	return nil
}

// Close ends the trainer's threads. The weights stay in the network.
func (t *Trainer) Close() { t.session.close() }
