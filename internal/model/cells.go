package model

import "github.com/perceptron/perceptron/internal/encode"

// AnswerCells fills a.Values with the answers of as many rows as it has room for, and a.Spreads unless that is nil.
// notes is nil, or takes each row's own.
func (m *Model) AnswerCells(a Answers, cells encode.Cells, notes []encode.Notes) error {
	s := m.session()
	defer m.sessions.Put(s)
	width, size := m.Width(), m.Scorer.BatchRows()
	if a.Spreads != nil {
		size = min(size, m.Spread.BatchRows())
	}
	for from, rows := 0, len(a.Values)/width; from < rows; from += size {
		to := min(from+size, rows)
		values := a.Values[from*width : to*width]
		row, err := s.answer(values, cellBatch{m.Encoder, cells, notes, from, to})
		if err != nil && notes != nil {
			return blame(err, &notes[from+row])
		}
		if err == nil && a.Spreads != nil {
			err = s.spreads(a.Spreads[from*m.Spread.Width():to*m.Spread.Width()], values, cellBatch{m.Encoder, cells, nil, from, to})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type cellBatch struct {
	encoder  *encode.Encoder
	cells    encode.Cells
	notes    []encode.Notes
	from, to int
}

func (b cellBatch) Encode(dst *encode.Rows) error {
	encode.FromCells(b.encoder, dst, b.from, b.to, b.cells, b.notes)
	return nil
}

func (b cellBatch) Encode64(dst *encode.Rows64) error {
	encode.FromCells(b.encoder, dst, b.from, b.to, b.cells, b.notes)
	return nil
}
