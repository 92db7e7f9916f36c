package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

const epochRows = 8192

// network is a plain one, by the widths of its input, its layers and its classes.
type network struct {
	sizes []int
	batch int
}

var (
	// The peers run these.
	networks = []network{{[]int{32, 64, 64, 2}, 32}, {[]int{32, 256, 256, 256, 2}, 256}, {[]int{784, 256, 128, 10}, 128}}
	uneven   = network{[]int{100, 257, 100, 3}, 128}
)

func (n network) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(n.sizes), "[]"), " ", "-")
}

// epochFlops counts the matrix products alone. The first layer has no gradient for its input.
func (n network) epochFlops() int {
	weights := 0
	for i, width := range n.sizes[1:] {
		weights += n.sizes[i] * width
	}
	return epochRows * (6*weights - 2*n.sizes[0]*n.sizes[1])
}

// randomTable has normal numbers, and last a column of classes.
func (n network) randomTable() (*table.Table, error) {
	random := rand.New(rand.NewPCG(1, 1))
	var columns []*table.Column
	for j := range n.sizes[0] {
		values := make([]float64, epochRows)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		columns = append(columns, table.NumberColumn("x"+strconv.Itoa(j), values))
	}
	labels := make([]string, epochRows)
	for i := range labels {
		labels[i] = string(rune('a' + random.IntN(n.sizes[len(n.sizes)-1])))
	}
	return table.New(append(columns, table.CategoryColumn("class", labels))...)
}

func (n network) train(config perceptron.Config) (*perceptron.Model, error) {
	rows, err := n.randomTable()
	if err != nil {
		return nil, err
	}
	config.Preset, config.Hidden, config.BatchSize, config.Validation = "plain", n.sizes[1:len(n.sizes)-1], n.batch, new(0.0)
	return perceptron.Train(context.Background(), rows, config)
}

// epochSeconds trains through the public API, and returns an epoch's time in the best round after
// the first epochs.
func (n network) epochSeconds(config perceptron.Config, skippedEpochs int) (float64, error) {
	const guessedFlops = 60e9
	perRound := callsPerRound(float64(n.epochFlops()) / guessedFlops)
	if config.Members > 1 {
		perRound *= 4 // members report in turns, which would blur a short round
	}
	config.Epochs = skippedEpochs + rounds*perRound
	best, start, startEpoch := math.Inf(1), time.Time{}, float64(skippedEpochs-perRound)
	config.Progress = func(p perceptron.Progress) {
		epoch := p.Done * float64(config.Epochs)
		if epoch-startEpoch < float64(perRound)-1e-6 {
			return
		}
		if !start.IsZero() {
			best = min(best, time.Since(start).Seconds()/(epoch-startEpoch))
		}
		start, startEpoch = time.Now(), epoch
	}
	_, err := n.train(config)
	return best, err
}
