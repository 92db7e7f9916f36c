package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// A Column is a named list of cells of one [Type].
type Column struct {
	field   Field
	settled conventions // what the file proved or its reader said, as against what was guessed

	// Number and Date.
	numbers []float64
	forms   []form // how each number was spelled; nil for the shortest spelling

	// Category and Text.
	codes  []int32
	levels []string

	// spelled holds each cell's index in words, where levels and forms do not give the text as written.
	spelled []int32
	words   []string

	sparse sparseRows
}

// NumberColumn makes a column of a copy of values, in which NaN is a missing value.
func NumberColumn(name string, values []float64) *Column {
	return &Column{field: Field{Name: cleanName(name), Type: Number}, numbers: slices.Clone(values)}
}

// DateColumn makes a column of dates, in which the zero time is a missing value.
func DateColumn(name string, values []time.Time) *Column {
	c := &Column{field: Field{Name: cleanName(name), Type: Date}, numbers: make([]float64, len(values))}
	for i, v := range values {
		c.numbers[i] = unixSeconds(v)
	}
	return c
}

// CategoryColumn makes a column of labels, in which "" is a missing value. Labels with one [Key] become one level.
func CategoryColumn(name string, labels []string) *Column {
	return wordCells(labels).categories(Field{Name: cleanName(name), Type: Category}, markers{}, true)
}

// TextColumn makes a column of free text, in which "" is a missing value.
func TextColumn(name string, texts []string) *Column {
	return wordCells(texts).texts(Field{Name: cleanName(name), Type: Text}, markers{})
}

// SparseColumn makes a column of sparse rows. Row i holds a copy of indices[offsets[i]:offsets[i+1]],
// which must ascend from 0 or more, and of the finite values at the same places.
func SparseColumn(name string, offsets []int, indices []int64, values []float64) (*Column, error) {
	if len(offsets) == 0 || offsets[0] != 0 || !slices.IsSorted(offsets) ||
		offsets[len(offsets)-1] != len(indices) || len(indices) != len(values) {
		return nil, errors.New("sparse offsets must rise from 0 to the common length of the indices and the values")
	}
	for row := range len(offsets) - 1 {
		last := int64(-1)
		for i := offsets[row]; i < offsets[row+1]; i++ {
			if indices[i] <= last || !finite(values[i]) {
				return nil, fmt.Errorf("row %d: %d:%v is not a finite value at an ascending index", row+1, indices[i], values[i])
			}
			last = indices[i]
		}
	}
	rows := sparseRows{slices.Clone(offsets), slices.Clone(indices), slices.Clone(values)}
	return &Column{field: Field{Name: cleanName(name), Type: Sparse}, sparse: rows}, nil
}

// Name returns the column's name, which holds no control character.
func (c *Column) Name() string { return c.field.Name }

// Type returns the column's type.
func (c *Column) Type() Type { return c.field.Type }

// Field returns what it takes to read the same column from another file.
func (c *Column) Field() Field { return c.field }

// Len returns the number of rows.
func (c *Column) Len() int { return max(len(c.numbers), len(c.codes), len(c.sparse.offsets)-1) }

// Numbers returns the values of a Number column, or those of a Date column as seconds since 1970 in UTC.
// NaN is a missing value. A Number column may hold infinities.
func (c *Column) Numbers() []float64 { return c.numbers }

// Codes returns, for a Category or Text column, each row's index in [Column.Levels], or -1 for a missing value.
func (c *Column) Codes() []int32 { return c.codes }

// Levels returns the distinct values of a Category or Text column. No two levels of a category have one [Key].
// After [Table.Select] some levels may be unused.
func (c *Column) Levels() []string { return c.levels }

// Sparse returns the rows of a Sparse column: row i is indices[offsets[i]:offsets[i+1]], in ascending order
// and numbered as in the file, with the values at the same places.
func (c *Column) Sparse() (offsets []int, indices []int64, values []float64) {
	return c.sparse.offsets, c.sparse.indices, c.sparse.values
}

// Missing reports whether a row has no value.
func (c *Column) Missing(row int) bool {
	switch c.field.Type {
	case Number, Date:
		return math.IsNaN(c.numbers[row])
	case Category, Text:
		return c.codes[row] < 0
	}
	return false
}

// Text returns a cell as it was written, without its padding. To save memory, a Number column forgets
// exponents, digits past the fifteenth, and the signs around thousands of different amounts; such cells
// come back as plain numbers. [Options].Keep has the cells of delimited text in full.
func (c *Column) Text(row int) string {
	switch {
	case c.field.Type == Sparse:
		return c.sparse.text(row)
	case c.spelled != nil:
		return c.words[c.spelled[row]]
	case c.forms != nil && c.forms[row] >= formWord:
		return c.words[c.forms[row]-formWord]
	case c.Missing(row):
		return ""
	case c.codes != nil:
		return c.levels[c.codes[row]]
	case c.forms != nil:
		return c.forms[row].format(c.numbers[row])
	case c.field.Type == Date:
		return formTime.format(c.numbers[row])
	}
	return formShortest.format(c.numbers[row])
}

func (c *Column) selectRows(rows []int) *Column {
	selected := *c
	selected.numbers = gather(c.numbers, rows)
	selected.forms = gather(c.forms, rows)
	selected.codes = gather(c.codes, rows)
	selected.spelled = gather(c.spelled, rows)
	if c.field.Type == Sparse {
		selected.sparse = c.sparse.selectRows(rows)
	}
	return &selected
}

func gather[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, len(rows))
	for i, row := range rows {
		gathered[i] = values[row]
	}
	return gathered
}

func finite(v float64) bool { return v-v == 0 }
