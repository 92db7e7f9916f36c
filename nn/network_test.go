package nn_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/perceptron/perceptron/nn"
)

func TestMistakesNameTheLayerAndTheShapes(t *testing.T) {
	dense := nn.Dense{Name: "fc", Outputs: 3}
	for want, build := range map[string]func(n *nn.Network, x nn.Tensor) nn.Tensor{
		`nn: Residual, after Dense "fc": shapes [rows x 5 x 3] and [rows x 5 x 4] do not fit`: func(_ *nn.Network, x nn.Tensor) nn.Tensor {
			return x.Through(nn.Residual{dense}, nn.ReLU, nn.Dense{Name: "later"})
		},
		`nn: Dense "fc": "fc.weight" is shared, and its shapes [4 x 3] and [3 x 3] do not fit`: func(_ *nn.Network, x nn.Tensor) nn.Tensor {
			return x.Through(dense, dense)
		},
		"nn: Add: shapes [rows x 5 x 4] and [rows x 4] do not fit": func(n *nn.Network, x nn.Tensor) nn.Tensor { return x.Add(n.Input("y", nn.Rows, 4)) },
		"nn: MatMul: shapes [rows x 5 x 4] and [5 x 2] do not fit": func(n *nn.Network, x nn.Tensor) nn.Tensor { return x.MatMul(n.Parameter("w", nil, 5, 2)) },
		"nn: Reshape: shapes [rows x 5 x 4] and [rows x 21]":       func(_ *nn.Network, x nn.Tensor) nn.Tensor { return x.Reshape(nn.Rows, 21) },
		"nn: CrossEntropy: shapes [rows x 5 x 4] and [rows] do":    func(n *nn.Network, x nn.Tensor) nn.Tensor { return nn.CrossEntropy(x, n.Indices("y", nn.Rows)) },
		"nn: MeanSquaredError: shapes [rows x 5 x 4] and [4] do":   func(n *nn.Network, x nn.Tensor) nn.Tensor { return nn.MeanSquaredError(x, n.Input("y", 4)) },
		`nn: Conv2D "c": shapes [rows x 5 x 4 x 1] and [7 x 7] do`: func(_ *nn.Network, x nn.Tensor) nn.Tensor {
			return x.Reshape(nn.Rows, 5, 4, 1).Through(nn.Conv2D{Name: "c", Channels: 2, Size: 7})
		},
		`nn: Attention "a": a width of 4 cannot be split into 3 heads`: func(_ *nn.Network, x nn.Tensor) nn.Tensor {
			return x.Through(nn.Attention{Name: "a", Heads: 3})
		},
		"another layer has no name either": func(_ *nn.Network, x nn.Tensor) nn.Tensor { return x.Through(nn.LayerNorm{}, nn.LayerNorm{}) },
		"does not belong to this network":  func(_ *nn.Network, x nn.Tensor) nn.Tensor { return x.Mul(nn.New(1).Input("x", 4)) },
		`no parameter "fc" among ["fc.w`:   func(n *nn.Network, x nn.Tensor) nn.Tensor { return x.Through(dense).Add(n.Lookup("fc")) },
		"has no axis -4":                   func(_ *nn.Network, x nn.Tensor) nn.Tensor { return x.SumAlong(-4) },
		"2 values for the shape [3]":       func(n *nn.Network, _ nn.Tensor) nn.Tensor { return n.Constant([]float32{1, 2}, 3) },
	} {
		n := nn.New(1)
		_, err := nn.NewPredictor(nn.PredictOptions{BatchSize: 1}, build(n, n.Input("x", nn.Rows, 5, 4)))
		wantError(t, err, want)
		wantError(t, n.Err(), want)
	}
}

// Whatever the sizes, a description either fails with an error or runs.
func TestNoDescriptionPanics(t *testing.T) {
	shapes := [][]int{{}, {3}, {2, 3}, {nn.Rows}, {nn.Rows, 1}, {nn.Rows, 4}, {nn.Rows, 2, 4}, {nn.Rows, 3, 4, 2}, {nn.Rows, 0}, {2, nn.Rows}}
	for _, shape := range shapes {
		for size := -2; size <= 3; size++ {
			for _, layer := range []nn.Layer{
				nn.Dense{Outputs: size}, nn.MLP{Hidden: []int{size}, Outputs: 2}, nn.Conv2D{Channels: 2, Size: size},
				nn.Conv2D{Channels: size, Size: 2, Stride: size, Padding: size}, nn.MaxPool2D{Size: size}, nn.MeanPool2D{Size: size},
				nn.Attention{Heads: size}, nn.LayerNorm{}, nn.Dropout(size), nn.Flatten{}, nn.Activation("none"), nn.Residual{},
				layerFunc(func(x nn.Tensor) nn.Tensor { return x.MeanAlong(size).Softmax() }),
				layerFunc(func(x nn.Tensor) nn.Tensor { return x.Slice(0, size).Concat(x) }),
				layerFunc(func(x nn.Tensor) nn.Tensor { return x.Reshape(size, 1).Transpose() }),
				layerFunc(func(x nn.Tensor) nn.Tensor { return nn.HuberLoss(x, x.Exp(), float64(size)) }),
				layerFunc(func(x nn.Tensor) nn.Tensor { return x.Div(x.Network().Parameter("p", nn.Fill(2), size, 1)) }),
			} {
				n := nn.New(1)
				x := n.Input("x", shape...)
				loss := x.Mul(n.Parameter("factor", nn.Fill(0.5))).Through(layer).Pow(2).Mean()
				trainer, err := nn.NewTrainer(loss, nn.TrainOptions{BatchSize: 2, Threads: 1})
				if err != nil {
					continue
				}
				count := 1
				for _, length := range shape {
					count *= max(length, -2*length)
				}
				if err := trainer.CheckGradients(x.With(normals(count))); err != nil {
					t.Errorf("%#v on %v: %v", layer, shape, err)
				}
				trainer.Close()
			}
		}
	}
	_, err := nn.NewTrainer(nn.CrossEntropy(nn.Tensor{}.Through(nn.Dense{}).Shift(1), nn.Indices{}), nn.TrainOptions{BatchSize: 1})
	wantError(t, err, "no tensor")
}

type layerFunc func(nn.Tensor) nn.Tensor

func (f layerFunc) Apply(x nn.Tensor) nn.Tensor { return f(x) }

func TestCausalOutputNeverDependsOnALaterToken(t *testing.T) {
	const length, width, words = 70, 8, 11
	for _, causal := range []bool{true, false} {
		tokens := nn.New(1).Indices("tokens", nn.Rows, length)
		outputs := nn.Embedding{Name: "words", Count: words, Width: width, Init: nn.Normal(3)}.Of(tokens).Through(
			nn.Residual{nn.Attention{Name: "first", Heads: 2, Causal: causal}},
			nn.Residual{nn.LayerNorm{Name: "norm"}, nn.Attention{Name: "second", Heads: 1, Causal: causal}},
		)
		before := predict(outputs, tokens.With(indices(length, words)))
		for position := 1; position < length; position++ {
			text := indices(length, words)
			text[position] = (text[position] + 1) % words
			after, at := predict(outputs, tokens.With(text)), position*width
			if slices.Equal(after[:at], before[:at]) != causal || slices.Equal(after[at:], before[at:]) {
				t.Fatalf("causal is %t, and token %d changes the wrong outputs", causal, position)
			}
		}
	}
}

func TestMeanPoolLeavesOutTheRemainder(t *testing.T) {
	x := nn.New(1).Input("x", nn.Rows, 3, 5, 1)
	near(t, "means", predict(x.Through(nn.MeanPool2D{Size: 2}), x.With([]float32{1, 2, 3, 4, 99, 5, 6, 7, 8, 99, 99, 99, 99, 99, 99})), []float32{3.5, 5.5}, 0)
}

func TestFirstWeightsFollowTheSeedAndTheName(t *testing.T) {
	start := func(seed uint64, names ...string) []float32 {
		n := nn.New(seed)
		for _, name := range names {
			n.Weights(n.Parameter(name, nn.Uniform(1), 5))
		}
		return n.Weights(n.Lookup(names[len(names)-1]))
	}
	if w := start(1, "a"); !slices.Equal(w, start(1, "b", "a")) || slices.Equal(w, start(2, "a")) || slices.Equal(w, start(1, "b")) {
		t.Error("the first weights depend on something else")
	}
}

func TestLoadRefusesOtherWeightsAndChangesNothing(t *testing.T) {
	network := func(seed uint64, hidden ...int) *nn.Network {
		return nn.New(seed).Input("x", nn.Rows, 2).Through(nn.MLP{Hidden: hidden, Outputs: 3}).Network()
	}
	saved := func(n *nn.Network) []byte {
		var buffer bytes.Buffer
		check(n.Save(&buffer))
		return buffer.Bytes()
	}
	n := network(1, 3)
	before := saved(n)
	for want, file := range map[string][]byte{
		`"0.bias" has the shape [4], but the network needs [3]`: saved(network(2, 4)),
		`the file lacks ["2.weight" "2.bias"]`:                  saved(network(2)),
		`the network lacks ["4.bias" "4.weight"]`:               saved(network(2, 3, 3)),
		"cut off":                saved(network(2, 3))[:len(before)-1],
		"not a safetensors file": []byte("PK, as torch.save writes"),
	} {
		wantError(t, n.Load(bytes.NewReader(file)), want)
	}
	if !bytes.Equal(saved(n), before) {
		t.Error("a refused file changed the weights")
	}
}
