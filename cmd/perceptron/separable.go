package main

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

func (a *app) separableCommand() *cobra.Command {
	var options perceptron.SeparableOptions
	var data *open.Options
	cmd := &cobra.Command{
		Use:   "separable DATA... --target COLUMN",
		Short: "Prove whether a hyperplane parts two classes",
		Long: `Prove whether a hyperplane parts two classes, and so whether a perceptron converges.

If one does, this prints the one with the largest margin, and Novikoff's bound on
the perceptron's updates. If none does, it prints a point that is a weighted mean
of each class's rows. Either proof is checked in exact arithmetic first.`,
		Example: `  perceptron separable and.csv --target y
  perceptron separable iris.csv --target species --positive setosa`,
		Args: arguments("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.separable(cmd.Context(), *data, options, args) },
	}
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVarP(&options.Target, "target", "t", "", "the `COLUMN` of classes, by name or number from 1")
		f.StringVar(&options.Positive, "positive", "", "the `LABEL` to part from the rest (default: the second of two)")
		f.StringSliceVar(&options.Ignore, "ignore", nil, "`COLUMNS` that must not be inputs, separated by commas")
	})
	completeWithColumns(cmd, 0, "target", "ignore")
	data = addDataFlags(cmd)
	return cmd
}

type separationJSON struct {
	Verdict  linear.Verdict `json:"verdict"`
	Rows     int            `json:"rows"`
	Positive string         `json:"positive"`
	*hyperplaneJSON
	Certificate []shareJSON       `json:"certificate,omitempty"`
	Notes       []perceptron.Note `json:"notes,omitempty"`
}

type hyperplaneJSON struct {
	Features    []string  `json:"features"`
	Weights     []float64 `json:"weights"`
	Bias        float64   `json:"bias"`
	Radius      float64   `json:"radius"`
	Margin      float64   `json:"margin"`
	MarginLimit float64   `json:"margin_limit"`
	Bound       *float64  `json:"bound"` // null if it overflows
}

type shareJSON struct {
	Row    int     `json:"row"`
	Weight float64 `json:"weight"`
}

func (a *app) separable(ctx context.Context, data open.Options, options perceptron.SeparableOptions, names []string) error {
	t, err := a.readTable(ctx, data, names...)
	if err != nil {
		return err
	}
	if options.Target == "" && t.Target() == "" {
		return usageErrorf("name the column of classes with --target; there are %s", console.List(columnNames(t), 20))
	}
	s, err := perceptron.Separable(ctx, t, options)
	if err != nil {
		return err
	}
	a.showNotes(s.Notes...)
	result := separationJSON{Verdict: s.Verdict, Rows: s.Rows, Positive: s.Positive, Notes: s.Notes}
	if s.Verdict == linear.Separable {
		result.hyperplaneJSON = &hyperplaneJSON{s.Features, s.Weights, s.Bias, s.Radius, s.Margin, min(s.MarginLimit, s.Radius), nil}
		if !math.IsInf(s.Bound, 0) {
			result.Bound = &s.Bound
		}
	}
	for _, share := range s.Certificate {
		result.Certificate = append(result.Certificate, shareJSON{share.Row + 1, share.Weight})
	}
	return a.result(result, func() {
		switch s.Verdict {
		case linear.Separable:
			a.showHyperplane(s)
		case linear.NotSeparable:
			a.showCertificate(s, t)
		default:
			a.out.Sayf("%s: the classes come closer than float64 can settle. Neither a hyperplane nor a common point passed its check.",
				console.Bold("Undecided"))
		}
	})
}

func exactly(v float64) string { return strconv.FormatFloat(v+0, 'g', -1, 64) }

func (a *app) showHyperplane(s *perceptron.Separation) {
	a.out.Sayf("%s: on all %s, w·x + b > 0 where %s is %s, and < 0 elsewhere.\n",
		console.Bold("Separable"), console.Counted(s.Rows, "row"), s.Target, s.Positive)
	a.showWeights(s.Features, []string{"weight"}, perceptron.Layer{Weights: [][]float64{s.Weights}, Biases: []float64{s.Bias}}, exactly)
	shortfall := "no margin is larger by more than 0.1%"
	if s.MarginLimit > 1.001*s.Margin {
		shortfall = "a larger one may exist, up to " + digits(s.MarginLimit)
	}
	a.out.Printf("\n")
	a.out.Table(console.Table{Align: "lr", Rows: [][]string{
		{"radius R", digits(s.Radius), "the largest |(x, 1)|"},
		{"margin γ", digits(s.Margin), "with |(w, b)| = 1; " + shortfall},
		{"bound (R/γ)²", digits(s.Bound), "from zero, the perceptron makes no more updates than this"},
	}})
}

// mostShares is how many rows of a certificate are listed for a person.
const mostShares = 60

func (a *app) showCertificate(s *perceptron.Separation, t *table.Table) {
	a.out.Sayf("%s: with these weights, the mean of the rows where %s is %s equals the mean of the others. "+
		"No hyperplane has that point on both of its sides.\n", console.Bold("Not separable"), s.Target, s.Positive)
	target, _ := t.Find(s.Target) // Separable has found it
	list := console.Table{Header: []string{"row", s.Target, "weight"}, Align: "r"}
	for _, share := range s.Certificate[:min(len(s.Certificate), mostShares)] {
		list.Add(fmt.Sprint(share.Row+1), target.Text(share.Row), exactly(share.Weight))
	}
	a.out.Table(list)
	if rest := len(s.Certificate) - mostShares; rest > 0 {
		a.out.Printf("  and %s; --json lists all\n", console.Counted(rest, "more row"))
	}
	a.out.Sayf("\nA perceptron never converges here. --model pocket keeps its best weights, and --model mlp can bend the boundary.")
}
