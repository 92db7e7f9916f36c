// Package dot writes computation graphs in Graphviz's DOT language: the forward pass in black, the backward in orange.
package dot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/graph"
)

const backwardStyle = `color="#d55e00", fontcolor="#d55e00"`

type writer struct{ strings.Builder }

func newWriter() *writer {
	w := &writer{}
	w.WriteString("digraph model {\n  node [shape=box, style=rounded, fontname=\"Helvetica\", fontsize=10];\n")
	return w
}

// quoted makes lines of any text into one label.
func quoted(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)
	return `"` + escape.Replace(strings.Join(lines, "\n")) + `"`
}

// node also writes the arrows from the node's inputs.
func (w *writer) node(number int, backward bool, inputs []graph.Value, lines ...string) {
	nodeStyle, edgeStyle := "", ""
	if backward {
		nodeStyle, edgeStyle = ", "+backwardStyle, " ["+backwardStyle+"]"
	} else if len(inputs) == 0 {
		nodeStyle = `, style=filled, fillcolor="#dcebf4"`
	}
	fmt.Fprintf(w, "  n%d [label=%s%s];\n", number, quoted(lines...), nodeStyle)
	for _, input := range inputs {
		fmt.Fprintf(w, "  n%d -> n%d%s;\n", input, number, edgeStyle)
	}
}

// Network adds the gradients of a scalar loss to its graph, and draws both.
func Network(g *graph.Graph, loss graph.Value) (string, error) {
	forward, gradients := g.Len(), g.ParameterGradients(loss)
	if g.Err() != nil {
		return "", g.Err()
	}
	titles := map[graph.Value][]string{loss: {"E"}}
	for i, p := range g.Parameters() {
		titles[gradients[i]] = append(titles[gradients[i]], "∂E/∂ "+p.Name)
	}
	w := newWriter()
	for v := range graph.Value(g.Len()) {
		node := g.Node(v)
		lines := slices.Concat(titles[v], []string{describe(node.Op)})
		if len(node.Shape) > 0 {
			lines = append(lines, node.Shape.String())
		}
		w.node(int(v), int(v) >= forward, node.Inputs, lines...)
	}
	return w.String() + "}\n", nil
}

func describe(op graph.Op) string {
	switch op := op.(type) {
	case graph.Input:
		return op.Name
	case graph.Weights:
		return op.Name
	case graph.Constant:
		return fmt.Sprint(op.Value)
	case graph.Scale:
		return fmt.Sprintf("× %.4g", op.Factor)
	case graph.Activate:
		return string(op.Function)
	case graph.Slope:
		return string(op.Of.Function) + "′"
	case graph.MeanLoss:
		return "mean " + string(op.Loss.Kind) + " loss"
	case graph.MatMul:
		if op.TransposeA {
			return "matmul Aᵀ·B"
		} else if op.TransposeB {
			return "matmul A·Bᵀ"
		}
	}
	return strings.ReplaceAll(op.Kind(), "_", " ")
}

// A Rule describes a model of the perceptron family, which has no gradients, in the words of its picture.
type Rule struct {
	Inputs, Weights string // their shapes
	Map             string // what stands between the inputs and the weights, if anything
	Decision, Step  string
}

// DOT draws the rule's answer and its update.
func (r Rule) DOT() string {
	const x, mapped, weights, bias, sum, decision, desired, step, change, biasChange = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	w, input, name := newWriter(), graph.Value(x), "x"
	w.node(x, false, nil, "x", r.Inputs)
	if r.Map != "" {
		w.node(mapped, false, []graph.Value{x}, "φ(x)", r.Map)
		input, name = mapped, "φ(x)"
	}
	w.node(weights, false, nil, "w", r.Weights)
	w.node(bias, false, nil, "b")
	w.node(sum, false, []graph.Value{input, weights, bias}, "v = w·"+name+" + b")
	w.node(decision, false, []graph.Value{sum}, r.Decision)
	w.node(desired, false, nil, "d")
	w.node(step, true, []graph.Value{decision, desired}, "s = "+r.Step)
	w.node(change, true, []graph.Value{step, input}, "Δw = s·"+name)
	w.node(biasChange, true, []graph.Value{step}, "Δb = s")
	return w.String() + "}\n"
}
