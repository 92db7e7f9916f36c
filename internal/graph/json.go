package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// storedOps decodes the ops that a model file may hold. Their kinds and attributes are a public
// format: entries can be added, but never changed or removed.
var storedOps = map[string]func([]byte) (Op, error){
	Input{}.Kind():        decodeOp[Input],
	Weights{}.Kind():      decodeOp[Weights],
	MatMul{}.Kind():       decodeOp[MatMul],
	SparseMatMul{}.Kind(): decodeOp[SparseMatMul],
	Add{}.Kind():          decodeOp[Add],
	Mul{}.Kind():          decodeOp[Mul],
	Scale{}.Kind():        decodeOp[Scale],
	Activate{}.Kind():     decodeOp[Activate],
	Concat{}.Kind():       decodeOp[Concat],
	Columns{}.Kind():      decodeOp[Columns],
	Periodic{}.Kind():     decodeOp[Periodic],
}

type storedGraph struct {
	Nodes   []storedNode `json:"nodes"`
	Outputs []Value      `json:"outputs"`
}

type storedNode struct {
	Op         string          `json:"op"`
	Inputs     []Value         `json:"inputs,omitempty"`
	Attributes json.RawMessage `json:"attributes"`
}

func decodeOp[T Op](attributes []byte) (Op, error) {
	var op T
	decoder := json.NewDecoder(bytes.NewReader(attributes))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&op)
	return op, err
}

// MarshalJSON stores a forward graph.
func (g *Graph) MarshalJSON() ([]byte, error) {
	if g.err != nil {
		return nil, g.err
	}
	stored := storedGraph{Outputs: g.outputs}
	for v, node := range g.nodes {
		if storedOps[node.Op.Kind()] == nil {
			return nil, fmt.Errorf("node %d (%s) belongs to training and cannot be stored", v, node.Op.Kind())
		}
		attributes, err := json.Marshal(node.Op)
		if err != nil {
			return nil, err
		}
		stored.Nodes = append(stored.Nodes, storedNode{node.Op.Kind(), node.Inputs, attributes})
	}
	return json.Marshal(stored)
}

// UnmarshalJSON builds the graph anew, so a stored one passes every check that a built one does.
func (g *Graph) UnmarshalJSON(data []byte) error {
	var stored storedGraph
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*g = Graph{}
	for v, node := range stored.Nodes {
		decode := storedOps[node.Op]
		if decode == nil {
			return fmt.Errorf("node %d: there is no op %q", v, node.Op)
		}
		op, err := decode(node.Attributes)
		if err != nil {
			return fmt.Errorf("node %d (%s): %w", v, node.Op, err)
		}
		g.Apply(op, node.Inputs...)
	}
	if len(stored.Outputs) == 0 {
		return errors.New("the graph has no output")
	}
	g.SetOutputs(stored.Outputs...)
	return g.err
}
