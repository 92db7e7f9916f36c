package train

import (
	"errors"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/textbook"
	"github.com/perceptron/perceptron/linear"
)

// A Tracer gets steps whose inputs are in the order of the features, and whose Example is a row of the table.
type Tracer func(step textbook.Step, features []encode.Feature)

// of takes steps over a job's encoded training rows.
func (t Tracer) of(job *Job) func(textbook.Step) {
	features := job.Encoder.Features()
	return func(step textbook.Step) {
		step.Example, step.Inputs = int(job.Trained[step.Example]), inOrderOf(features, step.Inputs)
		for _, n := range step.Layers[0] {
			copy(n.Weights[1:], inOrderOf(features, n.Weights[1:]))
			copy(n.Changes[1:], inOrderOf(features, n.Changes[1:]))
		}
		t(step, features)
	}
}

// inOrderOf takes values by Feature.Index.
func inOrderOf(features []encode.Feature, values []float64) []float64 {
	ordered := make([]float64, len(features))
	for i, feature := range features {
		ordered[i] = values[feature.Index]
	}
	return ordered
}

// traceRule takes a learner through the first steps of a fit again, and describes it as one neuron.
func traceRule(learner *linear.Learner, rows []linear.Row, steps int, trace func(textbook.Step)) error {
	before := learner.Model()
	config := before.Config()
	if config.Classes > 2 {
		return errors.New("a trace follows the perceptron for two classes only")
	}
	biasFirst := func(m *linear.Model) []float64 {
		weights, biases := m.Weights()
		return append(biases, weights[0]...)
	}
	for i := range steps {
		row := rows[i%len(rows)]
		answer, err := before.Predict(row.X)
		if err == nil {
			_, err = learner.Update(row)
		}
		if err != nil {
			return err
		}
		after, d, y := learner.Model(), float64(2*row.Class-1), float64(2*answer.Class-1)
		neuron := textbook.Neuron{Field: answer.Scores[0], Output: y, Error: d - y, Gradient: d - y, Weights: biasFirst(before), Changes: biasFirst(after)}
		for k, w := range neuron.Weights {
			neuron.Changes[k] -= w
		}
		inputs := make([]float64, config.Features)
		if row.X.Indices == nil {
			copy(inputs, row.X.Values)
		}
		for k, feature := range row.X.Indices {
			inputs[feature] = row.X.Values[k]
		}
		trace(textbook.Step{
			Number: i + 1, Epoch: i/len(rows) + 1, Example: i % len(rows), Rate: config.Rate,
			Inputs: inputs, Desired: []float64{d}, Error: (d - y) * (d - y) / 2, Layers: [][]textbook.Neuron{{neuron}},
		})
		before = after
	}
	return nil
}
