package table

import "fmt"

// assemble joins blocks into a table and types its columns.
func (r *Reader) assemble(bound []boundBlock) (*Table, error) {
	t := &Table{dialect: r.first.dialect, target: r.first.target}
	if r.inputs > 1 {
		t.dialect = fmt.Sprintf("%d files, the first %s", r.inputs, t.dialect)
	}
	blocks := make([]*block, len(bound))
	for i, b := range bound {
		for _, run := range b.places {
			t.places = t.places.add(t.rows+run.row, run.place)
		}
		blocks[i] = b.block
		t.rows += b.rows
	}
	threads := r.opts.threads()
	t.kept = make([]*Column, len(r.keep))
	forEach(len(r.keep), threads, func(k int) {
		t.kept[k] = joinColumn(blocks, func(i int) int { return columnAt(bound[i].kept, k) }, t.rows).asWritten(r.keep[k])
	})
	raw := make([]*cells, len(r.typers))
	forEach(len(raw), threads, func(c int) {
		raw[c] = joinColumn(blocks, func(i int) int { return columnAt(bound[i].columns, c) }, t.rows)
		// Without Fields no two columns share their cells, so each can free its parts before the next is joined.
		for _, b := range bound {
			if at := columnAt(b.columns, c); len(r.opts.Fields) == 0 && !r.first.growing && at >= 0 && at < len(b.block.columns) {
				b.block.columns[at] = nil
			}
		}
	})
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

func columnAt(columns []int, i int) int {
	if i >= len(columns) {
		return -1
	}
	return columns[i]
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
				columns = append(columns, columnAt(r.input.columns, c))
			}
		}
	}
	if r.typers = typers; r.input != nil {
		r.input.columns = columns
	}
	return kept
}
