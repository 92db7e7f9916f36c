package table

// A chunk gathers blocks, by the reader's columns.
type chunk struct {
	rows    int
	places  places
	columns []*cells
	kept    []*cells
}

// add copies a block's rows. The chunk is expected to end up with the given number of rows; 0 if nobody knows.
func (c *chunk) add(b *block, columns, kept []int, expected int) {
	scale := float64(expected) / float64(c.rows+b.rows)
	for _, run := range b.places {
		c.places = c.places.add(c.rows+run.row, run.place)
	}
	c.columns = c.extend(c.columns, b, columns, scale)
	c.kept = c.extend(c.kept, b, kept, scale)
	c.rows += b.rows
}

// extend takes each column from the given place in the block. At -1, the block lacks it.
func (c *chunk) extend(columns []*cells, b *block, from []int, scale float64) []*cells {
	for i, at := range from {
		if i == len(columns) {
			columns = append(columns, newCells(0))
		}
		if at >= 0 && at < len(b.columns) && b.columns[at] != nil {
			columns[i].pad(c.rows)
			columns[i].extend(b.columns[at], scale)
		}
	}
	return columns
}

// complete returns n columns with all their rows.
func (c *chunk) complete(columns []*cells, n int) []*cells {
	for len(columns) < n {
		columns = append(columns, newCells(0))
	}
	for _, column := range columns {
		column.pad(c.rows)
		column.values, column.forms = fitted(column.values), fitted(column.forms)
	}
	return columns
}

// extended appends more to s, whose final length is expected to be scale times the new one.
// Room is made in a few steps that end at that length, so that little is copied and a wrong scale costs little.
func extended[T any](s, more []T, scale float64) []T {
	const margin, step = 1.08, 32
	if need := len(s) + len(more); need > cap(s) {
		if scale < 0.9 {
			scale = 2
		}
		for scale > step {
			scale = max(2, scale/step)
		}
		s = append(make([]T, 0, max(int(float64(need)*max(1, scale*margin)), cap(s)+cap(s)/4)), s...)
	}
	return append(s, more...)
}

// fitted gives back much unused room.
func fitted[T any](s []T) []T {
	if cap(s)-len(s) > len(s)/6+1024 {
		return append(make([]T, 0, len(s)), s...)
	}
	return s
}
