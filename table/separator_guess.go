package table

import (
	"bytes"
	"slices"
	"strings"
)

// guessSeparator picks the separator that splits the most rows, into the same number of cells, into the most values.
func guessSeparator(head []byte, known []Field) separator {
	if isOneColumn(head, known) {
		return noSeparator
	}
	best, bestScore := noSeparator, 0.0
	for _, sep := range []separator{'\t', ';', '|', ',', blanks, wideBlanks} {
		if !sep.isBlank() && bytes.IndexByte(head, byte(sep)) < 0 || sep.isBlank() && !bytes.ContainsAny(head, " \t") ||
			sep == wideBlanks && !bytes.ContainsRune(head, '\t') && !bytes.Contains(head, []byte("  ")) {
			continue
		}
		if sep.isBlank() && best != noSeparator && outranksBlanks(head, best) {
			break
		}
		if score := scoreSeparator(head, sep); score > bestScore {
			best, bestScore = sep, score
		}
	}
	if best == '\t' && padsWithTabs(head) {
		return blanks
	}
	return best
}

// outranksBlanks reports whether sep splits the rows evenly, and their blanks only stand inside cells, as in "36 months,C".
func outranksBlanks(head []byte, sep separator) bool {
	widths, _ := splitSample(head, sep)
	width := widths[len(widths)/2]
	first := slices.Index(widths, width)
	even := 0
	for _, w := range widths[first:] {
		if w == width {
			even++
		}
	}
	if width < 2 || even < 2 || 10*even < 9*(len(widths)-first) {
		return false
	}
	for line := range bytes.Lines(head) {
		cells, _ := sep.split(nil, line, 0)
		if len(cells) != width {
			continue
		}
		words, _ := blanks.split(nil, line, 0)
		isValue := func(cell []byte) bool { return kindOf(view(cell)) == valueCell }
		isJoined := func(word []byte) bool { return bytes.IndexByte(word, byte(sep)) >= 0 && !isValue(word) }
		isHeader := !slices.ContainsFunc(cells, isValue) && !slices.ContainsFunc(words, isValue)
		return isHeader || sep != '\t' && !bytes.ContainsRune(line, '"') && slices.ContainsFunc(words, isJoined)
	}
	return false
}

// padsWithTabs reports whether a few rows have spare tabs, and all rows have the usual width without them.
func padsWithTabs(head []byte) bool {
	byTabs, _ := splitSample(head, '\t')
	byBlanks, _ := splitSample(head, blanks)
	width := slices.Min(byTabs)
	return slices.Max(byTabs) > width && !slices.ContainsFunc(byBlanks, func(n int) bool { return n != width })
}

// isOneColumn reports whether a name stands alone above lines like "1,5" or "31 Jan 2024", or is the one known name.
func isOneColumn(head []byte, known []Field) bool {
	name, rest, _ := bytes.Cut(head, newline)
	if len(known) == 1 && fold(strings.Trim(string(name), `"`)) == fold(known[0].Name) {
		return true
	}
	if bytes.ContainsAny(name, ",;|\t#") || len(rest) == 0 || kindOf(string(trimBytes(name))) != wordCell {
		return false
	}
	seen := 0
	for line := range bytes.Lines(rest) {
		if kindOf(string(trimBytes(line))) == wordCell || bytes.ContainsRune(trimBytes(name), ' ') && bytes.ContainsRune(trimBytes(line), ' ') {
			return false
		}
		if seen++; seen == 100 {
			break
		}
	}
	return true
}

// scoreSeparator returns 0 for one that cannot be right.
func scoreSeparator(head []byte, sep separator) float64 {
	widths, valueShare := splitSample(head, sep)
	rowsOfWidth, usual := map[int]int{}, 0
	for _, width := range widths {
		if width > 1 {
			if rowsOfWidth[width]++; rowsOfWidth[width] >= rowsOfWidth[usual] {
				usual = width
			}
		}
	}
	split, firstSplit := 0, len(widths)
	for i, width := range widths {
		if width > 1 {
			split, firstSplit = split+1, min(firstSplit, i)
		}
	}
	rows, regular := float64(len(widths)), float64(rowsOfWidth[usual])
	below := float64(len(widths) - firstSplit)
	if split == 0 || firstSplit > 0 && (split == 1 || float64(split) < 0.6*below) {
		return 0
	}
	score := float64(split)/rows + regular/rows + valueShare/2
	if sep.isBlank() {
		if widths[0] == usual-1 && valueShare > 0 {
			regular++ // R and pandas give an index no name
		}
		if regular < 0.8*below || valueShare < 0.3 && regular < rows || valueShare == 0 && rows < 3 {
			return 0
		}
		score -= 0.1
	}
	return score
}

// splitSample returns the widths of the first rows, and the share of their cells that are numbers or dates.
func splitSample(head []byte, sep separator) (widths []int, valueShare float64) {
	const judgedCells = 24
	var row [][]byte
	values, filled := 0, 1
	for i, cells := 0, 0; i < len(head) && len(widths) < 100 && cells < 2*MaxColumns; {
		comment := bytes.HasPrefix(head[i:], []byte("# ")) || bytes.HasPrefix(head[i:], []byte("##")) || bytes.HasPrefix(head[i:], []byte("```"))
		row, i = sep.split(row[:0], head, i)
		if comment || len(row) == 0 || len(row) == 1 && (len(row[0]) == 0 || row[0][0] == '#') || isRule(row) {
			continue
		}
		widths, cells = append(widths, len(row)), cells+len(row)
		for _, cell := range row[:min(len(row), judgedCells)] {
			if kind := kindOf(view(cell)); kind == valueCell {
				values, filled = values+1, filled+1
			} else if kind == wordCell {
				filled++
			}
		}
	}
	return widths, float64(values) / float64(filled)
}
