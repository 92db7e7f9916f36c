// Package train takes a table to a model: it picks the usable rows, divides them, fits the encoder,
// runs package fit, and calibrates the heads on the rows that were held out.
package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/split"
	"github.com/perceptron/perceptron/internal/target"
	"github.com/perceptron/perceptron/table"
)

// Roles names the columns that are not plain inputs, as the user typed them.
type Roles struct {
	Targets             []string // none: the format's label column, or else the last
	Task                model.Task
	NumbersAreAmounts   bool // a number column is a regression target, whatever its values
	Positive            string
	Weight, Group, Time string
	Ignore              []string
	// From, if set, is a model whose targets, labels and encoder are kept as they are.
	From *model.Model
}

// A Note is something that the user should know of the data.
type Note struct {
	Column  string
	Rows    int
	Message string
	Warning bool
}

// Data is a table whose columns have their roles. Its slices of values are indexed by the table's rows.
type Data struct {
	Table   *table.Table
	Heads   []model.Head // with their tasks and labels, not yet fitted
	Truth   []*target.Values
	Inputs  []string
	Weight  *table.Field // nil if rows weigh the same
	Weights []float64
	Rule    split.Rule
	Rows    []int32 // the usable ones
	Notes   []Note
	From    *model.Model // as in Roles

	// If the table is only a sample of a stream, one of these is set: the family's stream, or a network's count of rows.
	stream *stream
	usable int
}

// NewData assigns the roles and finds the rows that can be learned from.
func NewData(t *table.Table, roles Roles) (*Data, error) {
	if t == nil || t.Rows() == 0 || len(t.Columns()) == 0 {
		return nil, errors.New("the table has no rows")
	}
	d := &Data{Table: t, Rows: upTo(t.Rows()), From: roles.From}
	if roles.From != nil && len(roles.Targets) == 0 {
		for _, head := range roles.From.Heads {
			roles.Targets = append(roles.Targets, head.Target.Name)
		}
	}
	columns, err := d.findColumns(roles)
	if err != nil {
		return nil, err
	}
	if err := d.readWeights(columns.weight); err != nil {
		return nil, err
	}
	if roles.From != nil {
		err = d.keepTargets(columns.targets, roles.From.Heads)
	} else {
		err = d.readTargets(columns.targets, roles)
	}
	if err != nil {
		return nil, err
	}
	d.Rule.Classes = d.strata()
	d.Rule.Groups = d.readGroups(columns.group)
	d.Rule.Times, err = d.readTimes(columns.time)
	return d, err
}

// Like reads another table's targets and weights as this one's were, for validation.
func (d *Data) Like(t *table.Table) (*Data, error) {
	other, err := d.like(t)
	for i := range other.Notes {
		other.Notes[i].Message += " of validation"
	}
	return other, err
}

// noRows is the error of a table without a usable row.
type noRows struct{ error }

func (d *Data) like(t *table.Table) (*Data, error) {
	other := &Data{Table: t, Heads: d.Heads, Rows: upTo(t.Rows())}
	if d.Weight != nil {
		if c, err := t.Find(d.Weight.Name); err == nil {
			if err := other.readWeights(c); err != nil {
				return other, err
			}
		}
	}
	return other, other.readKnownTruth()
}

// WeightOf returns a row's weight.
func (d *Data) WeightOf(row int32) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
}

// upTo returns 0, 1, ... n-1.
func upTo(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

func (d *Data) note(column string, rows int, message string) {
	d.Notes = append(d.Notes, Note{Column: column, Rows: rows, Message: message})
}

func (d *Data) leaveOut(column, message string, unusable func(row int) bool) {
	before := len(d.Rows)
	d.Rows = slices.DeleteFunc(d.Rows, func(row int32) bool { return unusable(int(row)) })
	if len(d.Rows) < before {
		d.note(column, before-len(d.Rows), message)
	}
}

// The notes on rows that cannot be used.
const (
	MissingTarget = "rows with a missing or infinite target are left out"
	MissingWeight = "rows with a missing or zero weight are left out"
)

func (d *Data) readTargets(columns []*table.Column, roles Roles) error {
	for _, c := range columns {
		d.leaveOut(c.Name(), MissingTarget, func(row int) bool { return target.IsMissing(c, row, roles.Task) })
		if len(d.Rows) == 0 {
			return fmt.Errorf("no row is left to learn from: column %q has no usable value", c.Name())
		}
	}
	for _, c := range columns {
		task := roles.Task
		if task == "" && roles.NumbersAreAmounts && c.Type() == table.Number {
			task = model.Regression
		}
		head, doubt, err := target.Infer(c, d.Rows, task)
		if err != nil {
			return err
		}
		if doubt != "" {
			d.note(c.Name(), 0, doubt)
		}
		d.Heads = append(d.Heads, head)
	}
	if err := d.readTruth(); err != nil {
		return err
	}
	return d.choosePositive(roles.Positive)
}

func (d *Data) keepTargets(columns []*table.Column, heads []model.Head) error {
	same := func(c *table.Column, head model.Head) bool { return strings.EqualFold(c.Name(), head.Target.Name) }
	if !slices.EqualFunc(columns, heads, same) {
		return fmt.Errorf("the model to continue from predicts %q, and its targets cannot change", heads[0].Target.Name)
	}
	d.Heads = heads
	return d.readKnownTruth()
}

// readKnownTruth is readTruth for heads that came from another table.
func (d *Data) readKnownTruth() error {
	if err := d.readTruth(); err != nil {
		return err
	}
	for i, head := range d.Heads {
		if head.HasClasses() {
			d.leaveOut(head.Target.Name, "rows of a class that the model lacks are left out", d.Truth[i].Unknown)
		}
	}
	if len(d.Rows) == 0 {
		return noRows{errors.New("no row has a usable target")}
	}
	return nil
}

func (d *Data) readTruth() error {
	for i := range d.Heads {
		truth, err := target.Read(&d.Heads[i], d.Table)
		if err != nil {
			return err
		}
		d.Truth = append(d.Truth, truth)
		d.leaveOut(d.Heads[i].Target.Name, MissingTarget, truth.Missing)
	}
	return nil
}

// choosePositive gives each binary head the user's positive label if it has it, and else its rarer one.
func (d *Data) choosePositive(label string) error {
	var known []string
	found := label == ""
	for i := range d.Heads {
		head := &d.Heads[i]
		if head.Task != model.Binary {
			continue
		}
		known = append(known, head.Labels...)
		if head.Positive = head.Find(label); head.Positive >= 0 {
			found = true
			continue
		}
		var counts [2]int
		for _, row := range d.Rows {
			counts[d.class(i, row)]++
		}
		if head.Positive = 1; counts[0] < counts[1] {
			head.Positive = 0
		}
	}
	switch {
	case found:
		return nil
	case known == nil:
		return errors.New("a positive label needs a target with two classes")
	}
	return fmt.Errorf("the positive label %q is not one of %q", label, known)
}

func (d *Data) class(head int, row int32) int32 { return int32(d.Truth[head].Row(int(row))[0]) }

// strata returns the classes of the target that has the most, or nil.
func (d *Data) strata() []int32 {
	best := -1
	for i, head := range d.Heads {
		if head.HasClasses() && (best < 0 || head.Width() > d.Heads[best].Width()) {
			best = i
		}
	}
	if best < 0 {
		return nil
	}
	classes := make([]int32, d.Table.Rows())
	for _, row := range d.Rows {
		classes[row] = d.class(best, row)
	}
	return classes
}
