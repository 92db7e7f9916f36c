package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

// addDataFlags gives cmd the flags that say how to read DATA, and returns the options that they fill.
func addDataFlags(cmd *cobra.Command) *open.Options {
	o := &open.Options{}
	addFlags(cmd, "Reading DATA (worked out from the file unless given)", func(f *pflag.FlagSet) {
		f.StringVar(&o.Format, "format", "", "`NAME`: csv, tsv, json, jsonl, parquet, xlsx, arff, libsvm or idx")
		f.StringVar(&o.Encoding, "encoding", "", "`NAME`: the text's encoding, such as latin1 (default: UTF-8)")
		f.StringVar(&o.Separator, "separator", "", "a `CHARACTER`, or comma, semicolon, tab, pipe or space")
		f.BoolVar(&o.Header, "header", false, "the first row holds names, even if they look like data")
		f.BoolVar(&o.NoHeader, "no-header", false, "the first row is data; columns are column1, column2, ...")
		f.StringVar(&o.Sheet, "sheet", "", "a workbook's `SHEET`, by name or number (default: the first)")
		f.StringVar(&o.Labels, "labels", "", "the IDX `FILE` with the labels of IDX images")
		f.Var(typesFlag{&o.Types}, "type", "`COLUMN=TYPE`: number, category, date or text; repeatable")
		f.StringArrayVar(&o.Missing, "missing", nil, "`TEXT` that marks a missing value; repeatable")
		f.StringVar(&o.Decimal, "decimal", "", "the decimal `MARK` in 1,234: point or comma")
		f.StringVar(&o.DateOrder, "date-order", "", "the `ORDER` in 01/02/03: dmy, mdy or ymd")
	})
	completeWith(cmd, "format", "csv", "tsv", "json", "jsonl", "parquet", "xlsx", "arff", "libsvm", "idx")
	completeWith(cmd, "separator", "comma", "semicolon", "tab", "pipe", "space")
	completeWith(cmd, "decimal", "point", "comma")
	completeWith(cmd, "date-order", "dmy", "mdy", "ymd")
	return o
}

// A typesFlag collects COLUMN=TYPE pairs. A column's name may hold commas and equals signs.
type typesFlag struct{ types *map[string]table.Type }

func (typesFlag) String() string { return "" }
func (typesFlag) Type() string   { return "types" }

func (f typesFlag) Set(pair string) error {
	at := strings.LastIndexByte(pair, '=')
	if at < 1 {
		return fmt.Errorf("give COLUMN=TYPE, such as zip=category, not %q", pair)
	}
	var kind table.Type
	if err := kind.UnmarshalText([]byte(pair[at+1:])); err != nil {
		return err
	}
	if *f.types == nil {
		*f.types = make(map[string]table.Type)
	}
	(*f.types)[pair[:at]] = kind
	return nil
}

// readTable reads the named files as one table, and says how it read them.
func (a *app) readTable(ctx context.Context, options open.Options, names ...string) (*table.Table, error) {
	reader, err := a.openTable(ctx, options, names...)
	if err != nil {
		return nil, err
	}
	t, err := interruptible(ctx, reader.ReadAll)
	if err != nil {
		return nil, err
	}
	a.log.Sayf("Read %s from %s (%s).", console.Counted(t.Rows(), "row"), dataName(names), t.Dialect())
	a.note(t.Notes()...)
	return t, nil
}

func (a *app) openTable(ctx context.Context, options open.Options, names ...string) (*table.Reader, error) {
	options.Threads = a.threads
	if err := options.Check(); err != nil {
		return nil, usageError{err}
	}
	if i := slices.IndexFunc(names, isModel); i >= 0 {
		return nil, fmt.Errorf("%s is a model, and DATA must be a table", names[i])
	}
	if copied, ok := options.Stdin.(*io.SectionReader); ok {
		options.Stdin = io.NewSectionReader(copied, 0, copied.Size())
	} else if slices.Contains(names, "-") {
		options.Stdin = a.stdin(ctx)
	}
	return interruptible(ctx, func() (*table.Reader, error) { return open.Stream(options, names...) })
}

// stdin is standard input, whose reads fail once ctx ends instead of waiting for more.
func (a *app) stdin(ctx context.Context) io.Reader {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		a.note("reading the table from the keyboard; end it with Ctrl-D")
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, os.Stdin)
		w.CloseWithError(err)
	}()
	return r
}

// dataName is what messages call the DATA arguments.
func dataName(names []string) string {
	if slices.Equal(names, []string{"-"}) {
		return "standard input"
	}
	return console.List(names, 2)
}
