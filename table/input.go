package table

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Source is one file or other origin of rows, for [Join]. It has either Text or Next.
type Source struct {
	// Name is what messages call it.
	Name string
	// Format overrides [Options].Format for Text, and describes the origin of Next.
	Format string

	// Text is a table in one of the text formats.
	Text io.Reader

	// Next returns the next row, or [io.EOF] after the last. Its values are those that [Field.Parse] takes.
	// It may reuse the slice.
	Next func() ([]any, error)
	// Skip, if set, passes over that many rows of Next faster than Next would. Size must then be exact.
	Skip func(rows int64) error
	// Names names the values of Next. If it is nil, the rows are a sheet in which to look for a header.
	Names []string
	// Target names the column that the format marks as the label, if any.
	Target string

	// Size is about how many bytes Text has, or rows Next gives; 0 if that is not known. It saves time and memory.
	Size int64
	// Notes go into [Table.Notes].
	Notes []string
	// Close, if set, is called once the reader is done with the source.
	Close func() error
}

// A readFunc hands the blocks of one chunk, or all that remain, to take, one at a time and in order.
// It reuses each block once take returns.
type readFunc func(all bool, take func(*block) error) (more bool, err error)

// An input is an open Source.
type input struct {
	file  *file
	close func() error
	read  readFunc
	left  int64 // of Source.Size

	share       share
	dealt       int  // blocks, to the parts in turn
	dealsPieces bool // read does so itself, before it parses them

	names     []string
	unnamed   []bool
	declared  map[int]Field // what the file itself says of its columns
	numbered  bool          // there is no header
	usedWidth int           // the columns up to the last with a name, or a value in the first rows
	growing   bool          // read may add names

	dialect    string
	target     string
	semicolons bool
	sparse     bool
	notes      []string
	oddRows    oddRows

	// Set by the Reader before it reads, or after each read if the input is growing.
	wants         []want
	columns, kept []int
}

func (in *input) errorf(format string, args ...any) error {
	if in.file.name == "" {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("%s: %w", in.file.name, fmt.Errorf(format, args...))
}

func (in *input) at(line int) place { return place{in.file, line} }

func (in *input) setNames(header []string) error {
	if len(header) > MaxColumns {
		return in.errorf("%w", errTooManyColumns)
	}
	in.names, in.notes = uniqueNames(header)
	in.unnamed = make([]bool, len(header))
	for i, name := range header {
		if in.unnamed[i] = cleanName(name) == ""; !in.unnamed[i] {
			in.usedWidth = i + 1
		}
	}
	return nil
}

// open finds the source's columns. Known columns help to find its header.
func (in *input) open(source Source, opts *Options, known []Field) error {
	if source.Text == nil {
		return in.openRows(source, opts, known)
	}
	buffer := 64 << 10
	if source.Size > 0 && source.Size < 4<<10 {
		buffer = 4 << 10
	}
	text := &lineReader{in: in, r: opts.decode(bufio.NewReaderSize(source.Text, buffer)), line: 1}
	if err := text.fill(blockBytes); err != nil {
		return err
	}
	start := bytes.TrimLeft(text.ahead, " \t\n")
	if len(start) == 0 && text.eof {
		return in.errorf("the file is empty")
	}
	format := strings.ToLower(cmp.Or(source.Format, opts.Format))
	if format == "" && opts.Separator == "" {
		format = guessFormat(start, known)
	}
	switch format {
	case "json", "jsonl":
		return in.openJSON(text.rest(), start, known)
	case "arff":
		return in.openARFF(text, opts)
	case "libsvm":
		return in.openLIBSVM(text, opts)
	case "", "csv", "tsv":
		return in.openDelimited(text, opts, known)
	}
	return in.errorf("%s is not a text format: read it with package table/open", format)
}

func guessFormat(start []byte, known []Field) string {
	switch {
	case looksLikeJSON(start):
		return "json"
	case looksLikeARFF(start):
		return "arff"
	case looksLikeLIBSVM(start, slices.ContainsFunc(known, func(f Field) bool { return f.Type == Sparse })):
		return "libsvm"
	}
	return "csv"
}
