package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table/open"
)

type evaluateFlags struct {
	options      perceptron.EvaluateOptions
	data         *open.Options
	requirements []perceptron.Requirement
}

func (a *app) evaluateCommand() *cobra.Command {
	var flags evaluateFlags
	cmd := &cobra.Command{
		Use:   "evaluate MODEL DATA...",
		Short: "Score a model on rows whose answers are known",
		Long: `Score a model on rows whose answers are known, beside a linear model and beside
always guessing the same. Use rows that it was not trained on.`,
		Example: `  perceptron evaluate model.safetensors held-out.csv
  perceptron evaluate model.safetensors held-out.csv --by region
  perceptron evaluate model.safetensors held-out.csv --require 'auc>=0.9'`,
		Args: arguments("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.evaluate(cmd.Context(), &flags, args) },
	}
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		o := &flags.options
		f.StringVar(&o.By, "by", "", "also score each group of rows that are equal in this `COLUMN`")
		f.Func("require", "exit with status 1 unless a `BOUND` such as 'auc>=0.9' holds; repeatable", flags.require)
		f.StringVar(&o.Weight, "weight", "", "a `COLUMN` that says how much each row counts")
		f.StringVar(&o.Positive, "positive", "", "the `LABEL` that precision and recall refer to (default: the model's)")
		f.Var(level(&o.Interval), "interval", "add the coverage and width of the intervals for this `SHARE`, such as 0.9")
	})
	completeWithColumns(cmd, 1, "by", "weight")
	flags.data = addDataFlags(cmd)
	return cmd
}

func (f *evaluateFlags) require(text string) error {
	requirement, err := perceptron.ParseRequirement(text)
	f.requirements = append(f.requirements, requirement)
	return err
}

func (a *app) evaluate(ctx context.Context, flags *evaluateFlags, args []string) error {
	model, err := loadModel(args[0])
	if err != nil {
		return err
	}
	options := *flags.data
	flags.options.Threads = a.threads
	options.Options = model.EvaluationReadOptions(options.Options, flags.options)
	reader, err := a.openTable(ctx, options, args[1:]...)
	if err != nil {
		return err
	}
	defer reader.Close()
	evaluation, err := model.EvaluateStream(ctx, reader, flags.options)
	if err != nil {
		return err
	}
	a.note(reader.Notes()...)
	a.showNotes(evaluation.Notes...)
	failures := []error{a.result(evaluationJSON(evaluation), func() { a.showEvaluation(evaluation, flags.options.By) })}
	for _, requirement := range flags.requirements {
		err := requirement.Check(evaluation)
		if failures = append(failures, err); err == nil {
			a.log.Printf("%s is met.\n", requirement)
		}
	}
	return errors.Join(failures...)
}

func (a *app) showEvaluation(e *perceptron.Evaluation, by string) {
	for i, score := range e.Targets {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.out.Printf("%s on %s", console.Bold(score.Target), console.Counted(score.Rows, "row"))
		if score.Positive != "" {
			a.out.Printf(", with %s as the positive class", score.Positive)
		}
		a.out.Printf(":\n")
		a.showMetrics(score, perceptron.MetricNames())
		a.showLabels(score)
		a.showConfusion(score)
		a.showGroups(e.Groups, i, by)
	}
}

// More classes than these are left to --json.
const (
	mostLabelsShown   = 50
	mostConfusedShown = 12
)

func (a *app) showLabels(s perceptron.Score) {
	if len(s.Labels) == 0 {
		return
	}
	names := []string{"precision", "recall", "f1"}
	list := console.Table{Header: append([]string{"class", "rows"}, names...), Align: "lrrrr"}
	if s.Task == perceptron.Multilabel {
		list.Header[0] = "label"
	}
	labels := s.Labels
	if len(labels) > mostLabelsShown {
		largest := func(a, b perceptron.LabelScore) int { return cmp.Compare(b.Support, a.Support) }
		labels = slices.SortedStableFunc(slices.Values(labels), largest)[:mostLabelsShown]
	}
	for _, label := range labels {
		row := []string{label.Label, console.Number(label.Support)}
		for _, name := range names {
			row = append(row, ownMetricCell(label.Metrics, label.Undefined, name))
		}
		list.Add(row...)
	}
	a.out.Printf("\n")
	a.out.Table(list)
	if rest := len(s.Labels) - len(labels); rest > 0 {
		a.out.Printf("  and %s rarer, which --json lists\n", console.Count(rest))
	}
}

func (a *app) showConfusion(s perceptron.Score) {
	if len(s.Confusion) > mostConfusedShown {
		a.showCommonestMistakes(s)
		return
	} else if len(s.Confusion) == 0 {
		return
	}
	matrix := console.Table{Header: []string{`actual \ predicted`}, Align: "l" + strings.Repeat("r", len(s.Labels))}
	tooLong := func(l perceptron.LabelScore) bool { return len(l.Label)+2 > 60/len(s.Labels) }
	numbered := slices.ContainsFunc(s.Labels, tooLong)
	for i, weights := range s.Confusion {
		title, row := s.Labels[i].Label, []string{s.Labels[i].Label}
		if numbered {
			title = fmt.Sprintf("(%d)", i+1)
			row[0] = title + " " + row[0]
		}
		matrix.Header = append(matrix.Header, title)
		for _, weight := range weights {
			row = append(row, console.Number(weight))
		}
		matrix.Add(row...)
	}
	a.out.Printf("\n")
	a.out.Table(matrix)
}

// showCommonestMistakes stands in for a confusion matrix that is too large to read.
func (a *app) showCommonestMistakes(s perceptron.Score) {
	var mistakes [][2]int
	for actual, weights := range s.Confusion {
		for predicted, weight := range weights {
			if actual != predicted && weight > 0 {
				mistakes = append(mistakes, [2]int{actual, predicted})
			}
		}
	}
	if mistakes == nil {
		return
	}
	weight := func(m [2]int) float64 { return s.Confusion[m[0]][m[1]] }
	slices.SortStableFunc(mistakes, func(a, b [2]int) int { return cmp.Compare(weight(b), weight(a)) })
	list := console.Table{Header: []string{"actual", "predicted", "rows"}, Align: "llr"}
	for _, m := range mistakes[:min(len(mistakes), 10)] {
		list.Add(s.Labels[m[0]].Label, s.Labels[m[1]].Label, console.Number(weight(m)))
	}
	a.out.Printf("\nThe commonest mistakes (--json has the whole confusion matrix):\n")
	a.out.Table(list)
}

func (a *app) showGroups(groups []perceptron.Group, target int, by string) {
	if len(groups) == 0 {
		return
	}
	names := []string{"error_rate", "log_loss", "auc", "precision", "recall", "rmse", "mae", "r2", "coverage"}
	list := console.Table{Header: append([]string{by, "rows"}, names...), Align: "lrrrrrrrrrr"}
	for _, group := range groups {
		score := group.Targets[target]
		row := []string{cmp.Or(group.Name, "(missing)"), console.Count(score.Rows)}
		for _, name := range names {
			row = append(row, ownMetricCell(score.Metrics, score.Undefined, name))
		}
		list.Add(row...)
	}
	a.out.Printf("\n")
	a.out.Table(list.WithoutEmptyColumns())
}
