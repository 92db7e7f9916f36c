package train

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

// CrossValidation holds the scores and predictions of each fold's held rows.
type CrossValidation struct {
	Rows        int
	Heads       []model.Head // for their names, tasks and labels
	Folds       [][]score.Result
	Predictions []*table.Column
	Notes       []Note
}

// CrossValidate trains a model for each fold, as Run would on a table without that fold.
func CrossValidate(ctx context.Context, t *table.Table, options Options, folds int) (*CrossValidation, error) {
	began := time.Now()
	d, err := NewData(t, options.Roles)
	if err != nil {
		return nil, err
	}
	rule := d.Rule
	rule.Seed = options.Seed
	splits, err := rule.Folds(d.Rows, folds)
	if err != nil {
		return nil, err
	}
	cv := &CrossValidation{Rows: len(d.Rows), Heads: d.Heads}
	predictions := newOutOfFold(d)
	for i, s := range splits {
		result, err := d.Fit(ctx, s.Train, forFold(options, i, len(splits), time.Since(began)))
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, fmt.Errorf("fold %d: %w", i+1, err)
		}
		scores, answers, err := d.Score(result.Model, s.Held, options.Threads)
		if err != nil {
			return nil, fmt.Errorf("fold %d: %w", i+1, err)
		}
		cv.Folds = append(cv.Folds, scores)
		predictions.add(result.Model.Heads, s.Held, answers)
		for _, note := range result.Job.Notes {
			if !slices.Contains(cv.Notes, note) {
				cv.Notes = append(cv.Notes, note)
			}
		}
	}
	cv.Predictions = predictions.answers.Columns(predictions.heads, nil, predictions.madeBy)
	return cv, nil
}

// forFold gives a fold its part of the progress and of the time that is left.
func forFold(options Options, fold, folds int, spent time.Duration) Options {
	if options.TimeLimit > 0 {
		options.TimeLimit = max((options.TimeLimit-spent)/time.Duration(folds-fold), 1)
	}
	if fold > 0 {
		options.Start = nil
	}
	if report := options.Progress; report != nil {
		options.Progress = func(p fit.Progress) {
			p.Done = (float64(fold) + p.Done) / float64(folds)
			report(p)
		}
	}
	return options
}

// outOfFold gathers the folds' answers in the table's order.
type outOfFold struct {
	heads   []model.Head
	answers model.Answers
	madeBy  [][]model.Head // by row, since each fold has its own thresholds
}

func newOutOfFold(d *Data) *outOfFold {
	rows := d.Table.Rows()
	return &outOfFold{
		answers: model.Answers{Values: slices.Repeat([]float64{math.NaN()}, rows*model.Width(d.Heads))},
		madeBy:  make([][]model.Head, rows),
	}
}

func (o *outOfFold) add(heads []model.Head, rows []int32, answers *model.Answers) {
	o.heads = heads
	width := model.Width(heads)
	for i, row := range rows {
		o.madeBy[row] = heads
		copy(o.answers.Values[int(row)*width:], answers.Values[i*width:][:width])
	}
}
