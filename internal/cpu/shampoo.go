package cpu

import (
	"math"

	"github.com/perceptron/perceptron/internal/kernel"
)

const (
	// widestWhitened is the longest short side of a matrix; past it, whitening costs more than a step.
	widestWhitened = 512
	// The root is worked out anew at each of the first steps, and then once in this many.
	rootInterval = 8
	gramMemory   = 0.7
	rootRounds   = 4
	// changeSize is the root mean square of a change at a rate of 1. It is about that of Adam's.
	changeSize = 0.2
)

// rootPolynomial, at x = σ², takes a singular value σ in (0, 1] some 3.4 times further from 0, and
// keeps one near 1 between 0.7 and 1.2. The coefficients are those of Muon (Jordan and others, 2024).
var rootPolynomial = [3]float32{3.4445, -4.775, 2.0315}

// whitener moves one matrix under Shampoo. On the matrix's shorter side it keeps a moving average of
// the momentum's Gram matrix, and that average's inverse square root.
type whitener struct {
	rows, columns int
	gram, root    kernel.Matrix
}

func newWhitener(rows, columns int) *whitener {
	side := min(rows, columns)
	square := func() kernel.Matrix { return kernel.Dense(kernel.Aligned(side*side), side, side) }
	return &whitener{rows: rows, columns: columns, gram: square(), root: square()}
}

// workbench is the scratch memory of one core's whiteners.
type workbench [5][]float32

func (b *workbench) matrix(i, rows, columns int) kernel.Matrix {
	if len(b[i]) < rows*columns {
		b[i] = kernel.Aligned(rows * columns)
	}
	return kernel.Dense(b[i][:rows*columns], rows, columns)
}

// move takes the step with the given number, from 1.
func (w *whitener) move(core *kernel.Core, bench *workbench, m kernel.Moving, step *kernel.Step, number int) {
	ahead, change := bench.matrix(0, w.rows, w.columns), bench.matrix(1, w.rows, w.columns)
	// From zero weights at a rate of −1, a step of Nesterov's leaves the momentum that it would follow.
	clear(ahead.Data)
	core.SGD(kernel.Moving{Weights: ahead.Data, Gradients: m.Gradients, First: m.First},
		&kernel.Step{Rate: -1, Momentum: step.Momentum, Nesterov: true})
	if number < rootInterval || number%rootInterval == 0 {
		w.observe(core, bench, ahead)
		w.findRoot(core, bench)
	}
	if w.rows <= w.columns {
		core.Multiply(&kernel.Product{C: change, A: w.root, B: ahead})
	} else {
		core.Multiply(&kernel.Product{C: change, A: ahead, B: w.root})
	}
	size := math.Sqrt(sumSquares(core, bench, change)/float64(len(change.Data))) + 1e-20
	core.SGD(kernel.Moving{Weights: m.Weights, Gradients: change.Data, First: ahead.Data, Average: m.Average},
		&kernel.Step{Rate: step.Rate * float32(changeSize/size), Keep: step.Keep, Follow: step.Follow})
}

func (w *whitener) observe(core *kernel.Core, bench *workbench, momentum kernel.Matrix) {
	latest, wide := bench.matrix(2, w.gram.Rows, w.gram.Rows), w.rows <= w.columns
	core.Multiply(&kernel.Product{C: latest, A: momentum, B: momentum, TransposeA: !wide, TransposeB: wide})
	core.AddScaled(latest.Data, w.gram.Data, gramMemory)
	copy(w.gram.Data, latest.Data)
}

// findRoot sets root to about gram^(−1/2), times some factor. Each round multiplies it by a polynomial
// in what is left to whiten, root·gram·root. Few rounds leave the faintest directions faint.
func (w *whitener) findRoot(core *kernel.Core, bench *workbench) {
	side := w.gram.Rows
	left, factor, product := bench.matrix(2, side, side), bench.matrix(3, side, side), bench.matrix(4, side, side)
	multiply := func(c, a, b kernel.Matrix) { core.Multiply(&kernel.Product{C: c, A: a, B: b}) }
	trace := float32(1e-30)
	for i := range side {
		trace += w.gram.Row(i)[i]
	}
	clear(left.Data)
	core.AddScaled(left.Data, w.gram.Data, 1/trace)
	for round := range rootRounds {
		multiply(product, left, left)
		clear(factor.Data)
		for i := range side {
			factor.Row(i)[i] = rootPolynomial[0]
		}
		core.AddScaled(factor.Data, left.Data, rootPolynomial[1])
		core.AddScaled(factor.Data, product.Data, rootPolynomial[2])
		if round == 0 {
			copy(w.root.Data, factor.Data)
		} else {
			multiply(product, w.root, factor)
			copy(w.root.Data, product.Data)
		}
		if round < rootRounds-1 {
			multiply(product, left, factor)
			multiply(left, factor, product)
		}
	}
}

func sumSquares(core *kernel.Core, bench *workbench, m kernel.Matrix) (total float64) {
	squares, sums := bench.matrix(2, m.Rows, m.Columns), bench.matrix(3, 1, m.Columns)
	core.Mul(squares, m, m)
	addUpRows(core, sums, squares)
	for _, sum := range sums.Data {
		total += float64(sum)
	}
	return total
}
