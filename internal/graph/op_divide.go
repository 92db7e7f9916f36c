package graph

// Div is the quotient, element by element, of the same pairs that Add takes.
type Div struct{}

// Div adds a ÷ b.
func (g *Graph) Div(a, b Value) Value { return g.Apply(Div{}, a, b) }

// Kind implements Op.
func (Div) Kind() string { return "div" }

func (Div) shape(inputs []Shape) (Shape, error) { return broadcastShape(inputs) }

func (Div) gradient(g *Graph, at backward) Value {
	share := g.Div(at.upstream, at.inputs[1])
	if at.input == 0 {
		return share
	}
	return g.sumTo(g.Scale(g.Mul(share, at.output), -1), at.inputs[1])
}

func (Div) reference(out Tensor, inputs []Tensor, _ Mode) {
	out.combine(inputs, func(a, b float64) float64 { return a / b })
}
