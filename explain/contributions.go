package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/table"
)

// An Explanation shares out one row's distance from the baseline: Baseline and the effects add up to Value.
type Explanation struct {
	Target string `json:"target"`
	// Label is the class that Value is the probability of, or the score of if the model has no probabilities.
	// It is empty for a number.
	Label string  `json:"label,omitzero"`
	Value float64 `json:"value"`
	// Baseline is the Value of a typical training row, whose cells are the contributions' Typical.
	Baseline float64 `json:"baseline"`
	// Contributions follow the model's columns. A sparse column has one for each of the row's features.
	Contributions []Contribution `json:"contributions"`
}

// A Contribution is what one column adds to a prediction by not having its typical value.
type Contribution struct {
	Column string `json:"column"`
	// Feature is the index within a sparse column.
	Feature *int64 `json:"feature,omitzero"`
	// Value and Typical are each a float64, a string, or nil for a missing value.
	Value   any     `json:"value"`
	Typical any     `json:"typical"`
	Effect  float64 `json:"effect"`
}

// Row explains the prediction for a row that [perceptron.Model.Predict] takes.
//
// The effects are Shapley values against one typical row, which the model's file describes. So they depend on neither
// other rows nor the seed. They are exact if up to 10 columns differ from that row, and else estimated, with the same sum.
func (e *Explainer) Row(values map[string]any) (Explanation, error) {
	r := make(row, len(e.fields))
	for i, f := range e.fields {
		value, ok := values[f.Name]
		if !ok {
			return Explanation{}, fmt.Errorf("the row has no column %q; give nil for a missing value", f.Name)
		}
		var err error
		if r[i], err = f.Parse(value); err != nil {
			return Explanation{}, err
		}
	}
	return e.explain(r)
}

// Rows is [Explainer.Row] for each row of a table. A row costs about a thousand predictions.
func (e *Explainer) Rows(ctx context.Context, t *table.Table) ([]Explanation, error) {
	typed, err := t.As(e.fields)
	if err != nil {
		return nil, err
	}
	explanations := make([]Explanation, t.Rows())
	err = e.each(ctx, t.Rows(), func(i int) (err error) {
		if explanations[i], err = e.explain(rowOf(typed, i)); err != nil {
			return fmt.Errorf("%s: %w", t.Where(i), err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return explanations, nil
}

func (e *Explainer) explain(r row) (Explanation, error) {
	ends := make([]float64, 2*e.model.Width())
	if err := e.answer(ends, func(i, field int) *table.Cell { return &[...]row{e.typical, r}[i][field] }); err != nil {
		return Explanation{}, err
	}
	label := e.label
	if label == anyLabel {
		label = slices.Index(e.own(ends, 1), slices.Max(e.own(ends, 1)))
	}
	x := Explanation{Target: e.head.Target.Name, Baseline: e.own(ends, 0)[label], Value: e.own(ends, 1)[label], Contributions: []Contribution{}}
	if len(e.head.Labels) > 0 {
		x.Label = e.head.Labels[label]
	}

	b := blend{Explainer: e, row: r, label: label, firstPlayer: make([]int, len(r))}
	var places []int // of each player among the contributions
	add := func(in input, feature *int64, plays bool) {
		if plays {
			places = append(places, len(x.Contributions))
		}
		x.Contributions = append(x.Contributions, Contribution{
			Column: e.fields[in.field].Name, Feature: feature, Value: e.plain(in, in.of(r)), Typical: e.plain(in, in.of(e.typical)),
		})
	}
	for field, cell := range r {
		b.firstPlayer[field] = len(places)
		if e.fields[field].Type == table.Sparse {
			for _, feature := range cell.Indices {
				add(input{field, feature}, &feature, true)
			}
			continue
		}
		plays := !same(cell, e.typical[field])
		if add(input{field, wholeColumn}, nil, plays); !plays {
			b.firstPlayer[field] = noPlayer
		}
	}
	effects, err := shapley(len(places), b.worth)
	for player, effect := range effects {
		x.Contributions[places[player]].Effect = effect
	}
	return x, err
}

func same(a, b table.Cell) bool {
	if a.Missing || b.Missing {
		return a.Missing == b.Missing
	}
	return a.Number == b.Number && table.Key(a.Label) == table.Key(b.Label)
}

// A blend predicts for mixtures of one row and the typical one. Its players are the inputs in which the two differ.
type blend struct {
	*Explainer
	row         row
	label       int
	firstPlayer []int // by field; a sparse column's others follow it
}

const noPlayer = -1

func (b *blend) worth(teams int, has func(team, player int) bool) ([]float64, error) {
	var scratch table.Cell
	answers := make([]float64, teams*b.model.Width())
	err := b.answer(answers, func(team, field int) *table.Cell {
		switch first, own := b.firstPlayer[field], &b.row[field]; {
		case b.fields[field].Type == table.Sparse:
			scratch.Indices, scratch.Values = scratch.Indices[:0], scratch.Values[:0]
			for i, feature := range own.Indices {
				if has(team, first+i) {
					scratch.Indices, scratch.Values = append(scratch.Indices, feature), append(scratch.Values, own.Values[i])
				}
			}
			return &scratch
		case first == noPlayer || has(team, first):
			return own
		}
		return &b.typical[field]
	})
	worths := make([]float64, teams)
	for team := range worths {
		worths[team] = b.own(answers, team)[b.label]
	}
	return worths, err
}
