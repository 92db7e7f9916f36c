package model

import (
	"errors"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/table"
)

// Answers are the activated outputs of some rows.
type Answers struct {
	Values []float64 // Model.Width a row
	// Spreads holds a factor on the interval for each row and regression head. If nil, all are 1.
	Spreads []float64
	Notes   []encode.Note
}

// Of returns one head's part of a row.
func (a *Answers) Of(heads []Head, row, head int) []float64 {
	return a.Values[row*Width(heads)+Offset(heads, head):][:heads[head].Width()]
}

// Spread returns the factor on the interval of a row and a regression head.
func (a *Answers) Spread(heads []Head, row, head int) float64 {
	if a.Spreads == nil {
		return 1
	}
	return a.Spreads[row*countRegression(heads)+countRegression(heads[:head])]
}

var errNotFinite = errors.New("the model's answer is not finite, because a value lies far outside those of training")

// A session is the working memory of one goroutine.
type session struct {
	model  *Model
	runner Runner
	spread *networkRunner // made when first needed
	notes  encode.Notes

	fromMap    mapBatch
	fromTable  tableBatch
	fromSlices sliceBatch
	answers    []float64
	encoded    encode.Rows
}

func (m *Model) session() *session {
	if s, ok := m.sessions.Get().(*session); ok {
		return s
	}
	return &session{model: m, runner: m.Scorer.NewRunner()}
}

// answer fills dst. If a row's answer is not finite, it returns that row and errNotFinite.
func (s *session) answer(dst []float64, batch Batch) (row int, err error) {
	if err := s.runner.Score(dst, batch); err != nil {
		return 0, err
	}
	for i, output := range dst {
		if !(math.Abs(output) <= math.MaxFloat64) {
			return i / s.model.Width(), errNotFinite
		}
	}
	Activate(s.model.Heads, dst)
	return 0, nil
}

// AnswerMap answers for one row, with its spreads.
func (m *Model) AnswerMap(row map[string]any) (Answers, error) {
	s := m.session()
	defer m.sessions.Put(s)
	defer func() { s.fromMap = mapBatch{} }()

	s.notes.Reset()
	s.fromMap = mapBatch{m.Encoder, row, &s.notes}
	a := Answers{Values: make([]float64, m.Width())}
	if _, err := s.answer(a.Values, &s.fromMap); err != nil {
		return Answers{}, blame(err, &s.notes)
	}
	a.Notes = s.notes.List()
	if m.Spread == nil {
		return a, nil
	}
	a.Spreads, s.fromMap.notes = make([]float64, m.Spread.Width()), nil
	return a, s.spreads(a.Spreads, a.Values, &s.fromMap)
}

// AnswerTable answers for every row of a table, with spreads if they are wanted.
func (m *Model) AnswerTable(t *table.Table, threads int, spreads bool) (*Answers, error) {
	binding, err := m.Encoder.BindTable(t)
	if err != nil {
		return nil, err
	}
	a := &Answers{Values: make([]float64, t.Rows()*m.Width())}
	size := m.Scorer.BatchRows()
	if spreads && m.Spread != nil {
		a.Spreads, size = make([]float64, t.Rows()*m.Spread.Width()), min(size, m.Spread.BatchRows())
	}
	batches := (t.Rows() + size - 1) / size
	notes, failures := make([]encode.Notes, batches), make([]error, batches)
	parallel.Each(parallel.Threads(threads), batches, func(_, i int) {
		s := m.session()
		defer m.sessions.Put(s)
		s.fromTable = tableBatch{binding, i * size, min((i+1)*size, t.Rows()), &notes[i]}
		if row, err := s.answerRange(a); err != nil {
			failures[i] = fmt.Errorf("%s: %w", t.Where(i*size+row), blame(err, &notes[i]))
		}
		s.fromTable = tableBatch{}
	})
	var all encode.Notes
	for i := range notes {
		if failures[i] != nil {
			return nil, failures[i]
		}
		all.Merge(&notes[i])
	}
	a.Notes = all.List()
	return a, nil
}

// answerRange fills in the rows of s.fromTable.
func (s *session) answerRange(a *Answers) (row int, err error) {
	from, to, width := s.fromTable.from, s.fromTable.to, s.model.Width()
	values := a.Values[from*width : to*width]
	if row, err = s.answer(values, &s.fromTable); err != nil || a.Spreads == nil {
		return row, err
	}
	s.fromTable.notes, width = nil, s.model.Spread.Width()
	return 0, s.spreads(a.Spreads[from*width:to*width], values, &s.fromTable)
}

// AnswerSlices writes the answers of some rows, laid end to end as the binding says, to dst. It does not allocate.
func (m *Model) AnswerSlices(dst []float64, binding *encode.RowBinding, rows int, numbers []float64, texts []string) error {
	s := m.session()
	b := &s.fromSlices
	width, perNumbers, perTexts := len(dst), len(numbers), len(texts)
	size := 1
	if rows > 1 {
		width, perNumbers, perTexts, size = width/rows, perNumbers/rows, perTexts/rows, m.Scorer.BatchRows()
	}
	for from := 0; from < rows; from += size {
		to := min(from+size, rows)
		b.binding, b.rows, b.failed = binding, to-from, 0
		b.numbers = append(b.numbers[:0], numbers[from*perNumbers:to*perNumbers]...)
		b.texts = append(b.texts[:0], texts[from*perTexts:to*perTexts]...)
		if len(s.answers) < b.rows*width {
			s.answers = make([]float64, b.rows*width)
		}
		if row, err := s.answer(s.answers[:b.rows*width], b); err != nil {
			err = fmt.Errorf("row %d: %w", from+max(row, b.failed)+1, err)
			m.sessions.Put(s)
			return err
		}
		copy(dst[from*width:to*width], s.answers)
	}
	m.sessions.Put(s)
	return nil
}

// blame names a column whose value was huge, if that is what made an answer overflow.
func blame(err error, notes *encode.Notes) error {
	for _, note := range notes.List() {
		if note.Kind == encode.HugeValue && errors.Is(err, errNotFinite) {
			return fmt.Errorf("column %q: %w", note.Column, err)
		}
	}
	return err
}
