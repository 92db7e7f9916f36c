// Package perceptron trains neural networks on tables, and runs them inside Go programs.
//
// [Train] takes a table of raw columns, read by package table, to a [Model]. A model holds all that a
// prediction needs: how to read each column, the network, and the targets' labels and calibration.
// It never changes, so any number of goroutines may use it.
//
//	model, err := perceptron.LoadFile("model.safetensors")
//	...
//	p, err := model.Predict(map[string]any{"age": 41, "plan": "pro"})
//
// [Model.PredictTable] and [Model.PredictStream] answer for many rows, and [Model.Bind] is the path with
// no map and no allocation. [Model.Evaluate], [CrossValidate] and [Tune] measure and improve a model.
//
// The package prints nothing. What a person should know comes back as a [Note].
package perceptron
