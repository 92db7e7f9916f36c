package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
)

func mustRead(t testing.TB, text string, opts Options) *Table {
	t.Helper()
	table, err := Read(strings.NewReader(text), opts)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// cellsOf writes a column's values, with "_" for a missing one.
func cellsOf(c *Column) string {
	cells := make([]string, c.Len())
	for row := range cells {
		switch {
		case c.Missing(row):
			cells[row] = "_"
		case c.Type() == Number:
			cells[row] = fmt.Sprint(c.Numbers()[row])
		case c.Type() == Date:
			cells[row] = formatTime(c.Numbers()[row])
		case c.Type() == Sparse:
			cells[row] = c.Text(row)
		default:
			cells[row] = c.Levels()[c.Codes()[row]]
		}
	}
	return strings.Join(cells, "|")
}

// dump writes a table as "name type cell|cell; name type cell|cell".
func dump(t *Table) string {
	var columns []string
	for _, c := range t.Columns() {
		columns = append(columns, fmt.Sprintf("%s %v %s", c.Name(), c.Type(), cellsOf(c)))
	}
	return strings.Join(columns, "; ")
}

func wantTable(t *testing.T, table *Table, want string) {
	t.Helper()
	if got := dump(table); got != want {
		t.Errorf("got  %.600s\nwant %.600s", got, want)
	}
}

// wantNotes checks that the notes hold each of the parts, or that there are none.
func wantNotes(t *testing.T, table *Table, parts ...string) {
	t.Helper()
	notes := strings.Join(table.Notes(), "\n")
	if len(parts) == 0 && notes != "" {
		t.Errorf("unwanted notes: %s", notes)
	}
	for _, part := range parts {
		if !strings.Contains(notes, part) {
			t.Errorf("no %q in the notes %q", part, notes)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("no %q in the error %.300v", part, err)
		}
	}
}

func fieldsOf(t *Table) (fields []Field) {
	for _, c := range t.Columns() {
		fields = append(fields, c.Field())
	}
	return fields
}

// lines joins n lines.
func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// endless repeats a text for ever, and counts the bytes that were read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for n := 0; n < len(p); {
		copied := copy(p[n:], e.text[e.read%len(e.text):])
		n, e.read = n+copied, e.read+copied
	}
	return len(p), nil
}

// chunksOf reads a text as a stream.
func chunksOf(text string, opts Options) (chunks []*Table, err error) {
	r, err := NewReader(strings.NewReader(text), opts)
	for err == nil {
		var chunk *Table
		if chunk, err = r.Next(); err == nil {
			chunks = append(chunks, chunk)
		}
	}
	if errors.Is(err, io.EOF) {
		return chunks, nil
	}
	return chunks, err
}

func sameNumber(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}
