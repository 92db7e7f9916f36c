package graph

// Mode says how a graph is run.
type Mode struct {
	// Training turns dropout on.
	Training bool
	// Key chooses the random numbers of a run.
	Key uint64
}

// Tensor is a value in float64, as a matrix of its shape's height and width.
type Tensor struct {
	Height, Width int
	Data          []float64
}

// Reference computes every value in float64, slowly and plainly: it defines what a back end must
// compute. The feeds hold each input and parameter; a sparse input is given in full.
func (g *Graph) Reference(rows int, mode Mode, feeds map[Value][]float64) []Tensor {
	values := make([]Tensor, len(g.nodes))
	for v, node := range g.nodes {
		values[v] = Tensor{node.Shape.Height(rows), node.Shape.Width(), make([]float64, node.Shape.Size(rows))}
		copy(values[v].Data, feeds[Value(v)])
		inputs := make([]Tensor, len(node.Inputs))
		for i, input := range node.Inputs {
			inputs[i] = values[input]
		}
		node.Op.reference(values[v], inputs, mode)
	}
	return values
}

func (t Tensor) row(i int) []float64 { return t.Data[i*t.Width:][:t.Width] }

func (t Tensor) at(i, j int) float64 { return t.Data[i*t.Width+j] }

// combine sets each element from a pair of inputs, repeating the second as needed.
func (t Tensor) combine(inputs []Tensor, f func(a, b float64) float64) {
	a, b := inputs[0].Data, inputs[1].Data
	for i := range t.Data {
		t.Data[i] = f(a[i], b[i%len(b)])
	}
}
