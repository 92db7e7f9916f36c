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

	tail        []tailRow // the last rows, if they are data only unless a header or the end follows
	gap, spaced bool      // an empty row came since the last plain row, and before it

	written, leftOut int // cells
}

type tailRow struct {
	place
	title  bool // it has one cell
	footer bool // it reads like a remark
	totals bool
	short  bool
}

// longestTail bounds what the end of a file can take back.
const longestTail = 20

func (in *input) newGrid(b *block, shape *layout) *grid {
	return &grid{block: b, shape: shape, sheet: in.file.unit == "row"}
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
		if g.gap = true; len(row) == len(g.columns) {
			g.oddRows.add(rowEmpty, 1, at) // it may have been meant as a row of missing values
		}
	case g.shape.isHeader(row):
		g.dropTail(func(row tailRow) bool { return row.title || row.totals })
		g.oddRows.add(rowRepeatingHeader, 1, at)
	case g.shape.isReordered(row):
		return at.errorf("the header comes again with its columns in another order; give the parts as separate files, which are matched by name")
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

// isWordAmongValues reports whether a cell is a word in a column of numbers or dates.
func (g *grid) isWordAmongValues(row [][]byte, column int) bool {
	return column < len(g.shape.valued) && g.shape.valued[column] && kindOf(view(row[column])) == wordCell
}

func (g *grid) isRemark(row [][]byte, filled, first int) bool {
	cell := view(row[first])
	switch {
	case first == 0 && cell[0] == '#':
		if len(row) != len(g.columns) && (len(row) == 1 || cell == "#" || strings.HasPrefix(cell, "# ")) || g.isWordAmongValues(row, 0) {
			return true
		}
	case isRule(row):
		return true
	case first == 0 && filled > len(g.columns) && g.afterGap() && isCaption(cell):
		return true
	}
	return filled == 1 && (strings.HasPrefix(cell, "```") || len(g.columns) > 1 && g.isWordAmongValues(row, first))
}

// isRule reports whether a row only draws a line, as the clients of databases do.
func isRule[Cell string | []byte](row []Cell) bool {
	longest := 0
	for _, cell := range row {
		for i := range len(cell) {
			if strings.IndexByte("-=_+:| ", cell[i]) < 0 {
				return false
			}
		}
		longest = max(longest, len(cell))
	}
	return longest > 3 || longest == 3 && len(row) > 1
}

// isCaption recognises the likes of "Source: a survey".
func isCaption(cell string) bool {
	return (strings.HasSuffix(cell, ":") || strings.Contains(cell, ": ") || strings.HasPrefix(cell, "©")) && kindOf(cell) == wordCell
}

func (g *grid) addData(row [][]byte, filled, first int, at place) error {
	if g.written, g.leftOut = g.written+len(row), g.leftOut+max(0, len(g.columns)-len(row)); tooSparse(g.written, g.leftOut) {
		return at.errorf("%w", errTooSparse)
	}
	end := tailRow{place: at, title: filled == 1, totals: g.isTotals(row, first), short: len(row) < g.shape.usedWidth && !g.sheet}
	end.footer = len(row) == 1 && bytes.ContainsRune(row[0], ' ') && kindOf(view(row[0])) == wordCell && (g.afterGap() || !g.sheet) ||
		g.afterGap() && filled < g.shape.usedWidth && (isCaption(view(row[first])) || g.isWordAmongValues(row, first))
	if end.short {
		g.oddRows.add(rowShort, 1, at)
	}
	if len(g.columns) > 1 && (end.title || end.footer || end.totals) && len(g.tail) < longestTail {
		g.tail = append(g.tail, end)
	} else {
		g.endTail()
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

// endTail notes a row that is plainly data, as those before it then are.
func (g *grid) endTail() { g.tail, g.gap, g.spaced = g.tail[:0], false, g.gap }

// afterGap reports whether an empty row sets the tail off, in a file that does not have one after every row.
func (g *grid) afterGap() bool { return g.gap && !g.spaced }

var (
	totalLabels = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "insgesamt", "totale", "totaal", "合計", "合计", "итого"}
	// These make good categories too, so they count only after a total or an empty row.
	summaryLabels = []string{"average", "mean", "median", "count", "min", "max"}
)

// isTotals reports whether a row is a label like "Total", new to its column, and numbers.
func (g *grid) isTotals(row [][]byte, first int) bool {
	label := view(row[first])
	if len(label) > len("grand total:") || len(label) < len("sum") || isDigit(label[0]) {
		return false
	}
	word := strings.TrimSuffix(label, ":")
	is := func(known string) bool { return strings.EqualFold(word, known) }
	afterTotals := len(g.tail) > 0 && g.tail[len(g.tail)-1].totals
	if !slices.ContainsFunc(totalLabels, is) && (!g.afterGap() && !afterTotals || !slices.ContainsFunc(summaryLabels, is)) {
		return false
	}
	if c := g.columns[first]; c != nil && c.find(label) >= 0 && !g.isWordAmongValues(row, first) {
		return false
	}
	return !slices.ContainsFunc(row[first+1:], func(cell []byte) bool { return kindOf(view(cell)) == wordCell })
}

// dropTail takes back the last rows for as long as they match.
func (g *grid) dropTail(matches func(tailRow) bool) {
	from := len(g.tail)
	for from > 0 && matches(g.tail[from-1]) {
		from--
	}
	for _, row := range g.tail[from:] {
		if row.short {
			g.oddRows[rowShort].count--
		}
		if row.totals {
			g.oddRows.add(rowOfTotals, 1, row.place)
		} else {
			g.oddRows.add(rowOfText, 1, row.place)
		}
	}
	g.truncate(g.rows - len(g.tail[from:]))
	g.endTail()
}

// dropFooter takes back remarks and totals at the end of the file, unless they are all that there is.
func (g *grid) dropFooter() {
	if g.rows > len(g.tail) {
		g.dropTail(func(row tailRow) bool { return row.footer || row.totals })
	}
}

// useLayout finds the header among the first rows, and names the input's columns.
func (in *input) useLayout(sample []sampleRow, opts *Options, known []Field) (*layout, error) {
	shape := findLayout(sample, opts, known)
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
