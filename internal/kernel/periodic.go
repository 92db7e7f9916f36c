package kernel

import "math"

// The layout of a periodic embedding. The generator repeats it.
const (
	// EmbeddingWidth is how many values each number becomes.
	EmbeddingWidth = 3
	// WaveSize counts a wave's frequency, its phase, and its share in each value.
	WaveSize = 2 + EmbeddingWidth
)

// The kernels run along one column's numbers, so blocks of this size are transposed for them.
const (
	periodicRows    = 256
	periodicColumns = 16
)

// waveRun is one column's numbers, a whole number of vectors, and that column's waves.
type waveRun struct {
	z, waves []float32
	values   []float32 // EmbeddingWidth rows: the embedding, or its gradient
	stride   int
	gradient []float32 // laid out as waves; added to
}

// Periodic embeds each number z as EmbeddingWidth mixtures of cos(2π·frequency·z + phase).
// Row j of waves holds the waves of column j.
func (c *Core) Periodic(embedding, numbers, waves Matrix) {
	checkPeriodic(embedding, numbers, waves)
	for row := 0; row < numbers.Rows; row += periodicRows {
		rowEnd := min(row+periodicRows, numbers.Rows)
		for column := 0; column < numbers.Columns; column += periodicColumns {
			end := min(column+periodicColumns, numbers.Columns)
			z := c.transposePadded(&c.packedA, numbers.RowRange(row, rowEnd).ColumnRange(column, end))
			values := c.packedB.matrix(z.Rows*EmbeddingWidth, z.Columns)
			for j := range z.Rows {
				c.tier.periodic(c.aimWaves(z, values, j, waves.Row(column+j)))
			}
			c.Transpose(embedding.RowRange(row, rowEnd).ColumnRange(column*EmbeddingWidth, end*EmbeddingWidth),
				values.ColumnRange(0, rowEnd-row))
		}
	}
}

// PeriodicGradient sets gradient to that of the waves, given the gradient of the embedding.
func (c *Core) PeriodicGradient(gradient, upstream, numbers, waves Matrix) {
	checkPeriodic(upstream, numbers, waves)
	mustFit(gradient.Rows == waves.Rows && gradient.Columns == waves.Columns)
	for j := range gradient.Rows {
		clear(gradient.Row(j))
	}
	for row := 0; row < numbers.Rows; row += periodicRows {
		rowEnd := min(row+periodicRows, numbers.Rows)
		for column := 0; column < numbers.Columns; column += periodicColumns {
			end := min(column+periodicColumns, numbers.Columns)
			z := c.transposePadded(&c.packedA, numbers.RowRange(row, rowEnd).ColumnRange(column, end))
			values := c.transposePadded(&c.packedB,
				upstream.RowRange(row, rowEnd).ColumnRange(column*EmbeddingWidth, end*EmbeddingWidth))
			for j := range z.Rows {
				c.waveRun.gradient = gradient.Row(column + j)
				c.tier.waveGradient(c.aimWaves(z, values, j, waves.Row(column+j)))
			}
		}
	}
}

func checkPeriodic(embedding, numbers, waves Matrix) {
	mustFit(embedding.Rows == numbers.Rows && embedding.Columns == numbers.Columns*EmbeddingWidth &&
		waves.Rows == numbers.Columns && waves.Columns%WaveSize == 0)
	waves.read()
}

func (c *Core) aimWaves(z, values Matrix, column int, waves []float32) *waveRun {
	r := &c.waveRun
	r.z, r.waves = z.Row(column), waves
	r.values, r.stride = values.Data[column*EmbeddingWidth*values.Stride:], values.Stride
	return r
}

// transposePadded returns m's transpose, with zeros that fill each row up to whole vectors.
func (c *Core) transposePadded(into *scratch, m Matrix) Matrix {
	padded := into.matrix(m.Columns, ceilDiv(m.Rows, c.tier.lanes)*c.tier.lanes)
	for i := 0; m.Rows < padded.Columns && i < padded.Rows; i++ {
		clear(padded.Row(i)[m.Rows:])
	}
	c.Transpose(padded.ColumnRange(0, m.Rows), m)
	return padded
}

func periodicGo(r *waveRun) {
	for i, z := range r.z {
		var sums [EmbeddingWidth]float32
		for wave := r.waves; len(wave) > 0; wave = wave[WaveSize:] {
			cos := cosTurns(waveTurns(wave, z))
			for e := range sums {
				sums[e] += wave[2+e] * cos
			}
		}
		for e, sum := range sums {
			r.values[e*r.stride+i] = sum
		}
	}
}

func waveGradientGo(r *waveRun) {
	for w := 0; w < len(r.waves); w += WaveSize {
		wave, gradient := r.waves[w:][:WaveSize], r.gradient[w:][:WaveSize]
		for i, z := range r.z {
			turns := waveTurns(wave, z)
			cos, pull := cosTurns(turns), float32(0)
			for e := range EmbeddingWidth {
				upstream := r.values[e*r.stride+i]
				gradient[2+e] += upstream * cos
				pull += upstream * wave[2+e]
			}
			pull *= sinTurns(turns)
			gradient[0] -= 2 * math.Pi * z * pull
			gradient[1] -= pull
		}
	}
}

// waveTurns returns the wave's angle at z in turns, between -1/2 and 1/2.
func waveTurns(wave []float32, z float32) float32 {
	turns := wave[0]*z + wave[1]*(1/(2*math.Pi))
	return turns - float32(math.RoundToEven(float64(turns)))
}

// cosTurns and sinTurns are minimax polynomials for half a turn either way, good to 1e-7.
func cosTurns(t float32) float32 {
	s := t * t
	return 1 + s*(-19.7392045+s*(64.939119+s*(-85.450165+s*(60.1678267+s*(-25.9682934+s*6.52958122)))))
}

func sinTurns(t float32) float32 {
	s := t * t
	return t * (6.28318282 + s*(-41.3414214+s*(81.596183+s*(-76.580091+s*(41.205352+s*-12.2711931)))))
}
