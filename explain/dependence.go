package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/table"
)

// Dependence is a column's partial dependence: the mean prediction if every row had the same value there.
type Dependence struct {
	Column string     `json:"column"`
	Type   table.Type `json:"type"`
	// Labels are the classes whose probabilities, or scores, each point holds. A number has none.
	Labels []string `json:"labels,omitzero"`
	// Points has numbers and dates in order, or categories commonest first, and then the missing value if a row has it.
	Points []Point `json:"points"`
}

// A Point is the mean prediction at one value of a column.
type Point struct {
	// Value is a float64, a string for a category or a date, or nil for the missing value.
	Value any `json:"value"`
	// Number is the value of a number, or a date in Unix seconds.
	Number float64 `json:"-"`
	// Means has one entry for each label, or else one for the number.
	Means []float64 `json:"means"`
}

const (
	mostPoints = 20
	// gridRows is how many rows the points are chosen from. That is cheap beside predicting for them.
	gridRows = 2000
)

// Dependence computes the partial dependence on one column, which cannot be free text. Its points are values that the
// table has: up to 20 quantiles from 2.5% to 97.5%, or the 20 commonest categories. The table needs no target.
func (e *Explainer) Dependence(ctx context.Context, t *table.Table, column string) (*Dependence, error) {
	in, err := e.findInput(column)
	if err != nil {
		return nil, err
	}
	all := func(int) bool { return true }
	many, _, err := e.sample(t, max(gridRows, e.options.Sample), all)
	if err != nil {
		return nil, err
	}
	rows, _, err := e.sample(t, cmp.Or(e.options.Sample, 300), all)
	if err != nil {
		return nil, err
	}
	grid := e.grid(in, many)
	from, to := 0, e.head.Width()
	if e.label != anyLabel {
		from, to = e.label, e.label+1
	}
	d := &Dependence{Column: e.name(in), Type: e.fields[in.field].Type, Points: make([]Point, len(grid))}
	if len(e.head.Labels) > 0 {
		d.Labels = slices.Clone(e.head.Labels[from:to])
	}
	err = e.each(ctx, len(grid), func(i int) error {
		answers, err := e.answerWith(rows, in, func(int) table.Cell { return grid[i] })
		means := make([]float64, to-from)
		for row := range rows {
			for label, value := range e.own(answers, row)[from:to] {
				means[label] += value / float64(len(rows))
			}
		}
		d.Points[i] = Point{e.plain(in, grid[i]), grid[i].Number, means}
		return err
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (e *Explainer) findInput(name string) (input, error) {
	var names []string
	for i, f := range e.fields {
		names = append(names, f.Name)
		if index, ok := strings.CutPrefix(name, f.Name+":"); ok && f.Type == table.Sparse {
			if feature, err := strconv.ParseInt(index, 10, 64); err == nil && feature >= 0 {
				return input{i, feature}, nil
			}
		}
	}
	switch i := indexOfName(names, name); {
	case i < 0:
		return input{}, fmt.Errorf("the model does not use a column %q; it uses %s", name, quoteSome(names))
	case e.fields[i].Type == table.Text:
		return input{}, fmt.Errorf("column %q is free text, which has no scale to draw a dependence on", names[i])
	case e.fields[i].Type == table.Sparse:
		return input{}, fmt.Errorf("column %q is sparse: name one of its features, such as %q", names[i], names[i]+":1")
	default:
		return input{i, wholeColumn}, nil
	}
}

// grid chooses the values at which to predict.
func (e *Explainer) grid(in input, rows []row) (grid []table.Cell) {
	var numbers []float64
	levels, missing := map[string]int{}, false
	for _, r := range rows {
		switch cell := in.of(r); {
		case cell.Missing || math.IsInf(cell.Number, 0):
			missing = true
		case e.fields[in.field].Type == table.Category:
			levels[cell.Label]++
		default:
			numbers = append(numbers, cell.Number)
		}
	}
	for _, x := range quantiles(numbers) {
		grid = append(grid, table.Cell{Number: x})
	}
	labels := slices.SortedFunc(maps.Keys(levels), func(a, b string) int { return cmp.Or(levels[b]-levels[a], cmp.Compare(a, b)) })
	for _, label := range labels[:min(len(labels), mostPoints)] {
		grid = append(grid, table.Cell{Label: label})
	}
	if missing {
		grid = append(grid, table.Cell{Missing: true, Number: math.NaN()})
	}
	return grid
}

// quantiles picks distinct values. Where most rows share a few, it spreads the points over the distinct ones instead.
func quantiles(numbers []float64) []float64 {
	pick := func(sorted []float64) (picked []float64) {
		for i := range mostPoints {
			picked = append(picked, sorted[(2*i+1)*len(sorted)/(2*mostPoints)])
		}
		return slices.Compact(picked)
	}
	slices.Sort(numbers)
	distinct := slices.Compact(slices.Clone(numbers))
	if len(distinct) <= mostPoints {
		return distinct
	}
	picked := pick(numbers)
	if len(picked) > mostPoints/2 {
		return picked
	}
	spread := pick(distinct)
	for i := 1; i < len(spread); i += 2 {
		picked = append(picked, spread[i])
	}
	slices.Sort(picked)
	return slices.Compact(picked)
}
