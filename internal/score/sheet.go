package score

import (
	"errors"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/target"
	"github.com/perceptron/perceptron/table"
)

// A Chunk is a table's actual values beside a model's answers.
type Chunk struct {
	Truth   []*target.Values
	Answers *model.Answers
	Linear  *model.Answers // of the baseline; nil without one
}

// NewChunk answers for a table that has the model's targets. The baseline may be nil.
func NewChunk(m, baseline *model.Model, t *table.Table, threads int, spreads bool) (*Chunk, error) {
	c := new(Chunk)
	for i := range m.Heads {
		truth, err := target.Read(&m.Heads[i], t)
		if err != nil {
			return nil, err
		}
		c.Truth = append(c.Truth, truth)
	}
	var err error
	if c.Answers, err = m.AnswerTable(t, threads, spreads); err == nil && baseline != nil {
		c.Linear, err = baseline.AnswerTable(t, threads, false)
	}
	return c, err
}

// A Sheet tallies all of a model's targets.
type Sheet struct {
	// Rows counts the rows that had a value for any target.
	Rows int

	heads       []model.Head
	reaches     []float64
	own, linear []Tally
	rows        []int
	interval    [2]float64
}

// NewSheet returns an empty sheet. positives holds each head's positive class. reaches is nil,
// or holds the reach of each regression head's interval. The baseline may be nil.
func NewSheet(m, baseline *model.Model, positives []int, reaches []float64) *Sheet {
	s := &Sheet{heads: m.Heads, reaches: reaches, rows: make([]int, len(m.Heads))}
	for i := range m.Heads {
		s.own = append(s.own, New(&m.Heads[i], positives[i]))
		if baseline != nil {
			s.linear = append(s.linear, New(&baseline.Heads[i], positives[i]))
		}
	}
	return s
}

// Add includes one row of a chunk, for each target that it has a value for.
func (s *Sheet) Add(c *Chunk, row int, weight float64) {
	counted := false
	for i := range s.heads {
		if c.Truth[i].Missing(row) {
			continue
		}
		r := Row{Actual: c.Truth[i].Row(row), Answer: c.Answers.Of(s.heads, row, i), Weight: weight}
		if head := &s.heads[i]; s.reaches != nil && head.Task == model.Regression {
			s.interval[0], s.interval[1] = head.Interval(r.Answer[0], s.reaches[i]*c.Answers.Spread(s.heads, row, i))
			r.Interval = s.interval[:]
		}
		s.own[i].Add(r)
		if s.linear != nil {
			s.linear[i].Add(Row{Actual: r.Actual, Answer: c.Linear.Of(s.heads, row, i), Weight: weight})
		}
		s.rows[i]++
		counted = true
	}
	if counted {
		s.Rows++
	}
}

// Results returns a result for each target.
func (s *Sheet) Results() []Result {
	results := make([]Result, len(s.heads))
	for i, tally := range s.own {
		results[i] = tally.Result()
		results[i].Rows = s.rows[i]
		if s.linear != nil {
			results[i].Linear = s.linear[i].Result().Values
		}
	}
	return results
}

// ErrNoRows means that nothing could be scored.
var ErrNoRows = errors.New("no row has a target to score against")

// Table scores a model on all rows of a table, with equal weights.
func Table(m *model.Model, t *table.Table, threads int) ([]Result, error) {
	chunk, err := NewChunk(m, nil, t, threads, false)
	if err != nil {
		return nil, err
	}
	var positives []int
	for i := range m.Heads {
		positives = append(positives, m.Heads[i].Positive)
	}
	sheet := NewSheet(m, nil, positives, nil)
	for row := range t.Rows() {
		sheet.Add(chunk, row, 1)
	}
	if sheet.Rows == 0 {
		return nil, ErrNoRows
	}
	return sheet.Results(), nil
}
