package model

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/safetensors"
	"github.com/perceptron/perceptron/linear"
)

const linearKind = "perceptron"

// A Linear is the Scorer of the perceptron family. Its features are numbered as encode.Feature.Index says.
//
// With more than two classes, its outputs are their scores. With two, the score s = w·x + b is the output of the
// positive label and −s that of the other; s = 0 chooses the positive one.
type Linear struct {
	*linear.Model
	// FirstIsPositive is set if the positive label, the rule's class 1, is the first of two.
	FirstIsPositive bool

	state  linear.State
	config linear.Config
	layout encode.Layout
}

// NewLinear checks that a model takes rows of the given layout.
func NewLinear(m *linear.Model, firstIsPositive bool, layout encode.Layout) (*Linear, error) {
	l := &Linear{Model: m, FirstIsPositive: firstIsPositive, config: m.Config(), layout: layout}
	if l.config.Features != layout.Width() {
		return nil, fmt.Errorf("it takes %d features, and the encoder gives %d", l.config.Features, layout.Width())
	}
	if firstIsPositive && l.config.Classes != 2 {
		return nil, fmt.Errorf("one of %d classes cannot be the positive one", l.config.Classes)
	}
	var err error
	l.state, err = m.State()
	return l, err
}

// Kind implements Scorer.
func (*Linear) Kind() string { return linearKind }

// Width implements Scorer.
func (l *Linear) Width() int { return l.config.Classes }

// Size implements Scorer.
func (l *Linear) Size() int { return len(l.state.Tensors["weights"]) }

// BatchRows implements Scorer.
func (l *Linear) BatchRows() int {
	return min(max(batchValues/(l.layout.Numbers+l.layout.Indicators+l.Width()), 1), mostBatchRows)
}

// Class turns the index of a label into the rule's class, and back.
func (l *Linear) Class(label int) int {
	if l.FirstIsPositive {
		return 1 - label
	}
	return label
}

// Temperature returns the Head.Temperature that gives the model's own probabilities.
func (l *Linear) Temperature() float64 {
	switch slope := l.Slope(); {
	case slope == 0:
		return 0
	case l.Width() == 2:
		return min(2/slope, math.MaxFloat64)
	default:
		return min(1/slope, math.MaxFloat64)
	}
}

// Affine returns the weights and the bias of each output, or false if a kernel or a Mark I layer comes before them.
func (l *Linear) Affine() (weights [][]float64, biases []float64, ok bool) {
	if l.config.Kernel != nil || l.config.Mark1 != nil {
		return nil, nil, false
	}
	weights, biases = l.Weights()
	if l.Width() > 2 {
		return weights, biases, true
	}
	negated := make([]float64, len(weights[0]))
	for j, w := range weights[0] {
		negated[j] = -w
	}
	if l.FirstIsPositive {
		return [][]float64{weights[0], negated}, []float64{biases[0], -biases[0]}, true
	}
	return [][]float64{negated, weights[0]}, []float64{-biases[0], biases[0]}, true
}

// Outputs writes the outputs of one row.
func (l *Linear) Outputs(dst []float64, x linear.Vector) error {
	if len(dst) > 2 {
		return l.Score(dst, x)
	}
	err := l.Score(dst[:1], x)
	score, other := dst[0], -dst[0]
	if score == 0 && l.FirstIsPositive {
		other = -math.SmallestNonzeroFloat64 // a head gives a tie to the second label
	}
	dst[l.Class(1)], dst[l.Class(0)] = score, other
	return err
}

type storedLinear struct {
	Rule            json.RawMessage `json:"rule"`
	FirstIsPositive bool            `json:"first_is_positive,omitempty"`
}

func (l *Linear) store() (any, []safetensors.Tensor) {
	var tensors []safetensors.Tensor
	for _, name := range slices.Sorted(maps.Keys(l.state.Tensors)) {
		values := l.state.Tensors[name]
		tensors = append(tensors, safetensors.FromFloat64(name, []int{len(values)}, values))
	}
	return storedLinear{l.state.Settings, l.FirstIsPositive}, tensors
}

func loadLinear(description []byte, tensors tensorSet, layout encode.Layout) (Scorer, error) {
	var stored storedLinear
	if err := json.Unmarshal(description, &stored); err != nil {
		return nil, err
	}
	state := linear.State{Settings: stored.Rule, Tensors: map[string][]float64{}}
	for name, tensor := range tensors {
		var err error
		if state.Tensors[name], err = tensor.Float64s(); err != nil {
			return nil, err
		}
	}
	m, err := linear.Restore(state)
	if err != nil {
		return nil, err
	}
	return NewLinear(m, stored.FirstIsPositive, layout)
}

// NewRunner implements Scorer.
func (l *Linear) NewRunner() Runner { return &linearRunner{scorer: l} }

type linearRunner struct {
	scorer *Linear
	rows   encode.Rows64
	room   linear.Vector
}

func (r *linearRunner) Score(dst []float64, batch Batch) error {
	if err := batch.Encode64(&r.rows); err != nil {
		return err
	}
	width := r.scorer.Width()
	for i := range r.rows.N {
		r.room.Indices, r.room.Values = r.room.Indices[:0], r.room.Values[:0]
		if outputs := dst[i*width:][:width]; r.scorer.Outputs(outputs, Vector(&r.room, &r.rows, r.scorer.layout, i)) != nil {
			outputs[0] = math.NaN() // an encoded row can only overflow, which the caller reports with its place
		}
	}
	return nil
}

// Vector returns an encoded row as the perceptron family takes it. That is a view of the rows where it can be,
// and otherwise of what it appends to room.
func Vector(room *linear.Vector, rows *encode.Rows64, layout encode.Layout, row int) linear.Vector {
	numbers := rows.Numbers[row*layout.Numbers:][:layout.Numbers]
	if layout.Numbers == layout.Width() {
		return linear.Vector{Values: numbers}
	}
	var sparse linear.Vector
	if layout.Sparse > 0 {
		from, to := rows.Offsets[row], rows.Offsets[row+1]
		sparse = linear.Vector{Indices: rows.Indices[from:to], Values: rows.Values[from:to]}
	}
	if layout.Sparse == layout.Width() {
		return sparse
	}
	start, feature := len(room.Values), int32(0)
	for _, part := range [...][]float64{numbers, rows.Indicators[row*layout.Indicators:][:layout.Indicators]} {
		for _, v := range part {
			if v != 0 {
				room.Indices, room.Values = append(room.Indices, feature), append(room.Values, v)
			}
			feature++
		}
	}
	for _, j := range sparse.Indices {
		room.Indices = append(room.Indices, feature+j)
	}
	room.Values = append(room.Values, sparse.Values...)
	return linear.Vector{Indices: room.Indices[start:], Values: room.Values[start:]}
}
