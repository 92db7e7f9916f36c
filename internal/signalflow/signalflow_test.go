package signalflow

import (
	"strings"
	"testing"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/textbook"
)

func TestEachWeightJoinsItsOwnNodes(t *testing.T) {
	n := Network{
		Layers: []textbook.Layer{
			{Weights: [][]float64{{1, 2}, {-3, 4}}, Biases: []float64{7, 8}}, {Weights: [][]float64{{5, 6}}, Biases: []float64{9}},
		},
		Inputs: []string{"a", "b"}, Outputs: []string{"out"}, Hidden: "tanh", Functions: []string{"linear"},
	}
	d := n.Diagram("")
	var found []string
	for _, e := range d.Edges {
		found = append(found, d.Nodes[e.From].Above+">"+e.Label+">"+d.Nodes[e.To].Above)
		if (e.Color == chart.Orange) != (e.Label == "-3") {
			t.Errorf("the edge %s has the colour %d", e.Label, e.Color)
		}
	}
	want := "b = 7>tanh>, a>1>b = 7, b>2>b = 7, b = 8>tanh>, a>-3>b = 8, b>4>b = 8, b = 9>linear>out, >5>b = 9, >6>b = 9"
	if got := strings.Join(found, ", "); got != want {
		t.Errorf("the edges are %s", got)
	}
	n.Inputs = make([]string, mostNeurons+1)
	if _, err := n.Figure(); err == nil {
		t.Error("a network with too many inputs is drawn")
	}
}
