package kernel

// selection holds the arguments of a kernel that reads listed rows of a matrix.
type selection struct {
	dst, from, factors []float32
	rows               []int32
	stride, columns    int
}

// Gather copies the listed rows of a matrix to dst, one after another.
func (c *Core) Gather(dst []float32, from Matrix, rows []int32) {
	mustFit(len(dst) == len(rows)*from.Columns)
	raceWrite(dst)
	c.overSelection(c.tier.gather, dst, from.Columns, from, rows, nil)
}

// AddRows adds to dst each listed row of a matrix times its factor, in the order of the list.
func (c *Core) AddRows(dst []float32, from Matrix, rows []int32, factors []float32) {
	mustFit(len(dst) == from.Columns && len(factors) == len(rows))
	raceWrite(dst)
	raceRead(factors)
	c.overSelection(c.tier.addRows, dst, 0, from, rows, factors)
}

func (c *Core) overSelection(run func(*selection), dst []float32, dstStride int, from Matrix, rows []int32, factors []float32) {
	from.check()
	for _, row := range rows {
		mustFit(uint(row) < uint(from.Rows))
		if raceEnabled {
			raceRead(from.Row(int(row)))
		}
	}
	s, most := &c.selection, ceilDiv(4*elementsPerCall, from.Columns)
	s.from, s.stride, s.columns = from.Data, from.Stride, from.Columns
	for i := 0; i < len(rows); i += most {
		s.dst, s.rows, s.factors = dst[i*dstStride:], rows[i:min(i+most, len(rows))], factors[min(i, len(factors)):]
		run(s)
	}
}

func gatherGo(s *selection) {
	for i, row := range s.rows {
		copy(s.dst[i*s.columns:][:s.columns], s.from[int(row)*s.stride:])
	}
}

func addRowsGo(s *selection) {
	for i, row := range s.rows {
		addScaledGo(s.dst[:s.columns], s.from[int(row)*s.stride:], s.factors[i])
	}
}
