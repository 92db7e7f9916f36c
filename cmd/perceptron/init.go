package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/perceptron/perceptron"
)

// layerJSON is a layer as a person writes it and inspect prints it: one neuron needs no list of lists.
type layerJSON struct {
	Weights oneOrMany[[]float64] `json:"weights,omitempty"`
	Bias    oneOrMany[float64]   `json:"bias,omitempty"`
}

type oneOrMany[T any] []T

func (m *oneOrMany[T]) UnmarshalJSON(text []byte) error {
	var one T
	if json.Unmarshal(text, &one) == nil {
		*m = []T{one}
		return nil
	}
	return json.Unmarshal(text, (*[]T)(m))
}

func (m oneOrMany[T]) MarshalJSON() ([]byte, error) {
	if len(m) == 1 {
		return json.Marshal(m[0])
	}
	return json.Marshal([]T(m))
}

// weightsJSON holds the one layer of a linear model, or the layers of a network.
type weightsJSON struct {
	Features []string `json:"features,omitempty"`
	layerJSON
	Layers []layerJSON `json:"layers,omitempty"`
}

const initForms = `write {"weights": [0.3, -0.1], "bias": 0.2}, or for a network {"layers": [{"weights": [[...], [...]], "bias": [...]}, ...]}`

// readInit takes a file's name, or the JSON itself.
func readInit(source string) (layers []perceptron.Layer, err error) {
	text, name := []byte(source), "the text"
	if !strings.HasPrefix(strings.TrimSpace(source), "{") {
		if text, err = os.ReadFile(source); err != nil {
			return nil, err
		}
		name = source
	}
	var given weightsJSON
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &given)
	if _, misplaced := errors.AsType[*json.UnmarshalTypeError](err); misplaced || err == nil && (given.Weights == nil) == (len(given.Layers) == 0) {
		return nil, fmt.Errorf("%s does not hold weights; %s", name, initForms)
	} else if err != nil {
		return nil, fmt.Errorf("%s is not JSON (%w); %s", name, err, initForms)
	}
	if len(given.Layers) == 0 {
		given.Layers = []layerJSON{given.layerJSON}
	}
	for _, layer := range given.Layers {
		if layer.Weights == nil || layer.Bias == nil {
			return nil, fmt.Errorf(`%s lacks "weights" or "bias" in layer %d; %s`, name, len(layers)+1, initForms)
		}
		layers = append(layers, perceptron.Layer{Weights: layer.Weights, Biases: layer.Bias})
	}
	return layers, nil
}
