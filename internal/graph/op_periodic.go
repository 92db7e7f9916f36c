package graph

import (
	"math"

	"github.com/perceptron/perceptron/internal/kernel"
)

// The layout of a periodic embedding.
const (
	// EmbeddingWidth is how many values each number becomes.
	EmbeddingWidth = kernel.EmbeddingWidth
	// WaveSize is how many weights a wave has: a frequency, a phase, and its share in each value.
	WaveSize = kernel.WaveSize
)

// Periodic embeds each number z of a matrix as mixtures of waves cos(2π·frequency·z + phase).
// Its second input has the shape [columns x waves x WaveSize], and alone has a gradient.
type Periodic struct{}

// Kind implements Op.
func (Periodic) Kind() string { return "periodic" }

func (Periodic) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	z, waves := inputs[0], inputs[1]
	if len(z) != 2 || len(waves) != 3 || waves[0] != z[1] || waves[2] != WaveSize {
		return nil, mismatch(z, waves)
	}
	return Shape{z[0], z[1] * EmbeddingWidth}, nil
}

func (Periodic) gradient(g *Graph, at backward) Value {
	if at.input == 0 {
		return None
	}
	return g.Apply(PeriodicGradient{}, at.inputs[0], at.inputs[1], at.upstream)
}

func (Periodic) reference(out Tensor, inputs []Tensor, _ Mode) {
	waves := inputs[1]
	eachWave(inputs[0], waves, func(row, column, wave int, _, angle float64) {
		for e, share := range waves.row(wave)[2:] {
			out.row(row)[column*EmbeddingWidth+e] += share * math.Cos(angle)
		}
	})
}

// PeriodicGradient is the gradient of the waves, from Periodic's inputs and its result's gradient.
type PeriodicGradient struct{}

// Kind implements Op.
func (PeriodicGradient) Kind() string { return "periodic_gradient" }

func (PeriodicGradient) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 3); err != nil {
		return nil, err
	}
	return inputs[1], nil
}

func (PeriodicGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	waves, upstream := inputs[1], inputs[2]
	eachWave(inputs[0], waves, func(row, column, wave int, z, angle float64) {
		gradient := out.row(wave)
		for e, share := range waves.row(wave)[2:] {
			up := upstream.at(row, column*EmbeddingWidth+e)
			gradient[0] -= up * share * math.Sin(angle) * 2 * math.Pi * z
			gradient[1] -= up * share * math.Sin(angle)
			gradient[2+e] += up * math.Cos(angle)
		}
	})
}

func eachWave(numbers, waves Tensor, visit func(row, column, wave int, z, angle float64)) {
	perColumn := waves.Height / numbers.Width
	for row := range numbers.Height {
		for wave := range waves.Height {
			z := numbers.at(row, wave/perColumn)
			visit(row, wave/perColumn, wave, z, 2*math.Pi*waves.at(wave, 0)*z+waves.at(wave, 1))
		}
	}
}
