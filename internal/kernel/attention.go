package kernel

import "math"

// Head is one attention head's part of one sequence, with a row for each position.
type Head struct{ Queries, Keys, Values Matrix }

// queryBlock is how many queries are scored at a time. Their scores stay in the cache, and a causal
// head skips the keys that come after the block.
const queryBlock = 32

// Attend sets out to softmax(Queries·Keysᵀ / √width)·Values. If causal, a position sees no later one.
func (c *Core) Attend(out Matrix, h Head, causal bool) {
	keys := c.turned(&c.layers.keys, h.Keys)
	for from := 0; from < out.Rows; from += queryBlock {
		to := min(from+queryBlock, out.Rows)
		shares := c.attention(h.Queries.RowRange(from, to), keys, from, causal)
		c.Multiply(&Product{C: out.RowRange(from, to), A: shares, B: h.Values.RowRange(0, shares.Columns)})
	}
}

// AttendGradient sets the gradients of a head from that of Attend's result. It scores the queries
// again, which costs no more than fetching stored scores would.
func (c *Core) AttendGradient(gradient, h Head, upstream Matrix, causal bool) {
	keys, values := c.turned(&c.layers.keys, h.Keys), c.turned(&c.layers.values, h.Values)
	// The last block sees every key, so it goes first and overwrites; the others add.
	for from := (upstream.Rows - 1) / queryBlock * queryBlock; from >= 0; from -= queryBlock {
		to := min(from+queryBlock, upstream.Rows)
		queries, up, add := h.Queries.RowRange(from, to), upstream.RowRange(from, to), to < upstream.Rows
		shares := c.attention(queries, keys, from, causal)
		seen := shares.Columns
		c.Multiply(&Product{C: gradient.Values.RowRange(0, seen), A: shares, TransposeA: true, B: up, Accumulate: add})
		slopes := c.layers.slopes.matrix(shares.Rows, seen)
		c.Multiply(&Product{C: slopes, A: up, B: values.ColumnRange(0, seen)})
		c.SoftmaxGradient(slopes, slopes, shares, scoreScale(queries))
		c.Multiply(&Product{C: gradient.Queries.RowRange(from, to), A: slopes, B: h.Keys.RowRange(0, seen)})
		c.Multiply(&Product{C: gradient.Keys.RowRange(0, seen), A: slopes, TransposeA: true, B: queries, Accumulate: add})
	}
}

// SoftmaxGradient sets dst, which may be upstream, to factor × the gradient of a softmax's logits.
func (c *Core) SoftmaxGradient(dst, upstream, probabilities Matrix, factor float32) {
	c.grid.factor = factor
	c.combine(c.tier.layers.softmaxGradient, dst, upstream, probabilities)
}

func scoreScale(queries Matrix) float32 { return float32(1 / math.Sqrt(float64(queries.Columns))) }

func (c *Core) turned(memory *scratch, a Matrix) Matrix {
	turned := memory.matrix(a.Columns, a.Rows)
	c.Transpose(turned, a)
	return turned
}

// attention returns the share that each query, from the given position on, gives each key that the block sees.
func (c *Core) attention(queries, turnedKeys Matrix, position int, causal bool) Matrix {
	mask := c.maskFor(queries.Rows, position, turnedKeys.Columns, causal)
	scores := c.layers.scores.matrix(mask.Rows, mask.Columns)
	c.Multiply(&Product{C: scores, A: queries, B: turnedKeys.ColumnRange(0, mask.Columns)})
	c.grid.factor = math.Log2E * scoreScale(queries)
	c.combine(c.tier.layers.maskedSoftmax, scores, scores, mask)
	return scores
}

// maskFor returns what is added to a block's scores: 0 for a key that is seen, and −∞ for the rest.
// Every mask is a view of one staircase.
func (c *Core) maskFor(queries, position, length int, causal bool) Matrix {
	stairs := &c.layers.mask
	if width := PadToLine(length) + queryBlock; stairs.Columns < width {
		*stairs = Dense(Aligned(queryBlock*width), queryBlock, width)
		for i := range queryBlock {
			for j := width - queryBlock + i + 1; j < width; j++ {
				stairs.Row(i)[j] = float32(math.Inf(-1))
			}
		}
	}
	if !causal {
		return Matrix{Data: stairs.Data, Rows: queries, Columns: length}
	}
	diagonal := stairs.Columns - queryBlock
	return stairs.RowRange(0, queries).ColumnRange(diagonal-position, diagonal+queries)
}

// leastExponent is the power of two at and below which a share is exactly zero. The generator repeats it.
const leastExponent = -100

// maskedSoftmaxGo works in base 2, on factor × a + b.
func maskedSoftmaxGo(g *grid) {
	g.eachRow(func(dst, scores, mask []float32) {
		largest, sum := float32(-math.MaxFloat32), float32(0)
		for j, score := range scores {
			dst[j] = g.factor*score + mask[j]
			largest = max(largest, dst[j])
		}
		for j, score := range dst {
			if dst[j] = 0; !(score-largest <= leastExponent) {
				dst[j] = exp2(score - largest)
			}
			sum += dst[j]
		}
		for j := range dst {
			dst[j] /= sum
		}
	})
}

func softmaxGradientGo(g *grid) {
	g.eachRow(func(dst, upstream, probabilities []float32) {
		mean := dot(upstream, probabilities)
		for j, up := range upstream {
			dst[j] = g.factor * probabilities[j] * (up - mean)
		}
	})
}
