package table

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// A Writer writes tables with the same columns as one file.
type Writer interface {
	// Write appends a table's rows. A table without rows still writes the header.
	Write(t *Table) error
	// Close completes the file. It does not close the underlying [io.Writer].
	Close() error
}

// NewCSVWriter writes comma-separated text with a header. Numbers read back exactly, and a missing value is
// an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe in front.
func NewCSVWriter(w io.Writer) Writer { return newTextWriter(w, csvFormat(',')) }

// NewTSVWriter is [NewCSVWriter] with tabs.
func NewTSVWriter(w io.Writer) Writer { return newTextWriter(w, csvFormat('\t')) }

// NewJSONWriter writes JSON Lines: an object for each row. Missing values and infinities are null.
func NewJSONWriter(w io.Writer) Writer { return newTextWriter(w, jsonFormat{}) }

type textFormat interface {
	appendHeader(line []byte, names []string) []byte
	// appendRow takes the names and the columns' levels as escape returned them.
	appendRow(line []byte, columns []escapedColumn, row int) []byte
	escape(text string) string
}

type escapedColumn struct {
	*Column
	name    string
	escaped []string
}

type textWriter struct {
	out    *bufio.Writer
	format textFormat
	names  []string
}

func newTextWriter(w io.Writer, format textFormat) *textWriter {
	return &textWriter{out: bufio.NewWriterSize(w, 32<<10), format: format}
}

func (w *textWriter) Write(t *Table) error {
	columns, names := make([]escapedColumn, len(t.columns)), make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = w.format.escape(c.Name())
		columns[i] = escapedColumn{c, names[i], make([]string, len(c.levels))}
		for code, level := range c.levels {
			columns[i].escaped[code] = w.format.escape(level)
		}
	}
	if w.names == nil {
		w.names = names
		_, _ = w.out.Write(w.format.appendHeader(nil, names)) // a failure comes back from Flush
	} else if !slices.Equal(w.names, names) {
		return errors.New("the table has other columns than the first one written")
	}
	var line []byte
	for row := range t.rows {
		line = w.format.appendRow(line[:0], columns, row)
		if _, err := w.out.Write(line); err != nil {
			return err
		}
	}
	return w.out.Flush()
}

func (w *textWriter) Close() error { return w.out.Flush() }

// A csvFormat is its separator.
type csvFormat byte

func (f csvFormat) appendHeader(line []byte, names []string) []byte {
	return append(append(line, strings.Join(names, string(rune(f)))...), '\n')
}

func (f csvFormat) appendRow(line []byte, columns []escapedColumn, row int) []byte {
	for i, c := range columns {
		if i > 0 {
			line = append(line, byte(f))
		}
		switch {
		case c.Missing(row):
		case c.Type() == Number:
			line = appendNumber(line, c.numbers[row])
		case c.Type() == Date:
			line = append(line, formatTime(c.numbers[row])...)
		case c.Type() == Sparse:
			line = append(line, c.Text(row)...)
		default:
			line = append(line, c.escaped[c.codes[row]]...)
		}
	}
	if len(line) == 0 {
		line = append(line, `""`...) // readers skip an empty line
	}
	return append(line, '\n')
}

func (f csvFormat) escape(text string) string {
	if len(text) > 1 && strings.IndexByte("=+-@", text[0]) >= 0 && !isSignedNumber(text) {
		text = "'" + text
	}
	// A spreadsheet may split at a semicolon or a tab too, and find a formula after it.
	if strings.ContainsAny(text, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func isSignedNumber(text string) bool {
	_, ok := parseAmount(text)
	return ok && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && r|0x20 != 'e' })
}

type jsonFormat struct{}

func (jsonFormat) appendHeader(line []byte, _ []string) []byte { return line }

func (f jsonFormat) appendRow(line []byte, columns []escapedColumn, row int) []byte {
	line = append(line, '{')
	for i, c := range columns {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(line, c.name...), ':')
		switch {
		case c.Missing(row) || c.Type() == Number && !finite(c.numbers[row]):
			line = append(line, "null"...)
		case c.Type() == Number:
			line = appendNumber(line, c.numbers[row])
		case c.Type() == Date:
			line = append(line, f.escape(formatTime(c.numbers[row]))...)
		case c.Type() == Sparse:
			line = append(line, f.escape(c.Text(row))...)
		default:
			line = append(line, c.escaped[c.codes[row]]...)
		}
	}
	return append(line, '}', '\n')
}

func (jsonFormat) escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
