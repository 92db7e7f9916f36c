package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
)

// A Reader reads a table in chunks, in memory that does not grow with the number of rows.
// All chunks have the same columns and types, which come from [Options].Fields or else from the first chunk.
// It is for one goroutine.
type Reader struct {
	opts    Options
	pending []func() (Source, error)
	input   *input // nil between inputs
	first   *input
	inputs  int
	sources int
	share   share

	typers   []*typer
	keep     []Field
	started  bool // a chunk was returned, so the columns are fixed
	lastRows int  // of that chunk

	notes   []string
	oddRows oddRows
	err     error
}

// Read reads a whole table. It takes each column's type from all of its cells.
func Read(r io.Reader, opts Options) (*Table, error) {
	return readSource(Source{Name: opts.Name, Text: r, Size: sizeOf(r)}, opts)
}

func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

func readSource(source Source, opts Options) (*Table, error) {
	reader, err := Join(opts, func() (Source, error) { return source, nil })
	if err != nil {
		return nil, err
	}
	return reader.ReadAll()
}

// NewReader reads the start of r, and finds its format and its columns.
func NewReader(r io.Reader, opts Options) (*Reader, error) {
	return Join(opts, func() (Source, error) { return Source{Name: opts.Name, Text: r, Size: sizeOf(r)}, nil })
}

// Join reads several sources as one table, matching their columns by name. It opens each only when it comes to it.
func Join(opts Options, sources ...func() (Source, error)) (*Reader, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if len(sources) == 0 {
		return nil, errors.New("no table to read")
	}
	r := &Reader{opts: opts, pending: sources, sources: len(sources)}
	for _, field := range opts.Fields {
		field.Name = cleanName(field.Name)
		r.typers = append(r.typers, newTyper(field, &opts))
	}
	if err := r.openNext(); err != nil {
		return nil, r.fail(err)
	}
	return r, nil
}

// Next returns the next chunk, which has at least one row, or [io.EOF] after the last.
func (r *Reader) Next() (*Table, error) {
	c, err := r.gather(false)
	if err != nil {
		return nil, err
	}
	if r.lastRows = c.rows; c.rows == 0 {
		return nil, io.EOF
	}
	return r.assemble(c)
}

// ReadAll returns all remaining rows, which may be none, as one table.
func (r *Reader) ReadAll() (*Table, error) {
	c, err := r.gather(true)
	if err != nil {
		return nil, err
	}
	return r.assemble(c)
}

// Notes returns the notes on all that was read so far, as in [Table.Notes].
func (r *Reader) Notes() []string {
	return slices.Concat(r.notes, r.oddRows.notes(), columnNotes(r.typers))
}

// Close closes the open source. A Reader does so itself at the end and after an error.
// It never closes the [io.Reader] given to [NewReader].
func (r *Reader) Close() error {
	r.pending = nil
	return r.closeInput()
}

func (r *Reader) closeInput() error {
	in := r.input
	if r.input = nil; in == nil || in.close == nil {
		return nil
	}
	return in.close()
}

func (r *Reader) fail(err error) error {
	r.err = err
	r.Close()
	return err
}

func (r *Reader) openNext() error {
	share := r.passOverOthers()
	if len(r.pending) == 0 {
		return nil
	}
	source, err := r.pending[0]()
	if r.pending = r.pending[1:]; err != nil {
		return err
	}
	r.input = &input{file: &file{name: cleanName(source.Name), unit: "line"}, close: source.Close, left: source.Size, share: share}
	r.input.file.alone = r.inputs == 0 && len(r.pending) == 0
	err = r.input.open(source, &r.opts, r.fields())
	if err == nil {
		err = r.admit(source.Notes)
	}
	if err != nil && len(source.Notes) > 0 {
		return fmt.Errorf("%w (%s)", err, source.Notes[0]) // such as that a workbook has other sheets
	}
	return err
}

// admit adds the input that was just opened to the table.
func (r *Reader) admit(notes []string) error {
	if r.inputs++; r.first == nil {
		r.first = r.input
	}
	r.notes = withNotes(r.notes, abridged(notes, "note")...)
	if r.inputs == 1 {
		r.notes = append(r.notes, r.input.notes...)
	}
	r.oddRows.merge(&r.input.oddRows)
	if r.input.growing {
		return nil
	}
	return r.bind()
}

func (r *Reader) fields() []Field {
	fields := make([]Field, len(r.typers))
	for i, t := range r.typers {
		fields[i] = t.field
	}
	return fields
}

// gather reads the rows of the next chunk, or all of them.
func (r *Reader) gather(all bool) (*chunk, error) {
	c := &chunk{}
	for r.err == nil && (r.input != nil || len(r.pending) > 0) && (all || c.rows == 0) {
		if err := r.gatherMore(c, all); err != nil {
			return nil, r.fail(err)
		}
	}
	return c, r.err
}

func (r *Reader) gatherMore(c *chunk, all bool) error {
	in := r.input
	if in == nil {
		return r.openNext()
	}
	before, left := c.rows, in.left
	more, err := in.read(all, func(b *block) error {
		if in.growing {
			if err := r.bind(); err != nil {
				return err
			}
		}
		if in.left -= int64(b.size); !in.dealsPieces && !in.takesNext() {
			return nil
		}
		if r.oddRows.merge(&b.oddRows); b.rows == 0 {
			return nil
		}
		expected := r.lastRows
		if all && in.left >= 0 && b.size > 0 {
			expected = before + int(min(float64(c.rows+b.rows-before)*float64(left)/float64(left-in.left), math.MaxInt32))
		}
		c.add(b, in.columns, in.kept, expected)
		return nil
	})
	if err != nil || more {
		return err
	}
	return r.closeInput()
}
