package encode

import (
	"github.com/perceptron/perceptron/table"
)

// blockRows is how many rows are turned from columns into rows at a time: their output stays in the cache.
const blockRows = 128

// A TableBinding encodes the rows of one table. Any number of goroutines may use it.
type TableBinding struct {
	layout        Layout
	dense, sparse []boundColumn
}

type boundColumn struct {
	*column
	source *table.Column
	ranks  []int32 // for a category, the encoder's level for each of the table's
}

// BindTable finds the Encoder's columns in a table by name, and reads them as the types that they had in training.
func (e *Encoder) BindTable(t *table.Table) (*TableBinding, error) {
	typed, err := t.As(e.fields)
	if err != nil {
		return nil, err
	}
	b := &TableBinding{layout: e.layout}
	for i, c := range e.inputs {
		bound := boundColumn{column: c, source: typed.Columns()[i]}
		if c.Category != nil {
			bound.ranks = make([]int32, len(bound.source.Levels()))
			for code, label := range bound.source.Levels() {
				bound.ranks[code] = c.Category.find(label)
			}
		}
		if c.width().Sparse > 0 {
			b.sparse = append(b.sparse, bound)
		} else {
			b.dense = append(b.dense, bound)
		}
	}
	return b, nil
}

// Encode overwrites dst with the rows from up to but not including to.
func (b *TableBinding) Encode(dst *Rows, from, to int, notes *Notes) {
	encodeRange(b, dst, from, to, notes)
}

// Encode64 is Encode in float64.
func (b *TableBinding) Encode64(dst *Rows64, from, to int, notes *Notes) {
	encodeRange(b, dst, from, to, notes)
}

// EncodeRows overwrites dst with the listed rows.
func (b *TableBinding) EncodeRows(dst *Rows, rows []int32, notes *Notes) {
	encodeListed(b, dst, rows, notes)
}

// EncodeRows64 is EncodeRows in float64.
func (b *TableBinding) EncodeRows64(dst *Rows64, rows []int32, notes *Notes) {
	encodeListed(b, dst, rows, notes)
}

func encodeRange[F Float](b *TableBinding, dst *RowsOf[F], from, to int, notes *Notes) {
	dst.reset(b.layout, to-from)
	var block [blockRows]int32
	for start := from; start < to; start += blockRows {
		rows := block[:min(blockRows, to-start)]
		for i := range rows {
			rows[i] = int32(start + i)
		}
		encodeBlock(b, dst, start-from, rows, notes)
	}
}

func encodeListed[F Float](b *TableBinding, dst *RowsOf[F], rows []int32, notes *Notes) {
	dst.reset(b.layout, len(rows))
	for start := 0; start < len(rows); start += blockRows {
		encodeBlock(b, dst, start, rows[start:min(start+blockRows, len(rows))], notes)
	}
}

// encodeBlock writes the given rows of the table to dst, from its row first on.
func encodeBlock[F Float](b *TableBinding, dst *RowsOf[F], first int, rows []int32, notes *Notes) {
	for k := range b.dense {
		c := &b.dense[k]
		for i := 0; i < len(rows); i++ {
			if c.plain() {
				at := (first+i)*b.layout.Numbers + c.at.Numbers
				if i += putOrdinary(dst.Numbers[at:], b.layout.Numbers, *c.Number, c.source.Numbers(), rows[i:]); i == len(rows) {
					break
				}
			}
			o := dst.output(b.layout, first+i, notes)
			o.putRow(c, rows[i])
		}
	}
	if b.layout.Sparse == 0 {
		return
	}
	for i, row := range rows {
		o := dst.output(b.layout, first+i, notes)
		for k := range b.sparse {
			o.putRow(&b.sparse[k], row)
		}
		dst.endSparseRow()
	}
}

// putOrdinary encodes rows until one has a value that is missing or huge, and returns how many it encoded.
func putOrdinary[F Float](dst []F, stride int, n number, values []float64, rows []int32) int {
	limit := largest[F]() * largest[F]()
	for i, row := range rows {
		z := n.standardize(values[row])
		if !(z*z <= limit) {
			return i
		}
		dst[i*stride] = finish[F](&n, z)
	}
	return len(rows)
}

func (o *output[F]) putRow(c *boundColumn, row int32) {
	switch kind := c.Field.Type; kind {
	case table.Number, table.Date:
		o.putNumber(c.column, c.source.Numbers()[row])
	case table.Sparse:
		offsets, indices, values := c.source.Sparse()
		from, to := offsets[row], offsets[row+1]
		o.putSparse(c.column, indices[from:to], values[from:to])
	default:
		switch code := c.source.Codes()[row]; {
		case code < 0:
			o.putMissing(c.column)
		case kind == table.Category:
			o.putLevel(c.column, c.ranks[code], c.source.Levels()[code])
		default:
			o.putText(c.column, c.source.Levels()[code])
		}
	}
}
