package main

import (
	"context"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/report"
	"github.com/perceptron/perceptron/table/open"
)

type reportFlags struct {
	options report.Options
	data    *open.Options
	output  string
	keep    []string
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report MODEL DATA...",
		Short: "Write an HTML report on a model, to send on",
		Long: `Write one HTML file that works offline: scores with confidence intervals beside
baselines, charts of the errors, what the model relies on, its worst rows, drift, and
the settings that reproduce it.

DATA needs the target, and is best made of rows that the model was not trained on.
The report shows a few values from its ten worst rows.`,
		Example: `  perceptron report model.safetensors held-out.csv -o report.html
  perceptron report model.safetensors june.csv --title 'Churn, June' --keep customer_id`,
		Args: arguments("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.report(cmd.Context(), &flags, args) },
	}
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVarP(&flags.output, "output", "o", "report.html", "write to `FILE`")
		f.StringVar(&flags.options.Title, "title", "", "the report's `TITLE`")
		f.StringSliceVar(&flags.keep, "keep", nil, "name the worst rows by these `COLUMNS`, separated by commas")
		f.Uint64Var(&flags.options.Seed, "seed", 0, "`N` chooses the resamples and shuffles (default 0)")
	})
	completeWithColumns(cmd, 1, "keep")
	flags.data = addDataFlags(cmd)
	return cmd
}

func (a *app) report(ctx context.Context, flags *reportFlags, args []string) error {
	if err := checkOutput(flags.output, append([]string{flags.data.Labels}, args...)...); err != nil {
		return err
	}
	model, err := loadModel(args[0])
	if err != nil {
		return err
	}
	options := *flags.data
	options.Options = model.EvaluationReadOptions(options.Options, perceptron.EvaluateOptions{})
	options.Keep = flags.keep
	t, err := a.readTable(ctx, options, args[1:]...)
	if err != nil {
		return err
	}
	var names []string // without the folders, which mean nothing to a reader
	for _, path := range args {
		names = append(names, filepath.Base(path))
	}
	flags.options.ModelName, flags.options.DataName, flags.options.Threads = names[0], dataName(names[1:]), a.threads
	err = a.writeFile(ctx, flags.output, func(w io.Writer) error { return report.Write(ctx, w, model, t, flags.options) })
	if err != nil {
		return err
	}
	return a.wrote("the report", flags.output)
}

// wrote is the result of a command that only makes a file.
func (a *app) wrote(what, path string) error {
	if path == "-" {
		return nil
	}
	result := struct {
		Output string `json:"output"`
	}{path}
	return a.result(result, func() { a.log.Printf("Wrote %s to %s\n", what, console.Bold(path)) })
}
