package cpu

import (
	"math"

	"github.com/perceptron/perceptron/internal/kernel"
)

// clipLine is how many gradients are summed in float32.
const clipLine = 2048

// Clipper bounds the length of a trainer's gradient, between Gradient and Update.
type Clipper struct {
	trainer         *Trainer
	squares         []float32
	factor          float32
	measure, shrink step
}

// NewClipper returns a clipper for the trainer's gradients.
func (t *Trainer) NewClipper() *Clipper {
	gradients := t.Gradients()
	c := &Clipper{trainer: t, squares: make([]float32, (len(gradients)+clipLine-1)/clipLine)}
	overLines := func(run func(core *kernel.Core, i int, line kernel.Matrix)) step {
		return step{cost: len(gradients) * streamCost, run: func(core *kernel.Core, s share) {
			from, to := s.of(len(c.squares), 1)
			for i := from; i < to; i++ {
				run(core, i, kernel.Dense(gradients[i*clipLine:], 1, min(clipLine, len(gradients)-i*clipLine)))
			}
		}}
	}
	c.measure = overLines(func(core *kernel.Core, i int, line kernel.Matrix) { core.Squares(c.squares[i:i+1], line) })
	c.shrink = overLines(func(core *kernel.Core, _ int, line kernel.Matrix) { core.Scale(line, line, c.factor) })
	return c
}

// Clip scales the gradient down to the given Euclidean length if it is longer, and returns the length that it had.
func (c *Clipper) Clip(limit float64) float64 {
	defer kernel.FlushDenormals().Restore()
	c.trainer.execute(&c.measure, 1)
	sum := 0.0
	for _, squares := range c.squares {
		sum += float64(squares)
	}
	length := math.Sqrt(sum)
	if length > limit {
		c.factor = float32(limit / length)
		c.trainer.execute(&c.shrink, 1)
	}
	return length
}
