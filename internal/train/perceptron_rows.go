package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/calibrate"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
)

// tableRows are some rows of a table, as package linear takes them.
type tableRows struct {
	list    []linear.Row
	table   *table.Table
	numbers []int32 // in the table
	encoder *encode.Encoder
}

// encodeLinear leaves the classes and weights to the caller.
func encodeLinear(encoder *encode.Encoder, t *table.Table, rows []int32, notes *encode.Notes) (*tableRows, error) {
	typed, err := t.As(encoder.Fields())
	if err != nil {
		return nil, err
	}
	if err := checkFinite(typed, typed.Columns(), rows); err != nil {
		return nil, err
	}
	binding, err := encoder.BindTable(typed)
	if err != nil {
		return nil, err
	}
	r := &tableRows{list: make([]linear.Row, 0, len(rows)), table: t, numbers: rows, encoder: encoder}
	for block := range slices.Chunk(rows, 512) {
		var encoded encode.Rows64 // the vectors keep one of these two
		var room linear.Vector
		binding.EncodeRows64(&encoded, block, notes)
		for i := range block {
			r.list = append(r.list, linear.Row{X: model.Vector(&room, &encoded, encoder.Layout(), i)})
		}
	}
	return r, nil
}

// checkFinite refuses an infinity, which a network would take for a missing value: the theorems hold for the rows as they are.
func checkFinite(t *table.Table, columns []*table.Column, rows []int32) error {
	for _, c := range columns {
		if c.Type() != table.Number {
			continue
		}
		for _, row := range rows {
			if v := c.Numbers()[row]; math.IsInf(v, 0) {
				return fmt.Errorf("%s: column %q has the value %v, and a perceptron's features must be finite; correct it, or empty the cell",
					t.Where(int(row)), c.Name(), v)
			}
		}
	}
	return nil
}

// linearRows encodes rows of d. With flip, the first of two labels is class 1.
func (j *Job) linearRows(d *Data, rows []int32, flip bool) (*tableRows, error) {
	var notes encode.Notes
	r, err := encodeLinear(j.Encoder, d.Table, rows, &notes)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		r.list[i].Class, r.list[i].Weight = flipped(int(d.class(0, row)), flip), d.WeightOf(row)
	}
	if d.stream == nil && slices.Equal(rows, j.Trained) {
		j.noteSurprises(&notes)
	}
	return r, nil
}

func flipped(class int, flip bool) int {
	if flip {
		return 1 - class
	}
	return class
}

func (j *Job) noteSurprises(notes *encode.Notes) {
	for _, n := range notes.List() {
		j.Notes = append(j.Notes, Note{Column: n.Column, Rows: n.Count, Message: n.What()})
	}
}

func (r *tableRows) rows() int { return len(r.list) }

func (r *tableRows) where(i int) string { return r.table.Where(int(r.numbers[i])) }

func (r *tableRows) fit(ctx context.Context, learner *linear.Learner, options linear.FitOptions, _ func()) (linear.Result, error) {
	result, err := learner.Fit(ctx, r.list, options)
	return result, explainInput(err, r.encoder, r.where)
}

// explainInput puts package linear's complaint about a row in the terms of the table.
func explainInput(err error, encoder *encode.Encoder, where func(row int) string) error {
	bad, ok := errors.AsType[*linear.InputError](err)
	if !ok {
		return err
	}
	place := where(max(bad.Row, 0))
	for _, feature := range encoder.Features() {
		if feature.Index == bad.Feature {
			place += fmt.Sprintf(": column %q", feature.Column)
		}
	}
	return fmt.Errorf("%s: %s", place, bad.Problem)
}

// sortedByClass reports whether neighbours differ in class far more seldom than chance would have it.
func (r *tableRows) sortedByClass() bool {
	counts, changes, n := map[int]float64{}, 0.0, float64(len(r.list))
	for i, row := range r.list {
		if counts[row.Class]++; i > 0 && row.Class != r.list[i-1].Class {
			changes++
		}
	}
	byChance := n
	for _, count := range counts {
		byChance -= count * count / n
	}
	return byChance >= 20 && changes < byChance/10
}

// errorRate returns the share of the rows' weight that the model gets wrong.
func (r *tableRows) errorRate(m *linear.Model) float64 {
	var wrong, total float64
	for _, row := range r.list {
		if p, err := m.Predict(row.X); err != nil || p.Class != row.Class {
			wrong += row.Weight
		}
		total += row.Weight
	}
	return wrong / total
}

// temperature corrects the scorer's own by the rows' outputs, as far as their number warrants.
func (r *tableRows) temperature(outputs []float64, scorer *model.Linear) float64 {
	own, logits := scorer.Temperature(), make([]float64, len(outputs))
	for i, output := range outputs {
		logits[i] = min(max(output/own, -1e6), 1e6)
	}
	classes, weights := make([]int32, len(r.list)), make([]float64, len(r.list))
	for i, row := range r.list {
		classes[i], weights[i] = int32(scorer.Class(row.Class)), row.Weight
	}
	return min(own*calibrate.Temperature(logits, scorer.Width(), classes, weights), math.MaxFloat64)
}
