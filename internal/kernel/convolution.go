package kernel

// Window is a square that slides over an image. Images are stored row by row, with each pixel's
// channels together.
type Window struct {
	Height, Width, Channels int // of the image
	Size, Stride, Padding   int
}

// Places returns at how many places the window stops, down and across.
func (w Window) Places() (down, across int) {
	return (w.Height+2*w.Padding-w.Size)/w.Stride + 1, (w.Width+2*w.Padding-w.Size)/w.Stride + 1
}

// Patch returns how many values lie under the window.
func (w Window) Patch() int { return w.Size * w.Size * w.Channels }

// bandFloats bounds the patches that are laid out at a time, so that they never leave the cache.
const bandFloats = 1 << 15

// band returns how many rows of places are laid out at a time.
func (w Window) band() int {
	down, across := w.Places()
	return evenBlock(down, max(bandFloats/(across*PadToLine(w.Patch())), 1), 1)
}

// Convolve does a product whose A is an image's patches, a row for each place of the window.
// It takes C, B, Bias and a Finish that needs no second matrix from p.
func (c *Core) Convolve(p Product, image []float32, w Window) {
	padded, out := c.pad(image, w), p.C
	down, across := w.Places()
	for from, band := 0, w.band(); from < down; from += band {
		to := min(from+band, down)
		p.C, p.A = out.RowRange(from*across, to*across), c.patches(padded, w, from, to)
		c.Multiply(&p)
	}
}

// AddFilterGradient adds one image's share to the gradient of Convolve's B.
func (c *Core) AddFilterGradient(gradient, upstream Matrix, image []float32, w Window) {
	padded := c.pad(image, w)
	down, across := w.Places()
	for from, band := 0, w.band(); from < down; from += band {
		to := min(from+band, down)
		c.Multiply(&Product{
			C: gradient, A: c.patches(padded, w, from, to), TransposeA: true, B: upstream.RowRange(from*across, to*across), Accumulate: true,
		})
	}
}

// ImageGradient sets the gradient of Convolve's image, given the transpose of its B.
func (c *Core) ImageGradient(gradient []float32, upstream, turnedFilters Matrix, w Window) {
	padded := c.blank(w)
	down, across := w.Places()
	for from, band := 0, w.band(); from < down; from += band {
		to := min(from+band, down)
		patches := c.layers.patches.matrix((to-from)*across, w.Patch())
		c.Multiply(&Product{C: patches, A: upstream.RowRange(from*across, to*across), B: turnedFilters})
		w.eachStrip(patches, padded, from, func(inPatches, inImage Matrix) { c.Add(inImage, inImage, inPatches) })
	}
	c.Copy(w.rows(gradient), w.inside(padded))
}

func (w Window) rows(image []float32) Matrix { return Dense(image, w.Height, w.Width*w.Channels) }

func (w Window) inside(padded Matrix) Matrix {
	return padded.RowRange(w.Padding, w.Padding+w.Height).ColumnRange(w.Padding*w.Channels, (w.Padding+w.Width)*w.Channels)
}

// blank returns a padded image of zeros.
func (c *Core) blank(w Window) Matrix {
	padded := c.layers.padded.matrix(w.Height+2*w.Padding, (w.Width+2*w.Padding)*w.Channels)
	clear(padded.Data[:padded.Rows*padded.Stride])
	return padded
}

func (c *Core) pad(image []float32, w Window) Matrix {
	if w.Padding == 0 {
		return w.rows(image)
	}
	padded := c.blank(w)
	c.Copy(w.inside(padded), w.rows(image))
	return padded
}

// patches lays out the patches of a range of rows of places.
func (c *Core) patches(padded Matrix, w Window, from, to int) Matrix {
	_, across := w.Places()
	patches := c.layers.patches.matrix((to-from)*across, w.Patch())
	w.eachStrip(patches, padded, from, func(inPatches, inImage Matrix) { c.Copy(inPatches, inImage) })
	return patches
}

// eachStrip visits one row of the window at all the places in one row. In the image, these overlap.
func (w Window) eachStrip(patches, padded Matrix, from int, visit func(inPatches, inImage Matrix)) {
	_, across := w.Places()
	length := w.Size * w.Channels
	for y := range patches.Rows / across {
		for i := range w.Size {
			visit(
				patches.RowRange(y*across, (y+1)*across).ColumnRange(i*length, (i+1)*length),
				Matrix{Data: padded.Row((from+y)*w.Stride + i), Rows: across, Columns: length, Stride: w.Stride * w.Channels},
			)
		}
	}
}
