package table

import (
	"errors"
	"fmt"
)

// A block is a run of rows as read, by the columns of its file.
type block struct {
	rows    int
	size    int      // of its part of the source, in the unit of Source.Size
	columns []*cells // nil where a column is not wanted, or holds nothing in these rows
	places  places
	oddRows oddRows
}

// A want says what to keep of a file's column.
type want uint8

const (
	wantNothing want = iota
	wantValues
	wantText
)

// reset empties the block and keeps its memory.
func (b *block) reset(wants []want, rows int) *block {
	*b = block{columns: b.columns, places: b.places[:0]}
	if b.columns == nil {
		b.columns = make([]*cells, len(wants))
	}
	for i, w := range wants {
		if w != wantNothing && b.columns[i] == nil {
			b.columns[i] = newCells(rows)
			b.columns[i].verbatim, b.columns[i].inBlock = w == wantText, true
		} else if w != wantNothing {
			b.columns[i].reset()
		}
	}
	return b
}

// endRow counts the row whose cells were just added.
func (b *block) endRow(at place) {
	b.places = b.places.add(b.rows, at)
	b.rows++
}

// truncate takes back everything after the given number of rows.
func (b *block) truncate(rows int) {
	b.rows = rows
	for _, c := range b.columns {
		if c != nil {
			c.truncate(rows)
		}
	}
	for n := len(b.places); n > 0 && b.places[n-1].row >= rows; n-- {
		b.places = b.places[:n-1]
	}
}

// An oddity is a kind of row that is not plain data.
type oddity uint8

const (
	rowAboveData oddity = iota
	rowOfText
	rowRepeatingHeader
	rowOfTotals
	rowShort
	rowEmpty
	oddities
)

var oddityNotes = [oddities]string{
	rowAboveData:       "skipped %s of titles, comments or units above the data",
	rowOfText:          "skipped %s of titles or comments among or below the data",
	rowRepeatingHeader: "skipped %s repeating the header",
	rowOfTotals:        "skipped %s of totals",
	rowShort:           "filled %s with missing values for lack of cells",
	rowEmpty:           "skipped %s with only empty cells",
}

// oddRows counts each oddity and remembers where it was first met.
type oddRows [oddities]struct {
	count int
	first place
}

func (o *oddRows) add(kind oddity, count int, first place) {
	if o[kind].count == 0 {
		o[kind].first = first
	}
	o[kind].count += count
}

func (o *oddRows) merge(more *oddRows) {
	for kind := range oddities {
		o.add(kind, more[kind].count, more[kind].first)
	}
}

func (o *oddRows) notes() (notes []string) {
	for kind, rows := range o {
		if rows.count == 0 {
			continue
		}
		where := "from"
		if rows.count == 1 {
			where = "at"
		}
		notes = append(notes, fmt.Sprintf(oddityNotes[kind]+" (%s %s)", count(rows.count, "row"), where, rows.first.brief()))
	}
	return notes
}

var (
	errTooManyColumns = fmt.Errorf("more than %d columns, which is the limit; wide, sparse data belongs in a LIBSVM file", MaxColumns)
	errCellTooLong    = fmt.Errorf("a cell is longer than the limit of %d MiB", maxCellBytes>>20)
	errRowTooLong     = fmt.Errorf("a row is longer than the limit of %d MiB", maxRowBytes>>20)
	errTooSparse      = errors.New("the rows leave out more than 99% of the columns; wide, sparse data belongs in a LIBSVM file")
)

// tooSparse refuses a small file that would fill a huge table with missing values.
func tooSparse(written, leftOut int) bool { return leftOut > 1<<21 && leftOut > 100*written }
