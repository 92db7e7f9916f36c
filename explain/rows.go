package explain

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/perceptron/perceptron/table"
)

// A row holds a cell for each of the model's fields.
type row []table.Cell

// An input is what one effect belongs to: a column, or one feature of a sparse column.
type input struct {
	field   int
	feature int64 // or wholeColumn
}

const wholeColumn = -1

// name calls a sparse feature by its column and its index in the file.
func (e *Explainer) name(in input) string {
	if in.feature == wholeColumn {
		return e.fields[in.field].Name
	}
	return e.fields[in.field].Name + ":" + strconv.FormatInt(in.feature, 10)
}

// of returns a row's value. That of a sparse feature is a number.
func (in input) of(r row) table.Cell {
	cell := r[in.field]
	if in.feature == wholeColumn {
		return cell
	}
	if i, ok := slices.BinarySearch(cell.Indices, in.feature); ok {
		return table.Cell{Number: cell.Values[i]}
	}
	return table.Cell{}
}

// replace returns the input's column in r with another value. It may write to scratch, and never to r.
func (in input) replace(scratch *table.Cell, r row, value *table.Cell) *table.Cell {
	if in.feature == wholeColumn {
		return value
	}
	scratch.Indices = append(scratch.Indices[:0], r[in.field].Indices...)
	scratch.Values = append(scratch.Values[:0], r[in.field].Values...)
	if i, ok := slices.BinarySearch(scratch.Indices, in.feature); ok {
		scratch.Values[i] = value.Number
	} else if value.Number != 0 {
		scratch.Indices, scratch.Values = slices.Insert(scratch.Indices, i, in.feature), slices.Insert(scratch.Values, i, value.Number)
	}
	return scratch
}

// answerWith answers for rows in which one input has other values.
func (e *Explainer) answerWith(rows []row, in input, value func(row int) table.Cell) ([]float64, error) {
	var scratch, other table.Cell
	answers := make([]float64, len(rows)*e.model.Width())
	return answers, e.answer(answers, func(i, field int) *table.Cell {
		if field != in.field {
			return &rows[i][field]
		}
		other = value(i)
		return in.replace(&scratch, rows[i], &other)
	})
}

// plain returns a value as JSON and people take it: nil, a finite number or a string.
func (e *Explainer) plain(in input, cell table.Cell) any {
	const lastDate = 253402300800 // the end of the year 9999
	switch kind := e.fields[in.field].Type; {
	case cell.Missing || math.IsInf(cell.Number, 0):
		return nil
	case kind == table.Category || kind == table.Text:
		return cell.Label
	case kind != table.Date || math.Abs(cell.Number) >= lastDate:
		return cell.Number
	}
	moment := time.Unix(int64(math.Floor(cell.Number)), 0).UTC()
	if moment.Truncate(24 * time.Hour).Equal(moment) {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}

func rowOf(typed *table.Table, i int) row {
	r := make(row, len(typed.Columns()))
	for field, c := range typed.Columns() {
		switch {
		case c.Missing(i):
			r[field] = table.Cell{Missing: true, Number: math.NaN()}
		case c.Type() == table.Number || c.Type() == table.Date:
			r[field].Number = c.Numbers()[i]
		case c.Type() == table.Sparse:
			offsets, indices, values := c.Sparse()
			r[field].Indices, r[field].Values = indices[offsets[i]:offsets[i+1]], values[offsets[i]:offsets[i+1]]
		default:
			r[field].Label = c.Levels()[c.Codes()[i]]
		}
	}
	return r
}

// sample draws at most that many of the table's wanted rows, and returns them with their numbers, in order.
func (e *Explainer) sample(t *table.Table, most int, wanted func(row int) bool) ([]row, []int, error) {
	typed, err := t.As(e.fields)
	if err != nil {
		return nil, nil, err
	}
	var numbers []int
	for _, i := range rand.New(rand.NewPCG(e.options.Seed, 0)).Perm(t.Rows()) {
		if len(numbers) < most && wanted(i) {
			numbers = append(numbers, i)
		}
	}
	if len(numbers) == 0 {
		return nil, nil, errors.New("there is no row to explain the model on")
	}
	slices.Sort(numbers)
	rows := make([]row, len(numbers))
	for i, number := range numbers {
		rows[i] = rowOf(typed, number)
	}
	return rows, numbers, nil
}

// mostFeatures is how many features of a sparse column get an importance.
const mostFeatures = 200

// inputs lists the columns, with the commonest features in place of a sparse one.
func (e *Explainer) inputs(rows []row) (inputs []input) {
	for field := range e.fields {
		if e.fields[field].Type != table.Sparse {
			inputs = append(inputs, input{field, wholeColumn})
			continue
		}
		counts := map[int64]int{}
		for _, r := range rows {
			for _, feature := range r[field].Indices {
				counts[feature]++
			}
		}
		features := slices.SortedFunc(maps.Keys(counts), func(a, b int64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		for _, feature := range features[:min(len(features), mostFeatures)] {
			inputs = append(inputs, input{field, feature})
		}
	}
	return inputs
}
