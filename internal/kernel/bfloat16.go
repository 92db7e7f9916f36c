package kernel

// bfloat16Kernels multiply two steps of k at once. An operand is first rounded and packed so that
// each 32-bit element holds such a pair; the float32 tile's addressing then serves unchanged.
type bfloat16Kernels struct {
	panel func(*panel)
	// pairRows joins the elements of a and b.
	pairRows func(*grid)
	// pairColumns joins neighbours in a's rows. It writes whole half lines, so only to scratch.
	pairColumns func(*grid)
}

// zeroRow partners the last step of an odd depth.
var zeroRow [rowBlock]float32

func (c *Core) pairA(p *Product, row, k, end int) {
	t := &c.panel
	t.depth = ceilDiv(end-k, 2)
	if p.TransposeA {
		packed := c.pairRows(&c.packedA, p.A.RowRange(k, end).ColumnRange(row, row+t.rows))
		t.a, t.aRowStride, t.aStep = packed.Data, 1, packed.Stride
		return
	}
	packed := c.pairColumns(&c.packedA, p.A.RowRange(row, row+t.rows).ColumnRange(k, end))
	t.a, t.aRowStride, t.aStep = packed.Data, packed.Stride, 1
}

func (c *Core) pairB(p *Product, column, k, end int) {
	t := &c.panel
	var packed Matrix
	if p.TransposeB {
		packed = c.packedB.matrix(t.depth, t.columns)
		c.Transpose(packed, c.pairColumns(&c.staging, p.B.RowRange(column, column+t.columns).ColumnRange(k, end)))
	} else {
		packed = c.pairRows(&c.packedB, p.B.RowRange(k, end).ColumnRange(column, column+t.columns))
	}
	t.b, t.bStride = packed.Data, packed.Stride
}

func (c *Core) pairColumns(into *scratch, m Matrix) Matrix {
	packed := into.matrix(m.Rows, ceilDiv(m.Columns, 2))
	c.grid = grid{dst: packed.Data, dstStride: packed.Stride, a: m.Data, aStride: m.Stride, rows: m.Rows, columns: m.Columns}
	c.tier.bfloat16.pairColumns(&c.grid)
	return packed
}

func (c *Core) pairRows(into *scratch, m Matrix) Matrix {
	packed := into.matrix(ceilDiv(m.Rows, 2), m.Columns)
	if pairs := m.Rows / 2; pairs > 0 {
		even := Matrix{Data: m.Data, Rows: pairs, Columns: m.Columns, Stride: 2 * m.Stride}
		odd := even
		odd.Data = m.Data[m.Stride:]
		c.combine(c.tier.bfloat16.pairRows, packed.RowRange(0, pairs), even, odd)
	}
	if m.Rows%2 == 1 {
		c.combine(c.tier.bfloat16.pairRows, packed.RowRange(m.Rows/2, packed.Rows),
			m.RowRange(m.Rows-1, m.Rows), Dense(zeroRow[:], 1, m.Columns))
	}
	return packed
}
