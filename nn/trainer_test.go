package nn_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/perceptron/perceptron/nn"
)

// mixed is a network with two inputs, large enough for its steps to be shared out.
func mixed() (logits, loss nn.Tensor, feeds []nn.Feed) {
	const rows = 8
	n := nn.New(1)
	images, tokens, classes := n.Input("images", nn.Rows, 12, 12, 3), n.Indices("tokens", nn.Rows, 36), n.Indices("classes", nn.Rows)
	seen := images.Through(nn.Conv2D{Name: "conv", Channels: 32, Size: 3, Padding: 1}, nn.MaxPool2D{Size: 2}).Reshape(nn.Rows, 36, 32)
	logits = nn.Embedding{Name: "words", Count: 9, Width: 32}.Of(tokens).Add(seen).Through(
		nn.Residual{nn.LayerNorm{Name: "norm"}, nn.Attention{Name: "attention", Heads: 2, Causal: true}, nn.Dropout(0.1)},
		nn.Flatten{}, nn.MLP{Name: "head", Hidden: []int{16}, Outputs: 4, Dropout: 0.1},
	)
	feeds = []nn.Feed{images.With(normals(rows * 12 * 12 * 3)), tokens.With(indices(rows*36, 9)), classes.With(indices(rows, 4))}
	return logits, nn.CrossEntropy(logits, classes), feeds
}

func TestTrainingLearnsWithTheSameBitsOnAnyThreads(t *testing.T) {
	var files [2]bytes.Buffer
	for i := range files {
		_, loss, feeds := mixed()
		trainer, before := newTrainer(t, loss, nn.TrainOptions{BatchSize: 8, Threads: i + 1, Clip: 1}), predict(loss, feeds...)[0]
		for range 12 {
			must(trainer.Step(feeds...))
		}
		if after := predict(loss, feeds...)[0]; !(after < before/4) {
			t.Errorf("the loss went from %g to %g", before, after)
		}
		check(loss.Network().Save(&files[i]))
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the threads change the weights")
	}
}

func TestStepsAndPredictionsDoNotAllocate(t *testing.T) {
	logits, loss, feeds := mixed()
	trainer := newTrainer(t, loss, nn.TrainOptions{BatchSize: 8, Clip: 0.01, Rate: nn.CosineRate(0.01, 1, 9)})
	predictor := must(nn.NewPredictor(nn.PredictOptions{BatchSize: 8}, logits))
	defer predictor.Close()
	if n := testing.AllocsPerRun(2, func() { must(trainer.Step(feeds[0], feeds[1], feeds[2])); check(predictor.Run(feeds...)) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestPredictorsRunSideBySide(t *testing.T) {
	logits, _, feeds := mixed()
	want := predict(logits, feeds...)
	var running sync.WaitGroup
	for range 3 {
		predictor := must(nn.NewPredictor(nn.PredictOptions{BatchSize: 9, Threads: 1}, logits))
		running.Go(func() {
			defer predictor.Close()
			if err := predictor.Run(feeds...); err != nil || !slices.Equal(predictor.Value(logits), want) {
				t.Errorf("another answer, or %v", err)
			}
		})
	}
	running.Wait()
}

// neuron is y = w·x with w = (3, 4), and the loss Σy².
func neuron() (x, w, y, loss nn.Tensor) {
	n := nn.New(1)
	x, w = n.Input("x", nn.Rows, 2), n.Parameter("w", nil, 2, 1)
	copy(n.Weights(w), []float32{3, 4})
	y = x.MatMul(w)
	return x, w, y, y.Pow(2).Sum()
}

func TestAnyGradientWorkedByHand(t *testing.T) {
	x, w, y, loss := neuron()
	trainer := newTrainer(t, loss, nn.TrainOptions{BatchSize: 5, Watch: []nn.Tensor{x, y}})
	if got := must(trainer.Backward(x.With([]float32{1, 2, 0, -1}))); got != 11*11+4*4 {
		t.Errorf("the loss is %g", got)
	}
	near(t, "y", trainer.Value(y), []float32{11, -4}, 0)
	near(t, "y's gradient", trainer.Gradient(y), []float32{22, -8}, 0)
	near(t, "x's gradient", trainer.Gradient(x), []float32{66, 88, -24, -32}, 0)
	near(t, "w's gradient", trainer.Gradient(w), []float32{22, 52}, 0)
	if trainer.Gradient(loss) != nil || trainer.Value(y.Exp()) != nil {
		t.Error("a tensor that is not watched has values")
	}
}

func TestOptimizersWorkedByHand(t *testing.T) {
	// Each update is given the gradient (6, 8), whose length is 10, at the rate 0.1.
	for _, c := range []struct {
		options nn.TrainOptions
		want    []float32
	}{
		{nn.TrainOptions{Optimizer: nn.SGD{}, Clip: 11}, []float32{3 - 1.2, 4 - 1.6}},
		{nn.TrainOptions{Optimizer: nn.SGD{}, Clip: 5}, []float32{3 - 0.6, 4 - 0.8}},
		{nn.TrainOptions{Optimizer: nn.SGD{Momentum: 0.5}}, []float32{3 - 0.6*2.5, 4 - 0.8*2.5}},
		{nn.TrainOptions{Optimizer: nn.SGD{Momentum: 0.5, Nesterov: true}}, []float32{3 - 0.6*3.25, 4 - 0.8*3.25}},
		{nn.TrainOptions{Optimizer: nn.SGD{WeightDecay: 1}}, []float32{(3*0.9-0.6)*0.9 - 0.6, (4*0.9-0.8)*0.9 - 0.8}},
		{nn.TrainOptions{}, []float32{2.8, 3.8}},
	} {
		x, w, _, loss := neuron()
		c.options.BatchSize, c.options.Rate = 1, nn.FixedRate(0.1)
		trainer := newTrainer(t, loss, c.options)
		for range 2 {
			must(trainer.Backward(x.With([]float32{1, 1})))
			copy(trainer.Gradient(w), []float32{6, 8})
			check(trainer.Update())
		}
		near(t, "weights", w.Network().Weights(w), c.want, 2e-5)
	}
}

func TestLinearRate(t *testing.T) {
	for step, want := range []float64{4, 8, 8, 6, 4, 2, 0, 0} {
		if got := nn.LinearRate(8, 2, 6)(step); got != want {
			t.Errorf("step %d: got %g, want %g", step, got, want)
		}
	}
}

func TestDivergenceIsAnErrorAndSparesTheWeights(t *testing.T) {
	x, w, y, loss := neuron()
	for value, loss := range map[float64]nn.Tensor{math.NaN(): loss, 1e30: loss, 0: y.Pow(0.5).Sum()} {
		_, err := newTrainer(t, loss, nn.TrainOptions{BatchSize: 1}).Step(x.With([]float32{float32(value), 0}))
		if !errors.Is(err, nn.ErrDiverged) {
			t.Errorf("%g: got %v", value, err)
		}
		near(t, "weights", w.Network().Weights(w), []float32{3, 4}, 0)
	}
}

func TestCheckGradientsSeesAWrongOne(t *testing.T) {
	x, _, y, _ := neuron()
	// At ReLU's corner the gradient is 0, and central differences give half the slope.
	trainer := newTrainer(t, y.Through(nn.ReLU).Sum(), nn.TrainOptions{BatchSize: 1})
	wantError(t, trainer.CheckGradients(x.With([]float32{4, -3})), `the gradient of "w": element 0 is 0, but central differences give`)
	trainer = newTrainer(t, x.Through(nn.Dropout(0.5)).MatMul(y.Network().Lookup("w")).Sum(), nn.TrainOptions{BatchSize: 9, Watch: []nn.Tensor{x}})
	check(trainer.CheckGradients(x.With(normals(18))))
}

func TestDropoutChangesAtEachPassAndRestsInPrediction(t *testing.T) {
	n := nn.New(1)
	y := n.Parameter("ones", nn.Fill(1), 64).Through(nn.Dropout(0.5))
	trainer := newTrainer(t, y.Sum(), nn.TrainOptions{BatchSize: 1, Keep: []nn.Tensor{y}})
	must(trainer.Backward())
	first := slices.Clone(trainer.Value(y))
	must(trainer.Backward())
	if slices.Equal(first, trainer.Value(y)) || slices.Min(first) != 0 || slices.Max(first) != 2 || slices.Min(predict(y)) != 1 {
		t.Errorf("got %v and %v in training, and %v in prediction", first, trainer.Value(y), predict(y))
	}
}

func TestBadFeedsAndOptionsAreErrors(t *testing.T) {
	n := nn.New(1)
	x, classes := n.Input("x", nn.Rows, 2), n.Indices("classes", nn.Rows)
	logits := x.Through(nn.Dense{Outputs: 3})
	loss, one := nn.CrossEntropy(logits, classes), x.With([]float32{1, 2})
	trainer := newTrainer(t, loss, nn.TrainOptions{BatchSize: 2})
	for want, feeds := range map[string][]nn.Feed{
		`input "classes" was not fed`:                  {one},
		"element 0 is 3; it must be from 0 to 2":       {one, classes.With([]int{3})},
		"element 0 is -1":                              {one, classes.With([]int{-1})},
		`input "classes" has 2 rows, but "x" has 1`:    {one, classes.With([]int{0, 1})},
		"2 values for each of one or more rows, not 3": {x.With(normals(3))},
		"2 values for each of one or more rows, not 0": {x.With(nil)},
		"3 rows are more than the BatchSize of 2":      {x.With(normals(6))},
		"fed twice": {one, one},
		"a tensor that was fed is not an input of this ne": {logits.With(normals(3))},
	} {
		_, err := trainer.Step(feeds...)
		wantError(t, err, want)
	}
	wantError(t, trainer.Update(), "needs a successful Backward")
	for want, options := range map[string]nn.TrainOptions{
		"BatchSize must be":   {},
		"Threads must be":     {BatchSize: 1, Threads: -1},
		"Clip must be":        {BatchSize: 1, Clip: -1},
		"betas must be":       {BatchSize: 1, Optimizer: nn.Adam{Beta2: 1}},
		"WeightDecay must be": {BatchSize: 1, Optimizer: nn.SGD{WeightDecay: -1}},
	} {
		_, err := nn.NewTrainer(loss, options)
		wantError(t, err, want)
	}
	_, err := nn.NewTrainer(logits, nn.TrainOptions{BatchSize: 1})
	wantError(t, err, "must be a scalar, not [rows x 3]")
	trainer.Close()
	_, err = trainer.Step(one, classes.With([]int{0}))
	wantError(t, err, "after Close")
	wantError(t, logits.Through(nn.Dense{Name: "late", Outputs: 1}).Network().Err(), "comes too late")
}
