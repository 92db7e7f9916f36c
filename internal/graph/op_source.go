package graph

import (
	"errors"
	"fmt"

	"github.com/perceptron/perceptron/internal/kernel"
)

// Input is a value that the caller supplies for each run.
type Input struct {
	Name  string `json:"name"`
	Shape Shape  `json:"shape"`
	// Sparse inputs are a matrix of which only the non-zero cells are listed.
	Sparse bool `json:"sparse,omitempty"`
}

// Kind implements Op.
func (Input) Kind() string { return "input" }

func (op Input) shape(inputs []Shape) (Shape, error) {
	if op.Sparse && (len(op.Shape) != 2 || !op.Shape.HasRows()) {
		return nil, fmt.Errorf("a sparse input has rows and columns, not the shape %v", op.Shape)
	}
	return op.Shape, wantInputs(inputs, 0)
}

func (Input) reference(Tensor, []Tensor, Mode) {}

// Weights is a value that training changes.
type Weights struct {
	Name  string `json:"name"`
	Shape Shape  `json:"shape"`
}

// Kind implements Op.
func (Weights) Kind() string { return "weights" }

func (op Weights) shape(inputs []Shape) (Shape, error) {
	if op.Shape.HasRows() {
		return nil, errors.New("weights cannot depend on the row count")
	}
	return op.Shape, wantInputs(inputs, 0)
}

func (Weights) reference(Tensor, []Tensor, Mode) {}

// Constant is a fixed scalar.
type Constant struct{ Value float64 }

// Kind implements Op.
func (Constant) Kind() string { return "constant" }

func (Constant) shape(inputs []Shape) (Shape, error) { return Shape{}, wantInputs(inputs, 0) }

func (op Constant) reference(out Tensor, _ []Tensor, _ Mode) { out.Data[0] = op.Value }

// Parameter says where a Weights node lies in the flat buffers of weights, gradients and moments.
type Parameter struct {
	Name   string
	Shape  Shape
	Offset int
	Value  Value
}

// In returns the parameter's part of a flat buffer.
func (p Parameter) In(flat []float32) []float32 { return flat[p.Offset:][:p.Shape.Size(0)] }

// Input adds a dense input.
func (g *Graph) Input(name string, shape ...int) Value {
	return g.Apply(Input{Name: name, Shape: shape})
}

// SparseInput adds an input of sparse rows.
func (g *Graph) SparseInput(name string, width int) Value {
	return g.Apply(Input{Name: name, Shape: Shape{Rows, width}, Sparse: true})
}

// Weights adds a parameter.
func (g *Graph) Weights(name string, shape ...int) Value {
	return g.Apply(Weights{Name: name, Shape: shape})
}

// Lookup returns the input or parameter of that name, or None.
func (g *Graph) Lookup(name string) Value {
	if v, ok := g.named[name]; ok {
		return v
	}
	return None
}

// IsSparse reports whether v is a sparse input.
func (g *Graph) IsSparse(v Value) bool {
	input, ok := g.nodes[v].Op.(Input)
	return ok && input.Sparse
}

// Parameters lists the parameters in the order in which they were added.
func (g *Graph) Parameters() []Parameter { return g.parameters }

// Size returns the length of a flat buffer. Each parameter starts on a cache line, so it has gaps.
func (g *Graph) Size() int { return g.size }

// NewWeights returns a flat buffer of zeros, aligned for the kernels.
func (g *Graph) NewWeights() []float32 { return kernel.Aligned(g.size) }

// declare records the name of the next node, if it has one.
func (g *Graph) declare(op Op, shape Shape) error {
	v := Value(len(g.nodes))
	var name string
	switch op := op.(type) {
	case Input:
		name = op.Name
	case Weights:
		name = op.Name
		g.parameters = append(g.parameters, Parameter{Name: name, Shape: shape, Offset: g.size, Value: v})
		g.size += kernel.PadToLine(shape.Size(0))
	default:
		return nil
	}
	if g.Lookup(name) != None {
		return fmt.Errorf("the name %q is taken", name)
	}
	if g.named == nil {
		g.named = map[string]Value{}
	}
	g.named[name] = v
	return nil
}
