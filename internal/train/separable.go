package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
)

// A Separation is a verdict on a table. Its weights are in the order of Features, and its certificate's rows are the table's.
type Separation struct {
	linear.Separation
	Rows             int
	Target, Positive string
	Features         []string
	Notes            []Note
}

// Separate decides whether a hyperplane parts the positive class from the others, over the features that an unscaled
// perceptron would have.
func Separate(ctx context.Context, t *table.Table, roles Roles) (*Separation, error) {
	label := roles.Positive
	roles.Positive = "" // here it may also be one of many classes
	d, err := NewData(t, roles)
	if err == nil {
		err = d.checkClasses()
	}
	if err != nil {
		return nil, err
	}
	head, positive := &d.Heads[0], 1
	if label != "" {
		if positive = head.Find(label); positive < 0 {
			return nil, fmt.Errorf("the positive label %q is not one of %q", label, head.Labels)
		}
	} else if len(head.Labels) > 2 {
		return nil, fmt.Errorf("a hyperplane parts two classes, and column %q has %d; --positive names one to part from the rest, such as %q",
			head.Target.Name, len(head.Labels), head.Labels[0])
	}
	encoder, err := encode.Fit(t, d.Rows, d.Inputs, literal(false))
	if err != nil {
		return nil, err
	}
	var notes encode.Notes
	rows, err := encodeLinear(encoder, t, d.Rows, &notes)
	if err != nil {
		return nil, err
	}
	if huge := slices.IndexFunc(notes.List(), func(n encode.Note) bool { return n.Kind == encode.HugeValue }); huge >= 0 {
		return nil, fmt.Errorf("column %q has a value too large to square; divide the column by a power of ten", notes.List()[huge].Column)
	}
	for i, row := range d.Rows {
		if int(d.class(0, row)) == positive {
			rows.list[i].Class = 1
		}
	}
	s := &Separation{Rows: len(d.Rows), Target: head.Target.Name, Positive: head.Labels[positive], Notes: append(d.Notes, notesOnFeatures(encoder)...)}
	if s.Separation, err = linear.Separate(ctx, rows.list); err != nil {
		return nil, explainInput(err, encoder, rows.where)
	}
	for i, share := range s.Certificate {
		s.Certificate[i].Row = int(d.Rows[share.Row])
	}
	// Sparse rows that never use the last features leave them out of the weights.
	byIndex := make([]float64, encoder.Layout().Width())
	copy(byIndex, s.Weights)
	s.Weights = nil
	for _, feature := range encoder.Features() {
		if s.Features = append(s.Features, feature.Name); s.Verdict == linear.Separable {
			s.Weights = append(s.Weights, byIndex[feature.Index])
		}
	}
	return s, nil
}

// notesOnFeatures says where the features are not simply the file's numbers.
func notesOnFeatures(encoder *encode.Encoder) (notes []Note) {
	for _, column := range encoder.Summaries() {
		name := column.Field.Name
		switch {
		case column.LeftOut != "":
			notes = append(notes, Note{Column: name, Message: "left out: " + string(column.LeftOut)})
		case column.Field.Type == table.Date:
			notes = append(notes, Note{Column: name, Message: "a date counts in standard deviations from the mean date"})
		case column.Field.Type == table.Number && column.Missing > 0:
			notes = append(notes, Note{Column: name, Rows: column.Missing, Message: "a missing number counts as 0, with a feature that marks it"})
		}
	}
	return notes
}
