package perceptron

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
)

// A Binding scores rows that come as slices, with no map and no allocation. Any number of goroutines may use it.
type Binding struct {
	model                 *model.Model
	columns               *encode.RowBinding
	width, numbers, texts int
}

// Bind prepares for rows that come as a slice of numbers and a slice of strings, with the given column names.
// Each of [Model.Columns] must be in one list; other names are skipped. Numbers and dates may be in either.
func (m *Model) Bind(numbers, texts []string) (*Binding, error) {
	parts := model.Of(m)
	columns, err := parts.Encoder.BindRow(numbers, texts)
	if err != nil {
		return nil, err
	}
	return &Binding{parts, columns, parts.Width(), len(numbers), len(texts)}, nil
}

// Width returns the number of scores for a row. Each target in turn has one for each of its labels,
// or else one for its number.
func (b *Binding) Width() int { return b.width }

// Score writes the scores of one or more rows to dst: probabilities, where the model has them, and numbers.
// The rows lie end to end in all three slices. NaN and "" are missing values, and a date is in Unix seconds.
// It runs on the caller's goroutine, and reports no notes.
func (b *Binding) Score(dst, numbers []float64, texts []string) error {
	rows := 1
	if len(dst) != b.width {
		rows = len(dst) / b.width
	}
	if len(dst) != rows*b.width || len(numbers) != rows*b.numbers || len(texts) != rows*b.texts {
		return fmt.Errorf("a row has %d scores, %d numbers and %d strings, and the slices have the lengths %d, %d and %d",
			b.width, b.numbers, b.texts, len(dst), len(numbers), len(texts))
	}
	return b.model.AnswerSlices(dst, b.columns, rows, numbers, texts)
}

// Label returns the class that one row's scores predict for the first target, with the model's
// threshold if it has one. It is empty if that target has no classes.
func (b *Binding) Label(scores []float64) string {
	head := &b.model.Heads[0]
	if !head.HasClasses() {
		return ""
	}
	return head.Labels[head.Class(scores[:head.Width()])]
}
