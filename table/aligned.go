package table

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// A span is where a cell or a column lies in its line, in characters.
type span struct{ start, end int }

// cellSpans finds a row's cells in its line.
func cellSpans(row [][]byte, line []byte) []span {
	spans, at := make([]span, len(row)), 0
	for i, cell := range row {
		gap := max(0, bytes.Index(line, cell))
		end := min(len(line), gap+len(cell))
		spans[i] = span{at + utf8.RuneCount(line[:gap]), at + utf8.RuneCount(line[:end])}
		line, at = line[end:], spans[i].end
	}
	return spans
}

// alignedSpans returns where the columns lie if, in all full rows of text, each keeps clear of the next.
func alignedSpans(text []byte, sep separator, columns int) (spans []span) {
	if !sep.isBlank() || bytes.ContainsRune(text, '\t') || !bytes.Contains(text, []byte("  ")) {
		return nil
	}
	var row [][]byte
	for line := range bytes.Lines(text) {
		if row, _ = sep.split(row[:0], line, 0); len(row) != columns || bytes.HasPrefix(line, []byte("#")) {
			continue
		}
		cells := cellSpans(row, line)
		if spans == nil {
			spans = cells
		}
		for i, cell := range cells {
			spans[i] = span{min(spans[i].start, cell.start), max(spans[i].end, cell.end)}
		}
	}
	for i := 1; i < len(spans); i++ {
		if spans[i].start < spans[i-1].end {
			return nil
		}
	}
	return spans
}

// placeCells puts each cell of a short row in the column that it stands under. If one stands under none, or two
// under one, the row stays as it is.
func placeCells(row [][]byte, line []byte, columns []span) [][]byte {
	var placed [][]byte
	for i, cell := range cellSpans(row, line) {
		skipped := slices.IndexFunc(columns[len(placed):], func(column span) bool { return cell.start < column.end && column.start < cell.end })
		if skipped < 0 {
			return row
		}
		placed = append(append(placed, make([][]byte, skipped)...), row[i])
	}
	return placed
}
