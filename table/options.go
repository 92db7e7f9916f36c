package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxColumns is the most columns that a file may have. A Sparse column counts as one.
const MaxColumns = 100_000

// Other limits on input. Past one of them, reading stops with an error.
const (
	maxCellBytes = 16 << 20
	maxRowBytes  = 64 << 20
	maxNesting   = 64
)

// Options says how to read a table. The zero value works everything out from the content.
type Options struct {
	// Name is what messages call the input.
	Name string
	// Format is "csv" (delimited text with any separator), "tsv", "json" or "jsonl" (either takes both an
	// array of objects and an object a line), "arff" or "libsvm". Package open adds "parquet", "xlsx" and "idx".
	Format string
	// Encoding names the encoding of text that has no byte-order mark, such as "latin1". The default is UTF-8.
	Encoding string
	// Separator is one character, or "comma", "semicolon", "tab", "pipe" or "space" (any run of blanks).
	Separator string
	// Header says that the first row below any titles holds names, even if they look like data.
	Header bool
	// NoHeader says that the first row is data. The columns are then named column1, column2 and so on.
	NoHeader bool

	// Types overrides the types of columns, which it names as [Table.Find] does.
	Types map[string]Type
	// Missing replaces the usual markers for a missing value among labels and text, and adds to them among
	// numbers and dates. An empty cell is always missing.
	Missing []string
	// Decimal is "point" or "comma": the decimal mark in numbers like 1,234 and 1.234.
	Decimal string
	// DateOrder is "dmy", "mdy" or "ymd": the order in dates like 01/02/03.
	DateOrder string

	// Fields, if not empty, are the only columns to read, in this order and with these names and types.
	Fields []Field
	// Omitted are columns of the file that Fields came from which this one may lack: a model's targets.
	// They matter only if this file has no header.
	Omitted []Field
	// Keep names the columns for [Table.Kept].
	Keep []string

	// Threads limits the goroutines that read at once. The default is GOMAXPROCS. The table does not depend on it.
	Threads int
}

var formats = []string{"csv", "tsv", "json", "jsonl", "arff", "libsvm", "parquet", "xlsx", "idx"}

// Check reports an option whose value means nothing.
func (o Options) Check() error {
	if o.Format != "" && !slices.Contains(formats, strings.ToLower(o.Format)) {
		return fmt.Errorf("unknown --format %s: use one of %s", quote(o.Format), strings.Join(formats, ", "))
	}
	if o.Header && o.NoHeader {
		return errors.New("give --header or --no-header, not both")
	}
	if _, err := o.decoder(); err != nil {
		return err
	}
	if _, err := o.separator(); err != nil {
		return err
	}
	if o.Decimal != "" && o.conventions().decimal == 0 {
		return fmt.Errorf("unknown --decimal %s: use point or comma", quote(o.Decimal))
	}
	if o.DateOrder != "" && o.conventions().order == noOrder {
		return fmt.Errorf("unknown --date-order %s: use dmy, mdy or ymd", quote(o.DateOrder))
	}
	for _, f := range o.Fields {
		if !f.Type.valid() {
			return fmt.Errorf("column %s has no type", quote(f.Name))
		}
	}
	return nil
}

// conventions settle what a cell's spelling leaves open. A zero member settles nothing.
type conventions struct {
	decimal byte
	order   order
}

func (o Options) conventions() conventions {
	c := conventions{order: orderNamed(strings.ToLower(o.DateOrder))}
	switch strings.ToLower(o.Decimal) {
	case "point", "dot", ".":
		c.decimal = '.'
	case "comma", ",":
		c.decimal = ','
	}
	return c
}

// separator returns 0 if it is to be found from the content.
func (o Options) separator() (separator, error) {
	switch name := strings.ToLower(o.Separator); {
	case name == "" && strings.EqualFold(o.Format, "tsv"), name == "tab", name == `\t`:
		return '\t', nil
	case name == "":
		return 0, nil
	case name == "comma":
		return ',', nil
	case name == "semicolon":
		return ';', nil
	case name == "pipe":
		return '|', nil
	case name == "space" || name == "blanks" || name == "whitespace":
		return blanks, nil
	case len(name) == 1 && isASCII(name) && !isDigit(name[0]) && !isLetter(name[0]) && !strings.ContainsAny(name, "\x00\"\r\n.+-"):
		return separator(name[0]), nil
	}
	return 0, fmt.Errorf("unusable --separator %s: give one character such as ; or use comma, semicolon, tab, pipe or space", quote(o.Separator))
}

func (o Options) decoder() (transform.Transformer, error) {
	if o.Encoding == "" {
		return transform.Nop, nil
	}
	e, err := htmlindex.Get(o.Encoding)
	if err != nil {
		e, err = htmlindex.Get(strings.ReplaceAll(o.Encoding, "-", "")) // latin-1
	}
	if err != nil {
		return nil, fmt.Errorf("unknown --encoding %s: use a name such as latin1, windows-1252, utf-16 or shift_jis", quote(o.Encoding))
	}
	if e == unicode.UTF8 {
		return transform.Nop, nil // its decoder would replace bad bytes without a word
	}
	return e.NewDecoder(), nil
}

// decode turns bytes into UTF-8. The options have passed Check.
func (o Options) decode(r io.Reader) io.Reader {
	decoder, _ := o.decoder()
	return transform.NewReader(r, unicode.BOMOverride(decoder))
}

func (o Options) threads() int {
	return min(cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
}
