package perceptron_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
)

// BenchmarkPredict measures each way to predict with a network of 32-64-64-2.
func BenchmarkPredict(b *testing.B) {
	const width, rows = 32, 4096
	names, row := make([]string, width), map[string]any{}
	for i := range names {
		names[i] = fmt.Sprint("x", i)
		row[names[i]] = 0.25
	}
	var numbers []float64
	data := makeTable(strings.Join(names, ",")+",y", rows, 1, func(i int, r *rand.Rand) (cells []any) {
		for range width {
			numbers = append(numbers, r.NormFloat64())
			cells = append(cells, numbers[len(numbers)-1])
		}
		return append(cells, i%2)
	})
	m := mustTrain(b, data, quick(perceptron.Config{Hidden: []int{64, 64}, Epochs: 1}))
	binding, scores := must(m.Bind(names, nil)), make([]float64, 2*rows)
	measure := func(name string, rows int, predict func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := predict(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
	measure("bound row", 1, func() error { return binding.Score(scores[:2], numbers[:width], nil) })
	measure("bound batch", rows, func() error { return binding.Score(scores, numbers, nil) })
	measure("map", 1, func() error { _, err := m.Predict(row); return err })
	measure("table", rows, func() error { _, err := m.PredictTable(data, perceptron.PredictOptions{}); return err })
}
