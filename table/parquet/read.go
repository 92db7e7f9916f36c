// Package parquet reads and writes tables as Parquet files.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/perceptron/perceptron/table"
)

// Source opens a Parquet file for [table.Join]. The fields of a nested record become columns such as
// "address.city". Lists, maps and binary values are left out, with a note.
func Source(r io.ReaderAt, size int64) (source table.Source, err error) {
	defer catch(&err)
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return table.Source{}, damaged(err)
	}
	rows := &rowReader{groups: file.RowGroups()}
	source = table.Source{Format: "Parquet", Size: file.NumRows(), Next: rows.next, Skip: rows.skip, Close: rows.close}
	// The library's types leave out 16-bit floats, so they are looked up in the footer.
	elements := slices.DeleteFunc(slices.Clone(file.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	for i, leaf := range leaves(file.Root()) {
		name := strings.Join(leaf.Path(), ".")
		if convert := converter(leaf.Type(), elements[i].LogicalType.Value); convert != nil && leaf.MaxRepetitionLevel() == 0 {
			source.Names = append(source.Names, name)
			rows.columns = append(rows.columns, &column{index: leaf.Index(), convert: convert})
		} else {
			source.Notes = append(source.Notes, fmt.Sprintf("column %.60q holds lists, maps or binary values, and is left out", name))
		}
	}
	if len(rows.columns) == 0 {
		return table.Source{}, errors.New("the Parquet file has no column of numbers, text or dates")
	}
	rows.row = make([]any, len(rows.columns))
	return source, nil
}

func leaves(c *parquet.Column) (all []*parquet.Column) {
	if c.Leaf() {
		return []*parquet.Column{c}
	}
	for _, child := range c.Columns() {
		all = append(all, leaves(child)...)
	}
	return all
}

// A rowReader holds one page of each column.
type rowReader struct {
	groups  []parquet.RowGroup // not yet begun
	left    int64              // rows in the open group
	columns []*column
	row     []any
}

func (r *rowReader) next() (_ []any, err error) {
	defer catch(&err)
	for r.left <= 0 {
		if err := r.close(); err != nil {
			return nil, err
		}
		if len(r.groups) == 0 {
			return nil, io.EOF
		}
		chunks := r.groups[0].ColumnChunks()
		for _, c := range r.columns {
			c.pages = chunks[c.index].Pages()
		}
		r.left, r.groups = r.groups[0].NumRows(), r.groups[1:]
	}
	r.left--
	for i, c := range r.columns {
		if r.row[i], err = c.next(); err != nil {
			return nil, damaged(err)
		}
	}
	return r.row, nil
}

// skip reads nothing of the row groups that it passes over whole.
func (r *rowReader) skip(rows int64) (err error) {
	if rows >= r.left {
		rows, r.left = rows-r.left, 0
		for len(r.groups) > 0 && rows >= r.groups[0].NumRows() {
			rows, r.groups = rows-r.groups[0].NumRows(), r.groups[1:]
		}
	}
	for ; rows > 0 && err == nil; rows-- {
		_, err = r.next()
	}
	return err
}

func (r *rowReader) close() (err error) {
	for _, c := range r.columns {
		if c.releasePage(); c.pages != nil {
			err = errors.Join(err, c.pages.Close())
		}
		c.pages, c.ahead = nil, nil
	}
	return err
}

type column struct {
	index   int
	convert convertFunc
	number  float64

	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader // of the page
	buffer [64]parquet.Value
	ahead  []parquet.Value // in the buffer
}

func (c *column) next() (any, error) {
	for len(c.ahead) == 0 {
		if err := c.fill(); err != nil {
			return nil, err
		}
	}
	value := c.ahead[0]
	if c.ahead = c.ahead[1:]; value.IsNull() {
		return nil, nil
	}
	return c.convert(value, &c.number), nil
}

// fill reads more values, or the next page. Values point into their page, so it stays until all are used.
func (c *column) fill() (err error) {
	if c.page != nil {
		n, err := c.values.ReadValues(c.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if c.ahead = c.buffer[:n]; n > 0 {
			return nil
		}
		c.releasePage()
	}
	if c.page, err = c.pages.ReadPage(); err != nil {
		return err
	}
	c.values = c.page.Values()
	return nil
}

func (c *column) releasePage() {
	if c.page != nil {
		parquet.Release(c.page)
		c.page = nil
	}
}

func damaged(cause error) error {
	return fmt.Errorf("the Parquet file is cut off or damaged: %.200q", cause.Error())
}

// catch turns a panic of the library on a malformed file into an error.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}
