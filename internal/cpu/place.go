package cpu

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

type region uint8

const (
	nowhere region = iota // a sparse input, or a value that is not needed or was fused away
	inArena
	inWeights
	inGradients
)

// home is where a value lies.
type home struct {
	region region
	offset int
}

// tenant is a value in the arena, until the last instruction that reads it.
type tenant struct{ offset, size, until int }

// place gives each value a home. Gradients are computed straight into their flat buffer.
func (p *Program) place(kept, gradients []graph.Value) {
	g := p.graph
	p.homes = make([]home, g.Len())
	for i, parameter := range g.Parameters() {
		p.homes[parameter.Value] = home{inWeights, parameter.Offset}
		if gradients != nil && gradients[i] != graph.None {
			p.homes[gradients[i]] = home{inGradients, parameter.Offset}
		}
	}
	until := p.lastUses(kept)
	var tenants []tenant
	settle := func(v graph.Value) {
		if p.homes[v].region == nowhere {
			t := tenant{size: kernel.PadToLine(g.Shape(v).Size(p.options.MaxRows)), until: until[v]}
			tenants, t.offset = firstFit(tenants, t)
			p.homes[v], p.arenaSize = home{inArena, t.offset}, max(p.arenaSize, t.offset+t.size)
		}
	}
	for v := range graph.Value(g.Len()) {
		if len(g.Node(v).Inputs) == 0 && !g.IsSparse(v) {
			until[v] = math.MaxInt // inputs and constants stay as they were written
			settle(v)
		}
	}
	for i, in := range p.instructions {
		tenants = slices.DeleteFunc(tenants, func(t tenant) bool { return t.until < i })
		if from := p.homes[in.inputs[0]]; until[in.inputs[0]] == i && from.region == inArena && p.worksInPlace(in) {
			p.homes[in.out] = from
			tenants[slices.IndexFunc(tenants, func(t tenant) bool { return t.offset == from.offset })].until = until[in.out]
		}
		for _, v := range in.writes() {
			settle(v)
		}
	}
}

// lastUses returns, for each value, the last instruction that needs it.
func (p *Program) lastUses(kept []graph.Value) []int {
	until := make([]int, p.graph.Len())
	if !p.fuses(fuseMemory) {
		return slices.Repeat([]int{math.MaxInt}, len(until))
	}
	for i, in := range p.instructions {
		for _, v := range in.reads() {
			until[v] = i
		}
	}
	for _, v := range kept {
		until[v] = math.MaxInt
	}
	return until
}

// worksInPlace reports whether an instruction's result can overwrite its first input.
func (p *Program) worksInPlace(in instruction) bool {
	switch in.op.(type) {
	case graph.Activate, graph.Add, graph.Mul, graph.Gate, graph.Scale, graph.Reshape, graph.Dropout, graph.NormGradient:
		return p.homes[in.out].region == nowhere
	}
	return false
}

// firstFit puts a tenant into the first gap of a list that is in the order of offsets.
func firstFit(tenants []tenant, t tenant) ([]tenant, int) {
	i := 0
	for ; i < len(tenants) && t.offset+t.size > tenants[i].offset; i++ {
		t.offset = tenants[i].offset + tenants[i].size
	}
	return slices.Insert(tenants, i, t), t.offset
}
