package console

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Table is rows of text in aligned columns.
type Table struct {
	// Header may be nil.
	Header []string
	// Align has an 'r' for each column that is aligned to the right, and an 'l' for the others. It may end early.
	Align string
	Rows  [][]string
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

func (t *Table) right(column int) bool { return column < len(t.Align) && t.Align[column] == 'r' }

const (
	gap = "  "
	// A column of text is never cut to fewer cells than this.
	narrowest = 12
)

// Table prints t, indented. On a terminal, it cuts the widest columns of text until the table fits.
func (p *Printer) Table(t Table) {
	rows := t.Rows
	if t.Header != nil {
		rows = append([][]string{t.Header}, rows...)
	}
	widths := p.fit(&t, naturalWidths(rows))
	var text strings.Builder
	for i, row := range rows {
		line := t.line(row, widths)
		if i == 0 && t.Header != nil {
			line = p.paint(Faint("").style, line)
		}
		text.WriteString(line + "\n")
	}
	p.write(text.String())
}

func naturalWidths(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], ansi.StringWidth(Clean(cell)))
		}
	}
	return widths
}

func (p *Printer) fit(t *Table, widths []int) []int {
	total := len(widths) * len(gap)
	for _, width := range widths {
		total += width
	}
	for ; p.width > 0 && total > p.width; total-- {
		widest := -1
		for column, width := range widths {
			if !t.right(column) && width > narrowest && (widest < 0 || width >= widths[widest]) {
				widest = column
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (t *Table) line(row []string, widths []int) string {
	var line strings.Builder
	for column, cell := range row {
		cell = Shorten(cell, widths[column])
		padding := strings.Repeat(" ", widths[column]-ansi.StringWidth(cell))
		if t.right(column) {
			line.WriteString(gap + padding + cell)
		} else {
			line.WriteString(gap + cell + padding)
		}
	}
	return strings.TrimRight(line.String(), " ")
}

// Shorten cleans text and cuts it to at most width cells, the last of them an ellipsis.
func Shorten(text string, width int) string { return ansi.Truncate(Clean(text), width, "…") }

// WithoutEmptyColumns returns t less the columns in which no row has text. Every row must be as long as the header.
func (t Table) WithoutEmptyColumns() Table {
	kept := Table{Rows: make([][]string, len(t.Rows))}
	for column, title := range t.Header {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		kept.Header = append(kept.Header, title)
		if column < len(t.Align) {
			kept.Align += t.Align[column : column+1]
		}
		for i, row := range t.Rows {
			kept.Rows[i] = append(kept.Rows[i], row[column])
		}
	}
	return kept
}
