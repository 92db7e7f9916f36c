package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
)

type cvFlags struct {
	settings
	folds  int
	output string
	keep   []string
}

func (a *app) cvCommand() *cobra.Command {
	var flags cvFlags
	cmd := &cobra.Command{
		Use:   "cv DATA... --target COLUMN",
		Short: "Measure by cross-validation how well a column can be predicted",
		Long: `Measure by cross-validation how well a column can be predicted.

The rows are divided into folds, and each fold is scored by a model that was
trained on the others alone. --group keeps groups whole; with --time, each period
is predicted from those before it. No model is saved.`,
		Example: `  perceptron cv churn.csv --target churned
  perceptron cv visits.csv --target readmitted --group patient --folds 10
  perceptron cv churn.csv --target churned -o out-of-fold.csv --keep customer_id`,
		Args: arguments("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.crossValidate(cmd.Context(), &flags, args) },
	}
	flags.addMainFlags(cmd)
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.IntVar(&flags.folds, "folds", 5, "divide the rows into `N` folds")
		f.StringVarP(&flags.output, "output", "o", "", "write each row's out-of-fold prediction to `FILE`")
		f.StringSliceVar(&flags.keep, "keep", nil, "copy these `COLUMNS`, separated by commas, in front of the predictions")
		f.Var(duration(&flags.config.TimeLimit), "time-limit", "the `TIME` for all folds together, such as 2m")
	})
	completeWithColumns(cmd, 0, "keep")
	flags.addOtherFlags(cmd)
	return cmd
}

func (f *cvFlags) checkOutput(names []string) error {
	switch {
	case f.output == "-":
		return usageErrorf("the scores go to standard output; give -o the name of a file for the predictions")
	case f.output != "":
		return checkTableOutput(f.output, f.inputs(names))
	case f.keep != nil:
		return usageErrorf("--keep copies columns to the predictions, which need -o FILE")
	}
	return nil
}

func (a *app) crossValidate(ctx context.Context, flags *cvFlags, names []string) error {
	if err := flags.checkOutput(names); err != nil {
		return err
	}
	flags.data.Keep = flags.keep
	t, err := a.readForTraining(ctx, &flags.settings, names)
	if err != nil {
		return err
	}
	start := time.Now()
	watcher := a.watch(&flags.config, "Validating")
	cv, err := perceptron.CrossValidate(ctx, t, flags.config, flags.folds)
	watcher.stop()
	if err != nil {
		return err
	}
	watcher.noteRest(cv.Notes)
	if flags.output != "" {
		write := func(w table.Writer) error { return w.Write(cv.Predictions) }
		if _, err := a.writeTable(ctx, flags.output, flags.output, write); err != nil {
			return err
		}
	}
	return a.result(crossValidationJSON(cv), func() {
		a.out.Printf("Scored %s in %s.\n", console.Counted(len(cv.Folds), "fold"), console.Duration(time.Since(start)))
		for _, summary := range cv.Targets {
			a.showFolds(summary)
		}
		if flags.output != "" {
			a.out.Printf("\nWrote the out-of-fold predictions to %s\n", console.Bold(flags.output))
		}
	})
}

// crossValidationJSON has a lone target's means at the top, as evaluate has its metrics.
func crossValidationJSON(cv *perceptron.CrossValidation) map[string]any {
	var folds []map[string]any
	for _, fold := range cv.Folds {
		folds = append(folds, evaluationJSON(fold))
	}
	object := map[string]any{"rows": cv.Rows, "targets": cv.Targets, "folds": folds}
	if len(cv.Targets) == 1 {
		for name, spread := range cv.Targets[0].Metrics {
			object[name] = spread.Mean
		}
	}
	if cv.Notes != nil {
		object["notes"] = cv.Notes
	}
	return object
}

func (a *app) showFolds(s perceptron.FoldSummary) {
	list := comparison(s.Task)
	for _, name := range perceptron.MetricNames() {
		if own := spreadCell(s.Metrics, name); own != "" {
			list.Add(name, own, spreadCell(s.Linear, name), spreadCell(s.Constant, name))
		}
	}
	a.out.Printf("\n%s, mean ± standard deviation over the folds:\n", console.Bold(s.Target))
	a.out.Table(list.WithoutEmptyColumns())
}

func spreadCell(spreads map[string]perceptron.Spread, name string) string {
	spread, ok := spreads[name]
	if !ok {
		return ""
	}
	return console.Metric(name, spread.Mean) + " ± " + console.Metric(name, spread.Deviation)
}
