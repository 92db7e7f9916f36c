package kernel

// grid holds the arguments of a kernel that passes once over rows x columns of a, and maybe b.
type grid struct {
	dst, a, b                   []float32
	dstStride, aStride, bStride int
	rows, columns               int
	// A few kernels also take these.
	gain, bias []float32
	factor     float32
}

// Copy sets dst to a.
func (c *Core) Copy(dst, a Matrix) { c.combine(c.tier.copy, dst, a, a) }

// Add sets dst to a + b.
func (c *Core) Add(dst, a, b Matrix) { c.combine(c.tier.add, dst, a, b) }

// Mul sets dst to a × b, element by element.
func (c *Core) Mul(dst, a, b Matrix) { c.combine(c.tier.mul, dst, a, b) }

// Gate sets dst to a where b is positive, and to zero elsewhere.
func (c *Core) Gate(dst, a, b Matrix) { c.combine(c.tier.gate, dst, a, b) }

func (c *Core) combine(run func(*grid), dst, a, b Matrix) {
	mustFit(a.Rows == dst.Rows && a.Columns == dst.Columns && b.Rows == dst.Rows && b.Columns == dst.Columns)
	dst.write()
	a.read()
	b.read()
	c.overRows(run, &dst, &a, &b)
}

// overRows runs a kernel on a's rows, a bounded number at a time.
func (c *Core) overRows(run func(*grid), dst, a, b *Matrix) {
	g := &c.grid
	g.dstStride, g.aStride, g.bStride, g.columns = dst.Stride, a.Stride, b.Stride, a.Columns
	rows := a.Rows
	if rows*a.Columns > elementsPerCall {
		rows = ceilDiv(elementsPerCall, a.Columns)
	}
	for i := 0; i < a.Rows; i += rows {
		g.dst, g.a, g.b, g.rows = dst.Data[i*dst.Stride:], a.Data[i*a.Stride:], b.Data[i*b.Stride:], min(rows, a.Rows-i)
		run(g)
	}
}

// Transpose sets dst to the transpose of a.
func (c *Core) Transpose(dst, a Matrix) {
	mustFit(dst.Rows == a.Columns && dst.Columns == a.Rows)
	dst.write()
	a.read()
	g := &c.grid
	g.dstStride, g.aStride, g.columns = dst.Stride, a.Stride, a.Columns
	// A kernel takes a strip as high as a vector is long.
	for i := 0; i < a.Rows; i += c.tier.lanes {
		g.dst, g.a, g.rows = dst.Data[i:], a.Data[i*a.Stride:], min(c.tier.lanes, a.Rows-i)
		c.tier.transpose(g)
	}
}

// AddScaled adds factor × x to dst.
func (c *Core) AddScaled(dst, x []float32, factor float32) {
	mustFit(len(dst) == len(x))
	raceWrite(dst)
	raceRead(x)
	for i := 0; i < len(dst); i += elementsPerCall {
		c.tier.addScaled(dst[i:min(i+elementsPerCall, len(dst))], x[i:], factor)
	}
}

func (g *grid) eachRow(f func(dst, a, b []float32)) {
	for i := range g.rows {
		f(g.dst[i*g.dstStride:][:g.columns], g.a[i*g.aStride:][:g.columns], g.b[i*g.bStride:])
	}
}

func copyGo(g *grid) { g.eachRow(func(dst, a, _ []float32) { copy(dst, a) }) }
func addGo(g *grid)  { g.eachRow(addRow) }
func mulGo(g *grid)  { g.eachRow(mulRow) }
func gateGo(g *grid) { g.eachRow(gateRow) }

func addRow(dst, a, b []float32) {
	for j := range dst {
		dst[j] = a[j] + b[j]
	}
}

func mulRow(dst, a, b []float32) {
	for j := range dst {
		dst[j] = a[j] * b[j]
	}
}

func gateRow(dst, a, b []float32) {
	for j := range dst {
		if b[j] > 0 {
			dst[j] = a[j]
		} else {
			dst[j] = 0
		}
	}
}

func transposeGo(g *grid) {
	for i := range g.rows {
		for j, x := range g.a[i*g.aStride:][:g.columns] {
			g.dst[j*g.dstStride+i] = x
		}
	}
}

func addScaledGo(dst, x []float32, factor float32) {
	x = x[:len(dst)]
	for j := range dst {
		dst[j] += factor * x[j]
	}
}
