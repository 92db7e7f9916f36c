package nn

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/parallel"
)

// A Feed is an input's values for one run.
type Feed struct {
	input   Tensor
	numbers []float32
	indices []int
}

// With gives an input its values, example after example. Their count sets the number of rows.
func (x Tensor) With(values []float32) Feed { return Feed{input: x, numbers: values} }

// With gives the indices their values, example after example. Their count sets the number of rows.
func (i Indices) With(values []int) Feed { return Feed{input: i.column, indices: values} }

// session is what a trainer and a predictor share: a compiled copy of the graph, fed and read by tensors.
type session struct {
	network  *Network
	graph    *graph.Graph
	options  cpu.Options
	machine  *cpu.Machine
	inputs   []input
	readable []graph.Value
	rows     int // of the last run; 0 if there is none
	closed   bool
}

type input struct {
	name        string
	value       graph.Value
	limit       int
	needed, fed bool
}

// newSession checks the description and the options. The caller compiles, and then calls start.
func newSession(batchSize, threads int, results []Tensor) (*session, error) {
	if len(results) == 0 || results[0].network == nil {
		return nil, errors.New("nn: there is no tensor to compute")
	}
	n := results[0].network
	switch {
	case n.err != nil:
		return nil, n.err
	case slices.ContainsFunc(results, func(x Tensor) bool { return x.network != n }):
		return nil, errors.New("nn: the tensors do not all belong to one network")
	case batchSize < 1:
		return nil, fmt.Errorf("nn: BatchSize must be at least 1, not %d", batchSize)
	case threads < 0:
		return nil, fmt.Errorf("nn: Threads must be at least 0, not %d", threads)
	}
	s := &session{network: n, graph: n.graph.Clone()}
	for _, x := range results {
		s.readable = append(s.readable, x.value)
	}
	for v, needed := range s.graph.Needed(s.readable...) {
		v := graph.Value(v)
		if op, ok := s.graph.Node(v).Op.(graph.Input); ok && n.constants[v] == nil {
			s.inputs = append(s.inputs, input{name: op.Name, value: v, limit: n.limits[v], needed: needed})
		}
	}
	cores := runtime.GOMAXPROCS(0)
	s.options = cpu.Options{MaxRows: batchSize, Keep: slices.Clone(s.readable), Team: parallel.NewTeam(min(cmp.Or(threads, cores), cores))}
	return s, nil
}

func (s *session) start(machine *cpu.Machine) {
	s.machine, s.network.compiled = machine, true
	for v, values := range s.network.constants {
		for example := range slices.Chunk(machine.Values(v), len(values)) {
			copy(example, values)
		}
	}
}

// feed checks the feeds, copies them in, and sets the number of rows.
func (s *session) feed(feeds []Feed) error {
	if s.rows = 0; s.closed {
		return errors.New("nn: a run after Close")
	}
	for i := range s.inputs {
		s.inputs[i].fed = false
	}
	rows, first := 0, ""
	for _, f := range feeds {
		i := slices.IndexFunc(s.inputs, func(in input) bool { return in.value == f.input.value })
		if i < 0 || f.input.network != s.network {
			return errors.New("nn: a tensor that was fed is not an input of this network")
		}
		count, err := s.fill(&s.inputs[i], f)
		switch {
		case err != nil:
			return fmt.Errorf("nn: input %q: %w", s.inputs[i].name, err)
		case rows == 0:
			rows, first = count, s.inputs[i].name
		case count != 0 && count != rows:
			return fmt.Errorf("nn: input %q has %d rows, but %q has %d", s.inputs[i].name, count, first, rows)
		}
	}
	for _, in := range s.inputs {
		if in.needed && !in.fed {
			return fmt.Errorf("nn: input %q was not fed", in.name)
		}
	}
	s.rows = max(rows, 1)
	return nil
}

// fill returns the feed's number of rows, or 0 for an input of fixed size.
func (s *session) fill(in *input, f Feed) (rows int, err error) {
	shape, count := s.graph.Shape(in.value), len(f.numbers)+len(f.indices)
	size := shape.Size(1)
	if shape.HasRows() {
		rows = count / size
	}
	switch {
	case in.fed:
		return 0, errors.New("it was fed twice")
	case !shape.HasRows() && count != size:
		return 0, fmt.Errorf("it takes %d values, not %d", size, count)
	case count == 0 || count%size != 0:
		return 0, fmt.Errorf("it takes %d values for each of one or more rows, not %d in all", size, count)
	case rows > s.options.MaxRows:
		return 0, fmt.Errorf("%d rows are more than the BatchSize of %d", rows, s.options.MaxRows)
	}
	memory := s.machine.Values(in.value)
	copy(memory, f.numbers)
	for i, index := range f.indices {
		if index < 0 || index >= in.limit {
			return 0, fmt.Errorf("element %d is %d; it must be from 0 to %d", i, index, in.limit-1)
		}
		memory[i] = float32(index)
	}
	in.fed = true
	return rows, nil
}

func (s *session) value(x Tensor) []float32 {
	if x.network != s.network || !slices.Contains(s.readable, x.value) {
		return nil
	}
	return s.read(x.value)
}

func (s *session) read(v graph.Value) []float32 {
	if s.rows == 0 || v == graph.None {
		return nil
	}
	return s.machine.Values(v)[:s.graph.Shape(v).Size(s.rows)]
}

func (s *session) close() {
	if !s.closed {
		s.closed = true
		s.options.Team.Close()
	}
}
