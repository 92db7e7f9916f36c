package cpu

import (
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// fusion is a set of optimisations. None changes a bit of any result.
type fusion uint8

const (
	fuseBias    fusion = 1 << iota // a bias into the product before it
	fuseFinish                     // a ReLU, or any activation's gradient, into the product before it
	fuseTwins                      // a slope into its activation, and a loss's gradient into the loss
	fusePool                       // a max pool into the convolution before it, and likewise for the gradients
	fuseMemory                     // a value into the place of one that is no longer needed
	everyFusion = fuseMemory<<1 - 1
)

func (p *Program) fuses(f fusion) bool { return p.options.unfused&f == 0 }

func (p *Program) fuse(kept []graph.Value) {
	readers := make([]int, p.graph.Len())
	for _, v := range kept {
		readers[v]++
	}
	maker := make([]*instruction, p.graph.Len())
	firstReader := make([]*instruction, p.graph.Len())
	for _, in := range p.instructions {
		for _, v := range in.inputs {
			readers[v]++
		}
	}
	for i := range p.instructions {
		in := &p.instructions[i]
		first := in.inputs[0]
		maker[in.out] = in
		switch {
		case maker[first] != nil && readers[first] == 1 && p.absorb(maker[first], in):
			// The product takes its reader's place, where all that the epilogue reads is ready.
			*in, *maker[first] = *maker[first], instruction{}
		case firstReader[first] == nil:
			firstReader[first] = in
		case p.fuses(fuseTwins) && p.areTwins(firstReader[first], in):
			firstReader[first].twin, firstReader[first].inputs = in.out, in.inputs
			*in = instruction{}
		}
	}
	p.instructions = slices.DeleteFunc(p.instructions, func(in instruction) bool { return in.op == nil })
}

// absorb makes next, the only reader of a product, part of its epilogue if it can be.
func (p *Program) absorb(product, next *instruction) bool {
	_, convolves := product.op.(graph.Convolve)
	if _, multiplies := product.op.(graph.MatMul); !multiplies && !convolves || product.finish != kernel.FinishNone {
		return false
	}
	other := next.inputs[len(next.inputs)-1]
	broadcast := len(p.graph.Shape(other)) == 1
	switch finish := p.finishOf(next.op); {
	case next.op == graph.Add{} && broadcast && product.bias == graph.None && p.fuses(fuseBias):
		product.bias = other
	case finish == kernel.FinishNone || broadcast || !p.fuses(fuseFinish):
		return false
	case finish == kernel.FinishReLU:
		product.finish = finish
	case convolves:
		return false
	default:
		product.finish, product.with = finish, other
	}
	product.out = next.out
	return true
}

func (p *Program) finishOf(op graph.Op) kernel.Finish {
	switch op := op.(type) {
	case graph.Activate:
		if op.Function == graph.ReLU && (op.Dropout == 0 || !p.training) {
			return kernel.FinishReLU
		}
	case graph.Mul:
		return kernel.FinishMul
	case graph.Gate:
		return kernel.FinishGate
	}
	return kernel.FinishNone
}

// areTwins reports whether late is the derivative that early can compute on the way.
func (p *Program) areTwins(early, late *instruction) bool {
	switch op := late.op.(type) {
	case graph.Slope:
		return early.op == op.Of && early.twin == graph.None
	case graph.PoolChoice:
		return early.op == graph.MaxPool(op) && early.twin == graph.None
	case graph.LossGradient:
		_, upstreamIsKnown := p.graph.Node(late.inputs[3]).Op.(graph.Constant)
		return early.op == graph.MeanLoss(op) && upstreamIsKnown && slices.Equal(early.inputs, late.inputs[:3])
	}
	return false
}
