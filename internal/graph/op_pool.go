package graph

// MaxPool keeps the largest value of each channel in windows that lie side by side.
type MaxPool struct{ Window }

// MaxPool adds the maxima of squares of that size. Pixels beyond the last whole square are left out.
func (g *Graph) MaxPool(images Value, size int) Value {
	return g.Apply(MaxPool{g.window(images, size, size, 0)}, images)
}

// Kind implements Op.
func (MaxPool) Kind() string { return "max_pool" }

func (op MaxPool) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 1); err != nil {
		return nil, err
	}
	return slide(op.Window, inputs[0], op.Channels)
}

func (op MaxPool) gradient(g *Graph, at backward) Value {
	return g.Apply(Unpool(op), at.upstream, g.Apply(PoolChoice(op), at.inputs[0]))
}

func (op MaxPool) reference(out Tensor, inputs []Tensor, _ Mode) {
	op.choose(out.Data, make([]float64, len(out.Data)), inputs[0])
}

func (op MaxPool) choose(largest, choices []float64, images Tensor) {
	eachUnder(op.Window, len(largest)/op.Channels, func(place, k, element int) {
		pixel, at := k/op.Channels, place*op.Channels+k%op.Channels
		if x := images.Data[element]; pixel == 0 || x > largest[at] {
			largest[at], choices[at] = x, float64(pixel)
		}
	})
}

// PoolChoice is the number of the first pixel in each window that holds the value that MaxPool keeps.
type PoolChoice struct{ Window }

// Kind implements Op.
func (PoolChoice) Kind() string { return "pool_choice" }

func (op PoolChoice) shape(inputs []Shape) (Shape, error) { return MaxPool(op).shape(inputs) }

func (op PoolChoice) reference(out Tensor, inputs []Tensor, _ Mode) {
	MaxPool(op).choose(make([]float64, len(out.Data)), out.Data, inputs[0])
}

// Unpool puts each element of its first input at the pixel that its second chooses, in images of zeros.
type Unpool struct{ Window }

// Kind implements Op.
func (Unpool) Kind() string { return "unpool" }

func (op Unpool) shape(inputs []Shape) (Shape, error) { return ImageGradient(op).shape(inputs) }

func (op Unpool) reference(out Tensor, inputs []Tensor, _ Mode) {
	eachUnder(op.Window, inputs[0].Height, func(place, k, element int) {
		if channel := k % op.Channels; int(inputs[1].at(place, channel)) == k/op.Channels {
			out.Data[element] = inputs[0].at(place, channel)
		}
	})
}
