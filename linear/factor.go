package linear

import "slices"

// A factor is L·D·Lᵀ for a positive definite matrix that gains and loses one row and column at a time.
type factor[T number[T]] struct {
	lower    [][]T // row i has i entries; the diagonal of ones is left out
	diagonal []T
}

// forward replaces b with L⁻¹b.
func (f *factor[T]) forward(b []T) {
	for i, row := range f.lower {
		sum := b[i].neg()
		for j, l := range row {
			sum = sum.addProduct(l, b[j])
		}
		b[i] = sum.neg()
	}
}

// solve replaces b with the solution of L·D·Lᵀ·x = b.
func (f *factor[T]) solve(b []T) {
	f.forward(b)
	for i, d := range f.diagonal {
		b[i] = b[i].div(d)
	}
	for i, row := range slices.Backward(f.lower) {
		minus := b[i].neg()
		for j, l := range row {
			b[j] = b[j].addProduct(l, minus)
		}
	}
}

// grow adds a row, whose memory it takes, and its diagonal entry. It refuses a row that, at this precision, depends
// on the others.
func (f *factor[T]) grow(row []T, corner T) bool {
	f.forward(row)
	pivot := corner
	for j, y := range row {
		row[j] = y.div(f.diagonal[j])
		pivot = pivot.addProduct(row[j], y.neg())
	}
	if !pivot.positive() {
		return false
	}
	f.lower, f.diagonal = append(f.lower, row), append(f.diagonal, pivot)
	return true
}

// remove deletes row and column k, and gives what they contributed to the later rows, as an update of rank one.
func (f *factor[T]) remove(k int) {
	alpha := f.diagonal[k]
	f.lower, f.diagonal = slices.Delete(f.lower, k, k+1), slices.Delete(f.diagonal, k, k+1)
	var minusW, beta []T
	for i := k; i < len(f.lower); i++ {
		w := f.lower[i][k]
		row := slices.Delete(f.lower[i], k, k+1)
		for j := range beta {
			w = w.addProduct(minusW[j], row[k+j])
			row[k+j] = row[k+j].addProduct(beta[j], w)
		}
		old := f.diagonal[i]
		f.lower[i], f.diagonal[i] = row, old.addProduct(alpha.mul(w), w)
		alpha = alpha.div(f.diagonal[i])
		minusW, beta = append(minusW, w.neg()), append(beta, alpha.mul(w))
		alpha = alpha.mul(old)
	}
}
