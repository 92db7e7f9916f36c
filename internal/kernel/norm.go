package kernel

import "math"

// NormEpsilon is added to a row's variance before its root is taken. The generator repeats it.
const NormEpsilon = 1e-5

// Normalize sets each row of dst to gain × (x − mean) / deviation + bias, with that row's mean and deviation.
func (c *Core) Normalize(dst, x Matrix, gain, bias []float32) {
	mustFit(len(gain) == x.Columns && len(bias) == x.Columns)
	raceRead(gain)
	raceRead(bias)
	c.grid.gain, c.grid.bias, c.grid.factor = gain, bias, 1/float32(x.Columns)
	c.combine(c.tier.layers.normalize, dst, x, x)
}

// NormGradient sets dst, which may be upstream, to the gradient of Normalize's x.
func (c *Core) NormGradient(dst, upstream, x Matrix, gain []float32) {
	mustFit(len(gain) == x.Columns)
	raceRead(gain)
	c.grid.gain, c.grid.factor = gain, 1/float32(x.Columns)
	c.combine(c.tier.layers.normGradient, dst, upstream, x)
}

// AddGainGradient adds the gradient of Normalize's gain to dst, row after row.
func (c *Core) AddGainGradient(dst []float32, upstream, x Matrix) {
	c.grid.factor = 1 / float32(x.Columns)
	c.combine(c.tier.layers.gainGradient, Matrix{Data: dst, Rows: x.Rows, Columns: len(dst)}, upstream, x)
}

// moments returns a row's mean and the inverse of its deviation.
func moments(row []float32) (mean, inverse float32) {
	var sum, squares float32
	for _, x := range row {
		sum += x
	}
	mean = sum / float32(len(row))
	for _, x := range row {
		squares += (x - mean) * (x - mean)
	}
	return mean, float32(1 / math.Sqrt(float64(squares)/float64(len(row))+NormEpsilon))
}

func normalizeGo(g *grid) {
	g.eachRow(func(dst, row, _ []float32) {
		mean, inverse := moments(row)
		for j, x := range row {
			dst[j] = (x-mean)*inverse*g.gain[j] + g.bias[j]
		}
	})
}

func normGradientGo(g *grid) {
	g.eachRow(func(dst, upstream, row []float32) {
		mean, inverse := moments(row[:len(dst)])
		var shift, stretch float32
		for j, up := range upstream {
			shift += up * g.gain[j]
			stretch += up * g.gain[j] * (row[j] - mean)
		}
		shift, stretch = shift*g.factor, stretch*g.factor*inverse*inverse
		for j, up := range upstream {
			dst[j] = inverse * (up*g.gain[j] - shift - stretch*(row[j]-mean))
		}
	})
}

func gainGradientGo(g *grid) {
	g.eachRow(func(dst, upstream, row []float32) {
		mean, inverse := moments(row[:len(dst)])
		for j, up := range upstream {
			dst[j] += up * (row[j] - mean) * inverse
		}
	})
}
