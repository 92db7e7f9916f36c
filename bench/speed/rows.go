package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/perceptron/perceptron"
)

const oneRow = "one row"

func measureRows(r *results) error {
	for _, n := range networks {
		model, err := n.train(perceptron.Config{Epochs: 1})
		if err != nil {
			return err
		}
		var names []string
		var row []float64
		for _, column := range model.Columns() {
			names, row = append(names, column.Name), append(row, rand.NormFloat64())
		}
		binding, err := model.Bind(names, nil)
		if err != nil {
			return err
		}
		scores := make([]float64, binding.Width())
		r.record(oneRow, n.String(), bestSeconds(func() { err = binding.Score(scores, row, nil) }))
		if err != nil {
			return err
		}
	}
	return r.timePeer("torch", "onnxruntime")
}

func printRows(r *results) {
	header("One raw row to its probabilities", "Microseconds", "Of ONNX Runtime's time")
	for _, n := range networks {
		seconds := r.of(oneRow, n.String())
		fmt.Printf("\n| %s | %.2f | %.2f |", n, seconds*1e6, seconds/r.of("onnxruntime", n.String()))
	}
}
