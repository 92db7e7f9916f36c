package kernel

// pooling holds the arguments of a kernel that passes along one row of windows.
type pooling struct {
	pooled, choices, image []float32
	offsets                []int32 // of each pixel in a window, from its corner
	places, channels, step int
}

// MaxPool sets pooled to the largest value in each window and channel. Unless it is nil, choices
// gets the number, from 0, of the first pixel in the window that holds it. The windows must lie
// side by side with no padding.
func (c *Core) MaxPool(pooled, choices, image []float32, w Window) {
	raceWrite(pooled)
	raceWrite(choices)
	raceRead(image)
	c.overWindows(c.tier.layers.pool, pooled, choices, image, w)
}

// Unpool sets the chosen pixel of each window and channel to the pooled value, and all else to zero.
func (c *Core) Unpool(image, pooled, choices []float32, w Window) {
	mustFit(choices != nil)
	raceWrite(image)
	raceRead(pooled)
	raceRead(choices)
	if w.Height%w.Size != 0 || w.Width%w.Size != 0 {
		clear(image)
	}
	c.overWindows(c.tier.layers.unpool, pooled, choices, image, w)
}

// Image returns the core's own memory for one image under the window, with a row for each pixel.
func (c *Core) Image(w Window) Matrix {
	return Dense(c.layers.image.matrix(1, w.Height*w.Width*w.Channels).Row(0), w.Height*w.Width, w.Channels)
}

func (c *Core) overWindows(run func(*pooling), pooled, choices, image []float32, w Window) {
	down, across := w.Places()
	imageRow, pooledRow := w.Width*w.Channels, across*w.Channels
	mustFit(w.Stride == w.Size && w.Padding == 0 && w.Size <= min(w.Height, w.Width) && w.Channels > 0 &&
		len(image) == w.Height*imageRow && len(pooled) == down*pooledRow && (choices == nil || len(choices) == len(pooled)))
	p := &c.layers.pooling
	*p = pooling{offsets: p.offsets[:0], places: across, channels: w.Channels, step: w.Size * w.Channels}
	for i := range w.Size * w.Size {
		p.offsets = append(p.offsets, int32(i/w.Size*imageRow+i%w.Size*w.Channels))
	}
	for y := range down {
		p.pooled, p.image = pooled[y*pooledRow:], image[y*w.Size*imageRow:]
		if choices != nil {
			p.choices = choices[y*pooledRow:]
		}
		run(p)
	}
}

func poolGo(p *pooling) {
	for place := range p.places {
		for channel := range p.channels {
			window := p.image[place*p.step+channel:]
			largest, choice := window[0], 0
			for k, offset := range p.offsets {
				if window[offset] > largest {
					choice = k
				}
				largest = max(largest, window[offset])
			}
			if p.choices != nil {
				p.choices[place*p.channels+channel] = float32(choice)
			}
			p.pooled[place*p.channels+channel] = largest
		}
	}
}

func unpoolGo(p *pooling) {
	for place := range p.places {
		for _, offset := range p.offsets {
			clear(p.image[place*p.step+int(offset):][:p.channels])
		}
		for channel := range p.channels {
			at := place*p.channels + channel
			p.image[place*p.step+channel+int(p.offsets[int(p.choices[at])])] = p.pooled[at]
		}
	}
}
