package fit

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/perceptron/perceptron/internal/graph"
)

// Independent misses with variances 1 and 4 are best averaged with the shares 4/5 and 1/5.
func TestSharesFollowPrecisionOnceThereAreRowsEnough(t *testing.T) {
	for rows, want := range map[int]float64{2: 0.5, 8000: 0.8} {
		random := rand.New(rand.NewPCG(1, 1))
		s := heldOutSample{job: &Job{Heads: []Head{{Loss: graph.Loss{Kind: graph.Squared}, Width: 1}}}, outputs: make([][]float32, 2)}
		for range rows {
			target := random.Float32()
			s.targets, s.weights = append(s.targets, target), append(s.weights, 1)
			for variant := range s.outputs {
				s.outputs[variant] = append(s.outputs[variant], target+float32(variant+1)*float32(random.NormFloat64()))
			}
		}
		if got := s.bestShares([]float64{0.5, 0.5}); math.Abs(got[0]-want) > 0.05 || math.Abs(got[0]+got[1]-1) > 1e-12 {
			t.Errorf("%d rows: got %v, want a first share of %g", rows, got, want)
		}
	}
}

func TestHeldOutOutputsAreThoseOfTheBlend(t *testing.T) {
	e := quadrants(400, 0.1)
	job := newJob(t, "default", e, 300)
	job.Recipe.Epochs = 5
	result := mustRun(t, job)
	if len(result.HeldOut) != 1 {
		t.Fatalf("two variants on one split give %d sets of outputs", len(result.HeldOut))
	}
	for i, want := range logitsOf(t, result.Network, e)[2*100:] {
		if got := result.HeldOut[0][i]; math.Abs(float64(got-want)) > 1e-5 {
			t.Fatalf("output %d: got %g, want %g", i, got, want)
		}
	}
}
