package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

type explainFlags struct {
	options explain.Options
	data    *open.Options
	columns []string
	rows    bool
	output  string
	keep    []string
}

func (a *app) explainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain MODEL DATA...",
		Short: "Show which columns a model relies on, and how",
		Long: `Show which columns a model relies on (permutation importance), and how its
prediction moves with them (partial dependence). DATA needs the target, and is best
made of rows that the model was not trained on.

With --rows, write instead what each column added to each row's prediction, as CSV.
The baseline and a row's contributions add up to its value. That needs no target.`,
		Example: `  perceptron explain model.safetensors held-out.csv
  perceptron explain model.safetensors held-out.csv --column age --metric auc
  perceptron explain model.safetensors new.csv --rows --keep customer_id`,
		Args: arguments("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(cmd); err != nil {
				return err
			}
			return a.explain(cmd.Context(), &flags, args)
		},
	}
	o := &flags.options
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVarP(&o.Target, "target", "t", "", "the `COLUMN` to explain, if the model predicts several (default: the first)")
		f.StringVar(&o.Label, "label", "", "explain this `LABEL`'s probability (default: the positive or the likeliest)")
	})
	addFlags(cmd, "Importance and dependence", func(f *pflag.FlagSet) {
		f.StringArrayVar(&flags.columns, "column", nil, "show the dependence on this `COLUMN`; repeatable (default: the most important)")
		f.StringVar(&o.Metric, "metric", "", "measure importance in this `METRIC` (default: log_loss or rmse)")
		f.Var(positiveInt(&o.Repeats), "repeats", "shuffle each column `N` times (default 5)")
		f.Var(positiveInt(&o.Sample), "sample", "use at most `N` rows (default: 2000, and 300 for dependence)")
		f.Uint64Var(&o.Seed, "seed", 0, "`N` chooses the sample and the shuffles (default 0)")
	})
	addFlags(cmd, "Row by row", func(f *pflag.FlagSet) {
		f.BoolVar(&flags.rows, "rows", false, "write each row's contributions")
		f.StringVarP(&flags.output, "output", "o", "-", "write them to `FILE`: .csv, .tsv, .jsonl or .parquet")
		f.StringSliceVar(&flags.keep, "keep", nil, "copy these `COLUMNS`, separated by commas, in front of them")
	})
	completeWith(cmd, "metric", perceptron.MetricNames()...)
	completeWithColumns(cmd, 1, "target", "column", "keep")
	flags.data = addDataFlags(cmd)
	return cmd
}

func (f *explainFlags) check(cmd *cobra.Command) error {
	misplaced, problem := []string{"output", "keep"}, "--%s needs --rows"
	if f.rows {
		misplaced, problem = []string{"column", "metric", "repeats", "sample", "seed"}, "--%s has no effect with --rows"
	}
	if i := slices.IndexFunc(misplaced, cmd.Flags().Changed); i >= 0 {
		return usageErrorf(problem, misplaced[i])
	}
	return nil
}

// mostDependences is how many columns get one unasked.
const mostDependences = 10

func (a *app) explain(ctx context.Context, flags *explainFlags, args []string) error {
	model, err := loadModel(args[0])
	if err != nil {
		return err
	}
	flags.options.Threads = a.threads
	explainer, err := explain.New(model, flags.options)
	if err != nil {
		return err
	} else if flags.rows {
		return a.explainRows(ctx, model, explainer, flags, args)
	}
	options := *flags.data
	options.Options = model.EvaluationReadOptions(options.Options, perceptron.EvaluateOptions{})
	t, err := a.readTable(ctx, options, args[1:]...)
	if err != nil && strings.Contains(err.Error(), fmt.Sprintf("%q", model.Targets()[0].Name)) {
		return fmt.Errorf("%w\nImportance needs the target; --rows explains rows without it", err)
	} else if err != nil {
		return err
	}

	result := struct {
		Importance *explain.Importance   `json:"importance"`
		Dependence []*explain.Dependence `json:"dependence"`
	}{Dependence: []*explain.Dependence{}}
	if result.Importance, err = explainer.Importance(ctx, t); err != nil {
		return err
	}
	columns := flags.columns
	for _, c := range result.Importance.Columns {
		if flags.columns == nil && len(columns) < mostDependences && c.Type != table.Text {
			columns = append(columns, c.Column)
		}
	}
	for _, column := range columns {
		d, err := explainer.Dependence(ctx, t, column)
		if err != nil {
			return err
		}
		result.Dependence = append(result.Dependence, d)
	}
	return a.result(result, func() {
		a.showImportance(result.Importance)
		targets := model.Targets()
		target := targets[slices.IndexFunc(targets, func(t perceptron.Target) bool { return t.Name == result.Importance.Target })]
		a.showDependences(result.Dependence, target, flags.columns != nil)
	})
}

func (a *app) showImportance(im *explain.Importance) {
	const barWidth = 24
	a.out.Sayf("%s has %s %s on %s. With one column shuffled, that gets worse by (mean ± deviation of %d shuffles):",
		console.Bold(im.Target), im.Metric, console.Metric(im.Metric, im.Score), console.Counted(im.Rows, "row"), im.Repeats)
	list := console.Table{Header: []string{"column", "importance", "±", ""}, Align: "lrrl"}
	for _, c := range im.Columns[:min(len(im.Columns), mostColumnsShown)] {
		bar := ""
		if c.Mean > 0 {
			bar = strings.Repeat("█", int(math.Round(barWidth*c.Mean/im.Columns[0].Mean)))
		}
		list.Add(c.Column, console.Like(c.Mean, im.Columns[0].Mean), console.Like(c.Deviation, im.Columns[0].Mean), bar)
	}
	a.out.Table(list)
	if rest := len(im.Columns) - mostColumnsShown; rest > 0 {
		a.out.Printf("  and %s more, which --json lists\n", console.Count(rest))
	}
}

// showDependences prints every point of the columns that were asked for, and otherwise a few points of a few columns.
func (a *app) showDependences(all []*explain.Dependence, target perceptron.Target, asked bool) {
	const fewColumns, fewPoints, mostLabels = 4, 7, 8
	if len(all) == 0 {
		return
	}
	quantity, format := "prediction", console.Number
	if target.HasProbabilities {
		quantity, format = "probability", console.Percent
	} else if target.Task != perceptron.Regression {
		quantity = "score"
	}
	a.out.Printf("\nThe mean %s if every row had this value:\n", quantity)
	if !asked {
		all = all[:min(len(all), fewColumns)]
	}
	for _, d := range all {
		list := console.Table{Header: append([]string{d.Column}, d.Labels[:min(len(d.Labels), mostLabels)]...), Align: "l" + strings.Repeat("r", mostLabels)}
		if d.Labels == nil {
			list.Header = append(list.Header, target.Name)
		}
		points := d.Points
		if !asked && len(points) > fewPoints {
			points = slices.Clone(points[:fewPoints])
			for i := 0; i < fewPoints && d.Type != table.Category; i++ {
				points[i] = d.Points[i*(len(d.Points)-1)/(fewPoints-1)]
			}
		}
		for _, p := range points {
			row := []string{console.Value(p.Value)}
			for _, mean := range p.Means[:len(list.Header)-1] {
				row = append(row, format(mean))
			}
			list.Add(row...)
		}
		a.out.Printf("\n")
		a.out.Table(list)
	}
	if len(all[0].Labels) > mostLabels {
		a.note("--label shows any of the other labels")
	}
	if !asked {
		a.note("--column shows any column in full, and --rows explains each prediction")
	}
}
