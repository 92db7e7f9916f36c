package table

import "strings"

// A cellKind is what a cell looks like on its own.
type cellKind uint8

const (
	blankCell cellKind = iota // empty, or a marker for a missing value
	valueCell                 // a number or a date
	wordCell
)

func kindOf(cell string) cellKind {
	if _, f, end := scanNumber([]byte(cell), 0, true); f != formWord && end == len(cell) {
		return valueCell
	}
	if isBlankValue(cell) {
		return blankCell
	}
	if _, ok := parseAmount(cell); ok {
		return valueCell
	}
	if _, ok := parseDate(cell); ok {
		return valueCell
	}
	return wordCell
}

// A sampleRow is one of a file's first rows.
type sampleRow struct {
	cells   []string
	kinds   []cellKind
	filled  int // cells that are not empty
	used    int // cells up to the last of those
	line    int
	comment bool
	end     int // where the next row starts in the text
}

func newSampleRow(cells [][]byte, line int) sampleRow {
	row := sampleRow{line: line, cells: make([]string, len(cells)), kinds: make([]cellKind, len(cells))}
	for i, cell := range cells {
		if len(cell) > 0 {
			row.cells[i] = string(cell)
			row.kinds[i] = kindOf(row.cells[i])
			row.filled, row.used = row.filled+1, i+1
		}
	}
	row.comment = row.isComment()
	return row
}

func (r sampleRow) kind(column int) cellKind {
	if column >= len(r.kinds) {
		return blankCell
	}
	return r.kinds[column]
}

// isComment leaves room for a column named "#" and for values like #N/A and #ff0000.
func (r sampleRow) isComment() bool {
	if r.filled == 0 {
		return false
	}
	first := r.cells[0]
	return strings.HasPrefix(first, "# ") || strings.HasPrefix(first, "##") || strings.HasPrefix(first, "```") || isRule(r.cells) ||
		r.filled == 1 && r.kinds[0] == wordCell && (strings.HasPrefix(first, "#") || strings.HasPrefix(first, "//") || strings.HasPrefix(first, "% "))
}

// A sampleBudget says when enough rows have been seen. Comments and empty rows hardly count.
type sampleBudget struct{ all, rows, cells int }

func (b *sampleBudget) add(row sampleRow) {
	if b.all, b.cells = b.all+1, b.cells+len(row.cells); row.filled > 0 && !row.comment {
		b.rows++
	}
}

func (b *sampleBudget) spent() bool {
	return b.rows >= 100 || b.rows >= 8 && b.cells > 20_000 || b.all >= 5000 || b.cells > 10*MaxColumns
}
