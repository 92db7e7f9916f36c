package model

import (
	"errors"
	"fmt"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/linear"
)

// Online is a model with a Linear scorer that goes on learning.
type Online struct {
	from    *Model
	scorer  *Linear
	learner *linear.Learner
	classes map[string]int // by label, in the model's own spelling

	row   encode.Rows64
	room  linear.Vector
	notes encode.Notes
}

// NewOnline reports false if the model's scorer is of another kind.
func NewOnline(m *Model) (*Online, bool) {
	scorer, ok := m.Scorer.(*Linear)
	if !ok {
		return nil, false
	}
	o := &Online{from: m, scorer: scorer, learner: scorer.Learner(), classes: map[string]int{}}
	for class, label := range m.Heads[0].Labels {
		o.classes[label] = class
	}
	return o, true
}

// Update answers a row, and then learns from it.
func (o *Online) Update(row map[string]any, label string) (predicted string, err error) {
	head := &o.from.Heads[0]
	class, ok := o.classes[label]
	if !ok {
		if class = head.Find(label); class < 0 {
			return "", fmt.Errorf("the label %q is not one of %q", label, head.Labels)
		}
	}
	o.notes.Reset()
	if err := o.from.Encoder.EncodeMap64(&o.row, row, &o.notes); err != nil {
		return "", err
	}
	for _, note := range o.notes.List() {
		if note.Kind == encode.InfiniteValue || note.Kind == encode.HugeValue {
			return "", fmt.Errorf("column %q has a value that is infinite, or too large to learn from", note.Column)
		}
	}
	o.room.Indices, o.room.Values = o.room.Indices[:0], o.room.Values[:0]
	class, err = o.learner.Update(linear.Row{X: Vector(&o.room, &o.row, o.scorer.layout, 0), Class: o.scorer.Class(class)})
	if bad, ok := errors.AsType[*linear.InputError](err); ok {
		return "", errors.New(bad.Problem)
	}
	return head.Labels[o.scorer.Class(class)], err
}

// Model returns the model of this moment, without a Record, and what was learned since NewOnline.
func (o *Online) Model() (*Model, linear.Counts, error) {
	now, before := o.learner.Counts(), o.scorer.Counts()
	since := linear.Counts{Rows: now.Rows - before.Rows, Mistakes: now.Mistakes - before.Mistakes, Updates: now.Updates - before.Updates}
	if since.Rows == 0 {
		return &Model{Encoder: o.from.Encoder, Scorer: o.scorer, Heads: o.from.Heads}, since, nil
	}
	scorer, err := NewLinear(o.learner.Model(), o.scorer.FirstIsPositive, o.scorer.layout)
	if err != nil {
		return nil, since, err
	}
	head := o.from.Heads[0]
	head.Temperature = scorer.Temperature()
	return &Model{Encoder: o.from.Encoder, Scorer: scorer, Heads: []Head{head}}, since, nil
}
