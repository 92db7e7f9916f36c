package model

import "github.com/perceptron/perceptron/internal/encode"

// A Batch is some rows that are waiting to be encoded, so that a scorer can have them written
// where it needs them and at its own precision.
type Batch interface {
	Encode(dst *encode.Rows) error
	Encode64(dst *encode.Rows64) error
}

type mapBatch struct {
	encoder *encode.Encoder
	row     map[string]any
	notes   *encode.Notes
}

func (b *mapBatch) Encode(dst *encode.Rows) error { return b.encoder.EncodeMap(dst, b.row, b.notes) }

func (b *mapBatch) Encode64(dst *encode.Rows64) error {
	return b.encoder.EncodeMap64(dst, b.row, b.notes)
}

type tableBatch struct {
	binding  *encode.TableBinding
	from, to int
	notes    *encode.Notes
}

func (b *tableBatch) Encode(dst *encode.Rows) error {
	b.binding.Encode(dst, b.from, b.to, b.notes)
	return nil
}

func (b *tableBatch) Encode64(dst *encode.Rows64) error {
	b.binding.Encode64(dst, b.from, b.to, b.notes)
	return nil
}

// sliceBatch holds copies of the caller's values, which may therefore stay on the caller's stack.
type sliceBatch struct {
	binding *encode.RowBinding
	rows    int
	numbers []float64
	texts   []string
	failed  int // the row that could not be encoded

	one   encode.Rows
	one64 encode.Rows64
}

func (b *sliceBatch) Encode(dst *encode.Rows) error {
	if b.rows == 1 {
		return b.binding.Encode(dst, b.numbers, b.texts, nil)
	}
	return encodeEach(b, dst, &b.one, b.binding.Encode)
}

func (b *sliceBatch) Encode64(dst *encode.Rows64) error {
	return encodeEach(b, dst, &b.one64, b.binding.Encode64)
}

func encodeEach[F encode.Float](
	b *sliceBatch, dst, one *encode.RowsOf[F], encodeOne func(*encode.RowsOf[F], []float64, []string, *encode.Notes) error,
) error {
	dst.N, dst.Numbers, dst.Indicators = b.rows, dst.Numbers[:0], dst.Indicators[:0]
	dst.Offsets, dst.Indices, dst.Values = dst.Offsets[:0], dst.Indices[:0], dst.Values[:0]
	numbers, texts := len(b.numbers)/b.rows, len(b.texts)/b.rows
	for row := range b.rows {
		if err := encodeOne(one, b.numbers[row*numbers:][:numbers], b.texts[row*texts:][:texts], nil); err != nil {
			b.failed = row
			return err
		}
		dst.Numbers, dst.Indicators = append(dst.Numbers, one.Numbers...), append(dst.Indicators, one.Indicators...)
		if one.Offsets != nil {
			if row == 0 {
				dst.Offsets = append(dst.Offsets, 0)
			}
			dst.Indices, dst.Values = append(dst.Indices, one.Indices...), append(dst.Values, one.Values...)
			dst.Offsets = append(dst.Offsets, int32(len(dst.Indices)))
		}
	}
	return nil
}
