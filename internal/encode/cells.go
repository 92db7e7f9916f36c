package encode

import (
	"math"

	"github.com/perceptron/perceptron/table"
)

// Cells gives a row's value for each of an Encoder's Fields. A cell need only last until the next call.
type Cells func(row, field int) *table.Cell

// FromCells overwrites dst with the rows from up to but not including to. notes is nil, or has one for every row.
func FromCells[F Float](e *Encoder, dst *RowsOf[F], from, to int, cells Cells, notes []Notes) {
	dst.reset(e.layout, to-from)
	for row := from; row < to; row++ {
		o := dst.output(e.layout, row-from, nil)
		if notes != nil {
			o.notes = &notes[row]
		}
		for i, c := range e.inputs {
			o.putCell(c, cells(row, i))
		}
		dst.endSparseRow()
	}
}

// Typical returns a cell for each of Fields that stands for the training rows: a number's median, or its mean where
// the median was not kept, and a category's commonest level. A text, or a column that was mostly empty, is missing.
func (e *Encoder) Typical() []table.Cell {
	cells := make([]table.Cell, len(e.inputs))
	for i, c := range e.inputs {
		cells[i] = c.typical()
	}
	return cells
}

func (c *column) typical() table.Cell {
	present := 0
	if c.Range != nil {
		for _, rows := range c.Range.Histogram {
			present += rows
		}
	}
	switch {
	case c.Field.Type == table.Sparse:
		return table.Cell{}
	case c.Category != nil && len(c.Levels) > 0 && c.Levels[0].Rows >= c.Missing:
		return table.Cell{Label: c.Levels[0].Label}
	case c.Number == nil || c.Range == nil || present < c.Missing:
		return table.Cell{Missing: true, Number: math.NaN()}
	case c.Number.Smooth:
		return table.Cell{Number: c.Number.Center}
	}
	return table.Cell{Number: c.Range.Mean}
}

// Largest is the size to which a standardised number is clipped at that precision.
func Largest[F Float]() float64 { return largest[F]() }
