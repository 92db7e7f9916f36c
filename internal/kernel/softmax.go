package kernel

import (
	"math"
	"slices"
)

// Softmax sets each row of probabilities to the softmax of that row of logits. The two columns of
// totals receive the row's largest logit and the sum of exp(logit − largest): a loss is computed
// from those, since a probability may have rounded to nothing.
func (c *Core) Softmax(probabilities, totals, logits Matrix) {
	mustFit(probabilities.Rows == logits.Rows && probabilities.Columns == logits.Columns &&
		totals.Rows == logits.Rows && totals.Columns == 2)
	probabilities.write()
	totals.write()
	logits.read()
	c.overRows(c.tier.softmax, &probabilities, &logits, &totals)
}

func softmaxGo(g *grid) {
	g.eachRow(func(probabilities, logits, totals []float32) {
		largest, sum := slices.Max(logits), float32(0)
		for j, logit := range logits {
			probabilities[j] = exp2(math.Log2E * (logit - largest))
			sum += probabilities[j]
		}
		for j := range probabilities {
			probabilities[j] /= sum
		}
		totals[0], totals[1] = largest, sum
	})
}
