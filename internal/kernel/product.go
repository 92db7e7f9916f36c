package kernel

// Finish is what a product does to each element last, while it is still in a register.
type Finish uint8

// The generator repeats these values.
const (
	FinishNone Finish = iota
	FinishReLU
	FinishMul  // multiply by the element of Product.With
	FinishGate // keep the element where that of Product.With is positive
)

// Product describes C = finish(A·B + Bias). C must not overlap anything else in it.
type Product struct {
	C, A, B                Matrix
	TransposeA, TransposeB bool
	// Accumulate adds the product to C. Without it, C is never read.
	Accumulate bool
	// BFloat16 rounds A and B to bfloat16; the sums stay float32.
	BFloat16 bool
	Finish   Finish
	Bias     []float32 // added to each row; may be nil
	With     []float32 // laid out as C is
}

// panel is a product at most a few vectors wide, which a kernel does in register tiles.
type panel struct {
	c, a, b, bias, with []float32
	// Strides count elements. A's element (row, k) is at row·aRowStride + k·aStep.
	cStride, aRowStride, aStep, bStride int
	rows, columns, depth                int
	accumulate                          bool
	finish                              uint8 // a Finish; the generator reads only basic types
	// cold says that C and With are too large to be in the cache, so a tile asks for them before it starts.
	cold bool
	// A convolution's A comes in segments of the given depth, while B runs on. Other products ignore these.
	segments, aSegmentStride int
}

const (
	tileRows = 6
	// A block of A stays in the second-level cache while the panels of B pass by.
	rowBlock   = 88 * tileRows
	depthBlock = 272
	// Copying a panel of B pays only if this many rows then use it.
	packingRows = 8 * tileRows
	// A result of this size has mostly left the second-level cache by the time it is written again.
	coldFloats = 80 << 10
)

// Multiply computes a product. Each element is one chain of multiply-adds in the order of k.
func (c *Core) Multiply(p *Product) {
	switch depth := p.check(); {
	case c.isWideRow(p, depth):
		c.multiplyRow(p, depth)
	case c.isNarrowGradient(p):
		c.multiplyTurned(p)
	default:
		c.multiplyBlocks(p, depth)
	}
}

func (c *Core) multiplyBlocks(p *Product, depth int) {
	rows, steps := evenBlock(p.C.Rows, rowBlock, tileRows), evenBlock(depth, depthBlock, lineFloats)
	for row := 0; row < p.C.Rows; row += rows {
		c.panel.rows = min(rows, p.C.Rows-row)
		for k := 0; k < depth; k += steps {
			c.multiplyBlock(p, row, k, min(k+steps, depth), k+steps >= depth)
		}
	}
}

// multiplyBlock does the steps from k to end for c.panel.rows rows.
func (c *Core) multiplyBlock(p *Product, row, k, end int, last bool) {
	t, run := &c.panel, c.tier.panel
	if p.BFloat16 {
		run = c.tier.bfloat16.panel
	}
	t.cStride, t.accumulate = p.C.Stride, p.Accumulate || k > 0
	t.bias, t.finish, t.cold = nil, uint8(FinishNone), p.C.Rows*p.C.Stride >= coldFloats
	c.placeA(p, row, k, end)
	width := evenBlock(p.C.Columns, c.tier.panelWidth, c.tier.lanes)
	for column := 0; column < p.C.Columns; column += width {
		t.columns = min(width, p.C.Columns-column)
		c.placeB(p, column, k, end)
		at := row*p.C.Stride + column
		t.c = p.C.Data[at:]
		if last {
			t.finish = uint8(p.Finish)
			if p.Bias != nil {
				t.bias = p.Bias[column:]
			}
			if p.Finish >= FinishMul {
				t.with = p.With[at:]
			}
		}
		run(t)
	}
}

// placeA points the panel at a block of A, in place unless that would be slow.
func (c *Core) placeA(p *Product, row, k, end int) {
	t := &c.panel
	t.depth = end - k
	// Rows a multiple of 1 KiB apart compete for a few cache sets.
	crowded := p.A.Stride%256 == 0 && t.rows > tileRows && p.C.Columns > 2*c.tier.panelWidth
	// Walking down rows 2 KiB apart is so slow that a copy pays for two panels.
	crowded = crowded || p.TransposeA && p.A.Stride%512 == 0 && t.rows > tileRows && p.C.Columns > c.tier.panelWidth
	switch {
	case p.BFloat16:
		c.pairA(p, row, k, end)
	case !p.TransposeA && crowded && p.A.Stride > 512:
		packed := c.packedA.matrix(t.rows, t.depth)
		c.Copy(packed, p.A.RowRange(row, row+t.rows).ColumnRange(k, end))
		t.a, t.aRowStride, t.aStep = packed.Data, packed.Stride, 1
	case !p.TransposeA:
		t.a, t.aRowStride, t.aStep = p.A.Data[row*p.A.Stride+k:], p.A.Stride, 1
	case crowded:
		packed := c.packedA.matrix(t.rows, t.depth)
		c.Transpose(packed, p.A.RowRange(k, end).ColumnRange(row, row+t.rows))
		t.a, t.aRowStride, t.aStep = packed.Data, packed.Stride, 1
	default:
		t.a, t.aRowStride, t.aStep = p.A.Data[k*p.A.Stride+row:], 1, p.A.Stride
	}
}

// placeB points the panel at a block of B, in place unless it is transposed or that would be slow.
func (c *Core) placeB(p *Product, column, k, end int) {
	t := &c.panel
	switch {
	case p.BFloat16:
		c.pairB(p, column, k, end)
	case p.TransposeB:
		packed := c.packedB.matrix(t.depth, t.columns)
		c.Transpose(packed, p.B.RowRange(column, column+t.columns).ColumnRange(k, end))
		t.b, t.bStride = packed.Data, packed.Stride
	case t.rows >= packingRows && p.B.Columns > c.tier.panelWidth:
		packed := c.packedB.matrix(t.depth, t.columns)
		c.Copy(packed, p.B.RowRange(k, end).ColumnRange(column, column+t.columns))
		t.b, t.bStride = packed.Data, packed.Stride
	default:
		t.b, t.bStride = p.B.Data[k*p.B.Stride+column:], p.B.Stride
	}
}

// check returns the product's depth.
func (p *Product) check() int {
	rows, depth := p.A.Rows, p.A.Columns
	if p.TransposeA {
		rows, depth = depth, rows
	}
	depthB, columns := p.B.Rows, p.B.Columns
	if p.TransposeB {
		depthB, columns = columns, depthB
	}
	mustFit(rows == p.C.Rows && columns == p.C.Columns && depth == depthB && (p.Bias == nil || len(p.Bias) == columns))
	p.C.write()
	p.A.read()
	p.B.read()
	raceRead(p.Bias)
	if p.Finish >= FinishMul {
		(&Matrix{Data: p.With, Rows: rows, Columns: columns, Stride: p.C.Stride}).read()
	}
	return depth
}

func panelGo(p *panel) {
	p.sumGo()
	p.finishGo()
}

func (p *panel) sumGo() {
	for i := range p.rows {
		sums := p.c[i*p.cStride:][:p.columns]
		if !p.accumulate {
			clear(sums)
		}
		for k := range p.depth {
			addScaledGo(sums, p.b[k*p.bStride:], p.a[i*p.aRowStride+k*p.aStep])
		}
	}
}

func (p *panel) finishGo() {
	for i := range p.rows {
		row := p.c[i*p.cStride:][:p.columns]
		if p.bias != nil {
			addRow(row, row, p.bias)
		}
		switch Finish(p.finish) {
		case FinishReLU:
			for j, x := range row {
				row[j] = max(x, 0)
			}
		case FinishMul:
			mulRow(row, row, p.with[i*p.cStride:])
		case FinishGate:
			gateRow(row, row, p.with[i*p.cStride:])
		}
	}
}
