package table

import "fmt"

// assemble types a chunk's columns.
func (r *Reader) assemble(c *chunk) (*Table, error) {
	t := &Table{rows: c.rows, places: c.places, dialect: r.first.dialect, target: r.first.target}
	if r.inputs > 1 {
		t.dialect = fmt.Sprintf("%d files, the first %s", r.inputs, t.dialect)
	}
	threads := r.opts.threads()
	kept, raw := c.complete(c.kept, len(r.keep)), c.complete(c.columns, len(r.typers))
	t.kept = make([]*Column, len(kept))
	forEach(len(kept), threads, func(k int) { t.kept[k] = kept[k].asWritten(r.keep[k]) })
	if !r.started && len(r.opts.Fields) == 0 {
		raw = r.dropFillers(raw)
	}
	r.started = true
	var err error
	if t.columns, err = typeColumns(r.typers, raw, surroundings{semicolons: r.first.semicolons, places: t.places}, threads); err != nil {
		return nil, r.fail(err)
	}
	t.notes = r.Notes()
	return t, nil
}

func (c *cells) asWritten(field Field) *Column {
	if c.sparse != nil {
		field.Type = Sparse
		return &Column{field: field, sparse: *c.sparse}
	}
	return c.texts(field, markers{})
}

// dropFillers leaves out columns with neither a name nor a value, such as a trailing separator makes.
// Without a header it leaves out only the last ones, so that the others keep their numbers.
func (r *Reader) dropFillers(raw []*cells) []*cells {
	in := r.first
	isFiller := func(c int) bool {
		return c < len(in.unnamed) && in.unnamed[c] && (raw[c].rows() == 0 || raw[c].allEmpty())
	}
	width := len(raw)
	for width > 1 && isFiller(width-1) {
		width--
	}
	var typers []*typer
	var kept []*cells
	var columns []int
	for c, t := range r.typers[:width] {
		if in.numbered || !isFiller(c) {
			t.field.Position, t.field.Width = c+1, width
			typers, kept = append(typers, t), append(kept, raw[c])
			if r.input != nil {
				columns = append(columns, r.input.columns[c])
			}
		}
	}
	if r.typers = typers; r.input != nil {
		r.input.columns = columns
	}
	return kept
}
