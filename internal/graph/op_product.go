package graph

import "slices"

// MatMul is the matrix product of its two inputs, either of which may be read transposed. In the
// first, and in both if the first is transposed, all axes before the last count as the matrix's rows.
type MatMul struct {
	TransposeA bool `json:"transpose_a,omitempty"`
	TransposeB bool `json:"transpose_b,omitempty"`
}

// MatMul adds the product a·b.
func (g *Graph) MatMul(a, b Value) Value { return g.Apply(MatMul{}, a, b) }

// Kind implements Op.
func (MatMul) Kind() string { return "matmul" }

func (op MatMul) shape(inputs []Shape) (Shape, error) {
	if len(inputs) == 2 && len(inputs[0]) > 2 {
		return op.stackedShape(inputs[0], inputs[1])
	}
	if err := wantMatrices(inputs, 2); err != nil {
		return nil, err
	}
	m, depthA := swapIf(op.TransposeA, inputs[0][0], inputs[0][1])
	depthB, n := swapIf(op.TransposeB, inputs[1][0], inputs[1][1])
	if depthA != depthB {
		return nil, mismatch(inputs[0], inputs[1])
	}
	return Shape{m, n}, nil
}

func (op MatMul) stackedShape(a, b Shape) (Shape, error) {
	if op.TransposeA && !op.TransposeB && slices.Equal(a.leading(), b.leading()) {
		return Shape{a.Width(), b.Width()}, nil
	}
	if !op.TransposeA && len(b) == 2 {
		if depth, n := swapIf(op.TransposeB, b[0], b[1]); depth == a.Width() {
			return a.WithWidth(n), nil
		}
	}
	return nil, mismatch(a, b)
}

func (op MatMul) gradient(g *Graph, at backward) Value {
	a, b := at.inputs[0], at.inputs[1]
	switch {
	case at.input == 0 && op.TransposeA:
		return g.Apply(MatMul{TransposeA: op.TransposeB, TransposeB: true}, b, at.upstream)
	case at.input == 0:
		return g.Apply(MatMul{TransposeB: !op.TransposeB}, at.upstream, b)
	case op.TransposeB:
		return g.Apply(MatMul{TransposeA: true, TransposeB: op.TransposeA}, at.upstream, a)
	default:
		return g.Apply(MatMul{TransposeA: !op.TransposeA}, a, at.upstream)
	}
}

func (op MatMul) reference(out Tensor, inputs []Tensor, _ Mode) {
	a, b := inputs[0], inputs[1]
	_, depth := swapIf(op.TransposeA, a.Height, a.Width)
	for i := range out.Height {
		for j := range out.Width {
			for k := range depth {
				out.row(i)[j] += a.at(swapIf(op.TransposeA, i, k)) * b.at(swapIf(op.TransposeB, k, j))
			}
		}
	}
}

func swapIf(swap bool, a, b int) (int, int) {
	if swap {
		return b, a
	}
	return a, b
}

// SparseMatMul multiplies sparse rows by a matrix: it gathers and sums the matrix's rows, which
// makes it an embedding. Only the gathered rows have a gradient.
type SparseMatMul struct{}

// Kind implements Op.
func (SparseMatMul) Kind() string { return "sparse_matmul" }

func (SparseMatMul) shape(inputs []Shape) (Shape, error) { return MatMul{}.shape(inputs) }

func (SparseMatMul) gradient(g *Graph, at backward) Value {
	if at.input == 0 {
		return None
	}
	return g.Apply(SparseGradient{}, at.inputs[0], at.upstream)
}

func (SparseMatMul) reference(out Tensor, inputs []Tensor, mode Mode) {
	MatMul{}.reference(out, inputs, mode)
}

// SparseGradient multiplies transposed sparse rows by a matrix.
type SparseGradient struct{}

// Kind implements Op.
func (SparseGradient) Kind() string { return "sparse_gradient" }

func (SparseGradient) shape(inputs []Shape) (Shape, error) {
	return MatMul{TransposeA: true}.shape(inputs)
}

func (SparseGradient) reference(out Tensor, inputs []Tensor, mode Mode) {
	MatMul{TransposeA: true}.reference(out, inputs, mode)
}

func takesSparse(op Op, input int) bool {
	switch op.(type) {
	case SparseMatMul, SparseGradient:
		return input == 0
	}
	return false
}
