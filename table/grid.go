package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A grid builds a block from the rows of a text file or a sheet, where not every row is data.
type grid struct {
	*block
	shape *layout
	sheet bool // rows end at their last value

	loose  []looseRow // the last rows, if they have one cell each: data, or titles if a header follows
	totals bool       // the row before those is labelled as a total

	written, leftOut int // cells
}

type looseRow struct {
	place
	footer bool // it would be a remark if nothing came after it
}

func (in *input) newGrid(shape *layout, rows int) *grid {
	return &grid{block: newBlock(in.wants, rows), shape: shape, sheet: in.file.unit == "row"}
}

// add takes a row of trimmed cells.
func (g *grid) add(row [][]byte, at place) error {
	filled, first, last := 0, 0, 0
	for i, cell := range row {
		if len(cell) > maxCellBytes {
			return at.errorf("%w", errCellTooLong)
		}
		if len(cell) > 0 {
			if filled++; filled == 1 {
				first = i
			}
			last = i
		}
	}
	switch {
	case len(row) > MaxColumns:
		return at.errorf("%w", errTooManyColumns)
	case filled == 0:
	case g.shape.isHeader(row):
		g.dropLoose(len(g.loose))
		g.oddRows.add(rowRepeatingHeader, 1, at)
	case g.isRemark(row, filled, first):
		g.oddRows.add(rowOfText, 1, at)
	case last >= len(g.columns) && g.sheet:
		return at.errorf("%s stands in column %d, outside the table: give that column a name, or clear it", quote(string(row[last])), last+1)
	case last >= len(g.columns):
		return at.errorf("%s where the table has %s, the last being %s; quote cells that hold the separator, or give --separator",
			count(last+1, "cell"), count(len(g.columns), "column"), quote(string(row[last])))
	default:
		return g.addData(row, filled, first, at)
	}
	return nil
}

func (g *grid) isRemark(row [][]byte, filled, first int) bool {
	cell := view(row[first])
	inValues := first < len(g.shape.valued) && g.shape.valued[first] && kindOf(cell) == wordCell
	if first == 0 && cell[0] == '#' && (inValues || len(row) != len(g.columns) && (len(row) == 1 || strings.HasPrefix(cell, "# "))) {
		return true
	}
	return filled == 1 && (strings.HasPrefix(cell, "```") || inValues && len(g.columns) > 1)
}

func (g *grid) addData(row [][]byte, filled, first int, at place) error {
	if g.written, g.leftOut = g.written+len(row), g.leftOut+max(0, len(g.columns)-len(row)); tooSparse(g.written, g.leftOut) {
		return at.errorf("%w", errTooSparse)
	}
	if filled == 1 && len(g.columns) > 1 {
		g.loose = append(g.loose, looseRow{at, len(row) == 1 && bytes.ContainsRune(row[0], ' ')})
	} else {
		g.loose, g.totals = g.loose[:0], g.isTotals(row, first)
		if len(row) < g.shape.usedWidth && !g.sheet {
			g.oddRows.add(rowShort, 1, at)
		}
	}
	for i, c := range g.columns {
		if c != nil && i < len(row) {
			c.addText(row[i])
		} else if c != nil {
			c.addWord("")
		}
	}
	g.endRow(at)
	return nil
}

var totalLabels = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "合計", "合计", "итого"}

// isTotals reports whether a row is a label like "Total", new to its column, and numbers.
func (g *grid) isTotals(row [][]byte, first int) bool {
	label := view(row[first])
	if len(label) > len("grand total:") || len(g.columns) < 2 || !slices.Contains(totalLabels, strings.ToLower(strings.TrimSuffix(label, ":"))) {
		return false
	}
	if c := g.columns[first]; c != nil && c.find(label) >= 0 {
		return false
	}
	return !slices.ContainsFunc(row[first+1:], func(cell []byte) bool { return kindOf(view(cell)) == wordCell })
}

func (g *grid) dropLoose(n int) {
	if n > 0 {
		g.oddRows.add(rowOfText, n, g.loose[len(g.loose)-n].place)
		g.truncate(g.rows - n)
		g.loose = g.loose[:len(g.loose)-n]
	}
}

// dropFooter takes back remarks and a row of totals at the end of the file.
func (g *grid) dropFooter() {
	n := 0
	for n < len(g.loose) && g.loose[len(g.loose)-1-n].footer {
		n++
	}
	if g.dropLoose(n); g.totals && len(g.loose) == 0 && g.rows > 1 {
		g.oddRows.add(rowOfTotals, 1, g.places.at(g.rows-1))
		g.truncate(g.rows - 1)
	}
}

// useLayout finds the header among the first rows, and names the input's columns.
func (in *input) useLayout(sample []sampleRow, opts *Options, known []Field) (*layout, error) {
	shape := findLayout(sample, opts.NoHeader, known)
	if len(shape.names) == 0 {
		return nil, in.errorf("the file holds no table")
	}
	if err := in.setNames(shape.names); err != nil {
		return nil, err
	}
	in.numbered, in.usedWidth = shape.header < 0, shape.usedWidth
	if in.numbered {
		in.dialect += ", no header"
	} else {
		in.dialect += fmt.Sprintf(", header on %s %d", in.file.unit, sample[shape.header].line)
	}
	for i, row := range sample[:shape.data] {
		if i != shape.header && row.filled > 0 {
			in.oddRows.add(rowAboveData, 1, in.at(row.line))
		}
	}
	return shape, nil
}
