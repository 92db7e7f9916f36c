package cpu

import (
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// fusePools keeps the large side of a max pool out of memory: a convolution pools each image as it
// makes it, and its gradients unpool each image as they need it.
func (p *Program) fusePools(kept []graph.Value) {
	for i := range p.instructions {
		in := &p.instructions[i]
		if !p.fuses(fusePool) || slices.Contains(kept, in.out) {
			continue
		}
		switch op := in.op.(type) {
		case graph.Convolve:
			if readers := p.readers(in.out); len(readers) == 1 && in.pool == nil {
				if pool, ok := readers[0].op.(graph.MaxPool); ok {
					in.pool, in.out, in.twin = &pool.Window, readers[0].out, readers[0].twin
					*readers[0] = instruction{}
				}
			}
		case graph.Unpool:
			readers := p.readers(in.out)
			if slices.ContainsFunc(readers, func(reader *instruction) bool { return !canUnpool(reader, in.out) }) {
				continue
			}
			for _, reader := range readers {
				reader.pool, reader.inputs, reader.with = &op.Window, []graph.Value{in.inputs[0], reader.inputs[1]}, in.inputs[1]
			}
			*in = instruction{}
		}
	}
	p.instructions = slices.DeleteFunc(p.instructions, func(in instruction) bool { return in.op == nil })
}

func (p *Program) readers(v graph.Value) (readers []*instruction) {
	for i := range p.instructions {
		if in := &p.instructions[i]; in.op != nil && slices.Contains(in.reads(), v) {
			readers = append(readers, in)
		}
	}
	return readers
}

func canUnpool(reader *instruction, v graph.Value) bool {
	switch reader.op.(type) {
	case graph.ImageGradient, graph.FilterGradient:
		return reader.inputs[1] != v
	}
	return false
}
