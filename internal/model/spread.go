package model

import (
	"math"

	"github.com/perceptron/perceptron/internal/encode"
)

// The logarithm of a spread is kept in this range, so that a strange row gets neither a point nor an endless interval.
const leastLogSpread, mostLogSpread = -8, 4

// countRegression counts the heads that predict numbers. The spread network has an output for each.
func countRegression(heads []Head) int {
	n := 0
	for i := range heads {
		if heads[i].Task == Regression {
			n++
		}
	}
	return n
}

// SpreadLayout describes the spread network's inputs: the model's dense ones, and then its predicted numbers.
func SpreadLayout(layout encode.Layout, heads []Head) encode.Layout {
	return encode.Layout{Numbers: layout.Numbers + countRegression(heads), Indicators: layout.Indicators}
}

// SpreadInputs fills dst, within its capacity if it can, from encoded rows and their activated answers.
func SpreadInputs(dst, rows *encode.Rows, heads []Head, answers []float64) {
	dst.N, dst.Numbers, dst.Indicators = rows.N, dst.Numbers[:0], append(dst.Indicators[:0], rows.Indicators...)
	numbers := len(rows.Numbers) / max(rows.N, 1)
	for row := range rows.N {
		dst.Numbers = append(dst.Numbers, rows.Numbers[row*numbers:][:numbers]...)
		for i := range heads {
			if h := &heads[i]; h.Task == Regression {
				dst.Numbers = append(dst.Numbers, float32(math.Asinh((answers[0]-h.Center)/h.Scale)))
			}
			answers = answers[heads[i].Width():]
		}
	}
}

// SpreadOf turns an output of the spread network into the factor on a row's interval.
func SpreadOf(output float64) float64 {
	if math.IsNaN(output) {
		output = mostLogSpread
	}
	return math.Exp(min(max(output, leastLogSpread), mostLogSpread))
}

// spreads fills dst for a batch whose activated answers are given.
func (s *session) spreads(dst, answers []float64, batch Batch) error {
	if s.spread == nil {
		s.spread = s.model.Spread.newRunner()
	}
	if err := batch.Encode(&s.encoded); err != nil {
		return err
	}
	SpreadInputs(&s.spread.rows, &s.encoded, s.model.Heads, answers)
	s.spread.run(dst)
	for i, output := range dst {
		dst[i] = SpreadOf(output)
	}
	return nil
}
