package calibrate

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestTemperatureUndoesOverconfidence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, want := range []float64{0.5, 1, 3} {
		var logits []float64
		var classes []int32
		for range 20000 {
			// The largest of logit + Gumbel noise is a draw from the softmax.
			class, top := 0, math.Inf(-1)
			for c := range 3 {
				z := 2 * random.NormFloat64()
				logits = append(logits, z*want)
				if noisy := z - math.Log(random.ExpFloat64()); noisy > top {
					class, top = c, noisy
				}
			}
			classes = append(classes, int32(class))
		}
		if got := Temperature(logits, 3, classes, nil); math.Abs(got/want-1) > 0.03 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestSeparatedRowsClaimOnlyWhatTheirNumberShows(t *testing.T) {
	for _, n := range []int{2, 20, 2000} {
		var logits []float64
		for range n {
			logits = append(logits, 3, 0)
		}
		doubt := 1 / (1 + math.Exp(3/Temperature(logits, 2, make([]int32, n), nil)))
		if rows := float64(n); doubt < 0.1/rows || doubt > 2/rows {
			t.Errorf("%d rows: the other class gets %v", n, doubt)
		}
	}
}

func TestTemperatureFollowsWeights(t *testing.T) {
	var logits, weights []float64
	var classes []int32
	for i := range int32(4000) {
		logits, classes, weights = append(logits, 2, 0), append(classes, i%2), append(weights, float64(3-2*(i%2)))
	}
	if got, want := Temperature(logits, 2, classes, weights), 2/math.Log(3); math.Abs(got/want-1) > 0.01 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTemperatureStaysInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		classes := rapid.SliceOfN(rapid.Int32Range(0, 1), 0, 20).Draw(t, "classes")
		logits := rapid.SliceOfN(rapid.Float64Range(-3e38, 3e38), 2*len(classes), 2*len(classes)).Draw(t, "logits")
		if got := Temperature(logits, 2, classes, nil); !(got >= leastTemperature && got <= mostTemperature) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestQuantilesByHand(t *testing.T) {
	q := NewQuantiles([]float64{9, 1, 8, 2, 7, 3, 6, 4, 5})
	for level, want := range map[float64]float64{0.01: 1, 0.5: 5, 0.51: 6, 0.9: 9, 0.91: 0, 0: 0} {
		if got, ok := q.At(level); got != want || ok != (want > 0) {
			t.Errorf("level %v: got %v, %v", level, got, ok)
		}
	}
	many := make([]float64, 12345)
	for i := range many {
		many[i] = float64(i + 1)
	}
	if got, _ := NewQuantiles(many).At(0.9); got != math.Ceil(0.9*12346) {
		t.Errorf("got %v", got)
	}
}

func TestExp(t *testing.T) {
	for x := -760.0; x < 709; x += 0.0137 {
		if got, want := Exp(x), math.Exp(x); !(math.Abs(got-want) <= 1e-12*want) {
			t.Fatalf("Exp(%v) is %v, want %v", x, got, want)
		}
	}
	if Exp(0) != 1 || Exp(math.Inf(-1)) != 0 || !math.IsNaN(Exp(math.NaN())) {
		t.Error("a special value is wrong")
	}
}
