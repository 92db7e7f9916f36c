package perceptron_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
)

// forward is the textbook's forward pass, with a linear last layer.
func forward(layers []perceptron.Layer, y ...float64) []float64 {
	for i, layer := range layers {
		var next []float64
		for j, weights := range layer.Weights {
			v := layer.Biases[j]
			for k, w := range weights {
				v += w * y[k]
			}
			next = append(next, choose(i < len(layers)-1, 1/(1+math.Exp(-v)), v))
		}
		y = next
	}
	return y
}

func TestTextbookLayersGiveTheModelsAnswers(t *testing.T) {
	data := makeTable("plan,x,class,amount,flag", 120, 1, func(i int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{choose(i%3 == 0, "pro", "free"), 50 + 10*x, "abc"[i%3 : i%3+1], 1000 + 200*x, x > 0}
	})
	c := perceptron.Config{Preset: "textbook", Targets: []string{"class", "amount", "flag"}, Hidden: []int{4, 3}, Epochs: 100}
	m := reloaded(mustTrain(t, data, c))
	p, v := must(m.Predict(map[string]any{"plan": "pro", "x": 57})), forward(m.Layers(), 0, 1, 57)
	wantWithin(t, "the amount", p.Targets[1].Value, max(1100, v[3]-0.01), min(1180, v[3]+0.01))
	wantWithin(t, "the probability against the neuron's output", p.Targets[2].Probabilities["true"]-1/(1+math.Exp(-v[4])), -1e-5, 1e-5)
	if p.Label != "a" || v[0] < max(v[1], v[2]) {
		t.Errorf("the class is %s, from the fields %v", p.Label, v[:3])
	}
}

// The category comes first in the file and last in an encoded row. For the first row, v = 1 + 2·(−1) + 1 = 0,
// so y = 1/2, e = −1/2 and δ = −1/8.
func TestStartingWeightsAndTheTraceFollowTheColumns(t *testing.T) {
	var step perceptron.Step
	m := mustTrain(t, readCSV("plan,x,y\nfree,2,0\npro,1,1\n"), perceptron.Config{
		Preset: "textbook", Init: oneNeuron(1, 1, 5, -1), LearningRate: 0.5, Shuffle: new(false), Epochs: 1,
		Trace: func(s perceptron.Step) { step = s }, TraceSteps: 1,
	})
	n := step.Layers[0][0]
	for i, want := range []float64{-1.0 / 16, -1.0 / 16, 0, -1.0 / 8} {
		wantWithin(t, "a change", n.Changes[i], want, want)
	}
	if n.Field != 0 || n.Gradient != -1.0/8 || step.Row != 1 || step.Inputs[2] != 2 {
		t.Errorf("the step is %+v", step)
	}
	wantWithin(t, "the weight of plan=pro", m.Layers()[0].Weights[0][1], 5, 5.001)
}

func TestDOTHasBothPasses(t *testing.T) {
	for want, m := range map[string]*perceptron.Model{
		"∂E/∂ member1.hidden0.weight": shapesModel(),
		"mean squared loss":           mustTrain(t, readCSV(xorCSV), perceptron.Config{Preset: "textbook", Epochs: 1}),
		"Δw = s·φ(x)":                 mustTrain(t, readCSV(xorCSV), perceptron.Config{Model: "kernel"}),
		`target a \"b\" \\`:           mustTrain(t, readCSV("x,\"a \"\"b\"\" \\\"\n1,0.5\n2,1.5\n4,7.5\n"), quick(perceptron.Config{Epochs: 1})),
	} {
		before := string(savedBytes(m))
		if text := must(m.DOT()); !strings.Contains(text, want) || before != string(savedBytes(m)) {
			t.Errorf("the model changed, or %s is not in\n%s", want, text)
		}
	}
}
