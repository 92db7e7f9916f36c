package textbook

import (
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
)

// A Step is all that one update computed.
type Step struct {
	Number, Epoch, Example int
	Rate, Momentum         float64
	Inputs, Desired        []float64
	Error                  float64
	Layers                 [][]Neuron
}

// A Neuron is one neuron in a Step.
type Neuron struct {
	Field, Output float64
	// Error is −∂E/∂y: d − y at an output, and Σ δ·w over the next layer elsewhere.
	Error, Gradient float64
	// Weights are those before the step, and Changes their Δw. The bias is the first of each.
	Weights, Changes []float64
}

// A tracer runs a step in float64, with the gradients of the values that training does not keep.
type tracer struct {
	*circuit
	ofFields, ofOutputs, ofParameters []graph.Value
	changes                           map[graph.Value][]float64
}

func newTracer(shape Shape) *tracer {
	c := shape.circuit()
	wanted, layers := slices.Concat(c.fields, c.outputs), len(c.fields)
	changes := map[graph.Value][]float64{}
	for _, p := range c.Parameters() {
		wanted, changes[p.Value] = append(wanted, p.Value), make([]float64, p.Shape.Size(0))
	}
	gradients := c.Gradients(c.loss, wanted...)
	return &tracer{c, gradients[:layers], gradients[layers : 2*layers], gradients[2*layers:], changes}
}

// explain fills in the step that the machine is about to take.
func (t *tracer) explain(step Step, layers []Layer, m *machine) Step {
	step.Inputs, step.Desired = widen(m.x), widen(m.desired)
	feeds := t.feeds(layers)
	feeds[t.x], feeds[t.desired], feeds[t.weight] = step.Inputs, step.Desired, widen(m.weight)
	values := t.Reference(1, graph.Mode{}, feeds)
	step.Error = values[t.loss].Data[0]
	for i, p := range t.Parameters() {
		for k, gradient := range values[t.ofParameters[i]].Data {
			t.changes[p.Value][k] = step.Momentum*t.changes[p.Value][k] - step.Rate*gradient
		}
	}
	changes := t.layers(func(p graph.Parameter) []float64 { return t.changes[p.Value] })
	for i, layer := range layers {
		neurons := make([]Neuron, len(layer.Biases))
		for j := range neurons {
			neurons[j] = Neuron{
				Field: values[t.fields[i]].Data[j], Output: values[t.outputs[i]].Data[j],
				Error: 0 - values[t.ofOutputs[i]].Data[j], Gradient: 0 - values[t.ofFields[i]].Data[j],
				Weights: append([]float64{layer.Biases[j]}, layer.Weights[j]...),
				Changes: append([]float64{changes[i].Biases[j]}, changes[i].Weights[j]...),
			}
		}
		step.Layers = append(step.Layers, neurons)
	}
	return step
}
