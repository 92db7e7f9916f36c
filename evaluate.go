package perceptron

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// EvaluateOptions are the settings of an evaluation.
type EvaluateOptions struct {
	// Weight is a column that says how much each row counts.
	Weight string
	// By is a column for each of whose values the rows are also scored apart.
	By string
	// Positive overrides the model's positive label.
	Positive string
	// Interval, such as 0.9, adds the coverage and mean width of those intervals.
	Interval float64
	// Threads is the most cores to use; 0 means all.
	Threads int
}

// keep lists the columns that the options name.
func (o EvaluateOptions) keep() []string {
	return slices.Compact(slices.DeleteFunc([]string{o.Weight, o.By}, func(name string) bool { return name == "" }))
}

// column finds one of the options' columns, which a table that was read with EvaluationReadOptions has among its kept ones.
func (o EvaluateOptions) column(t *table.Table, name string) (*table.Column, error) {
	if _, err := strconv.Atoi(name); err == nil {
		// A column's number refers to the file, of which such a table has only some columns.
		if len(t.Kept()) == len(o.keep()) {
			return t.Kept()[slices.Index(o.keep(), name)], nil
		}
	} else if kept, err := table.New(t.Kept()...); err == nil {
		if c, err := kept.Find(name); err == nil {
			return c, nil
		}
	}
	return t.Find(name)
}

// EvaluationReadOptions is [Model.ReadOptions] for an evaluation, which also needs the targets and its own columns.
func (m *Model) EvaluationReadOptions(options table.Options, evaluation EvaluateOptions) table.Options {
	parts := model.Of(m)
	options.Fields, options.Omitted = slices.Concat(parts.Encoder.Fields(), targetFields(parts.Heads)), nil
	options.Keep = evaluation.keep()
	return options
}

// Evaluate scores the model on a table that has its targets. Rows without a target are left out.
func (m *Model) Evaluate(t *table.Table, options EvaluateOptions) (*Evaluation, error) {
	e, err := newEvaluator(model.Of(m), options)
	if err == nil {
		err = e.add(t)
	}
	if err != nil {
		return nil, err
	}
	return e.result()
}

// EvaluateStream is [Model.Evaluate] for the chunks of src. Its memory does not grow with the rows.
func (m *Model) EvaluateStream(ctx context.Context, src *table.Reader, options EvaluateOptions) (*Evaluation, error) {
	e, err := newEvaluator(model.Of(m), options)
	if err == nil {
		err = eachChunk(ctx, src, e.add)
	}
	if err != nil {
		return nil, err
	}
	return e.result()
}

// mostGroups refuses an identifier as the column to group by, and bounds the memory of the groups' confusion matrices.
func mostGroups(heads []model.Head) int {
	width := model.Width(heads)
	return min(max((1<<24)/(width*width), 4), 1000)
}

type evaluator struct {
	model, baseline *model.Model
	options         EvaluateOptions
	positives       []int
	reaches         []float64

	all    *score.Sheet
	groups map[string]*group // by table.Key

	surprises        surprises
	weightless       int
	missing, unknown []int // rows, by target
}

type group struct {
	name string
	*score.Sheet
}

func newEvaluator(m *model.Model, options EvaluateOptions) (*evaluator, error) {
	e := &evaluator{
		model: m, baseline: m.Baseline(), options: options, positives: ownPositives(m.Heads), groups: map[string]*group{},
		missing: make([]int, len(m.Heads)), unknown: make([]int, len(m.Heads)),
	}
	found := options.Positive == ""
	for i := range m.Heads {
		if label := m.Heads[i].Find(options.Positive); label >= 0 && m.Heads[i].Task == model.Binary {
			e.positives[i], found = label, true
		}
	}
	if !found {
		return nil, fmt.Errorf("the positive label %q is not a label of a binary target", options.Positive)
	}
	var err error
	e.reaches, err = model.Reaches(m.Heads, options.Interval)
	e.all = e.newSheet()
	return e, err
}

func (e *evaluator) newSheet() *score.Sheet {
	return score.NewSheet(e.model, e.baseline, e.positives, e.reaches)
}

func (e *evaluator) add(t *table.Table) error {
	weights, err := e.weights(t)
	if err != nil {
		return err
	}
	groups, err := e.groupsOf(t)
	if err != nil {
		return err
	}
	chunk, err := score.NewChunk(e.model, e.baseline, t, e.options.Threads, e.reaches != nil)
	if err != nil {
		return err
	}
	e.surprises.add(chunk.Answers.Notes)
	for row := range t.Rows() {
		weight := 1.0
		if weights != nil {
			weight = weights[row]
		}
		if !(weight > 0) {
			e.weightless++
			continue
		}
		e.all.Add(chunk, row, weight)
		if groups != nil {
			groups[row].Add(chunk, row, weight)
		}
		for i, truth := range chunk.Truth {
			if truth.Missing(row) {
				e.missing[i]++
			} else if truth.Unknown(row) {
				e.unknown[i]++
			}
		}
	}
	return nil
}

func (e *evaluator) weights(t *table.Table) ([]float64, error) {
	if e.options.Weight == "" {
		return nil, nil
	}
	c, err := e.options.column(t, e.options.Weight)
	if err == nil && c.Type() == table.Text {
		c, err = c.As(table.Field{Name: c.Name(), Type: table.Number})
	}
	if err != nil {
		return nil, fmt.Errorf("the weight: %w", err)
	}
	return train.ReadWeights(t, c)
}

// groupsOf returns each row's group, or nil.
func (e *evaluator) groupsOf(t *table.Table) ([]*group, error) {
	if e.options.By == "" {
		return nil, nil
	}
	c, err := e.options.column(t, e.options.By)
	if err != nil {
		return nil, fmt.Errorf("the column to group by: %w", err)
	}
	groups, byText := make([]*group, t.Rows()), map[string]*group{}
	for row := range groups {
		text := ""
		if !c.Missing(row) {
			text = strings.TrimSpace(c.Text(row))
		}
		if byText[text] == nil {
			key := table.Key(text)
			if e.groups[key] == nil {
				if most := mostGroups(e.model.Heads); len(e.groups) == most {
					return nil, fmt.Errorf("column %q has more than %d values, too many to score each", c.Name(), most)
				}
				e.groups[key] = &group{text, e.newSheet()}
			}
			byText[text] = e.groups[key]
		}
		groups[row] = byText[text]
	}
	return groups, nil
}

func (e *evaluator) result() (*Evaluation, error) {
	if e.all.Rows == 0 && e.weightless > 0 {
		return nil, errors.New("no row has both a target and a weight above 0")
	} else if e.all.Rows == 0 {
		return nil, score.ErrNoRows
	}
	heads := e.model.Heads
	result := &Evaluation{Rows: e.all.Rows, Targets: newScores(heads, e.positives, e.all.Results()), Notes: e.notes()}
	for _, g := range e.groups {
		if g.Rows > 0 {
			result.Groups = append(result.Groups, Group{g.name, g.Rows, newScores(heads, e.positives, g.Results())})
		}
	}
	slices.SortFunc(result.Groups, func(a, b Group) int { return cmp.Or(b.Rows-a.Rows, cmp.Compare(a.Name, b.Name)) })
	return result, nil
}

func (e *evaluator) notes() []Note {
	notes := []Note{{Column: e.options.Weight, Rows: e.weightless, Message: train.MissingWeight}}
	for i := range e.model.Heads {
		name, unknown := e.model.Heads[i].Target.Name, "a class that the model does not know counts as an error, and is left out of log loss and AUC"
		if e.model.Heads[i].Task == model.Multilabel {
			unknown = "a label that the model does not know is ignored"
		}
		notes = append(notes,
			Note{Column: name, Rows: e.missing[i], Message: train.MissingTarget},
			Note{Column: name, Rows: e.unknown[i], Message: unknown})
	}
	notes = slices.DeleteFunc(append(notes, e.surprises.notes()...), func(n Note) bool { return n.Rows == 0 })
	if len(notes) == 0 {
		return nil
	}
	return notes
}
