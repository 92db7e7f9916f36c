package train

import (
	"slices"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/target"
	"github.com/perceptron/perceptron/table"
)

// rareRows is how many rows of a rare kind a stream's sample takes: enough for some to train and some to validate.
const rareRows = 10

// A labelWatch counts the rows of each of a target's labels, so that the sample lacks no class, however rare.
type labelWatch struct {
	room    int // once it has seen that many, the target has no classes
	numbers map[float64]int
	labels  map[string]int
	column  *table.Column
	enough  []bool // by the column's codes
}

func newLabelWatch(c *table.Column, roles Roles) *labelWatch {
	w := &labelWatch{room: model.MaxLabels + 1, numbers: map[float64]int{}, labels: map[string]int{}}
	switch {
	case roles.From != nil || roles.Task == model.Regression:
		w.room = 2 // shows that there is something to learn
	case roles.Task == "" && c.Numbers() != nil:
		w.room = target.MostCodes + 1
	}
	return w
}

func (w *labelWatch) turnTo(c *table.Column) { w.column, w.enough = c, make([]bool, len(c.Levels())) }

// meet returns how many rows had this one's label before it, or at least rareRows if that no longer matters.
func (w *labelWatch) meet(row int) (before int) {
	switch c := w.column; {
	case len(w.numbers)+len(w.labels) >= w.room || c.Missing(row):
	case c.Numbers() != nil:
		w.numbers[c.Numbers()[row]]++
		return w.numbers[c.Numbers()[row]] - 1
	case c.Codes() != nil && !w.enough[c.Codes()[row]]:
		code := c.Codes()[row]
		key := table.Key(c.Levels()[code])
		before = w.labels[key]
		w.labels[key], w.enough[code] = before+1, before >= rareRows
		return before
	}
	return rareRows
}

// A varietyWatch finds the first rows in which a column leaves its first value, so that the sample does not take a
// rare flag for a constant.
type varietyWatch struct {
	columns []*table.Column
	steady  []steadyColumn
}

type steadyColumn struct {
	at, departures int
	first          table.Cell
}

func cellOf(c *table.Column, row int) table.Cell {
	switch {
	case c.Missing(row):
		return table.Cell{Missing: true}
	case c.Numbers() != nil:
		return table.Cell{Number: c.Numbers()[row]}
	}
	return table.Cell{Label: c.Levels()[c.Codes()[row]]}
}

func (w *varietyWatch) turnTo(chunk *table.Table) {
	if chunk.Rows() == 0 {
		return
	}
	for i, c := range chunk.Columns() {
		if w.columns == nil && c.Type() != table.Sparse {
			w.steady = append(w.steady, steadyColumn{at: i, first: cellOf(c, 0)})
		}
	}
	w.columns = chunk.Columns()
}

func (w *varietyWatch) isRare(row int) (rare bool) {
	for i := range w.steady {
		s := &w.steady[i]
		if cell := cellOf(w.columns[s.at], row); cell.Missing != s.first.Missing || cell.Number != s.first.Number || cell.Label != s.first.Label {
			rare, s.departures = true, s.departures+1
		}
	}
	if rare {
		w.steady = slices.DeleteFunc(w.steady, func(s steadyColumn) bool { return s.departures >= rareRows })
	}
	return rare
}
