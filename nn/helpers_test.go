package nn_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/nn"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func near(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i, x := range want {
		if !(math.Abs(float64(got[i]-x)) <= tolerance*(1+math.Abs(float64(x)))) {
			t.Fatalf("%s[%d]: got %g, want %g", what, i, got[i], x)
		}
	}
}

func newTrainer(t *testing.T, loss nn.Tensor, options nn.TrainOptions) *nn.Trainer {
	trainer := must(nn.NewTrainer(loss, options))
	t.Cleanup(trainer.Close)
	return trainer
}

func predict(output nn.Tensor, feeds ...nn.Feed) []float32 {
	predictor := must(nn.NewPredictor(nn.PredictOptions{BatchSize: 8}, output))
	defer predictor.Close()
	check(predictor.Run(feeds...))
	return predictor.Value(output)
}

func normals(n int) []float32 {
	values := make([]float32, n)
	nn.Normal(1)(values, rand.New(rand.NewPCG(1, 2)))
	return values
}

func indices(n, limit int) []int {
	values, random := make([]int, n), rand.New(rand.NewPCG(3, 4))
	for i := range values {
		values[i] = random.IntN(limit)
	}
	return values
}
