package cpu

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

// pytorchNetwork is the network of testdata/pytorch.py.
func pytorchNetwork(g *graph.Graph) (loss graph.Value) {
	x := g.Input("x", graph.Rows, 2)
	h := g.Mul(g.Concat(x, g.Apply(graph.Periodic{}, x, g.Weights("waves", 2, 2, graph.WaveSize))), g.Weights("scale", 8))
	h = g.Activate(g.Add(g.MatMul(h, g.Weights("w0", 8, 5)), g.Weights("b0", 5)), graph.SiLU, 0)
	h = g.Activate(g.Add(g.MatMul(h, g.Weights("w1", 5, 5)), g.Weights("b1", 5)), graph.ReLU, 0)
	h = g.Add(g.MatMul(h, g.Weights("w2", 5, 3)), g.Weights("b2", 3))
	return g.MeanLoss(graph.Loss{Kind: graph.CrossEntropy, Smoothing: 0.1}, h, g.Input("classes", graph.Rows, 1), g.Input("weights", graph.Rows, 1))
}

func TestTenStepsAgreeWithPyTorch(t *testing.T) {
	var stored map[graph.Method]map[string][]float64
	data, err := os.ReadFile("testdata/pytorch.json")
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, tier := range kernel.Supported() {
		for _, method := range []graph.Method{graph.SGD, graph.Nesterov, graph.Adam, graph.AdamW} {
			t.Run(tier.Name+"/"+string(method), func(t *testing.T) {
				var g graph.Graph
				loss, feeds := pytorchNetwork(&g), map[graph.Value][]float64{}
				optimizer := graph.Optimizer{Method: method, Memory: 0.95, Tuning: map[string]graph.Tuning{}}
				for name, values := range stored["start"] {
					feeds[g.Lookup(name)], optimizer.Tuning[name] = values, graph.Tuning{Decay: 0.1}
				}
				trainer, err := NewTrainer(&g, loss, g.NewWeights(), optimizer, Options{MaxRows: 6, tier: tier})
				if err != nil {
					t.Fatal(err)
				}
				feed(trainer.Machine, feeds)
				for range 10 {
					trainer.Gradient(6, 0)
					trainer.Update(0.05, 0.9)
				}
				if len(stored[method]) != len(g.Parameters()) {
					t.Fatalf("%d parameters are stored, not %d", len(stored[method]), len(g.Parameters()))
				}
				for name, want := range stored[method] {
					near(t, name, trainer.Values(g.Lookup(name)), want, 2e-5)
				}
			})
		}
	}
}
