package graph

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestShapeErrorNamesTheOpAndBothShapes(t *testing.T) {
	var g Graph
	y := g.Activate(g.MatMul(g.Input("x", Rows, 3), g.Weights("w", 4, 2)), ReLU, 0)
	if want := "node 2 (matmul): shapes [rows x 3] and [4 x 2] do not fit"; y != None || g.Err() == nil || g.Err().Error() != want {
		t.Errorf("got %v and %v, want None and %q", y, g.Err(), want)
	}
}

func TestStoredGraphComesBackWhole(t *testing.T) {
	var g, back Graph
	x := g.Input("x", Rows, 2)
	x = g.Concat(x, g.Apply(Periodic{}, x, g.Weights("waves", 2, 4, WaveSize)))
	x = g.MatMul(g.Mul(x, g.Weights("scale", 8)), g.Weights("w", 8, 3))
	x = g.Add(x, g.Apply(SparseMatMul{}, g.SparseInput("words", 9), g.Weights("embedding", 9, 3)))
	g.SetOutputs(g.Scale(g.Columns(g.Activate(x, GELU, 0), 1, 3), 0.5))
	stored, err := json.Marshal(&g)
	if err == nil {
		err = json.Unmarshal(stored, &back)
	}
	if err != nil || !reflect.DeepEqual(g, back) {
		t.Errorf("got %+v and %v, want %+v", back, err, g)
	}
}

func TestDamagedGraphIsRefused(t *testing.T) {
	const input = `{"op":"input","attributes":{"name":"x","shape":[-1,2]}}`
	for nodes, want := range map[string]string{
		`{"op":"exec","attributes":{}}`:                                          "no op",
		input + `,{"op":"add","inputs":[0,1],"attributes":{}}`:                   "not an earlier value",
		input + `,{"op":"add","inputs":[0],"attributes":{}}`:                     "takes 2 inputs",
		input + `,{"op":"activate","inputs":[0],"attributes":{"function":"no"}}`: "no activation",
		input + `,{"op":"columns","inputs":[0],"attributes":{"from":1,"to":3}}`:  "no columns",
		input + `,{"op":"scale","inputs":[0],"attributes":{"offset":1}}`:         "unknown field",
		input + `,` + input: "is taken",
		`{"op":"weights","attributes":{"name":"w","shape":[1000000,1000000000]}}`: "more than",
		``: "output 0",
	} {
		var g Graph
		if err := json.Unmarshal([]byte(`{"outputs":[0],"nodes":[`+nodes+`]}`), &g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", nodes, err, want)
		}
	}
}
