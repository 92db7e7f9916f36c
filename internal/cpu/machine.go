package cpu

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// Machine is a program's memory for one goroutine. It only reads the weights, so machines can
// share them.
type Machine struct {
	program *Program
	regions [inGradients + 1][]float32
	sparse  map[graph.Value]*SparseRows
	used    map[graph.Value]*usedRows // by the value of a row-sparse gradient
	steps   []step
	cores   []*kernel.Core // one for each part of a step

	rows    int
	mode    graph.Mode
	current *step
	parts   int
	doPart  func(part int)
}

// step is an instruction bound to a machine's memory.
type step struct {
	run func(core *kernel.Core, s share)
	// cost is the step's work for each row, in multiply-adds or their equivalent; at 0 it is never split.
	cost int
	// finish, if it is set, runs once when all the shares are done.
	finish func(core *kernel.Core)
}

// share is the part of a step that one goroutine does.
type share struct{ part, parts int }

// of returns the share's range out of n things. It starts at a multiple of unit, and may be empty.
func (s share) of(n, unit int) (from, to int) {
	if s.parts == 1 {
		return 0, n
	}
	units := (n + unit - 1) / unit
	return min(units*s.part/s.parts*unit, n), min(units*(s.part+1)/s.parts*unit, n)
}

// leastShare is the least work that is worth handing to another core: a few microseconds.
const leastShare = 1 << 19

// NewMachine returns a machine that reads the given weights, laid out as the graph says.
func (p *Program) NewMachine(weights []float32) *Machine { return p.newMachine(weights, nil) }

func (p *Program) newMachine(weights, gradients []float32) *Machine {
	m := &Machine{program: p, sparse: map[graph.Value]*SparseRows{}, used: map[graph.Value]*usedRows{}}
	m.regions[inArena], m.regions[inWeights], m.regions[inGradients] = kernel.Aligned(p.arenaSize), weights, gradients
	m.mode.Training, m.doPart = p.training, m.runPart
	for range p.options.Team.Size() {
		m.cores = append(m.cores, p.options.tier.NewCore())
	}
	for v := range graph.Value(len(p.homes)) {
		if constant, ok := p.graph.Node(v).Op.(graph.Constant); ok {
			m.Values(v)[0] = float32(constant.Value)
		} else if p.graph.IsSparse(v) {
			m.sparse[v] = &SparseRows{}
		}
	}
	for _, in := range p.instructions {
		m.steps = append(m.steps, m.bind(in))
	}
	return m
}

// Values returns the memory of an input, to fill before a run, or of an output or kept value, to
// read after it. It has room for the most rows and never moves. For graph.None it is nil.
func (m *Machine) Values(v graph.Value) []float32 {
	if v == graph.None {
		return nil
	}
	at, size := m.program.homes[v], m.program.graph.Shape(v).Size(m.program.options.MaxRows)
	return m.regions[at.region][at.offset:][:size:size]
}

// Sparse returns a sparse input, whose slices the caller sets before a run. For graph.None it is nil.
func (m *Machine) Sparse(v graph.Value) *SparseRows { return m.sparse[v] }

// Run computes the outputs for that many rows.
func (m *Machine) Run(rows int) {
	if rows < 1 || rows > m.program.options.MaxRows {
		panic(fmt.Sprintf("cpu: a run of %d rows, in a program for 1 to %d", rows, m.program.options.MaxRows))
	}
	m.rows = rows
	for i := range m.steps {
		m.execute(&m.steps[i], rows)
	}
}

func (m *Machine) execute(s *step, repeats int) {
	if work, least := s.cost*repeats, m.program.options.leastShare; len(m.cores) > 1 && work >= 2*least {
		m.current, m.parts = s, min(len(m.cores), work/least)
		m.program.options.Team.Run(m.parts, m.doPart)
	} else {
		s.run(m.cores[0], share{0, 1})
	}
	if s.finish != nil {
		s.finish(m.cores[0])
	}
}

func (m *Machine) runPart(part int) {
	if m.mode.Training {
		defer kernel.FlushDenormals().Restore()
	}
	m.current.run(m.cores[part], share{part, m.parts})
}

// operand is a value's memory, seen as a matrix whose height may follow the row count.
type operand struct {
	data                 []float32
	width, fixed, perRow int
}

func (m *Machine) operand(v graph.Value) *operand {
	shape := m.program.graph.Shape(v)
	o := &operand{data: m.Values(v), width: shape.Width(), fixed: shape.Height(0)}
	o.perRow = shape.Height(1) - o.fixed
	return o
}

func (o *operand) matrix(rows int) kernel.Matrix {
	return kernel.Dense(o.data, o.fixed+o.perRow*rows, o.width)
}

func (o *operand) size(rows int) int { return (o.fixed + o.perRow*rows) * o.width }
