package nn

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/cpu"
)

// PredictOptions says how a [Predictor] runs.
type PredictOptions struct {
	// BatchSize is the most rows that a run may have.
	BatchSize int
	// Threads is the most cores to use; 0 is all.
	Threads int
}

// A Predictor computes some of a network's tensors, with dropout off. It reads the network's own
// weights, so it follows training and loading.
type Predictor struct{ session *session }

// NewPredictor compiles what the outputs need. Close the predictor after use.
func NewPredictor(options PredictOptions, outputs ...Tensor) (*Predictor, error) {
	s, err := newSession(options.BatchSize, options.Threads, outputs)
	if err != nil {
		return nil, err
	}
	program, err := cpu.Compile(s.graph, s.readable, s.options)
	if err != nil {
		s.close()
		return nil, fmt.Errorf("nn: %w", err)
	}
	s.start(program.NewMachine(s.network.allWeights()))
	return &Predictor{s}, nil
}

// Run computes the outputs from the inputs that they depend on.
func (p *Predictor) Run(feeds ...Feed) error {
	if err := p.session.feed(feeds); err != nil {
		return err
	}
	p.session.machine.Run(p.session.rows)
	return nil
}

// Value returns an output of the last run, in memory that the next run overwrites. For any other tensor it is nil.
func (p *Predictor) Value(output Tensor) []float32 { return p.session.value(output) }

// Close ends the predictor's threads.
func (p *Predictor) Close() { p.session.close() }
