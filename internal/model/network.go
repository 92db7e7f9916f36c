package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/safetensors"
)

const (
	networkKind = "network"

	// A batch has up to mostBatchRows, and fewer if its values would take more than batchValues.
	mostBatchRows = 192
	batchValues   = 1 << 21
	// valuesPerWeight bounds the memory that a stored graph can demand by the size of its file.
	valuesPerWeight = 64
)

// A Network is the Scorer of a graph with weights.
type Network struct {
	graph.Network
	program   *cpu.Program
	batchRows int
	size      int
}

// NewNetwork checks that a network takes rows of the given layout and gives one matrix, and compiles it.
func NewNetwork(network graph.Network, layout encode.Layout) (*Network, error) {
	g := network.Graph
	if err := checkInputs(g, layout); err != nil {
		return nil, err
	}
	outputs := g.Outputs()
	if len(outputs) != 1 || len(g.Shape(outputs[0])) != 2 || !g.Shape(outputs[0]).HasRows() {
		return nil, errors.New("the graph must have one output, with a row for each row of input")
	}
	n := &Network{Network: network}
	for _, p := range g.Parameters() {
		n.size += p.Shape.Size(0)
	}
	if slices.Contains(g.Needed(outputs...), false) {
		return nil, errors.New("the graph has a node that its output does not use")
	}
	perRow := valuesPerRow(g)
	if perRow > valuesPerWeight*int64(n.size+layout.Numbers+layout.Indicators) {
		return nil, fmt.Errorf("the graph computes %d values a row from only %d weights", perRow, n.size)
	}
	n.batchRows = int(min(max(batchValues/perRow, 1), mostBatchRows))
	var err error
	n.program, err = cpu.Compile(g, outputs, cpu.Options{MaxRows: n.batchRows})
	return n, err
}

func checkInputs(g *graph.Graph, layout encode.Layout) error {
	widths := map[string]int{"numbers": layout.Numbers, "indicators": layout.Indicators, "sparse": layout.Sparse}
	for _, p := range g.Parameters() {
		if _, reserved := widths[p.Name]; reserved {
			return fmt.Errorf("the weights %q have the name of an input", p.Name)
		}
	}
	total := 0
	for v := range graph.Value(g.Len()) {
		input, ok := g.Node(v).Op.(graph.Input)
		if !ok {
			continue
		}
		if !slices.Equal(input.Shape, graph.Shape{graph.Rows, widths[input.Name]}) || input.Sparse != (input.Name == "sparse") {
			return fmt.Errorf("the encoder gives no input %q of shape %v", input.Name, input.Shape)
		}
		total += widths[input.Name]
	}
	if total != layout.Width() {
		return fmt.Errorf("the graph takes %d inputs, and the encoder gives %d", total, layout.Width())
	}
	return nil
}

func valuesPerRow(g *graph.Graph) int64 {
	var values int64
	for v := range graph.Value(g.Len()) {
		if _, stored := g.Node(v).Op.(graph.Weights); !stored && !g.IsSparse(v) {
			values += int64(g.Shape(v).Size(1))
		}
	}
	return values
}

// Kind implements Scorer.
func (*Network) Kind() string { return networkKind }

// Width implements Scorer.
func (n *Network) Width() int { return n.Graph.Shape(n.Graph.Outputs()[0]).Width() }

// Size implements Scorer.
func (n *Network) Size() int { return n.size }

// BatchRows implements Scorer.
func (n *Network) BatchRows() int { return n.batchRows }

func (n *Network) store() (any, []safetensors.Tensor) {
	var tensors []safetensors.Tensor
	for _, p := range n.Graph.Parameters() {
		tensors = append(tensors, safetensors.FromFloat32(p.Name, p.Shape, p.In(n.Weights)))
	}
	return n.Graph, tensors
}

func loadNetwork(description []byte, tensors tensorSet, layout encode.Layout) (*Network, error) {
	g := new(graph.Graph)
	if err := json.Unmarshal(description, g); err != nil {
		return nil, err
	}
	// The weights are allocated only once the file has shown that it holds them all.
	for _, p := range g.Parameters() {
		if t, ok := tensors[p.Name]; !ok || !slices.Equal(t.Shape, p.Shape) {
			return nil, fmt.Errorf("there is no tensor %q of shape %v", p.Name, p.Shape)
		}
	}
	weights := g.NewWeights()
	for _, p := range g.Parameters() {
		values, err := tensors[p.Name].Float32s()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(values, func(w float32) bool { return !(math.Abs(float64(w)) <= math.MaxFloat32) }) {
			return nil, fmt.Errorf("tensor %q is not finite", p.Name)
		}
		copy(p.In(weights), values)
	}
	return NewNetwork(graph.Network{Graph: g, Weights: weights}, layout)
}

type networkRunner struct {
	machine *cpu.Machine
	rows    encode.Rows // its dense parts are the machine's own inputs
	sparse  *cpu.SparseRows
	outputs []float32
}

// NewRunner implements Scorer.
func (n *Network) NewRunner() Runner { return n.newRunner() }

func (n *Network) newRunner() *networkRunner {
	g, machine := n.Graph, n.program.NewMachine(n.Weights)
	return &networkRunner{
		machine: machine,
		rows:    encode.Rows{Numbers: machine.Values(g.Lookup("numbers")), Indicators: machine.Values(g.Lookup("indicators"))},
		sparse:  machine.Sparse(g.Lookup("sparse")),
		outputs: machine.Values(g.Outputs()[0]),
	}
}

func (r *networkRunner) Score(dst []float64, batch Batch) error {
	if err := batch.Encode(&r.rows); err != nil {
		return err
	}
	r.run(dst)
	return nil
}

// run scores r.rows.
func (r *networkRunner) run(dst []float64) {
	if r.sparse != nil {
		r.sparse.Offsets, r.sparse.Indices, r.sparse.Values = r.rows.Offsets, r.rows.Indices, r.rows.Values
	}
	r.machine.Run(r.rows.N)
	for i, output := range r.outputs[:len(dst)] {
		dst[i] = float64(output)
	}
}
