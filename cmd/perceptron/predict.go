package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

type predictFlags struct {
	options perceptron.PredictOptions
	data    *open.Options
	output  string
	keep    []string
}

func (a *app) predictCommand() *cobra.Command {
	var flags predictFlags
	cmd := &cobra.Command{
		Use:   "predict MODEL DATA...",
		Short: "Predict for each row of a table",
		Long: `Predict for each row of a table, in order, as CSV: the prediction, then each
class's probability.

Columns are found by name; their order and any others do not matter. DATA may be
of any length, and - is standard input.`,
		Example: `  perceptron predict model.safetensors new.csv --keep customer_id
  perceptron predict houses.safetensors new.csv --interval 0.9 -o out.parquet
  echo '{"age": 41, "plan": "pro"}' | perceptron predict model.safetensors -`,
		Args: arguments("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.predict(cmd.Context(), &flags, args) },
	}
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVarP(&flags.output, "output", "o", "-", "write to `FILE`: .csv, .tsv, .jsonl or .parquet, also with .gz or .zst")
		f.StringSliceVar(&flags.keep, "keep", nil, "copy these `COLUMNS`, separated by commas, in front of the predictions")
		f.Var(level(&flags.options.Interval), "interval", "add bounds that hold the actual number in this `SHARE` of rows, such as 0.9")
	})
	completeWithColumns(cmd, 1, "keep")
	flags.data = addDataFlags(cmd)
	return cmd
}

func (a *app) predict(ctx context.Context, flags *predictFlags, args []string) error {
	format, err := a.predictionFormat(flags.output)
	if err != nil {
		return err
	}
	if err := checkTableOutput(flags.output, append([]string{flags.data.Labels}, args...)); err != nil {
		return err
	}
	model, err := loadModel(args[0])
	if err != nil {
		return err
	}
	options := *flags.data
	options.Keep, flags.options.Threads = flags.keep, a.threads
	options.Options = model.ReadOptions(options.Options)
	reader, err := a.openTable(ctx, options, args[1:]...)
	if err != nil {
		return err
	}
	defer reader.Close()

	var notes []perceptron.Note
	rows, err := a.writeTable(ctx, flags.output, format, func(w table.Writer) (err error) {
		notes, err = model.PredictStream(ctx, w, reader, flags.options)
		return err
	})
	if err != nil && ctx.Err() != nil && flags.output == "-" {
		return interruption("wrote the predictions for the first " + console.Counted(rows, "row"))
	} else if err != nil {
		return err
	}
	a.note(reader.Notes()...)
	a.showNotes(notes...)
	if flags.output != "-" {
		a.log.Printf("Wrote %s to %s\n", console.Counted(rows, "prediction"), console.Bold(flags.output))
	}
	return nil
}

// predictionFormat returns a file name whose extension says how to write.
func (a *app) predictionFormat(output string) (string, error) {
	if !a.json {
		return output, nil
	}
	name, compression := strings.ToLower(output), ""
	if extension := filepath.Ext(name); extension == ".gz" || extension == ".zst" {
		name, compression = strings.TrimSuffix(name, extension), extension
	}
	if slices.Contains([]string{".csv", ".tsv", ".parquet"}, filepath.Ext(name)) {
		return "", usageErrorf("--json and the name %s ask for different formats; end the name in .jsonl", output)
	}
	return "predictions.jsonl" + compression, nil
}

func checkTableOutput(path string, inputs []string) error {
	if _, err := open.NewWriter(io.Discard, path); err != nil {
		return usageError{err}
	}
	return checkOutput(path, inputs...)
}

// writeTable is writeFile for rows, in the format that the extension of format names. It counts them.
func (a *app) writeTable(ctx context.Context, path, format string, write func(table.Writer) error) (int, error) {
	counter := rowCounter{bar: a.log.Bar("Writing")}
	defer counter.bar.Close()
	if path == "-" {
		counter.bar.Close() // the rows, or the next program's output, may share the screen
	}
	err := a.writeFile(ctx, path, func(w io.Writer) (err error) {
		if counter.Writer, err = open.NewWriter(w, format); err != nil {
			return err
		}
		if err := write(&counter); err != nil {
			return err
		}
		return counter.Close()
	})
	return counter.rows, err
}

type rowCounter struct {
	table.Writer
	rows int
	bar  *console.Bar
}

func (c *rowCounter) Write(t *table.Table) error {
	c.rows += t.Rows()
	c.bar.Say(console.Counted(c.rows, "row"))
	return c.Writer.Write(t)
}
