// Package explain says how a model uses the columns of its table: which of them matter, how the prediction moves with
// each, and what each added to one row's prediction.
//
// All three describe the model, not the world: a column that the model leans on need not cause anything.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

// Options are the settings of an [Explainer]. The zero value works.
type Options struct {
	// Target is the one to explain. The default is the model's first.
	Target string
	// Label is the class whose probability is explained. The default is a binary target's positive label; with more
	// labels, it is each row's likeliest for contributions, and all of them for dependence.
	Label string
	// Metric is what importance is measured in, from [perceptron.MetricNames]. The default is the model's own loss:
	// log_loss for probabilities, error_rate for other classes, and usually rmse for numbers.
	Metric string
	// Repeats is how often importance shuffles each column; 0 means 5.
	Repeats int
	// Sample is the most rows that importance and dependence draw from a table. With 0, importance takes 2,000, or
	// fewer if there are over 100 columns, and dependence takes 300.
	Sample int
	// Seed chooses the sample and the shuffles.
	Seed uint64
	// Threads is the most cores to use; 0 means all. The results do not depend on it.
	Threads int
}

// An Explainer explains one target of a model. Any number of goroutines may use it at once.
type Explainer struct {
	model   *model.Model
	options Options
	fields  []table.Field
	typical []table.Cell

	head   *model.Head
	offset int // of the head's values in a row's answer
	label  int // or anyLabel
}

const (
	anyLabel    = -1
	mostRepeats = 1000
)

// New checks the options against the model. Its errors are of type [*perceptron.ConfigError].
func New(m *perceptron.Model, options Options) (*Explainer, error) {
	parts := model.Of(m)
	head, err := findHead(parts.Heads, options.Target)
	if err != nil {
		return nil, err
	}
	e := &Explainer{
		model: parts, options: options, fields: parts.Encoder.Fields(), typical: parts.Encoder.Typical(),
		head: &parts.Heads[head], offset: model.Offset(parts.Heads, head),
	}
	if e.label, err = findLabel(e.head, options.Label); err != nil {
		return nil, err
	}
	e.options.Metric, e.options.Repeats = cmp.Or(options.Metric, score.MainMetric(e.head)), cmp.Or(options.Repeats, 5)
	switch {
	case !slices.Contains(score.Names, e.options.Metric):
		return nil, wrongOption("Metric", "%q is not one of %s", options.Metric, strings.Join(score.Names, ", "))
	case e.options.Repeats < 2 || e.options.Repeats > mostRepeats:
		return nil, wrongOption("Repeats", "it must be from 2 to %d, not %d", mostRepeats, options.Repeats)
	case options.Sample < 0 || options.Sample == 1:
		return nil, wrongOption("Sample", "it must be 2 or more, not %d", options.Sample)
	}
	return e, nil
}

func wrongOption(field, format string, args ...any) error {
	return &perceptron.ConfigError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

func findHead(heads []model.Head, name string) (int, error) {
	var names []string
	for i := range heads {
		names = append(names, heads[i].Target.Name)
	}
	if name == "" {
		return 0, nil
	} else if i := indexOfName(names, name); i >= 0 {
		return i, nil
	}
	return 0, wrongOption("Target", "the model predicts %s, not %q", quoteSome(names), name)
}

func findLabel(head *model.Head, name string) (int, error) {
	switch label := head.Find(name); {
	case name == "" && (head.Task == model.Binary || head.Task == model.Regression):
		return head.Positive, nil
	case name == "":
		return anyLabel, nil
	case head.Task == model.Regression:
		return 0, wrongOption("Label", "%q is a number, and has no labels", head.Target.Name)
	case label < 0:
		return 0, wrongOption("Label", "the labels are %s, not %q", quoteSome(head.Labels), name)
	default:
		return label, nil
	}
}

// indexOfName prefers the exact name to one in another letter case.
func indexOfName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(own string) bool { return table.Key(own) == table.Key(name) })
}

func quoteSome(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}

func (e *Explainer) answer(dst []float64, cells encode.Cells) error {
	return e.model.AnswerCells(model.Answers{Values: dst}, cells, nil)
}

// own returns the explained target's part of one row of answers.
func (e *Explainer) own(answers []float64, row int) []float64 {
	return answers[row*e.model.Width()+e.offset:][:e.head.Width()]
}

// each runs jobs side by side, until one fails or ctx ends. It returns the error of the earliest job that failed.
func (e *Explainer) each(ctx context.Context, jobs int, do func(job int) error) error {
	var (
		lock    sync.Mutex
		failed  = jobs
		failure error
	)
	parallel.Each(parallel.Threads(e.options.Threads), jobs, func(_, job int) {
		lock.Lock()
		skip := job > failed || ctx.Err() != nil
		lock.Unlock()
		if skip {
			return
		}
		if err := do(job); err != nil {
			lock.Lock()
			defer lock.Unlock()
			if job < failed {
				failed, failure = job, err
			}
		}
	})
	return cmp.Or(failure, ctx.Err())
}
