package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/perceptron/perceptron/nn"
)

// subject is a network of examples/, with its options and one batch.
type subject struct {
	name    string
	loss    nn.Tensor
	options nn.TrainOptions
	feeds   []nn.Feed
}

func cnn() subject {
	const batch, side, classes = 64, 28, 10
	net := nn.New(1)
	images, labels := net.Input("images", nn.Rows, side, side, 1), net.Indices("labels", nn.Rows)
	logits := images.Through(
		nn.Conv2D{Name: "conv1", Channels: 32, Size: 3, Padding: 1}, nn.MaxPool2D{Size: 2}, nn.ReLU,
		nn.Conv2D{Name: "conv2", Channels: 64, Size: 3, Padding: 1}, nn.MaxPool2D{Size: 2}, nn.ReLU,
		nn.Flatten{}, nn.Dropout(0.25), nn.MLP{Name: "head", Hidden: []int{128}, Outputs: classes},
	)
	pixels := make([]float32, batch*side*side)
	nn.Normal(1)(pixels, rand.New(rand.NewPCG(1, 0)))
	return subject{
		"cnn", nn.SmoothedCrossEntropy(logits, labels, 0.1),
		nn.TrainOptions{BatchSize: batch, Optimizer: nn.AdamW{WeightDecay: 0.05}, Rate: nn.FixedRate(rate)},
		[]nn.Feed{images.With(pixels), labels.With(randomIndices(batch, classes))},
	}
}

func transformer() subject {
	const batch, context, layers, heads, width, characters = 12, 64, 4, 4, 128, 65
	net := nn.New(1)
	tokens, next := net.Indices("tokens", nn.Rows, context), net.Indices("next", nn.Rows, context)
	x := nn.Embedding{Name: "characters", Count: characters, Width: width, Init: nn.Normal(0.1)}.Of(tokens)
	x = x.Add(net.Parameter("positions", nn.Normal(0.1), context, width))
	for i := range layers {
		name := fmt.Sprint("blocks.", i)
		x = x.Through(
			nn.Residual{nn.LayerNorm{Name: name + ".norm1"}, nn.Attention{Name: name + ".attention", Heads: heads, Causal: true}},
			nn.Residual{nn.LayerNorm{Name: name + ".norm2"}, nn.MLP{Name: name + ".mlp", Hidden: []int{4 * width}, Outputs: width, Activation: nn.GELU}},
		)
	}
	text := randomIndices(batch*context+1, characters)
	return subject{
		"transformer", nn.CrossEntropy(x.Through(nn.LayerNorm{Name: "norm"}, nn.Dense{Name: "head", Outputs: characters}), next),
		nn.TrainOptions{BatchSize: batch, Optimizer: nn.AdamW{Beta2: 0.99, WeightDecay: 0.1}, Rate: nn.FixedRate(rate), Clip: 1},
		[]nn.Feed{tokens.With(text[:len(text)-1]), next.With(text[1:])},
	}
}

func randomIndices(count, limit int) []int {
	indices, random := make([]int, count), rand.New(rand.NewPCG(2, 0))
	for i := range indices {
		indices[i] = random.IntN(limit)
	}
	return indices
}
