package model

import "github.com/perceptron/perceptron/internal/encode"

// AnswerCells fills dst with the answers of as many rows as it has room for. It asks for the cells row by row.
func (m *Model) AnswerCells(dst []float64, cells encode.Cells) error {
	s := m.session()
	defer m.sessions.Put(s)
	width, size := m.Width(), m.Scorer.BatchRows()
	for from, rows := 0, len(dst)/width; from < rows; from += size {
		to := min(from+size, rows)
		if _, err := s.answer(dst[from*width:to*width], cellBatch{m.Encoder, cells, from, to}); err != nil {
			return err
		}
	}
	return nil
}

type cellBatch struct {
	encoder  *encode.Encoder
	cells    encode.Cells
	from, to int
}

func (b cellBatch) Encode(dst *encode.Rows) error {
	encode.EncodeCells(b.encoder, dst, b.from, b.to, b.cells)
	return nil
}

func (b cellBatch) Encode64(dst *encode.Rows64) error {
	encode.EncodeCells(b.encoder, dst, b.from, b.to, b.cells)
	return nil
}
