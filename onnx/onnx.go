// Package onnx writes a model, with its encoder, ensemble, calibration and labels, as one ONNX file.
//
// The file has an input of shape [N, 1] for each of the model's columns, under its name: a string for a category, where
// "" is missing, and a double for a number or a date in Unix seconds, where NaN is missing. Its outputs are
// "prediction", of shape [N], and for classes "probabilities", of shape [N, labels]. With several targets, each name
// starts with "<target>_". The prediction for a multi-label target is a bool for each label.
package onnx

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
)

// Options are the settings of an export. The zero value works.
type Options struct {
	// Interval, such as 0.9, adds the outputs "lower" and "upper" for each regression target.
	Interval float64
}

// Export writes a model for ONNX's operator set 17. A model with a column of free text or of sparse features cannot
// be expressed; the error names every such column, and nothing is written.
func Export(w io.Writer, m *perceptron.Model, options Options) error {
	parts := model.Of(m)
	reaches, err := model.Reaches(parts.Heads, options.Interval)
	if err != nil {
		return err
	}
	columns, err := storedColumns(parts.Encoder)
	if err != nil {
		return err
	}
	b := newBuilder(parts.Encoder.Fields())
	var rows *encoded
	var outputs value
	switch scorer := parts.Scorer.(type) {
	case *model.Network:
		rows = b.encode(columns, encode.Largest[float32]())
		outputs = b.network(scorer.Network, rows)
	case *model.Linear:
		if err := checkMark1(scorer, columns); err != nil {
			return err
		}
		rows = b.encode(columns, encode.Largest[float64]())
		outputs = b.linear(scorer, rows)
	default:
		return fmt.Errorf("ONNX cannot express a model of the kind %q", scorer.Kind())
	}
	b.answer(parts, rows, outputs, reaches)
	if b.err != nil {
		return b.err
	}
	targets, err := json.Marshal(m.Targets())
	if err != nil {
		return err
	}
	file := modelProto(b.graph, string(targets))
	if len(file) > math.MaxInt32 {
		return errors.New("the model is too large for an ONNX file, which holds 2 GiB")
	}
	_, err = w.Write(file)
	return err
}
