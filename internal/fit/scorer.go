package fit

import (
	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/parallel"
)

// scorerRows is the batch in which a member is scored: large, yet within the second-level cache.
const scorerRows = 252

// scorer runs a member with no dropout and no label smoothing.
type scorer struct {
	machine       *cpu.Machine
	batch         Batch
	outputs, loss []float32
}

func newScorer(job *Job, member int, weights []float32, team *parallel.Team) (*scorer, error) {
	b := newBlueprint(job)
	outputs := b.network("", member, 0)
	loss := b.loss(outputs, 0)
	program, err := cpu.Compile(b.Graph, []graph.Value{outputs, loss}, cpu.Options{MaxRows: scorerRows, Team: team})
	if err != nil {
		return nil, err
	}
	m := program.NewMachine(weights)
	return &scorer{machine: m, batch: b.inputsOf(m), outputs: m.Values(outputs), loss: m.Values(loss)}, nil
}

func (b *blueprint) inputsOf(m *cpu.Machine) Batch {
	return Batch{
		Numbers: m.Values(b.numbers), Indicators: m.Values(b.indicators), Sparse: m.Sparse(b.sparse),
		Targets: m.Values(b.Lookup("targets")), Weights: m.Values(b.Lookup("weights")),
	}
}

// score returns the mean loss of a reader's first rows, and copies to outputs as many as fit.
func (s *scorer) score(outputs []float32, reader Reader, rows int) (float64, error) {
	if err := reader.Seek(Position{}); err != nil {
		return 0, err
	}
	total, width := 0.0, len(s.outputs)/scorerRows
	for left := rows; left > 0; left -= scorerRows {
		n := min(left, scorerRows)
		if err := reader.Read(&s.batch, n); err != nil {
			return 0, err
		}
		s.machine.Run(n)
		total += float64(s.loss[0]) * float64(n)
		outputs = outputs[copy(outputs, s.outputs[:n*width]):]
	}
	return total / float64(rows), nil
}
