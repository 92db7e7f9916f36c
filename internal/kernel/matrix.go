package kernel

// Matrix is a view of rows that start Stride elements apart. A stride of 0 repeats one row.
type Matrix struct {
	Data                  []float32
	Rows, Columns, Stride int
}

// Dense returns a matrix whose rows follow each other without gaps.
func Dense(data []float32, rows, columns int) Matrix {
	return Matrix{Data: data, Rows: rows, Columns: columns, Stride: columns}
}

// Row returns one row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Columns] }

// RowRange returns the rows from one up to, but without, another. The range must not be empty.
func (m Matrix) RowRange(from, to int) Matrix {
	return Matrix{Data: m.Data[from*m.Stride:], Rows: to - from, Columns: m.Columns, Stride: m.Stride}
}

// ColumnRange returns the columns from one up to, but without, another.
func (m Matrix) ColumnRange(from, to int) Matrix {
	return Matrix{Data: m.Data[from:], Rows: m.Rows, Columns: to - from, Stride: m.Stride}
}

// read checks that assembly may read the whole view, and tells the race detector that it will.
func (m *Matrix) read() {
	m.check()
	for i := 0; raceEnabled && i < m.Rows; i++ {
		raceRead(m.Row(i))
	}
}

// write is read for a destination.
func (m *Matrix) write() {
	m.check()
	for i := 0; raceEnabled && i < m.Rows; i++ {
		raceWrite(m.Row(i))
	}
}

func (m *Matrix) check() {
	if m.Rows < 1 || m.Columns < 1 || m.Stride < 0 || (m.Rows-1)*m.Stride+m.Columns > len(m.Data) {
		panic("kernel: a matrix is empty or larger than its slice")
	}
}

func mustFit(ok bool) {
	if !ok {
		panic("kernel: the sizes of the arguments do not fit")
	}
}

// evenBlock returns the size of the fewest equal blocks of at most limit that cover n, rounded up
// to a multiple of unit. The limit must be such a multiple.
func evenBlock(n, limit, unit int) int {
	if n <= limit {
		return n
	}
	return ceilDiv(ceilDiv(n, ceilDiv(n, limit)), unit) * unit
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
