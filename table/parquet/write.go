package parquet

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/perceptron/perceptron/table"
)

// groupCells is about how many cells a row group has, which bounds what the writer holds.
const groupCells = 1 << 20

// NewWriter writes numbers as doubles, dates as timestamps in UTC and all else as strings, compressed with Snappy.
// A missing value is null.
func NewWriter(w io.Writer) table.Writer { return &writer{out: w} }

type writer struct {
	out    io.Writer
	file   *parquet.GenericWriter[any] // nil before the first table
	fields []table.Field
}

// An orderedGroup keeps its fields in the table's order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (w *writer) start(t *table.Table) {
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range t.Columns() {
		node := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		switch c.Type() {
		case table.Number:
			node = parquet.Leaf(parquet.DoubleType)
		case table.Date:
			node = parquet.Timestamp(parquet.Microsecond)
		}
		node = parquet.Optional(node)
		group.Group[c.Name()] = node
		group.fields = append(group.fields, parquet.Group{c.Name(): node}.Fields()...)
		w.fields = append(w.fields, c.Field())
	}
	w.file = parquet.NewGenericWriter[any](w.out, parquet.NewSchema("table", group), parquet.Compression(&parquet.Snappy),
		parquet.MaxRowsPerRowGroup(max(1024, groupCells/int64(len(w.fields)))))
}

func (w *writer) Write(t *table.Table) error {
	columns := t.Columns()
	if len(columns) == 0 {
		return errors.New("a Parquet file needs a column")
	}
	if w.file == nil {
		w.start(t)
	}
	if !slices.EqualFunc(columns, w.fields, func(c *table.Column, f table.Field) bool { return c.Name() == f.Name && c.Type() == f.Type }) {
		return errors.New("the table has other columns than the first one written")
	}
	const batchRows = 64
	batch := make([]parquet.Row, batchRows)
	for start := 0; start < t.Rows(); start += batchRows {
		rows := batch[:min(batchRows, t.Rows()-start)]
		for i := range rows {
			rows[i] = rows[i][:0]
			for index, c := range columns {
				rows[i] = append(rows[i], value(c, start+i, index))
			}
		}
		if _, err := w.file.WriteRows(rows); err != nil {
			return err
		}
	}
	return nil
}

func value(c *table.Column, row, index int) parquet.Value {
	var v parquet.Value
	switch {
	case c.Missing(row):
		return v.Level(0, 0, index)
	case c.Type() == table.Number:
		v = parquet.DoubleValue(c.Numbers()[row])
	case c.Type() == table.Date:
		v = parquet.Int64Value(int64(math.Round(c.Numbers()[row] * 1e6)))
	case c.Type() == table.Sparse:
		v = parquet.ByteArrayValue([]byte(c.Text(row)))
	default:
		v = parquet.ByteArrayValue([]byte(c.Levels()[c.Codes()[row]]))
	}
	return v.Level(0, 1, index)
}

func (w *writer) Close() error {
	if w.file == nil {
		return errors.New("a Parquet file needs a table, if only one without rows")
	}
	return w.file.Close()
}
