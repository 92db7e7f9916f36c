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

// Patches are never laid out. Each row of the window covers a run of the image, and the next place's
// run starts a fixed stride on, so a panel reads them where they are, in one segment for each row.

// Convolve does a product whose A is an image's patches, a row for each place of the window.
// It takes C, B, Bias and a Finish that needs no second matrix from p.
func (c *Core) Convolve(p Product, image []float32, w Window) {
	down, across := w.Places()
	mustFit(p.C.Rows == down*across && p.B.Rows == w.Patch() && p.B.Columns == p.C.Columns &&
		(p.Bias == nil || len(p.Bias) == p.C.Columns) && p.Finish < FinishMul)
	p.C.write()
	p.B.read()
	raceRead(p.Bias)
	padded, t := c.pad(image, w), &c.panel
	*t = panel{
		cStride: p.C.Stride, aRowStride: w.Stride * w.Channels, aStep: 1, bStride: p.B.Stride, finish: uint8(p.Finish),
		rows: across, depth: w.Size * w.Channels, segments: w.Size, aSegmentStride: padded.Stride,
	}
	width := evenBlock(p.C.Columns, c.tier.panelWidth, c.tier.lanes)
	for column := 0; column < p.C.Columns; column += width {
		t.columns, t.b = min(width, p.C.Columns-column), p.B.Data[column:]
		if p.Bias != nil {
			t.bias = p.Bias[column:]
		}
		for y := range down {
			t.c, t.a = p.C.Data[y*across*p.C.Stride+column:], padded.Data[y*w.Stride*padded.Stride:]
			c.multiplySegments()
		}
	}
}

// bandFloats is how much of a panel of B stays in the first-level cache.
const bandFloats = 7 << 10

// AddFilterGradient adds one image's share to the gradient of Convolve's B.
func (c *Core) AddFilterGradient(gradient, upstream Matrix, image []float32, w Window) {
	down, across := w.Places()
	mustFit(upstream.Rows == down*across && gradient.Rows == w.Patch() && gradient.Columns == upstream.Columns)
	gradient.write()
	upstream.read()
	padded, t := c.pad(image, w), &c.panel
	*t = panel{
		cStride: gradient.Stride, aRowStride: 1, aStep: w.Stride * w.Channels, bStride: upstream.Stride, accumulate: true,
		rows: w.Size * w.Channels, depth: across, aSegmentStride: w.Stride * padded.Stride,
	}
	width := evenBlock(gradient.Columns, c.tier.panelWidth, c.tier.lanes)
	band := evenBlock(down, max(bandFloats/(across*width), 1), 1)
	for column := 0; column < gradient.Columns; column += width {
		for y := 0; y < down; y += band {
			t.columns, t.segments, t.b = min(width, gradient.Columns-column), min(band, down-y), upstream.Data[y*across*upstream.Stride+column:]
			for i := range w.Size {
				t.c, t.a = gradient.Data[i*t.rows*gradient.Stride+column:], padded.Data[(y*w.Stride+i)*padded.Stride:]
				c.multiplySegments()
			}
		}
	}
}

// ImageGradients sets the gradients of Convolve's images, which follow each other. It asks upstream
// for the gradient of each one's result, without gaps between its rows.
func (c *Core) ImageGradients(gradients []float32, filters Matrix, w Window, upstream func(image int) Matrix) {
	gradientOf, size := c.spreadGradient, w.Height*w.Width*w.Channels
	if w.Stride == 1 {
		filters, gradientOf = c.flipped(filters, w), c.convolveGradient
	}
	for i := range len(gradients) / size {
		gradientOf(gradients[i*size:][:size], upstream(i), filters, w)
	}
}

// flipped returns the filters turned by half a circle, with their channels in and out swapped.
func (c *Core) flipped(filters Matrix, w Window) Matrix {
	pixels, count := w.Size*w.Size, filters.Columns
	flipped := c.layers.filters.matrix(pixels*count, w.Channels)
	for i := range pixels {
		c.Transpose(flipped.RowRange((pixels-1-i)*count, (pixels-i)*count), filters.RowRange(i*w.Channels, (i+1)*w.Channels))
	}
	return flipped
}

// convolveGradient is for a stride of 1, where the gradient is itself a convolution.
func (c *Core) convolveGradient(gradient []float32, upstream, flipped Matrix, w Window) {
	mustFit(upstream.Stride == upstream.Columns)
	back := Window{Channels: upstream.Columns, Size: w.Size, Stride: 1, Padding: w.Size - 1 - w.Padding}
	back.Height, back.Width = w.Places()
	c.Convolve(Product{C: Dense(gradient, w.Height*w.Width, w.Channels), B: flipped}, upstream.Data, back)
}

// spreadGradient computes each patch's gradient, and adds it where the patch lay.
func (c *Core) spreadGradient(gradient []float32, upstream, filters Matrix, w Window) {
	down, across := w.Places()
	padded, patches, run := c.blank(w), c.layers.filters.matrix(down*across, w.Patch()), w.Size*w.Channels
	c.Multiply(&Product{C: patches, A: upstream, B: filters, TransposeB: true})
	for y := range down {
		for i := range w.Size {
			under := Matrix{Data: padded.Row(y*w.Stride + i), Rows: across, Columns: run, Stride: w.Stride * w.Channels}
			c.Add(under, under, patches.RowRange(y*across, (y+1)*across).ColumnRange(i*run, (i+1)*run))
		}
	}
	c.Copy(w.rows(gradient), w.inside(padded))
}

// multiplySegments runs c.panel. A tier with no kernel for segments takes them one at a time.
func (c *Core) multiplySegments() {
	if run := c.tier.layers.segments; run != nil {
		run(&c.panel)
		return
	}
	whole, t := c.panel, &c.panel
	for i := range whole.segments {
		*t = whole
		t.a, t.b, t.accumulate = t.a[i*t.aSegmentStride:], t.b[i*t.depth*t.bStride:], t.accumulate || i > 0
		if i < whole.segments-1 {
			t.bias, t.finish = nil, uint8(FinishNone)
		}
		c.tier.panel(t)
	}
	*t = whole
}

func (w Window) rows(image []float32) Matrix { return Dense(image, w.Height, w.Width*w.Channels) }

func (w Window) inside(padded Matrix) Matrix {
	return padded.RowRange(w.Padding, w.Padding+w.Height).ColumnRange(w.Padding*w.Channels, (w.Padding+w.Width)*w.Channels)
}

// blank returns a padded image of zeros.
func (c *Core) blank(w Window) Matrix {
	padded := c.layers.padded.matrix(w.Height+2*w.Padding, (w.Width+2*w.Padding)*w.Channels)
	clear(padded.Data[:padded.Rows*padded.Stride])
	c.layers.bordered = Window{}
	return padded
}

// pad returns the image within its border, which is left from the last image if that had the same shape.
func (c *Core) pad(image []float32, w Window) Matrix {
	mustFit(w.Stride > 0 && w.Size > 0 && w.Size <= min(w.Height, w.Width)+2*w.Padding)
	if c.layers.bordered != w {
		c.layers.border = c.blank(w)
		c.layers.bordered = w
	}
	c.Copy(w.inside(c.layers.border), w.rows(image))
	return c.layers.border
}
