package perceptron

import (
	"cmp"
	"fmt"

	"github.com/perceptron/perceptron/internal/dot"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/linear"
)

// DOT draws the model's computation graph in Graphviz's language: forward to its loss, and backward to each weight's gradient.
func (m *Model) DOT() (string, error) {
	parts, settings := model.Of(m), m.Training().Settings
	if scorer, ok := parts.Scorer.(*model.Linear); ok {
		return describeRule(scorer).DOT(), nil
	}
	layout := parts.Encoder.Layout()
	if layers, activation, ok := model.Layers(parts.Scorer, layout); ok && settings.Preset == textbookPreset {
		var hidden []int
		for _, layer := range layers[:len(layers)-1] {
			hidden = append(hidden, len(layer.Biases))
		}
		return dot.Network(train.TextbookShape(layout.Width(), hidden, activation, parts.Heads).Graph())
	}
	// The model's own graph must not change.
	stored, err := parts.Scorer.(*model.Network).Graph.MarshalJSON()
	g := new(graph.Graph)
	if err == nil {
		err = g.UnmarshalJSON(stored)
	}
	if err != nil {
		return "", err
	}
	return dot.Network(g, addLoss(g, parts.Heads, settings))
}

func addLoss(g *graph.Graph, heads []model.Head, settings Config) graph.Value {
	total, weights := graph.None, g.Input("row weights", graph.Rows, 1)
	for i, head := range heads {
		loss := graph.Loss{Kind: graph.CrossEntropy}
		switch head.Task {
		case model.Regression: // only the kind shows in a picture
			loss = graph.Loss{Kind: cmp.Or(settings.loss(), graph.Squared), Delta: 1, Quantile: 0.5}
		case model.Multilabel:
			loss.Kind = graph.Logistic
		}
		from := model.Offset(heads, i)
		targets := g.Input("target "+head.Target.Name, graph.Rows, loss.TargetWidth(head.Width()))
		if own := g.MeanLoss(loss, g.Columns(g.Outputs()[0], from, from+head.Width()), targets, weights); i == 0 {
			total = own
		} else {
			total = g.Add(total, own)
		}
	}
	return total
}

func describeRule(scorer *model.Linear) dot.Rule {
	config := scorer.Config()
	weights, _ := scorer.Weights()
	rule := dot.Rule{
		Inputs: graph.Shape{config.Features}.String(), Weights: graph.Shape{len(weights), len(weights[0])}.String(),
		Decision: "y = sign(v)", Step: "η(d − y)",
	}
	switch aggressive := config.Rule == linear.PassiveAggressive; {
	case config.Classes > 2 && aggressive:
		rule.Decision, rule.Step = "y = argmax v", "±min(η, hinge loss / 2‖(x, 1)‖²): + for d, − for its rival"
	case config.Classes > 2:
		rule.Decision, rule.Step = "y = argmax v", "+η for d and −η for y, if they differ"
	case aggressive:
		rule.Step = "d·min(η, hinge loss / ‖(x, 1)‖²)"
	}
	if config.Kernel != nil {
		rule.Map = fmt.Sprintf("the kernel with %d support vectors", len(weights[0]))
	} else if config.Mark1 != nil {
		rule.Map = fmt.Sprintf("%d fixed threshold units", config.Mark1.Units)
	}
	return rule
}
