package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

// Options are the settings of a training. All but Method may be zero.
type Options struct {
	Roles
	Method Method

	Loss     graph.LossKind // of regression targets
	Quantile float64
	Balance  bool
	// Metric, one of ThresholdMetrics, is what the decision thresholds are chosen for.
	Metric string

	ValidationTable *table.Table
	Test            float64 // the share of the rows that Run keeps for a final score

	Seed      uint64
	Threads   int
	TimeLimit time.Duration
	// Start is called before the scorer learns.
	Start    func(*Job)
	Progress func(fit.Progress)

	// The rest is for networks.
	Memory        int64 // the budget of a stream
	Checkpoint    Checkpoint
	Cluster       *cluster.Group
	SpreadMembers bool
	// Settings names and spells the settings that a checkpoint or another rank must share.
	Settings func(fit.Recipe) map[string]string
}

// sharing is the group over which the rows are divided, or nil if they are not.
func (o *Options) sharing() *cluster.Group {
	if o.SpreadMembers {
		return nil
	}
	return o.Cluster
}

// A Method is a way to learn a scorer.
type Method interface {
	// Plan says how to prepare that many rows.
	Plan(rows int) (Plan, error)
	// Learn returns what it has so far, with the reason fit.Interrupted, if the context ends late enough.
	Learn(ctx context.Context, job *Job) (*Learned, error)
}

// An adjustable Method can change its settings to fit a time limit.
type adjustable interface {
	within(ctx context.Context, job *Job, began time.Time) (*Network, error)
}

// A Plan is what a Method needs of the rows.
type Plan struct {
	Encoding encode.Options
	// Members is the number of splits, each of which holds out the share Validation.
	Members    int
	Validation float64
	// Optional lets a table that cannot spare validation rows go without.
	Optional bool
}

// Learned is a scorer, with how it came about.
type Learned struct {
	Scorer model.Scorer
	// HeldOut holds, for each of the job's splits, the outputs on its held rows of what learned from its other rows.
	HeldOut [][]float64
	// Scores is set if the outputs are no logits. The model then has no probabilities.
	Scores bool
	// Calibrated is set if the outputs need no temperature.
	Calibrated bool
	// Baseline, if set, fits the model's linear baseline. It runs beside the calibration.
	Baseline func() (*model.Network, error)

	History    []fit.Epoch
	Epochs     int
	StopReason string
	// Details is the method's own: a Network's is its fit.Recipe.
	Details any
}

// Result is a trained model.
type Result struct {
	*Learned
	Model *model.Model
	Job   *Job
	// Validation and Test hold a result for each target, or are nil.
	Validation, Test []score.Result
}

// Run trains a model on a table.
func Run(ctx context.Context, t *table.Table, options Options) (*Result, error) {
	d, err := NewData(t, options.Roles)
	if err != nil {
		return nil, err
	}
	rows, test, err := d.SetAside(options.Test, options.Seed)
	if err != nil {
		return nil, err
	}
	result, err := d.Fit(ctx, rows, options)
	if err != nil || test == nil {
		return result, err
	}
	result.Test, _, err = d.Score(result.Model, test, options.Threads)
	return result, err
}

// SetAside divides the usable rows into those to learn from and a share to test on.
func (d *Data) SetAside(share float64, seed uint64) (rows, test []int32, err error) {
	if share == 0 {
		return d.Rows, nil, nil
	}
	rule := d.Rule
	rule.Seed = seed
	splits, err := rule.Shares(d.Rows, share, 1)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot keep rows for a test: %w", err)
	}
	return splits[0].Train, splits[0].Held, nil
}

// Fit trains a model on some of the usable rows, and looks at no other.
func (d *Data) Fit(ctx context.Context, rows []int32, options Options) (*Result, error) {
	began := time.Now()
	if err := errors.Join(ctx.Err(), d.check(options)); err != nil {
		return nil, err
	}
	job, err := d.prepare(rows, options)
	if err != nil {
		return nil, err
	}
	if method, ok := options.Method.(adjustable); ok && options.TimeLimit > 0 {
		if options.Method, err = method.within(ctx, job, began); err != nil {
			return nil, err
		}
		if job, err = job.forMethod(options.Method); err != nil {
			return nil, err
		}
	}
	if options.Start != nil {
		options.Start(job)
	}
	learned, err := options.Method.Learn(ctx, job)
	if err != nil {
		return nil, err
	}
	return job.finish(ctx, learned)
}

// Score scores a model on some of the usable rows, and also returns its answers for them.
func (d *Data) Score(m *model.Model, rows []int32, threads int) ([]score.Result, *model.Answers, error) {
	t := d.selectRows(rows)
	answers, err := m.AnswerTable(t, threads, false)
	if err != nil {
		return nil, nil, err
	}
	results := d.tally(m.Heads, rows, answers)
	if baseline := m.Baseline(); baseline != nil {
		linear, err := baseline.AnswerTable(t, threads, false)
		if err != nil {
			return nil, nil, err
		}
		for i, result := range d.tally(baseline.Heads, rows, linear) {
			results[i].Linear = result.Values
		}
	}
	return results, answers, nil
}

func (d *Data) selectRows(rows []int32) *table.Table {
	picked := make([]int, len(rows))
	for i, row := range rows {
		picked[i] = int(row)
	}
	return d.Table.Select(picked)
}

// tally scores answers, which belong to the given rows in turn.
func (d *Data) tally(heads []model.Head, rows []int32, answers *model.Answers) []score.Result {
	results := make([]score.Result, len(heads))
	for i := range heads {
		tally := score.New(&heads[i], heads[i].Positive)
		for j, row := range rows {
			tally.Add(score.Row{Actual: d.Truth[i].Row(int(row)), Answer: answers.Of(heads, j, i), Weight: d.WeightOf(row)})
		}
		results[i] = tally.Result()
		results[i].Rows = len(rows)
	}
	return results
}

// check refuses the options that do not fit the targets.
func (d *Data) check(options Options) error {
	has := func(tasks ...model.Task) bool {
		return slices.ContainsFunc(d.Heads, func(h model.Head) bool { return slices.Contains(tasks, h.Task) })
	}
	first := &d.Heads[0]
	switch {
	case options.Loss != "" && !has(model.Regression):
		return fmt.Errorf("the %s loss is for numbers, and the target %q is %s", options.Loss, first.Target.Name, first.Task)
	case options.Balance && !has(model.Binary, model.Multiclass):
		return fmt.Errorf("only classes can be balanced, and the target %q is %s", first.Target.Name, first.Task)
	case options.Metric != "" && !has(model.Binary, model.Multilabel):
		return fmt.Errorf("a threshold for %s needs a binary or multi-label target, and %q is %s", options.Metric, first.Target.Name, first.Task)
	case options.Loss == graph.Poisson:
		return d.checkCounts()
	}
	return nil
}
