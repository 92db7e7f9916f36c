package onnx

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/linear"
)

// features are a row's as the perceptron family numbers them: the dense ones, and then the sparse.
type features struct {
	*encoded
	dense      value // unless there are none
	denseWidth int
}

// linear computes the outputs of the perceptron family, in doubles as it does.
func (b *builder) linear(l *model.Linear, rows *encoded) value {
	config := l.Config()
	x := features{encoded: rows, denseWidth: config.Features - rows.sparseWidth}
	if x.denseWidth > 0 {
		x.dense = b.beside(slices.Concat(rows.numbers, rows.indicators)...)
	}
	state, err := l.State()
	if err != nil {
		return b.fail("%w", err)
	}
	weights, biases := l.Weights()
	switch {
	case config.Kernel != nil && len(weights[0]) == 0: // no row ever caused an update
		weights = zeros(len(weights), config.Features)
	case config.Kernel != nil:
		x = features{&encoded{}, b.kernel(x, config.Kernel, supportVectors(state, config.Features)), len(weights[0])}
	case config.Mark1 != nil:
		x = features{&encoded{}, b.mark1(x, config.Mark1, state), len(weights[0])}
	}
	scores := b.op("Add", b.products(x, weights), b.vector(biases))
	switch {
	case l.Width() > 2:
		return scores
	case l.FirstIsPositive:
		return b.beside(scores, b.op("Neg", scores))
	}
	return b.beside(b.op("Neg", scores), scores)
}

// products returns each row's dot product with each of the vectors.
func (b *builder) products(x features, vectors [][]float64) value {
	byFeature := zeros(len(vectors[0]), len(vectors))
	for i, vector := range vectors {
		for feature, v := range vector {
			byFeature[feature][i] = v
		}
	}
	if x.denseWidth == 0 {
		return x.sparseProduct(b, b.matrix(byFeature))
	}
	sum := b.op("MatMul", x.dense, b.matrix(byFeature[:x.denseWidth]))
	if x.sparseWidth > 0 {
		sum = b.op("Add", sum, x.sparseProduct(b, b.matrix(byFeature[x.denseWidth:])))
	}
	return sum
}

// kernel may change the vectors.
func (b *builder) kernel(x features, k *linear.Kernel, vectors [][]float64) value {
	if k.Degree > 0 {
		base := b.by("Add", b.by("Mul", b.products(x, vectors), k.Gamma), 1)
		power := base
		for range k.Degree - 1 {
			power = b.op("Mul", power, base)
		}
		return power
	}
	// ‖x − y‖² is expanded about the first vector, since about a far origin its terms would cancel.
	origin, lengths := slices.Clone(vectors[0][:x.denseWidth]), make([]float64, len(vectors))
	for i, vector := range vectors {
		for feature := range vector {
			if feature < len(origin) {
				vector[feature] -= origin[feature]
			}
			lengths[i] += vector[feature] * vector[feature]
		}
	}
	squares := slices.Clone(x.sparseWeights) // each 0 or 1
	if x.denseWidth > 0 {
		x.dense = b.op("Sub", x.dense, b.vector(origin))
		squares = append(squares, b.op("Mul", x.dense, x.dense))
	}
	cross := b.products(x, vectors)
	distances := b.op("Sub", b.op("Add", b.rowSums(b.beside(squares...)), b.vector(lengths)), b.op("Add", cross, cross))
	return b.op("Exp", b.by("Mul", distances, -k.Gamma))
}

func supportVectors(state linear.State, features int) [][]float64 {
	ends := state.Tensors["support_ends"]
	vectors, at := zeros(len(ends), features), 0
	for i, end := range ends {
		for ; at < int(end); at++ {
			vectors[i][int(state.Tensors["support_indices"][at])] = state.Tensors["support_values"][at]
		}
	}
	return vectors
}

// checkMark1 refuses waves of the hour. On whole hours they cancel exactly, so a sine's last bit would flip units.
func checkMark1(l *model.Linear, columns []column) error {
	for _, c := range columns {
		if l.Config().Mark1 != nil && c.Calendar != nil && c.Calendar.Hour {
			return fmt.Errorf("ONNX cannot reproduce a Mark I layer's answers to the time of day in column %q; train without it, or another model", c.Field.Name)
		}
	}
	return nil
}

// mark1 adds each unit's wires in the order of package linear's sparseDot. Decimals such as 0.1 + 0.2 − 0.3 often meet the threshold
// exactly, and then the rounding decides.
func (b *builder) mark1(x features, layer *linear.Mark1, state linear.State) value {
	var parts []value
	if x.denseWidth > 0 {
		parts = append(parts, x.dense)
	}
	if x.sparseWidth > 0 {
		sparse := b.scalar(0, doubles)
		for i, index := range x.sparseIndices {
			sparse = b.op("Add", sparse, b.op("Mul", b.oneHot(index, x.sparseWidth), x.sparseWeights[i]))
		}
		parts = append(parts, sparse)
	}
	all, terms := b.beside(parts...), make([]value, layer.Wires)
	for wire := range terms {
		sources, signs := make([]int, layer.Units), make([]float64, layer.Units)
		for unit := range sources {
			sources[unit], signs[unit] = int(state.Tensors["wire_indices"][unit*layer.Wires+wire]), state.Tensors["wire_signs"][unit*layer.Wires+wire]
		}
		wired := b.node("", "Gather", doubles, []value{all, b.ints(sources...)}, intAttribute("axis", 1))
		terms[wire] = b.op("Mul", wired, b.vector(signs))
	}
	sum, tail := b.scalar(0, doubles), b.scalar(0, doubles)
	for ; len(terms) >= 4; terms = terms[4:] {
		sum = b.op("Add", sum, b.op("Add", b.op("Add", terms[0], terms[1]), b.op("Add", terms[2], terms[3])))
	}
	for _, term := range terms {
		tail = b.op("Add", tail, term)
	}
	return b.cast(b.test("Greater", b.op("Add", sum, tail), b.scalar(layer.Threshold, doubles)), doubles)
}

func zeros(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}
