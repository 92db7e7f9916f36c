// Package table reads and writes tables as people save them, and holds them as typed columns.
//
// It reads delimited text, JSON, ARFF and LIBSVM from an [io.Reader], and builds tables from Go values.
// Package open adds files by name, compression, Parquet, workbooks and IDX images.
package table

import (
	"fmt"
	"slices"
	"sort"
)

// A Table is a set of columns of one length. It never changes, so any number of goroutines may read it.
// The slices that its methods and its columns' methods return are its own: do not write to them.
type Table struct {
	columns []*Column
	kept    []*Column
	rows    int
	places  places
	notes   []string
	dialect string
	target  string
}

// New makes a table of columns that have one length and different names.
func New(columns ...*Column) (*Table, error) {
	t := &Table{columns: make([]*Column, len(columns))}
	seen := make(map[string]bool, len(columns))
	for i, c := range columns {
		if c.Len() != columns[0].Len() {
			return nil, fmt.Errorf("column %q has %s but column %q has %d",
				c.Name(), count(c.Len(), "row"), columns[0].Name(), columns[0].Len())
		}
		if seen[c.Name()] {
			return nil, fmt.Errorf("two columns are named %q", c.Name())
		}
		seen[c.Name()] = true
		placed := *c
		placed.field.Position, placed.field.Width = i+1, len(columns)
		t.columns[i], t.rows = &placed, c.Len()
	}
	return t, nil
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.rows }

// Columns returns the columns in order.
func (t *Table) Columns() []*Column { return slices.Clip(t.columns) }

// Kept returns the columns that [Options].Keep asked for, as text, with each cell as it was written.
func (t *Table) Kept() []*Column { return slices.Clip(t.kept) }

// Notes returns what a person should know of how the table was read: rows skipped, cells not understood, guesses made.
func (t *Table) Notes() []string { return slices.Clip(t.notes) }

// Dialect describes the format that the table was read from, or is empty.
func (t *Table) Dialect() string { return t.dialect }

// Target returns the name of the column that the format itself marks as the label, as LIBSVM does, or "".
func (t *Table) Target() string { return t.target }

// Where names the place that a row came from, such as "sales.csv, line 12". Rows count from 0.
func (t *Table) Where(row int) string { return t.places.where(row) }

// Find returns the column that a person means by name: the name itself, the name in another letter case
// or spacing, or the column's number from 1. The error lists the nearest names.
func (t *Table) Find(name string) (*Column, error) {
	i, err := t.index().find(name)
	if err != nil {
		return nil, err
	}
	return t.columns[i], nil
}

func (t *Table) index() *nameIndex {
	index := &nameIndex{}
	for _, c := range t.columns {
		index.names = append(index.names, c.Name())
		index.positions = append(index.positions, c.field.Position)
	}
	return index
}

// Select returns a table of the given rows, in the given order.
func (t *Table) Select(rows []int) *Table {
	selected := *t
	selected.rows = len(rows)
	selected.columns = selectRows(t.columns, rows)
	selected.kept = selectRows(t.kept, rows)
	selected.places = nil
	for i, row := range rows {
		selected.places = selected.places.add(i, t.places.at(row))
	}
	return &selected
}

func selectRows(columns []*Column, rows []int) []*Column {
	selected := make([]*Column, len(columns))
	for i, c := range columns {
		selected[i] = c.selectRows(rows)
	}
	return selected
}

// A file is what rows are numbered within.
type file struct {
	name  string
	unit  string // "line" or "row"
	alone bool   // the table has no other
}

type place struct {
	file *file
	line int
}

var noFile = &file{unit: "row"}

func (p place) String() string {
	if p.file.name == "" {
		return fmt.Sprintf("%s %d", p.file.unit, p.line)
	}
	return fmt.Sprintf("%s, %s %d", p.file.name, p.file.unit, p.line)
}

// brief is for notes, of which there may be many on one file.
func (p place) brief() string {
	if p.file.alone {
		p.file = &file{unit: p.file.unit}
	}
	return p.String()
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// places maps rows to lines. It stores only the first row of each run of consecutive lines.
type places []run

type run struct {
	row int
	place
}

func (p places) add(row int, at place) places {
	if n := len(p); n > 0 && p[n-1].file == at.file && p[n-1].line+row-p[n-1].row == at.line {
		return p
	}
	return append(p, run{row, at})
}

func (p places) at(row int) place {
	i := sort.Search(len(p), func(i int) bool { return p[i].row > row }) - 1
	if i < 0 {
		return place{noFile, row + 1}
	}
	return place{p[i].file, p[i].line + row - p[i].row}
}

func (p places) where(row int) string { return p.at(row).String() }
