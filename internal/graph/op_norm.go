package graph

import (
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/kernel"
)

// LayerNorm gives each run along the last axis mean 0 and variance 1, then multiplies it by its
// second input and adds its third.
type LayerNorm struct{}

// Kind implements Op.
func (LayerNorm) Kind() string { return "layer_norm" }

func (LayerNorm) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 3); err != nil {
		return nil, err
	}
	for _, vector := range inputs[1:] {
		if !slices.Equal(vector, Shape{inputs[0].Width()}) {
			return nil, mismatch(inputs[0], vector)
		}
	}
	return inputs[0], nil
}

func (LayerNorm) gradient(g *Graph, at backward) Value {
	switch at.input {
	case 0:
		return g.Apply(NormGradient{}, at.upstream, at.inputs[0], at.inputs[1])
	case 1:
		return g.Apply(GainGradient{}, at.upstream, at.inputs[0])
	}
	return g.Apply(SumRows{}, at.upstream)
}

func (LayerNorm) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range out.Height {
		row, _ := standardize(inputs[0].row(i))
		for j, z := range row {
			out.row(i)[j] = z*inputs[1].Data[j] + inputs[2].Data[j]
		}
	}
}

func standardize(row []float64) (standard []float64, deviation float64) {
	mean, variance := 0.0, kernel.NormEpsilon
	for _, x := range row {
		mean += x / float64(len(row))
	}
	for _, x := range row {
		variance += (x - mean) * (x - mean) / float64(len(row))
	}
	deviation = math.Sqrt(variance)
	for _, x := range row {
		standard = append(standard, (x-mean)/deviation)
	}
	return standard, deviation
}

// NormGradient is the gradient of LayerNorm's first input, from its result's gradient, that input and the gain.
type NormGradient struct{}

// Kind implements Op.
func (NormGradient) Kind() string { return "norm_gradient" }

func (NormGradient) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 3); err != nil {
		return nil, err
	}
	return inputs[0], nil
}

func (NormGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	upstream, gain := inputs[0], inputs[2].Data
	for i := range out.Height {
		row, deviation := standardize(inputs[1].row(i))
		var shift, stretch float64
		for j, z := range row {
			shift += upstream.at(i, j) * gain[j] / float64(len(row))
			stretch += upstream.at(i, j) * gain[j] * z / float64(len(row))
		}
		for j, z := range row {
			out.row(i)[j] = (upstream.at(i, j)*gain[j] - shift - stretch*z) / deviation
		}
	}
}

// GainGradient is the gradient of LayerNorm's gain, from its result's gradient and its first input.
type GainGradient struct{}

// Kind implements Op.
func (GainGradient) Kind() string { return "gain_gradient" }

func (GainGradient) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	return Shape{inputs[0].Width()}, nil
}

func (GainGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	for i := range inputs[0].Height {
		row, _ := standardize(inputs[1].row(i))
		for j, z := range row {
			out.Data[j] += inputs[0].at(i, j) * z
		}
	}
}
