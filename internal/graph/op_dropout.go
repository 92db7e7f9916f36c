package graph

import "github.com/perceptron/perceptron/internal/kernel"

// Dropout is the dropout of Activate with no function before it.
type Dropout struct {
	Share  float64
	Stream uint64
}

// Dropout adds x, with the given share dropped in training.
func (g *Graph) Dropout(x Value, share float64) Value {
	if share == 0 {
		return x
	}
	return g.Apply(Dropout{Share: share, Stream: uint64(g.Len())}, x)
}

// Kind implements Op.
func (Dropout) Kind() string { return "dropout" }

func (op Dropout) activate() Activate {
	return Activate{Function: ReLU, Dropout: op.Share, Stream: op.Stream}
}

// Mask returns which elements the node drops in a run of the given mode.
func (op Dropout) Mask(mode Mode) kernel.Dropout { return op.activate().Mask(mode) }

func (op Dropout) shape(inputs []Shape) (Shape, error) { return op.activate().shape(inputs) }

func (op Dropout) gradient(g *Graph, at backward) Value { return g.Apply(op, at.upstream) }

func (op Dropout) reference(out Tensor, inputs []Tensor, mode Mode) {
	mask := op.Mask(mode)
	for i, x := range inputs[0].Data {
		out.Data[i] = x * float64(mask.Factor(i))
	}
}
