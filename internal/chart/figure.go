package chart

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/perceptron/perceptron/internal/parallel"
)

// A Panel is a Chart, a Diagram or a Gallery.
type Panel interface{ draw(draw.Canvas) }

// A Figure is panels in rows.
type Figure struct {
	Panels        []Panel
	Columns       int     // 0 puts all panels in one row
	Width, Height float64 // of a panel, in points; 0 means 330 and 250
}

func (f Figure) tiles() draw.Tiles {
	const pad = 10
	columns := max(1, cmp.Or(f.Columns, len(f.Panels)))
	return draw.Tiles{
		Cols: columns, Rows: max(1, (len(f.Panels)+columns-1)/columns),
		PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad, PadX: 2 * pad, PadY: 2 * pad,
	}
}

func (f Figure) size() (width, height vg.Length) {
	tiles := f.tiles()
	return vg.Length(cmp.Or(f.Width, 330) * float64(tiles.Cols)), vg.Length(cmp.Or(f.Height, 250) * float64(tiles.Rows))
}

func (f Figure) draw(canvas vg.CanvasSizer) {
	c, tiles := draw.New(canvas), f.tiles()
	c.SetColor(color.White)
	c.Fill(c.Path())
	for i, panel := range f.Panels {
		panel.draw(tiles.At(c, i%tiles.Cols, i/tiles.Cols))
	}
}

// SVG returns one svg element, which can be a file or a part of an HTML page. It refers to nothing outside itself.
func (f Figure) SVG() string {
	canvas := vgsvg.New(f.size())
	f.draw(canvas)
	var text bytes.Buffer
	_, _ = canvas.WriteTo(&text) // a buffer never fails
	_, element, _ := strings.Cut(text.String(), "<svg ")
	// Arial has the same metrics, and is what most machines have.
	return "<svg " + strings.ReplaceAll(element, `"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,sans-serif;`)
}

func (f Figure) image(dpi int) image.Image {
	canvas := vgimg.NewWith(vgimg.UseWH(f.size()), vgimg.UseDPI(dpi))
	f.draw(canvas)
	return canvas.Image()
}

// WritePNG writes the figure at two pixels to a point.
func (f Figure) WritePNG(w io.Writer) error { return png.Encode(w, f.image(144)) }

// WriteGIF writes figures of one size as an animation that lasts about eight seconds, rests on the last, and repeats.
func WriteGIF(w io.Writer, frames []Figure, threads int) error {
	const total, slowest, rest = 800, 100, 300 // in hundredths of a second
	animation := gif.GIF{Image: make([]*image.Paletted, len(frames)), Delay: make([]int, len(frames))}
	parallel.Each(parallel.Threads(threads), len(frames), func(_, i int) {
		animation.Image[i] = paletted(frames[i].image(96))
		if animation.Delay[i] = min(total/len(frames), slowest); i == len(frames)-1 {
			animation.Delay[i] = rest
		}
	})
	return gif.EncodeAll(w, &animation)
}

// paletted gives each pixel the nearest tint of a Color. Dithering would make flat areas flicker.
func paletted(source image.Image) *image.Paletted {
	const tints = 36
	palette := color.Palette{color.White}
	for c := range colors {
		for i := 1.0; i <= tints; i++ {
			palette = append(palette, Color(c).tint(i/tints))
		}
	}
	pixels, dst := source.(*image.RGBA).Pix, image.NewPaletted(source.Bounds(), palette)
	nearest := map[color.RGBA]uint8{}
	for i := range dst.Pix {
		pixel := color.RGBA{pixels[4*i], pixels[4*i+1], pixels[4*i+2], 255}
		index, known := nearest[pixel]
		if !known {
			index = uint8(palette.Index(pixel))
			nearest[pixel] = index
		}
		dst.Pix[i] = index
	}
	return dst
}
