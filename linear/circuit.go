package linear

import "fmt"

// A Unit is a McCulloch-Pitts neuron. It fires when at least Threshold of its excitatory wires are active and none of
// its inhibitory wires is. A wire that is listed twice counts twice.
type Unit struct {
	Threshold              int
	Excitatory, Inhibitory []int
}

// A Circuit is threshold units wired together. Wires 0 to Inputs−1 carry the inputs, and each unit drives the next
// wire. A unit reads only wires before its own.
type Circuit struct {
	Inputs  int
	Units   []Unit
	Outputs []int // wires
}

// Add appends a unit, and returns the wire that it drives.
func (c *Circuit) Add(unit Unit) int {
	c.Units = append(c.Units, unit)
	return c.Inputs + len(c.Units) - 1
}

// Run returns the state of the output wires for the inputs.
func (c *Circuit) Run(inputs ...bool) ([]bool, error) {
	if len(inputs) != c.Inputs {
		return nil, fmt.Errorf("linear: %d inputs for a circuit that takes %d", len(inputs), c.Inputs)
	}
	wires := append(make([]bool, 0, len(inputs)+len(c.Units)), inputs...)
	for i, unit := range c.Units {
		excited, ok1 := countActive(wires, unit.Excitatory)
		inhibited, ok2 := countActive(wires, unit.Inhibitory)
		if !ok1 || !ok2 {
			return nil, fmt.Errorf("linear: unit %d may read only wires 0 to %d", i, len(wires)-1)
		}
		wires = append(wires, excited >= unit.Threshold && inhibited == 0)
	}
	outputs := make([]bool, len(c.Outputs))
	for i, wire := range c.Outputs {
		if wire < 0 || wire >= len(wires) {
			return nil, fmt.Errorf("linear: output %d is wire %d, but the wires are 0 to %d", i, wire, len(wires)-1)
		}
		outputs[i] = wires[wire]
	}
	return outputs, nil
}

func countActive(wires []bool, chosen []int) (count int, ok bool) {
	for _, wire := range chosen {
		if wire < 0 || wire >= len(wires) {
			return 0, false
		}
		if wires[wire] {
			count++
		}
	}
	return count, true
}
