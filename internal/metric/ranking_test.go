package metric

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestALongRankingStaysSmallAndClose(t *testing.T) {
	// With whole-number scores, counting gives the exact area.
	for _, distinct := range []int{10, 1 << 22} {
		random := rand.New(rand.NewPCG(1, 2))
		var r Ranking
		counts := make([][2]int32, distinct)
		for range 2 * exactRows {
			score, class := random.IntN(distinct), 0
			if random.IntN(distinct) < score {
				class = 1
			}
			counts[score][class]++
			r.Add(class == 1, float64(score), 1)
		}
		var pairs, below, positives float64
		for _, c := range counts {
			pairs += float64(c[1]) * (below + float64(c[0])/2)
			below, positives = below+float64(c[0]), positives+float64(c[1])
		}
		got, err := r.AUC()
		if want := pairs / below / positives; err != nil || math.Abs(got-want) > 1e-6 || len(r.rows) > exactRows {
			t.Errorf("%d scores: got %v, %v from %d rows; want %v", distinct, got, err, len(r.rows), want)
		}
	}
}
