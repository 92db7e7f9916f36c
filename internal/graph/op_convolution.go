package graph

import (
	"fmt"

	"github.com/perceptron/perceptron/internal/kernel"
)

// Window is a square that slides over images of the shape [rows x height x width x channels].
type Window = kernel.Window

// window returns a window over x; whether it fits is for the shape rule to say.
func (g *Graph) window(x Value, size, stride, padding int) Window {
	w := Window{Size: size, Stride: stride, Padding: padding}
	if shape := g.Shape(x); len(shape) == 4 {
		w.Height, w.Width, w.Channels = shape[1], shape[2], shape[3]
	}
	return w
}

// slide returns the shape of an image with that many channels at each place of the window.
func slide(w Window, images Shape, channels int) (Shape, error) {
	switch {
	case len(images) != 4 || !images.HasRows():
		return nil, fmt.Errorf("takes images of the shape [rows x height x width x channels], not %v", images)
	case w.Size < 1 || w.Stride < 1 || w.Padding < 0 || w.Padding >= w.Size:
		return nil, fmt.Errorf("needs a positive size and stride, and a padding from 0 to below the size, not %d, %d and %d", w.Size, w.Stride, w.Padding)
	case w.Size > min(w.Height, w.Width)+2*w.Padding:
		return nil, mismatch(images, Shape{w.Size, w.Size})
	}
	down, across := w.Places()
	return Shape{Rows, down, across, channels}, nil
}

// eachUnder visits every element of every image under the window at every place. It gives the
// number of the place, counted through all images, and the element's index in the patch and in the images.
func eachUnder(w Window, places int, visit func(place, inPatch, inImages int)) {
	down, across := w.Places()
	for place := range places {
		image, top, left := place/(down*across), place/across%down*w.Stride-w.Padding, place%across*w.Stride-w.Padding
		for k := range w.Patch() {
			pixel := k / w.Channels
			if y, x := top+pixel/w.Size, left+pixel%w.Size; y >= 0 && y < w.Height && x >= 0 && x < w.Width {
				visit(place, k, ((image*w.Height+y)*w.Width+x)*w.Channels+k%w.Channels)
			}
		}
	}
}

// Convolve multiplies each patch of its images by a matrix that has a column for each filter.
type Convolve struct{ Window }

// Convolve adds a convolution with filters of the shape [size·size·channels x filters].
func (g *Graph) Convolve(images, filters Value, size, stride, padding int) Value {
	return g.Apply(Convolve{g.window(images, size, stride, padding)}, images, filters)
}

// Kind implements Op.
func (Convolve) Kind() string { return "convolve" }

func (op Convolve) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	images, filters := inputs[0], inputs[1]
	shape, err := slide(op.Window, images, filters.Width())
	if err == nil && (len(filters) != 2 || filters[0] != op.Patch()) {
		return nil, mismatch(images, filters)
	}
	return shape, err
}

func (op Convolve) gradient(g *Graph, at backward) Value {
	if at.input == 0 {
		return g.Apply(ImageGradient(op), at.upstream, at.inputs[1])
	}
	return g.Apply(FilterGradient(op), at.upstream, at.inputs[0])
}

func (op Convolve) reference(out Tensor, inputs []Tensor, _ Mode) {
	eachUnder(op.Window, out.Height, func(place, k, element int) {
		for j, weight := range inputs[1].row(k) {
			out.row(place)[j] += weight * inputs[0].Data[element]
		}
	})
}

// ImageGradient is the gradient of Convolve's images, from its result's gradient and the filters.
type ImageGradient struct{ Window }

// Kind implements Op.
func (ImageGradient) Kind() string { return "image_gradient" }

func (op ImageGradient) shape(inputs []Shape) (Shape, error) {
	return Shape{Rows, op.Height, op.Width, op.Channels}, wantInputs(inputs, 2)
}

func (op ImageGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	eachUnder(op.Window, inputs[0].Height, func(place, k, element int) {
		for j, up := range inputs[0].row(place) {
			out.Data[element] += up * inputs[1].at(k, j)
		}
	})
}

// FilterGradient is the gradient of Convolve's filters, from its result's gradient and the images.
type FilterGradient struct{ Window }

// Kind implements Op.
func (FilterGradient) Kind() string { return "filter_gradient" }

func (op FilterGradient) shape(inputs []Shape) (Shape, error) {
	if err := wantInputs(inputs, 2); err != nil {
		return nil, err
	}
	return Shape{op.Patch(), inputs[0].Width()}, nil
}

func (op FilterGradient) reference(out Tensor, inputs []Tensor, _ Mode) {
	eachUnder(op.Window, inputs[0].Height, func(place, k, element int) {
		for j, up := range inputs[0].row(place) {
			out.row(k)[j] += up * inputs[1].Data[element]
		}
	})
}
