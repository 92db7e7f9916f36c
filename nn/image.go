package nn

import (
	"cmp"

	"github.com/perceptron/perceptron/internal/graph"
)

// Conv2D slides square filters, Name.weight, over images and adds Name.bias. The filters have the shape
// [Size·Size·input channels x Channels]; files hold them as [Channels x input channels x Size x Size].
type Conv2D struct {
	Name     string
	Channels int
	Size     int
	// Stride is 1 if it is 0.
	Stride int
	// Padding is the width of a border of zeros, below Size.
	Padding int
	NoBias  bool
	// Init is as in [Dense].
	Init Init
}

// Apply implements Layer.
func (c Conv2D) Apply(x Tensor) Tensor {
	return x.layer("Conv2D", c.Name, func(s scope) graph.Value {
		if c.Size < 1 || c.Channels < 1 {
			return s.failf("Size and Channels must be positive, not %d and %d", c.Size, c.Channels)
		}
		inputs := c.Size * c.Size * x.Width()
		stored := layout{axes: []int{c.Size, c.Size, x.Width(), c.Channels}, order: []int{3, 2, 0, 1}}
		filters := s.parameter("weight", c.Init.or(byFanIn(inputs)), stored, inputs, c.Channels)
		y := s.graph.Convolve(x.value, filters, c.Size, cmp.Or(c.Stride, 1), c.Padding)
		if c.NoBias {
			return y
		}
		return s.graph.Add(y, s.vector("bias", 0, c.Channels))
	})
}

// MaxPool2D keeps each channel's largest value in squares that lie side by side. Pixels beyond the
// last whole square are left out.
type MaxPool2D struct{ Size int }

// Apply implements Layer.
func (p MaxPool2D) Apply(x Tensor) Tensor {
	return x.network.build("MaxPool2D", func(g *graph.Graph) graph.Value { return g.MaxPool(x.value, p.Size) })
}

// MeanPool2D is [MaxPool2D] with the mean in place of the largest value.
type MeanPool2D struct{ Size int }

// Apply implements Layer.
func (p MeanPool2D) Apply(x Tensor) Tensor {
	return x.network.build("MeanPool2D", func(*graph.Graph) graph.Value {
		shape := x.shape()
		if len(shape) != 4 || !shape.HasRows() || p.Size < 1 || p.Size > min(shape[1], shape[2]) {
			return x.network.mismatch(shape, graph.Shape{p.Size, p.Size})
		}
		height, width, channels := shape[1], shape[2], shape[3]
		down, across := height/p.Size, width/p.Size
		whole := x.Reshape(Rows, height, width*channels).Slice(0, across*p.Size*channels)
		whole = whole.Reshape(Rows, height*whole.Width()).Slice(0, down*p.Size*whole.Width())
		return whole.Reshape(Rows, down, p.Size, across, p.Size, channels).MeanAlong(2).MeanAlong(4).Reshape(Rows, down, across, channels).value
	})
}
