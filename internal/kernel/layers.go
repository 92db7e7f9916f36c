package kernel

// layerKernels are the kernels that only networks on images and sequences need.
type layerKernels struct {
	scale, squares                        func(*grid)
	maskedSoftmax, softmaxGradient        func(*grid)
	normalize, normGradient, gainGradient func(*grid)
	pool, unpool                          func(*pooling)
	drop                                  func(*activation)
	segments                              func(*panel) // may be nil
}

var portableLayers = layerKernels{
	scale: scaleGo, squares: squaresGo, maskedSoftmax: maskedSoftmaxGo, softmaxGradient: softmaxGradientGo,
	normalize: normalizeGo, normGradient: normGradientGo, gainGradient: gainGradientGo, pool: poolGo, unpool: unpoolGo,
	drop: activateGo(func(x float32) (y, slope float32) { return x, 1 }),
}

// layerMemory is a core's arguments and scratch memory for those kernels.
type layerMemory struct {
	pooling                      pooling
	padded, filters, image       scratch
	border                       Matrix // in padded, with zeros around an image of the shape bordered
	bordered                     Window
	keys, values, scores, slopes scratch
	mask                         Matrix
}

// Scale sets dst to factor × a.
func (c *Core) Scale(dst, a Matrix, factor float32) {
	c.grid.factor = factor
	c.combine(c.tier.layers.scale, dst, a, a)
}

// Squares sets each element of dst to the sum of the squares in that row of a.
func (c *Core) Squares(dst []float32, a Matrix) {
	mustFit(len(dst) == a.Rows)
	sums := Dense(dst, a.Rows, 1)
	sums.write()
	a.read()
	c.overRows(c.tier.layers.squares, &sums, &a, &a)
}

// Drop sets y to x times the dropout's factors.
func (c *Core) Drop(y, x []float32, dropout Dropout) {
	mustFit(len(y) == len(x))
	raceWrite(y)
	raceRead(x)
	for i := 0; i < len(x); i += elementsPerCall {
		c.activation = activation{y: y[i:], x: x[i:min(i+elementsPerCall, len(x))], dropout: dropout.From(i)}
		c.tier.layers.drop(&c.activation)
	}
}

func scaleGo(g *grid) {
	g.eachRow(func(dst, a, _ []float32) {
		for j, x := range a {
			dst[j] = g.factor * x
		}
	})
}

func squaresGo(g *grid) {
	for i := range g.rows {
		row := g.a[i*g.aStride:][:g.columns]
		g.dst[i*g.dstStride] = dot(row, row)
	}
}

func dot(a, b []float32) (sum float32) {
	for j, x := range a {
		sum += x * b[j]
	}
	return sum
}
