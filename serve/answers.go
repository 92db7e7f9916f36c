package serve

import (
	"encoding/json"
	"strconv"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
)

// An output holds a target's keys and labels in JSON, so that no request has to encode them.
type output struct {
	prediction, probabilities, lower, upper []byte
	labels                                  [][]byte
}

func newOutputs(heads []model.Head) (outputs []output) {
	for i := range heads {
		key := func(name string) []byte {
			if len(heads) > 1 {
				name = heads[i].Target.Name + "_" + name
			}
			return append(appendJSON(nil, name), ':')
		}
		o := output{prediction: key("prediction"), probabilities: key("probabilities"), lower: key("lower"), upper: key("upper")}
		for _, label := range heads[i].Labels {
			o.labels = append(o.labels, appendJSON(nil, label))
		}
		outputs = append(outputs, o)
	}
	return outputs
}

// appendPrediction writes one row of the answers as an object, with intervals unless reaches is nil.
func (v *version) appendPrediction(dst []byte, answers *model.Answers, row int, reaches []float64, notes []encode.Note) []byte {
	dst = append(dst, '{')
	heads := v.parts.Heads
	for i := range heads {
		head, o, values := &heads[i], &v.outputs[i], answers.Of(heads, row, i)
		dst = append(separated(dst, i), o.prediction...)
		switch head.Task {
		case model.Regression:
			dst = appendNumber(dst, values[0])
		case model.Multilabel:
			dst = appendJSON(dst, head.Applying(values))
		default:
			dst = append(dst, o.labels[head.Class(values)]...)
		}
		if head.HasProbabilities() {
			dst = append(append(append(dst, ','), o.probabilities...), '{')
			for label, p := range values {
				dst = appendNumber(append(append(separated(dst, label), o.labels[label]...), ':'), p)
			}
			dst = append(dst, '}')
		}
		if reaches != nil && head.Task == model.Regression {
			lower, upper := head.Interval(values[0], reaches[i]*answers.Spread(heads, row, i))
			dst = appendNumber(append(append(dst, ','), o.lower...), lower)
			dst = appendNumber(append(append(dst, ','), o.upper...), upper)
		}
	}
	if len(notes) > 0 {
		var public []perceptron.Note
		for _, note := range notes {
			public = append(public, perceptron.Note{Column: note.Column, Message: note.What()})
		}
		dst = appendJSON(append(dst, `,"notes":`...), public)
	}
	return append(dst, '}')
}

// separated puts a comma before each item but the first.
func separated(dst []byte, item int) []byte {
	if item > 0 {
		return append(dst, ',')
	}
	return dst
}

func appendNumber(dst []byte, finite float64) []byte {
	return strconv.AppendFloat(dst, finite, 'g', -1, 64)
}

// appendJSON is for values that always have a JSON form.
func appendJSON(dst []byte, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append(dst, text...)
}
