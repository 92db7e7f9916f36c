package perceptron

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// PredictOptions are the settings for predicting many rows.
type PredictOptions struct {
	// Interval, such as 0.9, adds the columns lower and upper for each regression target.
	Interval float64
	// Threads is the most cores to use; 0 means all. The answers do not depend on it.
	Threads int
}

// Predictions are a model's answers for the rows of a table, in their order.
type Predictions struct {
	heads   []model.Head
	answers *model.Answers
	table   *table.Table
}

// Len returns the number of rows.
func (p *Predictions) Len() int { return p.table.Rows() }

// Row returns the prediction for one row, counted from 0. Its notes are among [Predictions.Notes].
func (p *Predictions) Row(i int) Prediction { return newPrediction(p.heads, p.answers, i) }

// Notes counts the values that training did not prepare the model for.
func (p *Predictions) Notes() []Note { return surprises(p.answers.Notes).notes() }

// Table returns the predictions as columns: the input's [table.Table.Kept] ones, "prediction",
// "probability_<label>" for each label, and "lower" and "upper" if an interval was asked for.
// With several targets, each name starts with "<target>_".
func (p *Predictions) Table() *table.Table { return p.table }

// ReadOptions returns options that read a file for prediction: only the model's columns, as the types
// that they had in training. Other tables work too, but are slower to read.
func (m *Model) ReadOptions(options table.Options) table.Options {
	parts := model.Of(m)
	options.Fields, options.Omitted = slices.Clone(parts.Encoder.Fields()), targetFields(parts.Heads)
	return options
}

func targetFields(heads []model.Head) (fields []table.Field) {
	for i := range heads {
		fields = append(fields, heads[i].Target)
	}
	return fields
}

// PredictTable answers for every row of a table. Columns are found by name, and others are ignored.
func (m *Model) PredictTable(t *table.Table, options PredictOptions) (*Predictions, error) {
	return predictTable(model.Of(m), t, options, true)
}

func predictTable(m *model.Model, t *table.Table, options PredictOptions, spreads bool) (*Predictions, error) {
	reaches, err := model.Reaches(m.Heads, options.Interval)
	if err != nil {
		return nil, err
	}
	answers, err := m.AnswerTable(t, options.Threads, spreads)
	if err != nil {
		return nil, err
	}
	output, err := outputTable(t.Kept(), answers.Columns(m.Heads, reaches, nil))
	if err != nil {
		return nil, err
	}
	return &Predictions{m.Heads, answers, output}, nil
}

func outputTable(kept, answers []*table.Column) (*table.Table, error) {
	t, err := table.New(slices.Concat(kept, answers)...)
	if err != nil {
		return nil, fmt.Errorf("cannot name the columns of the predictions: %w", err)
	}
	return t, nil
}

// PredictStream writes [Predictions.Table] for each chunk of src to dst, in memory that does not grow with
// the rows. It does not close dst.
func (m *Model) PredictStream(ctx context.Context, dst table.Writer, src *table.Reader, options PredictOptions) ([]Note, error) {
	var all surprises
	err := eachChunk(ctx, src, func(chunk *table.Table) error {
		p, err := predictTable(model.Of(m), chunk, options, options.Interval != 0)
		if err != nil {
			return err
		}
		all.add(p.answers.Notes)
		return dst.Write(p.table)
	})
	return all.notes(), err
}

// eachChunk calls do at least once: for a file with only a header, on a table of no rows.
func eachChunk(ctx context.Context, src *table.Reader, do func(*table.Table) error) error {
	for first := true; ctx.Err() == nil; first = false {
		chunk, err := src.Next()
		if errors.Is(err, io.EOF) {
			if !first {
				return nil
			}
			chunk, err = src.ReadAll()
		}
		if err == nil {
			err = do(chunk)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
