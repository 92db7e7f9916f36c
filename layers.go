package perceptron

import (
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/textbook"
)

// A Layer holds each neuron's weights, one for each of its inputs, and each neuron's bias. The inputs of a first layer
// are the [Model.Features]. In the last layer of the perceptron family or the preset textbook, two classes share one neuron.
type Layer struct {
	Weights [][]float64 `json:"weights"`
	Biases  []float64   `json:"bias"`
}

func privateLayers(layers []Layer) (private []textbook.Layer) {
	for _, layer := range layers {
		private = append(private, textbook.Layer(layer))
	}
	return private
}

// Features names the numbers that the columns are turned into, in the order of the columns: "age", "plan=pro",
// "age is missing", "features:7" for an index of a LIBSVM file, "review#5120" for a hash bucket of a text.
func (m *Model) Features() []string { return featureNames(model.Of(m).Encoder.Features()) }

func featureNames(features []encode.Feature) []string {
	names := make([]string, len(features))
	for i, feature := range features {
		names[i] = feature.Name
	}
	return names
}

// Layers returns the weights of a linear model, which has one layer, or of one network of the preset textbook or plain.
// For any other model it returns nil. The weights are in the table's own units, whatever the scaling in training:
// a missing number counts as 0, and a date as its Unix seconds.
func (m *Model) Layers() []Layer {
	parts, settings := model.Of(m), m.Training().Settings
	private, _, ok := model.Layers(parts.Scorer, parts.Encoder.Layout())
	if !ok || !settings.inFamily() && settings.Preset != textbookPreset && settings.Preset != "plain" {
		return nil
	}
	var layers []Layer
	for _, layer := range private {
		layers = append(layers, Layer(layer))
	}
	first, last := layers[0], layers[len(layers)-1]
	for j := range first.Weights {
		first.Weights[j], first.Biases[j] = parts.Encoder.OwnUnits(first.Weights[j], first.Biases[j])
	}
	neurons := model.OutputNeurons(parts.Scorer, parts.Heads, len(last.Biases))
	if len(neurons) != len(last.Biases) {
		return nil
	}
	for j, neuron := range neurons {
		if head := neuron.Head; head.Task == model.Regression && !head.Exponential {
			last.Biases[j] = head.Center + head.Scale*last.Biases[j]
			for k := range last.Weights[j] {
				last.Weights[j][k] *= head.Scale
			}
		}
	}
	return layers
}
