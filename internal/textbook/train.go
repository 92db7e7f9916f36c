package textbook

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
)

// Converged is the reason for a stop on the change in error or on the gradient. The others are those of package fit.
const Converged = "converged"

// Settings say how the weights change, and for how long.
type Settings struct {
	Rate, Momentum float64 // η and α
	// After k whole epochs the rate is η / (1 + k·RateDecay), and the momentum α / (1 + k·MomentumDecay).
	RateDecay, MomentumDecay float64

	// Training stops after an epoch that changes the mean error of all examples by less than MinChange,
	// or that leaves its gradient with a norm below MinGradient.
	MinChange, MinGradient float64
	Epochs                 int

	Shuffle bool
	Seed    uint64
}

// A Job is a network, its examples and who watches.
type Job struct {
	Shape
	Settings
	Start []Layer // must pass Shape.Check

	Examples int
	// Example writes an example's inputs and desired outputs, and returns its weight, which multiplies its error.
	Example func(i int, x, desired []float32) float32

	Trace      func(Step) // is given the first TraceSteps
	TraceSteps int
	// Progress, if not nil, is called after each epoch with the mean of the errors that its steps met.
	Progress func(epoch int, meanError float64, layers func() []Layer)
}

// Result is a trained network.
type Result struct {
	Layers     []Layer
	Errors     []float64 // of each epoch, as Progress has them
	StopReason string
}

// Train returns the weights so far, with the reason fit.Interrupted, if the context ends after the first epoch.
func Train(ctx context.Context, job Job) (*Result, error) {
	t, err := newTrainer(&job)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	for epoch := 1; result.StopReason == ""; epoch++ {
		meanError, err := t.epoch(ctx, epoch)
		if err != nil && (ctx.Err() == nil || epoch == 1) {
			return nil, err
		} else if err != nil {
			result.StopReason = fit.Interrupted
			break
		}
		if result.Errors = append(result.Errors, meanError); job.Progress != nil {
			job.Progress(epoch, meanError, t.layers)
		}
		if t.judge != nil && t.judge.settled() {
			result.StopReason = Converged
		} else if epoch == job.Epochs {
			result.StopReason = fit.MaxEpochs
		}
	}
	if result.Layers = t.layers(); job.Check(result.Layers) != nil {
		return nil, t.diverged(len(result.Errors))
	}
	return result, nil
}

// A machine runs a circuit forward and backward, in float32.
type machine struct {
	*cpu.Trainer
	job                *Job
	x, desired, weight []float32
}

func newMachine(job *Job, weights []float32, rows int) (*machine, error) {
	c := job.circuit()
	trainer, err := cpu.NewTrainer(c.Graph, c.loss, weights, graph.Optimizer{Method: graph.SGD}, cpu.Options{MaxRows: rows})
	if err != nil {
		return nil, err
	}
	return &machine{trainer, job, trainer.Values(c.x), trainer.Values(c.desired), trainer.Values(c.weight)}, nil
}

func (m *machine) load(row, example int) {
	inputs, outputs := m.job.Inputs, len(m.job.Linear)
	m.weight[row] = m.job.Example(example, m.x[row*inputs:][:inputs], m.desired[row*outputs:][:outputs])
}

type trainer struct {
	*machine
	circuit *circuit
	weights []float32
	order   []int
	random  *rand.Rand
	steps   int
	tracer  *tracer
	judge   *judge
}

func newTrainer(job *Job) (*trainer, error) {
	c := job.circuit()
	if c.Err() != nil {
		return nil, c.Err()
	}
	t := &trainer{circuit: c, weights: c.NewWeights(), order: make([]int, job.Examples), random: rand.New(rand.NewPCG(job.Seed, 1))}
	for i := range t.order {
		t.order[i] = i
	}
	feeds := c.feeds(job.Start)
	for _, p := range c.Parameters() {
		for i, w := range feeds[p.Value] {
			p.In(t.weights)[i] = float32(w)
		}
	}
	if job.TraceSteps > 0 {
		t.tracer = newTracer(job.Shape)
	}
	var err error
	if t.machine, err = newMachine(job, t.weights, 1); err == nil && job.MinChange+job.MinGradient > 0 {
		t.judge, err = newJudge(job, t.weights)
	}
	return t, err
}

func (t *trainer) layers() []Layer {
	return t.circuit.layers(func(p graph.Parameter) []float64 { return widen(p.In(t.weights)) })
}

func (t *trainer) epoch(ctx context.Context, epoch int) (meanError float64, err error) {
	job, done := t.job, float64(epoch-1)
	rate, momentum := job.Rate/(1+done*job.RateDecay), job.Momentum/(1+done*job.MomentumDecay)
	if job.Shuffle {
		t.random.Shuffle(len(t.order), func(i, j int) { t.order[i], t.order[j] = t.order[j], t.order[i] })
	}
	for _, example := range t.order {
		if t.steps++; ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if t.load(0, example); t.steps <= job.TraceSteps {
			step := Step{Number: t.steps, Epoch: epoch, Example: example, Rate: rate, Momentum: momentum}
			job.Trace(t.tracer.explain(step, t.layers(), t.machine))
		}
		loss := t.Gradient(1, 0)
		if !finite(loss) {
			return 0, t.diverged(epoch)
		}
		meanError += loss / float64(len(t.order))
		t.Update(rate, momentum)
	}
	return meanError, nil
}

func (t *trainer) diverged(epoch int) error {
	return fmt.Errorf("%w in epoch %d, at step %d; try a learning rate below %g", fit.ErrDiverged, epoch, t.steps, t.job.Rate/10)
}

// A judge measures the error of all examples, and its gradient, while the weights stand still.
type judge struct {
	*machine
	before float64
}

func newJudge(job *Job, weights []float32) (*judge, error) {
	m, err := newMachine(job, weights, max(1, min(128, 1<<20/job.Inputs)))
	return &judge{m, math.Inf(1)}, err
}

func (j *judge) settled() bool {
	meanError, gradient := 0.0, make([]float64, len(j.Gradients()))
	for from := 0; from < j.job.Examples; from += len(j.weight) {
		rows := min(len(j.weight), j.job.Examples-from)
		for row := range rows {
			j.load(row, from+row)
		}
		share := float64(rows) / float64(j.job.Examples)
		meanError += share * j.Gradient(rows, 0)
		for i, g := range j.Gradients() {
			gradient[i] += share * float64(g)
		}
	}
	change, square := math.Abs(meanError-j.before), 0.0
	for _, g := range gradient {
		square += g * g
	}
	j.before = meanError
	return change < j.job.MinChange || math.Sqrt(square) < j.job.MinGradient
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}
