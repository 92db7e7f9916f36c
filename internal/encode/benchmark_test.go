package encode

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/perceptron/perceptron/table"
)

func normalTable(b *testing.B, rows, columns int) *table.Table {
	random := rand.New(rand.NewPCG(1, 1))
	return newTable(b, series(columns, func(i int) *table.Column {
		return table.NumberColumn(fmt.Sprint("x", i), series(rows, func(int) float64 { return random.NormFloat64() }))
	})...)
}

func BenchmarkTable(b *testing.B) {
	for _, size := range [][2]int{{8192, 784}, {1 << 20, 8}} {
		data := normalTable(b, size[0], size[1])
		for _, scaling := range []Scaling{Standard, Robust} {
			name, options := fmt.Sprintf("%dx%d/%s", size[0], size[1], scaling), Options{Scaling: scaling, Threads: 1}
			b.Run("fit/"+name, func(b *testing.B) {
				for b.Loop() {
					fitAll(b, data, options)
				}
			})
			b.Run("encode/"+name, func(b *testing.B) {
				binding := bind(b, fitAll(b, data, options), data)
				var rows Rows
				for b.Loop() {
					binding.Encode(&rows, 0, data.Rows(), nil)
				}
			})
		}
	}
}

func BenchmarkRow(b *testing.B) {
	data := normalTable(b, 100, 32)
	numbers := series(32, func(i int) float64 { return data.Columns()[i].Numbers()[0] })
	for _, scaling := range []Scaling{Standard, Robust} {
		b.Run(string(scaling), func(b *testing.B) {
			binding, err := fitAll(b, data, Options{Scaling: scaling}).BindRow(names(data), nil)
			var rows Rows
			for b.Loop() && err == nil {
				err = binding.Encode(&rows, numbers, nil, nil)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
