package kernel

import "math"

// A product with few rows or columns fills a register tile badly. These paths do the same
// multiply-adds in the same order, so they change no bit.

// isWideRow reports whether a product is one row whose time goes to reading B.
func (c *Core) isWideRow(p *Product, depth int) bool {
	return p.C.Rows == 1 && p.C.Columns > c.tier.panelWidth && depth > 1 && !p.TransposeA && !p.TransposeB && !p.BFloat16
}

// multiplyRow reads B in whole rows, and skips those that A multiplies by zero: after a ReLU, half.
func (c *Core) multiplyRow(p *Product, depth int) {
	if len(c.steps) < depth {
		c.steps, c.factors = make([]int32, depth), make([]float32, depth)
	}
	steps, factors, n := c.steps[:depth], c.factors[:depth], 0
	for k, a := range p.A.Data[:depth-1] {
		steps[n], factors[n] = int32(k), a
		n += int((math.Float32bits(a)&math.MaxInt32 + math.MaxInt32) >> 31) // a branch would be a coin toss
	}
	if !p.Accumulate {
		clear(p.C.Row(0))
	}
	c.AddRows(p.C.Row(0), p.B, steps[:n], factors[:n])
	c.panel.rows = 1
	c.multiplyBlock(p, 0, depth-1, depth, true) // the tile takes the last step, for its epilogue
}

// isNarrowGradient reports whether a product is like the gradient of an output layer's weights.
func (c *Core) isNarrowGradient(p *Product) bool {
	plain := !p.Accumulate && !p.BFloat16 && p.Bias == nil && p.Finish == FinishNone
	return plain && p.TransposeA && !p.TransposeB && 2*p.C.Columns <= c.tier.lanes && p.C.Rows >= 2*c.tier.lanes
}

// multiplyTurned computes C's transpose, whose rows fill whole vectors.
func (c *Core) multiplyTurned(p *Product) {
	turned := Product{C: c.staging.matrix(p.C.Columns, p.C.Rows), A: p.B, B: p.A, TransposeA: true}
	c.multiplyBlocks(&turned, p.B.Rows)
	c.Transpose(p.C, turned.C)
}
