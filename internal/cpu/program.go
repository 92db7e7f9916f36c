// Package cpu compiles a graph into a flat list of steps over one arena, and runs it on the kernels.
//
// Compiling is three small passes: list the needed nodes, fuse neighbours, and place the values in
// memory. Only the row count varies afterwards, and a run does not allocate.
package cpu

import (
	"cmp"
	"errors"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/parallel"
)

// Options says how to compile a graph.
type Options struct {
	// MaxRows is the most rows that one run may have.
	MaxRows int
	// Keep lists further values that can be read after a run.
	Keep []graph.Value
	// BFloat16 rounds the operands of the large matrix products.
	BFloat16 bool
	// Team shares out large steps; the results do not depend on its size. All machines of the
	// program use it, so with a team they must take turns.
	Team *parallel.Team

	// Tests set these.
	tier       *kernel.Tier
	unfused    fusion
	leastShare int
}

// Program is a compiled graph. It is immutable, and any number of machines can run it at once.
type Program struct {
	graph        *graph.Graph
	options      Options
	training     bool
	instructions []instruction
	homes        []home // by value
	arenaSize    int
}

// instruction is a node, with any neighbours that were fused into it.
type instruction struct {
	op     graph.Op
	inputs []graph.Value
	out    graph.Value
	// twin is a second result: an activation's slope, a pool's choices, or a loss's gradient.
	twin graph.Value
	// A product's epilogue.
	bias, with graph.Value
	finish     kernel.Finish
	// pool follows a convolution, whose twin is then its choices. Its gradients find those in with.
	pool *graph.Window
}

// ErrNoBFloat16 is the error for Options.BFloat16 on a CPU that has no such products.
var ErrNoBFloat16 = errors.New("bf16 needs a CPU with AVX-512 BF16 (AMD Zen 4, Intel Sapphire Rapids or later) and the avx512 kernels")

// Compile returns a program that computes the outputs, with dropout off.
func Compile(g *graph.Graph, outputs []graph.Value, options Options) (*Program, error) {
	return compile(g, outputs, nil, options)
}

// compile makes a training program if it is given each parameter's gradient.
func compile(g *graph.Graph, outputs, gradients []graph.Value, options Options) (*Program, error) {
	err := g.Err()
	if err == nil && options.tier == nil {
		options.tier, err = kernel.Active()
	}
	if err != nil {
		return nil, err
	}
	if options.BFloat16 && !options.tier.HasBFloat16() {
		return nil, ErrNoBFloat16
	}
	options.leastShare = cmp.Or(options.leastShare, leastShare)
	p := &Program{graph: g, options: options, training: gradients != nil}
	kept := slices.Concat(outputs, options.Keep, gradients)
	kept = slices.DeleteFunc(kept, func(v graph.Value) bool { return v == graph.None })
	p.list(kept)
	p.fuse(kept)
	p.fusePools(kept)
	p.place(kept, gradients)
	return p, nil
}

// ArenaSize returns how many float32 values each machine allocates.
func (p *Program) ArenaSize() int { return p.arenaSize }

func (p *Program) list(kept []graph.Value) {
	for v, needed := range p.graph.Needed(kept...) {
		if node := p.graph.Node(graph.Value(v)); needed && len(node.Inputs) > 0 {
			p.instructions = append(p.instructions, instruction{
				op: node.Op, inputs: node.Inputs, out: graph.Value(v), twin: graph.None, bias: graph.None, with: graph.None,
			})
		}
	}
}

func (in *instruction) reads() []graph.Value {
	return existing(slices.Clone(in.inputs), in.bias, in.with)
}

func (in *instruction) writes() []graph.Value { return existing(nil, in.out, in.twin) }

func existing(list []graph.Value, values ...graph.Value) []graph.Value {
	for _, v := range values {
		if v != graph.None {
			list = append(list, v)
		}
	}
	return list
}
