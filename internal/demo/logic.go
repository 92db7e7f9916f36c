package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/linear"
)

// A gate is a circuit with a name and a place on the page for each of its wires.
type gate struct {
	title string
	linear.Circuit
	names  []string
	places [][2]float64
}

func newGate(title string, inputs ...string) *gate {
	g := &gate{title: title, Circuit: linear.Circuit{Inputs: len(inputs)}, names: inputs}
	for i := range inputs {
		g.places, g.Outputs = append(g.places, [2]float64{0, (float64(i) + 0.5) / float64(len(inputs))}), append(g.Outputs, i)
	}
	return g
}

// unit adds a unit. Every wire is an output, so that a picture can show it.
func (g *gate) unit(name string, x, y float64, threshold int, excitatory []int, inhibitory ...int) *gate {
	g.Outputs = append(g.Outputs, g.Add(linear.Unit{Threshold: threshold, Excitatory: excitatory, Inhibitory: inhibitory}))
	g.names, g.places = append(g.names, name), append(g.places, [2]float64{x, y})
	return g
}

// wires returns the state of every wire, for inputs that are the last binary digits of a number.
func (g *gate) wires(number int) ([]bool, error) {
	inputs := make([]bool, g.Inputs)
	for i := range inputs {
		inputs[i] = number>>(g.Inputs-1-i)&1 == 1
	}
	return g.Run(inputs...)
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func logic(_ context.Context, s *Show, _ *rand.Rand) error {
	const a, b, c = 0, 1, 2
	both := []int{a, b}
	gates := []*gate{
		newGate("AND", "a", "b").unit("AND", 0.8, 0.5, 2, both),
		newGate("OR", "a", "b").unit("OR", 0.8, 0.5, 1, both),
		newGate("NOT", "a").unit("NOT", 0.8, 0.5, 0, nil, a),
		newGate("NOR", "a", "b").unit("NOR", 0.8, 0.5, 0, nil, a, b),
		newGate("XOR", "a", "b").unit("both", 0.4, 0.08, 2, both).unit("XOR", 1, 0.62, 1, both, 2),
		newGate("A full adder", "a", "b", "c").unit("carry", 0.36, 0.05, 2, []int{a, b, c}).unit("all", 0.5, 0.92, 3, []int{a, b, c}).
			unit("one", 0.66, 0.48, 1, []int{a, b, c}, 3).unit("sum", 1, 0.7, 1, []int{4, 5}),
	}
	s.say("A McCulloch-Pitts unit fires when at least its threshold of excitatory inputs (▶) are on, and no inhibitory one (○) is. " +
		"It learns nothing: each of these is wired by hand, and then run on every input.")
	remarks := map[string]string{
		"AND": "One unit makes each of the basic gates:", "XOR": "No single unit computes XOR, but two do:", "A full adder": "Four add three bits:",
	}
	for _, group := range [][]*gate{gates[:4], gates[4:5], gates[5:]} {
		s.say("%s", remarks[group[0].title])
		var boxes, tables [][]string
		for _, g := range group {
			lines, outputs, err := g.truthTable()
			if err != nil {
				return err
			}
			s.Facts[strings.ToLower(g.names[len(g.names)-1])], boxes, tables = outputs, append(boxes, g.boxes()...), append(tables, lines)
		}
		s.show(sideBySide(boxes))
		s.show(sideBySide(tables))
	}
	for number := range 8 {
		figure := chart.Figure{Columns: 3, Width: 250, Height: 200}
		for _, g := range gates {
			wires, err := g.wires(number)
			if err != nil {
				return err
			}
			figure.Panels = append(figure.Panels, g.diagram(wires))
		}
		s.Frames = append(s.Frames, figure)
	}
	return nil
}

// truthTable also returns the last wire's states.
func (g *gate) truthTable() (lines []string, outputs []int, err error) {
	lines = []string{"  " + strings.Join(g.names, " ")}
	for number := range 1 << g.Inputs {
		wires, err := g.wires(number)
		if err != nil {
			return nil, nil, err
		}
		text := " "
		for i, on := range wires {
			text += fmt.Sprintf(" %*d", len(g.names[i]), bit(on))
		}
		lines, outputs = append(lines, text), append(outputs, bit(wires[len(wires)-1]))
	}
	return lines, outputs, nil
}

// boxes draws each unit in characters.
func (g *gate) boxes() (boxes [][]string) {
	for i, unit := range g.Units {
		inputs, width := slices.Concat(unit.Excitatory, unit.Inhibitory), 0
		for _, wire := range inputs {
			width = max(width, len(g.names[wire])+1)
		}
		lines := []string{fmt.Sprintf("%*s   ┌───┐", width, "")}
		for k, wire := range inputs {
			end, body := "▶", "   │"
			if k >= len(unit.Excitatory) {
				end = "○"
			}
			if k == 0 {
				body = fmt.Sprintf(" %d ├ %s", unit.Threshold, g.names[g.Inputs+i])
			}
			lines = append(lines, fmt.Sprintf("%*s ─%s│%s", width, g.names[wire], end, body))
		}
		boxes = append(boxes, append(lines, fmt.Sprintf("%*s   └───┘", width, "")))
	}
	return boxes
}

func sideBySide(blocks [][]string) string {
	const width = 19
	var lines []string
	for i, block := range blocks {
		for k, text := range block {
			if k == len(lines) {
				lines = append(lines, "")
			}
			lines[k] = fmt.Sprintf("%-*s%s", i*width, lines[k], text)
		}
	}
	return strings.Join(lines, "\n")
}

func (g *gate) diagram(wires []bool) chart.Diagram {
	d := chart.Diagram{Title: g.title}
	connect := func(from, to int, inhibits bool) {
		edge := chart.Edge{From: from, To: to, Color: chart.Gray, Inhibits: inhibits}
		if wires[from] {
			edge.Color = chart.Orange
		}
		d.Edges = append(d.Edges, edge)
	}
	for wire, on := range wires {
		node := chart.Node{X: g.places[wire][0], Y: g.places[wire][1], Above: fmt.Sprintf("%s = %d", g.names[wire], bit(on)), Lit: on}
		if wire >= g.Inputs {
			unit := g.Units[wire-g.Inputs]
			node.Label = fmt.Sprint("≥", unit.Threshold)
			for k, from := range slices.Concat(unit.Excitatory, unit.Inhibitory) {
				connect(from, wire, k >= len(unit.Excitatory))
			}
		}
		d.Nodes = append(d.Nodes, node)
	}
	return d
}
