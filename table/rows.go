package table

import (
	"cmp"
	"errors"
	"io"
)

// chunkCells is about how many cells a chunk has, where rows come one by one.
const chunkCells = 1 << 16

// A rowReader numbers the rows of a Source.
type rowReader struct {
	in    *input
	next  func() ([]any, error)
	skip  func(rows int64) error
	size  int64
	row   int
	done  bool
	block block
}

// read returns nil at the end.
func (r *rowReader) read() ([]any, error) {
	if r.done {
		return nil, nil
	}
	values, err := r.next()
	if r.done = err != nil; errors.Is(err, io.EOF) {
		return nil, nil
	}
	if r.row++; err != nil {
		return nil, r.in.at(r.row).errorf("%w", readError(err))
	}
	if values == nil {
		values = []any{}
	}
	return values, nil
}

func (in *input) openRows(source Source, opts *Options, known []Field) error {
	if source.Next == nil {
		return in.errorf("the source has neither text nor rows")
	}
	in.file.unit, in.dialect, in.target = "row", source.Format, source.Target
	rows := &rowReader{in: in, next: source.Next, skip: source.Skip, size: source.Size}
	if source.Names == nil {
		return in.openSheet(rows, opts, known)
	}
	in.read = oneByOne(rows.namedBlock)
	return in.setNames(source.Names)
}

// oneByOne makes an input's read function from one that returns the next block, or nil at the end.
func oneByOne(next func() (*block, error)) readFunc {
	return func(_ bool, take func(*block) error) (more bool, err error) {
		b, err := next()
		if b == nil || err != nil {
			return false, err
		}
		return true, take(b)
	}
}

func (in *input) chunkRows() int { return max(64, chunkCells/max(4, len(in.names))) }

func (r *rowReader) namedBlock() (*block, error) {
	if r.done {
		return nil, nil
	}
	if err := r.skipToShare(); err != nil {
		return nil, err
	}
	b := r.block.reset(r.in.wants, 0)
	for b.rows < r.in.chunkRows() {
		values, err := r.read()
		if values == nil {
			return b, err
		}
		at := r.in.at(r.row)
		if len(values) != len(b.columns) {
			return nil, at.errorf("%s for %s", count(len(values), "value"), count(len(b.columns), "column"))
		}
		for i, c := range b.columns {
			if c == nil {
				continue
			}
			s, err := toCheckedScalar(values[i])
			if err != nil {
				return nil, at.errorf("column %s: %w", quote(r.in.names[i]), err)
			}
			c.addScalar(s)
		}
		b.endRow(at)
		b.size++
	}
	return b, nil
}

func toCheckedScalar(value any) (scalar, error) {
	s, err := toScalar(value)
	if len(s.word) > maxCellBytes {
		return scalar{}, errCellTooLong
	}
	return s, err
}

// readText returns the next row's cells as text, or nil at the end.
func (r *rowReader) readText() ([][]byte, error) {
	values, err := r.read()
	if values == nil {
		return nil, err
	}
	row := make([][]byte, len(values))
	for i, value := range values {
		s, err := toCheckedScalar(value)
		if err != nil {
			return nil, r.in.at(r.row).errorf("column %d: %w", i+1, err)
		}
		row[i] = []byte(s.text())
	}
	return row, nil
}

// openSheet treats rows as it does those of a text file, except that they leave out their last empty cells.
func (in *input) openSheet(rows *rowReader, opts *Options, known []Field) error {
	var sample []sampleRow
	var held [][][]byte
	width := 0
	for budget := (sampleBudget{}); !budget.spent(); {
		row, err := rows.readText()
		if err != nil {
			return err
		}
		if row == nil {
			break
		}
		held, sample, width = append(held, row), append(sample, newSampleRow(row, rows.row)), max(width, len(row))
		budget.add(sample[len(sample)-1])
	}
	in.dialect = cmp.Or(in.dialect, "sheet")
	shape, err := in.useLayout(padSample(sample, width), opts, known)
	if err != nil {
		return err
	}
	next := shape.data
	in.read = oneByOne(func() (*block, error) {
		if rows.done && next >= len(held) {
			return nil, nil
		}
		g := in.newGrid(rows.block.reset(in.wants, 0), shape)
		for ; next < len(held); next++ {
			if err := g.add(held[next], in.at(sample[next].line)); err != nil {
				return nil, err
			}
		}
		return g.block, rows.fillGrid(g)
	})
	return nil
}

// padSample gives a sheet's rows the empty cells that its export as text would have.
func padSample(sample []sampleRow, width int) []sampleRow {
	for i := range sample {
		if row := &sample[i]; row.filled > 0 {
			row.cells = append(row.cells, make([]string, width-len(row.cells))...)
			row.kinds = append(row.kinds, make([]cellKind, width-len(row.kinds))...)
		}
	}
	return sample
}

func (r *rowReader) fillGrid(g *grid) error {
	for g.rows < r.in.chunkRows() || len(g.tail) > 0 {
		row, err := r.readText()
		if row == nil {
			g.dropFooter()
			return err
		}
		if err := g.add(row, r.in.at(r.row)); err != nil {
			return err
		}
	}
	return nil
}
