package table

import (
	"bytes"
	"fmt"
)

// A separator is the byte between cells, or one of these.
type separator byte

const (
	blanks      separator = ' '  // any run of spaces and tabs
	wideBlanks  separator = 0xff // a tab, or two spaces or more
	noSeparator separator = '\n' // there is one column
)

func (s separator) isBlank() bool { return s == blanks || s == wideBlanks }

func (s separator) String() string {
	switch s {
	case ',':
		return "text separated by commas"
	case ';':
		return "text separated by semicolons"
	case '\t':
		return "text separated by tabs"
	case blanks, wideBlanks:
		return "text aligned with blanks"
	case noSeparator:
		return "text in one column"
	}
	return fmt.Sprintf("text separated by %q", rune(s))
}

// ends reports whether c ends a cell.
func (s separator) ends(c byte) bool {
	return c == byte(s) || c == '\n' || s.isBlank() && (c == ' ' || c == '\t')
}

// skipPadding passes over blanks that are not the separator.
func (s separator) skipPadding(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') && !s.ends(text[i]) {
		i++
	}
	return i
}

// What closingQuote finds if not a place.
const (
	notQuoted = -1
	unclosed  = -2
)

// closingQuote returns the place of the quote that closes the one at text[open]. Quotes inside a cell should be
// doubled. On one line they may also come in plain pairs; otherwise the opening quote is taken as ordinary text.
func (s separator) closingQuote(text []byte, open int) int {
	lone := 0
	for i := open + 1; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if lone > 0 && (n < 0 || bytes.IndexByte(text[i:i+n], '\n') >= 0 || !s.isBlank() && text[i+n-1] == byte(s)) {
			return notQuoted
		}
		if i += n; n < 0 || i+1 == len(text) {
			return unclosed
		}
		if text[i+1] == '"' && lone%2 == 0 {
			i++
			continue
		}
		if after := s.skipPadding(text, i+1); lone%2 == 0 && after < len(text) && s.ends(text[after]) {
			// Many tab-separated files do not quote. There, two stray quotes must not swallow the rows between them.
			if s == '\t' && bytes.IndexByte(text[open:i], '\n') >= 0 && bytes.IndexByte(text[open:i], '\t') >= 0 {
				return notQuoted
			}
			return i
		}
		const mostLone = 64
		if lone++; lone > mostLone || lone == 1 && bytes.IndexByte(text[open:i], '\n') >= 0 {
			return notQuoted
		}
	}
}

// cut is a cutter that keeps line ends inside quotes with their row.
func (s separator) cut(l *lineReader) (int, error) {
	text := l.ahead[:bytes.LastIndexByte(l.ahead, '\n')+1]
	rowStart := 0
	for i := 0; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return len(text), nil
		}
		if end := bytes.LastIndexByte(text[i:i+n], '\n'); end >= 0 {
			rowStart = i + end + 1
		}
		if i += n; !s.startsCell(text, i) {
			continue
		}
		switch end := s.closingQuote(text, i); {
		case end >= 0:
			i = end
		case end == notQuoted:
		case rowStart > 0 && s != '\t' || !l.eof && len(text)-i <= maxCellBytes:
			return rowStart, nil
		case s != '\t': // tab-separated files seldom quote at all
			return 0, l.in.at(l.line+bytes.Count(text[:i], newline)).errorf(
				"a quote opens and does not close (a cell may have %d MiB); the file may be cut off, or need another --separator", maxCellBytes>>20)
		}
	}
}

func (s separator) startsCell(text []byte, i int) bool {
	if s == wideBlanks {
		return i == 0 || text[i-1] == '\n' || text[i-1] == '\t' || text[i-1] == ' ' && (i == 1 || s.ends(text[i-2]))
	}
	for i > 0 && (text[i-1] == ' ' || text[i-1] == '\t') && !s.ends(text[i-1]) {
		i--
	}
	return i == 0 || s.ends(text[i-1])
}

// split appends the cells of the row at text[i] to row, without quotes or padding, and returns where
// the next row starts. The text ends in "\n". It gives up after one cell more than a table may have.
func (s separator) split(row [][]byte, text []byte, i int) (_ [][]byte, next int) {
	for len(row) <= MaxColumns {
		if s.isBlank() {
			for text[i] == ' ' || text[i] == '\t' {
				i++
			}
			if text[i] == '\n' {
				break
			}
		}
		var cell []byte
		cell, i = s.cell(text, i)
		if row = append(row, cell); text[i] == '\n' {
			break
		}
		i++
	}
	return row, i + 1
}

// cell returns the cell at text[i] and the place of the separator or line end after it.
func (s separator) cell(text []byte, i int) (cell []byte, end int) {
	i = s.skipPadding(text, i)
	if text[i] == '"' {
		if end = s.closingQuote(text, i); end >= 0 {
			if cell = text[i+1 : end]; bytes.IndexByte(cell, '"') >= 0 {
				cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
			}
			return withoutFormula(trimBytes(cell)), s.skipPadding(text, end+1)
		}
	}
	end = i
	if s.isBlank() {
		for !s.ends(text[end]) || s == wideBlanks && text[end] == ' ' && !s.ends(text[end+1]) {
			end++
		}
	} else {
		for text[end] != byte(s) && text[end] != '\n' {
			end++
		}
	}
	return withoutFormula(trimBytes(text[i:end])), end
}

// withoutFormula reads ="007", which keeps a spreadsheet from dropping zeros.
func withoutFormula(cell []byte) []byte {
	if len(cell) > 3 && cell[0] == '=' && cell[1] == '"' && bytes.IndexByte(cell[2:], '"') == len(cell)-3 {
		return trimBytes(cell[2 : len(cell)-1])
	}
	return cell
}

// escapesQuotes reports whether text has \" inside a cell, as Spark and MySQL write it and RFC 4180 cannot.
func escapesQuotes(text []byte, sep separator) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte(`\"`))
		if !found {
			return false
		}
		if text = rest; text[0] != '"' && !sep.ends(text[0]) {
			return true
		}
	}
}

// doubleQuotes turns each \" into "" in place.
func doubleQuotes(text []byte) {
	for i := bytes.IndexByte(text, '\\'); i >= 0 && i+1 < len(text); i = bytes.IndexByte(text, '\\') {
		if text[i+1] == '"' {
			text[i] = '"'
		}
		text = text[i+2:]
	}
}
