package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A layout says where a table starts among a file's first rows, and what tells its data from other rows.
type layout struct {
	header int // index in the sample, or -1
	data   int // index of the first row of data

	names     []string
	usedWidth int
	valued    []bool // columns of numbers or dates

	written []string        // the header as it would be if repeated
	probe   int             // the first column of written that holds a word, or -1
	words   map[string]bool // of written
}

func (l *layout) isNameAmongValues(cell []byte, column int) bool {
	return column < len(l.valued) && l.valued[column] && len(cell) > 0 && cell[0] > '9' && l.words[string(cell)]
}

// isReordered reports whether a row that is not the header has the header's names.
func (l *layout) isReordered(row [][]byte) bool {
	found := 0
	for _, cell := range row {
		if l.words[string(cell)] {
			found++
		} else if len(cell) > 0 {
			return false
		}
	}
	return found > 1 && found == len(l.words) && slices.Contains(l.valued, true)
}

func (l *layout) isProbe(cell []byte) bool {
	word := l.written[l.probe]
	return len(cell) == len(word) && cell[0]|0x20 == word[0]|0x20 && strings.EqualFold(view(cell), word)
}

func (l *layout) isHeader(row [][]byte) bool {
	if l.probe < 0 || l.probe >= len(row) || !l.isProbe(row[l.probe]) {
		return false
	}
	for i, name := range l.written {
		if name != "" && (i >= len(row) || !bytes.EqualFold(row[i], []byte(name))) {
			return false
		}
	}
	return true
}

// A layoutFinder judges a file's first rows by the rows that follow them.
type layoutFinder struct {
	rows   []sampleRow
	filled int // cells that a usual row fills
	width  int // cells that a usual row has
	valued []bool
}

// mostUnitRows is how many rows between a header and the data may be something else.
const mostUnitRows = 3

func findLayout(rows []sampleRow, opts *Options, known []Field) *layout {
	f := newLayoutFinder(rows)
	l := &layout{header: -1, probe: -1, valued: f.valued}
	if !opts.NoHeader {
		if l.header = f.headerWithNames(known); l.header < 0 {
			l.header = f.guessHeader()
		}
	}
	if l.header < 0 && opts.Header {
		l.header = slices.IndexFunc(rows, func(row sampleRow) bool { return !f.isTitle(row) })
	}
	if l.header < 0 {
		for l.data < len(rows) && f.isTitle(rows[l.data]) {
			l.data++
		}
	} else {
		l.data = l.header + 1
		for l.data < len(rows) && l.data <= l.header+mostUnitRows && f.isUnits(l.data, rows[l.header]) {
			l.data++
		}
	}
	f.nameColumns(l)
	return l
}

func newLayoutFinder(rows []sampleRow) *layoutFinder {
	f := &layoutFinder{rows: rows}
	var body []sampleRow
	for _, row := range rows {
		if row.filled > 0 && !row.comment {
			body = append(body, row)
		}
	}
	if len(body) == 0 {
		return f
	}
	var fills, widths []int
	for _, row := range body[len(body)/2:] {
		fills, widths = append(fills, row.filled), append(widths, len(row.cells))
	}
	slices.Sort(fills)
	slices.Sort(widths)
	f.filled, f.width = fills[len(fills)/2], widths[len(widths)/2]
	f.valued = make([]bool, widths[len(widths)-1])
	for column := range f.valued {
		var kinds [wordCell + 1]int
		for _, row := range body {
			if 2*row.filled > f.filled {
				kinds[row.kind(column)]++
			}
		}
		f.valued[column] = kinds[valueCell] > 0 && 2*kinds[valueCell] >= kinds[wordCell]
	}
	return f
}

// tally counts a row's values and words in the columns that hold values.
func (f *layoutFinder) tally(row sampleRow) (values, words int) {
	for column, valued := range f.valued {
		if kind := row.kind(column); valued && kind == valueCell {
			values++
		} else if valued && kind == wordCell {
			words++
		}
	}
	return values, words
}

func (f *layoutFinder) isTitle(row sampleRow) bool {
	values, words := f.tally(row)
	return row.filled == 0 || row.comment || row.filled == 1 && values == 0 && f.filled > 1 && (words > 0 || len(row.cells) < f.width)
}

// isUnits reports whether row i, below the header, holds units, a second header or a rule.
func (f *layoutFinder) isUnits(i int, header sampleRow) bool {
	row, bracketed, dashes := f.rows[i], 0, 0
	if isRule(row.cells) || row.filled > 1 && strings.Trim(strings.Join(row.cells, ""), "-") == "" {
		return true
	}
	for _, cell := range row.cells {
		if len(cell) >= 3 && (cell[0] == '(' && cell[len(cell)-1] == ')' || cell[0] == '[' && cell[len(cell)-1] == ']') {
			bracketed++
		} else if cell == "-" {
			dashes++
		}
	}
	values, words := f.tally(row)
	return values == 0 && !slices.Equal(row.cells, header.cells) &&
		(words >= 2 || words == 1 && (bracketed == row.filled || row.filled-dashes == 1)) && f.recurring(i) == 0
}

// recurring counts the cells of row i that later rows of data have in the same column, as no header's are.
func (f *layoutFinder) recurring(i int) (cells int) {
	row := f.rows[i]
	var data []sampleRow
	for n, later := range f.rows[i+1:] {
		if values, words := f.tally(later); !slices.Equal(later.cells, row.cells) && (n >= mostUnitRows || values > 0 || words == 0) {
			data = append(data, later)
		}
	}
	for column, cell := range row.cells {
		if row.kinds[column] != blankCell && slices.ContainsFunc(data, func(later sampleRow) bool {
			return column < len(later.cells) && later.cells[column] == cell
		}) {
			cells++
		}
	}
	return cells
}

// headerWithNames returns the row with the most of the known names, if it has over half of them, or -1.
func (f *layoutFinder) headerWithNames(known []Field) int {
	names := map[string]bool{}
	for _, field := range known {
		if field.Name != numberedName(field.Position) {
			names[looseName(field.Name)] = true
		}
	}
	best, most := -1, len(names)/2
	for i := 0; i < len(f.rows) && most < len(names); i++ {
		found := map[string]bool{}
		for _, cell := range f.rows[i].cells {
			if name := looseName(cell); names[name] {
				found[name] = true
			}
		}
		if len(found) > most {
			best, most = i, len(found)
		}
	}
	return best
}

// guessHeader returns the fullest row of names above the first row of data, or -1.
func (f *layoutFinder) guessHeader() int {
	if !slices.Contains(f.valued, true) {
		return f.headerOfWords()
	}
	best, bestNames, first := -1, 0, -1
	for i, row := range f.rows {
		if row.filled == 0 || row.comment {
			continue
		}
		values, words := f.tally(row)
		if words == 0 && 2*row.filled <= f.filled {
			continue
		}
		isData := values > words && row.filled >= f.filled || words > 0 && 3*f.recurring(i) > 2*row.filled
		if isData && !f.startsAgain(i) {
			if first < 0 {
				first = i
			}
			break
		}
		full := 2*row.filled > f.filled || row.used == f.width && row.filled == f.width-1 // an index has no name
		if names := distinctCells(row); words > 0 && words >= values && full && (names > bestNames || f.supersedes(i, best)) {
			best, bestNames = i, names
		} else if first < 0 && values > 0 {
			first = i
		}
	}
	switch {
	case best >= 0:
		return best
	case first >= 0 && f.isHeaderOfNumbers(first):
		return first
	}
	return f.commentedHeader(first)
}

// startsAgain reports whether row i is among a few lines of details that end in an empty row and a fuller header.
func (f *layoutFinder) startsAgain(i int) bool {
	const mostDetails, widestDetails = 20, 3
	for j := i + 2; j < min(len(f.rows), mostDetails) && (f.rows[i].filled <= widestDetails || 2*j < len(f.rows)); j++ {
		if values, words := f.tally(f.rows[j]); f.rows[j-1].filled == 0 && values == 0 && words > 0 && f.rows[j].filled >= max(2, f.filled) {
			names := slices.Sorted(slices.Values(f.rows[j].cells))
			return !slices.ContainsFunc(f.rows[:i], func(row sampleRow) bool { return slices.Equal(slices.Sorted(slices.Values(row.cells)), names) })
		}
	}
	return false
}

// supersedes reports whether row i is a better header than an earlier one with as many names or more:
// it comes after an empty row, or the earlier is far wider than the data.
func (f *layoutFinder) supersedes(i, earlier int) bool {
	if earlier < 0 || slices.Equal(f.rows[i].cells, f.rows[earlier].cells) {
		return false
	}
	row, other := f.rows[i], f.rows[earlier]
	return f.rows[i-1].filled == 0 && row.filled >= min(other.filled, f.filled) || row.filled == f.width && other.filled > f.width+1
}

func distinctCells(row sampleRow) int {
	cells := slices.DeleteFunc(slices.Clone(row.cells), func(cell string) bool { return cell == "" })
	slices.Sort(cells)
	return len(slices.Compact(cells))
}

// isHeaderOfNumbers recognises names like 0, 1, 2 or 2019, 2020, and numbers beside a name like "label".
func (f *layoutFinder) isHeaderOfNumbers(i int) bool {
	row := f.rows[i]
	if _, words := f.tally(row); words > 0 {
		return distinctCells(row) == row.filled && 3*f.recurring(i) <= 2*row.filled
	}
	start, length := countingRun(row)
	if i+1 < len(f.rows) {
		if _, next := countingRun(f.rows[i+1]); next == length {
			return false
		}
	}
	return start == 0 && length >= 3 || start == 1 && length >= 5 || start >= 1900 && start < 2100 && length >= 2
}

// countingRun returns where a row's numbers start and how many there are, if each is one more than the last.
func countingRun(row sampleRow) (start, length int) {
	for i, cell := range row.cells {
		if row.kinds[i] != valueCell {
			continue
		}
		n, err := strconv.Atoi(cell)
		if length == 0 {
			start = n
		}
		if err != nil || n != start+length {
			return 0, 0
		}
		length++
	}
	return start, length
}

// commentedHeader finds "# a,b,c" right above the data, as NumPy writes it.
func (f *layoutFinder) commentedHeader(data int) int {
	if data < 1 || !f.rows[data-1].comment || f.width < 2 || isRule(f.rows[data-1].cells) ||
		f.rows[data-1].filled != f.width && len(uncommented(f.rows[data-1].cells)) != f.width {
		return -1
	}
	return data - 1
}

func uncommented(cells []string) []string {
	names := slices.Clone(cells)
	if names[0] = strings.TrimLeft(names[0], "# "); names[0] == "" {
		return names[1:]
	}
	return names
}

// headerOfWords judges a table without numbers: its first full row is a header unless its cells recur below it.
func (f *layoutFinder) headerOfWords() int {
	i := slices.IndexFunc(f.rows, func(row sampleRow) bool { return row.filled >= max(1, f.filled) && !row.comment })
	if i < 0 || 2*f.recurring(i) >= f.rows[i].filled {
		return -1
	}
	return i
}

func (f *layoutFinder) nameColumns(l *layout) {
	width, allOneLonger := 0, l.header >= 0 && l.data < len(f.rows)
	rowNames := map[string]bool{}
	for _, row := range f.rows[l.data:] {
		if row.filled == 0 || row.comment {
			continue
		}
		width, l.usedWidth = max(width, len(row.cells)), max(l.usedWidth, row.used)
		allOneLonger = allOneLonger && len(row.cells) == len(f.rows[l.header].cells)+1 && !rowNames[row.cells[0]] && row.cells[0] != ""
		rowNames[row.cells[0]] = true
	}
	if l.header < 0 {
		l.names = make([]string, width)
		return
	}
	header := f.rows[l.header]
	l.written, l.probe = header.cells, slices.Index(header.kinds, wordCell)
	l.names, l.words = slices.Clone(header.cells), map[string]bool{}
	for i, name := range header.cells {
		if header.kinds[i] == wordCell {
			l.words[name] = true
		}
	}
	if header.comment && (header.cells[0] != "#" || len(header.cells) > f.width) {
		l.names = uncommented(header.cells)
	}
	if allOneLonger && l.usedWidth == width && len(rowNames) > 1 && f.isRowNames(l.data) {
		l.names = slices.Insert(l.names, 0, "")
	}
	l.usedWidth = min(max(l.usedWidth, header.used), len(l.names))
}

// isRowNames reports whether the first column counts the rows or holds words. R leaves such a column out of the header.
func (f *layoutFinder) isRowNames(data int) bool {
	first := f.rows[data]
	return first.filled > 0 && (first.kinds[0] == wordCell || first.cells[0] == "0" || first.cells[0] == "1")
}
