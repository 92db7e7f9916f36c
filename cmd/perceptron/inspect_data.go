package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table/open"
)

type inspectDataFlags struct {
	data    *open.Options
	targets []string
}

func (f *inspectDataFlags) add(cmd *cobra.Command) {
	addFlags(cmd, "For a table", func(flags *pflag.FlagSet) {
		flags.StringArrayVarP(&f.targets, "target", "t", nil, "also show this `COLUMN`'s task, and the columns that give it away")
	})
	completeWithColumns(cmd, 0, "target")
	f.data = addDataFlags(cmd)
}

type summaryJSON struct {
	Dialect string `json:"dialect"`
	*perceptron.Summary
}

func (a *app) inspectData(ctx context.Context, flags *inspectDataFlags, names []string) error {
	t, err := a.readTable(ctx, *flags.data, names...)
	if err != nil {
		return err
	}
	if flags.targets == nil && t.Target() != "" {
		flags.targets = []string{t.Target()}
	}
	summary, err := interruptible(ctx, func() (*perceptron.Summary, error) { return perceptron.Summarize(t, flags.targets...) })
	if err != nil {
		return err
	}
	a.showNotes(summary.Notes...)
	var notes []perceptron.Note
	for _, note := range t.Notes() {
		notes = append(notes, perceptron.Note{Message: note})
	}
	summary.Notes = append(notes, summary.Notes...)
	return a.result(summaryJSON{t.Dialect(), summary}, func() { a.showSummary(summary) })
}

const (
	mostBars = 10
	// A terminal narrower than this shows how a column is used only where it is not an input.
	widthForUses = 110
)

func (a *app) showSummary(s *perceptron.Summary) {
	list := console.Table{Header: []string{"column", "type", "missing", "distinct", "values", "histogram", "use"}, Align: "llrrlll"}
	var leftOut []string
	for _, c := range s.Columns {
		missing, use := "", describeUse(c.Column)
		if c.Missing > 0 {
			missing = console.Count(c.Missing)
		}
		if width := a.out.Width(); width > 0 && width < widthForUses {
			if use = ""; c.LeftOut != "" {
				leftOut = append(leftOut, c.Name+" ("+c.LeftOut+")")
			}
		}
		list.Add(console.Shorten(c.Name, 60), c.Type.String(), missing, console.Count(c.Distinct),
			describeValues(c.Column), console.Histogram(c.Histogram[:min(len(c.Histogram), mostBars)]), use)
	}
	a.log.Printf("\n")
	a.out.Printf("%s, %s:\n", console.Counted(s.Rows, "row"), console.Counted(len(s.Columns), "column"))
	a.out.Table(list.WithoutEmptyColumns())
	if leftOut != nil {
		a.out.Printf("\n")
		a.out.Sayf("Training leaves out %s.", console.List(leftOut, len(leftOut)))
	}
	for _, target := range s.Targets {
		a.out.Printf("\n")
		a.out.Sayf("Predicting %s is %s.", console.Bold(target.Name), describeTask(target))
	}
}
