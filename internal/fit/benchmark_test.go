package fit

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// BenchmarkEpoch is for profiling one member's steps; bench/ times the whole of training.
func BenchmarkEpoch(b *testing.B) {
	const rows = 8192
	for _, c := range []struct {
		name, preset                  string
		inputs, ranks, classes, batch int
		hidden                        []int
	}{
		{name: "small", preset: "plain", inputs: 32, hidden: []int{64, 64}, classes: 2, batch: 32},
		{name: "deep", preset: "plain", inputs: 32, hidden: []int{256, 256, 256}, classes: 2, batch: 256},
		{name: "wide", preset: "plain", inputs: 784, hidden: []int{256, 128}, classes: 10, batch: 128},
		{name: "uneven", preset: "plain", inputs: 100, hidden: []int{257, 100}, classes: 3, batch: 128},
		{name: "default", preset: "default", inputs: 32, ranks: 16, hidden: []int{128, 128, 128}, classes: 2, batch: 256},
		{name: "fast", preset: "fast", inputs: 32, ranks: 16, hidden: []int{64, 64}, classes: 2, batch: 128},
	} {
		b.Run(c.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			e := &Examples{Layout: encode.Layout{Numbers: c.inputs, Ranks: c.ranks}, Inputs: &encode.Rows{N: rows}}
			for range rows {
				for range c.inputs {
					e.Inputs.Numbers = append(e.Inputs.Numbers, float32(random.NormFloat64()))
				}
				e.Targets = append(e.Targets, float32(random.IntN(c.classes)))
			}
			recipe, _ := Preset(c.preset, rows)
			recipe.Hidden, recipe.BatchSize, recipe.Epochs = c.hidden, c.batch, maxEpochs
			recipe.Schedule = Constant
			job := Job{Recipe: recipe, Layout: e.Layout, Members: []Member{{Train: e.Select(span(0, rows))}}}
			job.Heads = []Head{{Loss: graph.Loss{Kind: graph.CrossEntropy}, Width: c.classes}}
			l, err := newLearner(&job, 0, nil, new(atomic.Bool))
			for err == nil && b.Loop() {
				err = l.epoch(b.Context(), func(int) {})
			}
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
			b.ReportMetric(float64(productFlops(&job)*rows*b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
	b.Run("peak", func(b *testing.B) {
		tier, flops := kernel.Supported()[0], 0
		for b.Loop() {
			flops += tier.Peak()
		}
		b.ReportMetric(float64(flops)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
	})
}

// productFlops counts a row's matrix products, forward and backward.
func productFlops(job *Job) (flops int) {
	b := newBlueprint(job)
	b.ParameterGradients(b.loss(b.network("", 0, 0), 0))
	for v := range graph.Value(b.Len()) {
		if op, ok := b.Node(v).Op.(graph.MatMul); ok {
			if op.TransposeA {
				flops += 2 * b.Shape(v).Size(1)
			} else {
				flops += 2 * b.Shape(b.Node(v).Inputs[1]).Size(1)
			}
		}
	}
	return flops
}
