// Package model holds a trained model's parts, runs them, and keeps them in one file.
//
// A model is an encoder, a scorer and a head for each target. It never changes once it is built.
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/safetensors"
)

// A Model turns rows into answers.
type Model struct {
	Encoder *encode.Encoder
	Scorer  Scorer
	Heads   []Head
	// Spread says how large an error to expect of each row. Without it, all intervals of a target are equally wide.
	Spread *Network
	// Linear is a linear model of the same inputs and outputs, to measure the scorer against. It may be nil.
	Linear *Network
	// Record describes the training. Predictions never depend on it.
	Record json.RawMessage

	sessions sync.Pool
}

// A Scorer maps encoded rows to the outputs that the heads take. A new kind also needs an entry in scorerKinds.
type Scorer interface {
	// Kind names the scorer in the model file.
	Kind() string
	// Width returns the number of outputs a row.
	Width() int
	// Size returns the number of learned values.
	Size() int
	// BatchRows returns the most rows that a Runner takes at once.
	BatchRows() int
	// NewRunner returns the working memory of one goroutine.
	NewRunner() Runner

	// store returns a description, which must marshal to JSON, and the learned values.
	store() (description any, tensors []safetensors.Tensor)
}

// A Runner scores batches, one at a time and without allocating.
type Runner interface {
	// Score writes the outputs of the batch to dst, which has room for exactly those.
	Score(dst []float64, batch Batch) error
}

// Width returns the number of values in one row's answer: those of each head in turn.
func (m *Model) Width() int { return Width(m.Heads) }

// Width returns the number of outputs that the heads take together.
func Width(heads []Head) int {
	width := 0
	for i := range heads {
		width += heads[i].Width()
	}
	return width
}

// Offset returns where a head's values start in a row's answer.
func Offset(heads []Head, head int) int { return Width(heads[:head]) }

// Activate replaces the outputs of any number of rows by their probabilities and values.
func Activate(heads []Head, rows []float64) {
	for len(rows) > 0 {
		for i := range heads {
			width := heads[i].Width()
			heads[i].Activate(rows[:width])
			rows = rows[width:]
		}
	}
}

// check guards what the parts take for granted of each other.
func (m *Model) check() error {
	if len(m.Heads) == 0 {
		return errors.New("there is no target")
	}
	for i := range m.Heads {
		if err := m.Heads[i].check(); err != nil {
			return fmt.Errorf("target %q: %w", m.Heads[i].Target.Name, err)
		}
	}
	if m.Scorer.Width() != m.Width() {
		return fmt.Errorf("the scorer has %d outputs, and the targets take %d", m.Scorer.Width(), m.Width())
	}
	if _, linear := m.Scorer.(*Linear); linear && (len(m.Heads) != 1 || !m.Heads[0].HasClasses()) {
		return errors.New("a perceptron has one target, of classes")
	}
	if m.Spread != nil && m.Spread.Width() != countRegression(m.Heads) {
		return errors.New("the spread network does not fit the targets")
	}
	if m.Linear != nil && m.Linear.Width() != m.Width() {
		return errors.New("the linear baseline does not fit the targets")
	}
	return nil
}

// Baseline returns Linear as a model of its own, or nil.
func (m *Model) Baseline() *Model {
	if m.Linear == nil {
		return nil
	}
	heads := slices.Clone(m.Heads)
	for i := range heads {
		heads[i].uncalibrate()
	}
	return &Model{Encoder: m.Encoder, Scorer: m.Linear, Heads: heads}
}
