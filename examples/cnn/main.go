// Command cnn trains a convolutional network on Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017).
// Two convolutions find features, and an MLP tells from them which of ten garments an image shows.
//
//	go run ./examples/cnn /usr/share/datasets/fashion-mnist
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/examples/internal/tutorial"
	"github.com/perceptron/perceptron/nn"
)

const batchSize = 64

type model struct {
	*nn.Network
	images, logits, loss nn.Tensor
	labels               nn.Indices
}

func newModel(seed uint64) model {
	m := model{Network: nn.New(seed)}
	m.images, m.labels = m.Input("images", nn.Rows, side, side, 1), m.Indices("labels", nn.Rows)
	// Pooling before the ReLU gives the same result as after it, with a quarter of the ReLU's work.
	m.logits = m.images.Through(
		nn.Conv2D{Name: "conv1", Channels: 32, Size: 3, Padding: 1}, nn.MaxPool2D{Size: 2}, nn.ReLU, // 14 x 14 x 32
		nn.Conv2D{Name: "conv2", Channels: 64, Size: 3, Padding: 1}, nn.MaxPool2D{Size: 2}, nn.ReLU, // 7 x 7 x 64
		nn.Flatten{}, nn.Dropout(0.25),
		nn.MLP{Name: "head", Hidden: []int{128}, Outputs: classes},
	)
	m.loss = nn.SmoothedCrossEntropy(m.logits, m.labels, 0.1)
	return m
}

func (m model) train(data dataset, run tutorial.Run) error {
	steps := run.Length * ((len(data.labels) + batchSize - 1) / batchSize)
	trainer, err := nn.NewTrainer(m.loss, nn.TrainOptions{
		BatchSize: batchSize, Threads: run.Threads,
		Optimizer: nn.AdamW{WeightDecay: 0.05}, Rate: nn.LinearRate(0.003, steps/20, steps),
	})
	if err != nil {
		return err
	}
	defer trainer.Close()
	progress := run.Progress(steps)
	defer progress.Close()

	random := rand.New(rand.NewPCG(run.Seed, 0))
	var images []float32
	var labels []int
	for range run.Length {
		for batch := range slices.Chunk(random.Perm(len(data.labels)), batchSize) {
			images, labels = images[:0], labels[:0]
			for _, i := range batch {
				images, labels = data.appendImage(images, i), append(labels, int(data.labels[i]))
			}
			loss, err := trainer.Step(m.images.With(images), m.labels.With(labels))
			if err != nil {
				return err
			}
			progress.Step(loss)
		}
	}
	return nil
}

func (m model) accuracy(data dataset) (float64, error) {
	predictor, err := nn.NewPredictor(nn.PredictOptions{BatchSize: 1, Threads: 1}, m.logits)
	if err != nil {
		return 0, err
	}
	defer predictor.Close()
	right := 0
	var image []float32
	for i, label := range data.labels {
		image = data.appendImage(image[:0], i)
		if err := predictor.Run(m.images.With(image)); err != nil {
			return 0, err
		}
		if logits := predictor.Value(m.logits); slices.Index(logits, slices.Max(logits)) == int(label) {
			right++
		}
	}
	return float64(right) / float64(len(data.labels)), nil
}

type result struct {
	TestAccuracy float64 `json:"test_accuracy"`
}

func (r result) String() string { return fmt.Sprintf("test accuracy %.4f", r.TestAccuracy) }

func learn(run tutorial.Run) (r result, err error) {
	training, test, err := readFashion(run.Data)
	if err != nil {
		return r, err
	}
	m := newModel(run.Seed)
	if err := run.Obtain(m.Network, func() error { return m.train(training, run) }); err != nil {
		return r, err
	}
	r.TestAccuracy, err = m.accuracy(test)
	return r, err
}

var program = tutorial.Program[result]{Name: "cnn", Argument: "DIR", Unit: "epochs", Length: 6, Run: learn}

func main() { program.Main() }
