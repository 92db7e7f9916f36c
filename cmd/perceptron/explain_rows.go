package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
)

// explainedRows takes the explanations of a few rows, beside the rows themselves.
type explainedRows func(rows *table.Table, explanations []explain.Explanation) error

func (a *app) explainRows(ctx context.Context, model *perceptron.Model, e *explain.Explainer, flags *explainFlags, args []string) error {
	if a.json && flags.output != "-" {
		return usageErrorf("--json prints to standard output; for a file, end the name after -o in .jsonl")
	}
	if err := checkTableOutput(flags.output, append([]string{flags.data.Labels}, args...)); err != nil {
		return err
	}
	options := *flags.data
	options.Keep = flags.keep
	options.Options = model.ReadOptions(options.Options)
	t, err := a.readTable(ctx, options, args[1:]...)
	if err != nil {
		return err
	}
	predictions, err := model.PredictTable(t, perceptron.PredictOptions{Threads: a.threads})
	if err != nil {
		return err
	}
	a.showNotes(predictions.Notes()...)
	if a.json {
		return writeExplanationsJSON(a.out.Data(), func(write explainedRows) error { return a.eachExplained(ctx, e, t, "", write) })
	}
	rows, err := a.writeTable(ctx, flags.output, flags.output, func(w table.Writer) error {
		return a.eachExplained(ctx, e, t, flags.output, func(rows *table.Table, explanations []explain.Explanation) error {
			contributions, err := contributionTable(model, rows.Kept(), explanations)
			if err != nil {
				return err
			}
			return w.Write(contributions)
		})
	})
	if err == nil && flags.output != "-" {
		a.log.Printf("Wrote the contributions for %s to %s\n", console.Counted(rows, "row"), console.Bold(flags.output))
	}
	return err
}

// eachExplained calls write at least once. It shows progress if the rows go to a file, and not to the screen.
func (a *app) eachExplained(ctx context.Context, e *explain.Explainer, t *table.Table, output string, write explainedRows) error {
	const step = 256
	progress := a.log
	if output == "" || output == "-" {
		progress = console.New(io.Discard)
	}
	bar := progress.Bar("explaining")
	defer bar.Close()
	for from := 0; from == 0 || from < t.Rows(); from += step {
		bar.Set(float64(from)/float64(max(t.Rows(), 1)), console.Counted(from, "row"))
		numbers := make([]int, min(step, t.Rows()-from))
		for i := range numbers {
			numbers[i] = from + i
		}
		rows := t.Select(numbers)
		explanations, err := e.Rows(ctx, rows)
		if err == nil {
			err = write(rows, explanations)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// contributionTable has a column for each of the model's, so the features of a sparse one are added up.
func contributionTable(model *perceptron.Model, kept []*table.Column, explanations []explain.Explanation) (*table.Table, error) {
	n, inputs := len(explanations), model.Columns()
	labels, values, baselines := make([]string, n), make([]float64, n), make([]float64, n)
	effects := map[string][]float64{}
	for _, c := range inputs {
		effects[c.Name] = make([]float64, n)
	}
	for i, x := range explanations {
		labels[i], values[i], baselines[i] = x.Label, x.Value, x.Baseline
		for _, c := range x.Contributions {
			effects[c.Column][i] += c.Effect
		}
	}
	columns := slices.Clone(kept)
	if n > 0 && labels[0] != "" {
		columns = append(columns, table.CategoryColumn("explained_label", labels))
	}
	columns = append(columns, table.NumberColumn("explained_value", values), table.NumberColumn("baseline", baselines))
	for _, c := range inputs {
		columns = append(columns, table.NumberColumn("contribution_"+c.Name, effects[c.Name]))
	}
	return table.New(columns...)
}

type explanationJSON struct {
	Kept map[string]string `json:"kept,omitempty"`
	explain.Explanation
}

// writeExplanationsJSON writes one object, without holding all of it in memory.
func writeExplanationsJSON(w io.Writer, each func(explainedRows) error) error {
	encoder, separator := json.NewEncoder(w), ""
	encoder.SetEscapeHTML(false)
	put := func(text string) error {
		_, err := io.WriteString(w, text)
		return err
	}
	if err := put(`{"explanations":[` + "\n"); err != nil {
		return err
	}
	err := each(func(rows *table.Table, explanations []explain.Explanation) error {
		for i, x := range explanations {
			kept := map[string]string{}
			for _, c := range rows.Kept() {
				kept[c.Name()] = c.Text(i)
			}
			if err := errors.Join(put(separator), encoder.Encode(explanationJSON{kept, x})); err != nil {
				return err
			}
			separator = ","
		}
		return nil
	})
	if err != nil {
		return err
	}
	return put("]}\n")
}
