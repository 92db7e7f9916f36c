package table

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// As returns the columns that fields name, in that order, with those names and types. A table that was read
// with the same [Options].Fields comes back as it is; any other is read again from its cells' text.
func (t *Table) As(fields []Field) (*Table, error) {
	head := heading{index: t.index(), numbered: true, usedWidth: len(t.columns)}
	for i, c := range t.columns {
		head.numbered = head.numbered && c.Name() == numberedName(i+1)
	}
	bound, err := head.bind(fields, nil)
	if err != nil {
		return nil, err
	}
	result := *t
	result.columns = make([]*Column, len(fields))
	typers := make([]*typer, len(fields))
	for i, field := range fields {
		if result.columns[i], typers[i], err = t.columns[bound[i]].as(field, t.places); err != nil {
			return nil, err
		}
	}
	result.notes = withNotes(result.notes, columnNotes(typers)...)
	return &result, nil
}

// As reads the column again, from its cells' text, as field says. It turns numbers into classes spelled
// as they were written, for one. Cells that do not fit the type become missing values.
func (c *Column) As(field Field) (*Column, error) {
	column, _, err := c.as(field, nil)
	return column, err
}

func (c *Column) as(field Field, places places) (*Column, *typer, error) {
	if !field.Type.valid() {
		return nil, nil, fmt.Errorf("column %s has no type", quote(field.Name))
	}
	field.Name = cleanName(field.Name)
	opts := &Options{}
	if field.Missing == nil {
		opts.Missing = c.field.Missing
	}
	t := newTyper(field, opts)
	t.field.Position, t.field.Width, t.told = c.field.Position, c.field.Width, c.settled
	if reflect.DeepEqual(t.field, c.field) {
		return c, t, nil
	}
	columns, err := typeColumns([]*typer{t}, []*cells{c.cells()}, surroundings{places: places}, 1)
	if err != nil {
		return nil, nil, err
	}
	return columns[0], t, nil
}

// A heading is what a file says of its columns.
type heading struct {
	index     *nameIndex
	numbered  bool // there is no header
	usedWidth int  // the columns up to the last that is known to hold something
}

// bind finds each field's column: by name, or by position if either file had no names.
func (h heading) bind(fields, omitted []Field) ([]int, error) {
	bound, err := h.bindNames(fields)
	placed := !slices.ContainsFunc(fields, func(f Field) bool { return f.Position < 1 || f.Position > f.Width })
	unnamed := !slices.ContainsFunc(fields, func(f Field) bool { return f.Name != numberedName(f.Position) })
	if len(fields) > 0 && placed && (h.numbered || err != nil && unnamed) {
		return h.bindPositions(fields, omitted)
	}
	return bound, err
}

func (h heading) bindNames(fields []Field) ([]int, error) {
	bound := make([]int, len(fields))
	taken := make(map[int]string, len(fields))
	var lacking []string
	for i, f := range fields {
		bound[i] = h.index.lookup(f.Name)
		// Of two fields with like names, the inexact one must not borrow the other's column.
		switch other, isTaken := taken[bound[i]]; {
		case bound[i] < 0, isTaken && other != f.Name && h.index.names[bound[i]] != f.Name:
			lacking = append(lacking, f.Name)
			continue
		case isTaken && other != f.Name:
			lacking = append(lacking, other)
		}
		taken[bound[i]] = f.Name
	}
	if lacking == nil {
		return bound, nil
	}
	var spare []string
	for at, name := range h.index.names {
		if _, ok := taken[at]; !ok {
			spare = append(spare, name)
		}
	}
	return nil, h.index.lacks(lacking, spare)
}

// bindPositions takes a file with all of the first file's columns, with all but the omitted, or with only the fields.
func (h heading) bindPositions(fields, omitted []Field) ([]int, error) {
	width := fields[0].Width
	fits := func(n int) bool { return h.usedWidth <= n && n <= len(h.index.names) }
	before := func(some []Field, position int) (n int) {
		for _, f := range some {
			if f.Position < position {
				n++
			}
		}
		return n
	}
	var column func(position int) int
	switch {
	case fits(width):
		column = func(position int) int { return position - 1 }
	case fits(width - len(omitted)):
		column = func(position int) int { return position - 1 - before(omitted, position) }
	case fits(len(fields)):
		column = func(position int) int { return before(fields, position) }
	}
	bound := make([]int, len(fields))
	for i, f := range fields {
		if column != nil {
			bound[i] = column(f.Position)
		}
		if column == nil || bound[i] < 0 || bound[i] >= len(h.index.names) {
			return nil, fmt.Errorf("columns are matched by position where a header is lacking, but there are %d and not %d; give both files a header",
				cmp.Or(h.usedWidth, len(h.index.names)), width)
		}
	}
	return bound, nil
}
