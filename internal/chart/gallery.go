package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Gallery is a panel of square black-and-white images of one size.
type Gallery struct {
	Title  string
	Side   int // in pixels
	Images []Image
}

// An Image has its pixels row by row from the top; one above a half is inked.
type Image struct {
	Pixels  []float64
	Caption string
	Color   Color
}

func (g Gallery) draw(canvas draw.Canvas) {
	const columns = 4
	c := drawTitle(canvas, g.Title)
	tiles := draw.Tiles{Cols: columns, Rows: (len(g.Images) + columns - 1) / columns, PadX: 6, PadY: 4}
	for i, image := range g.Images {
		tile := tiles.At(c, i%columns, i/columns)
		size := min(tile.Size().X, tile.Size().Y-1.6*labelSize)
		corner, pixel := vg.Point{X: tile.Center().X - size/2, Y: tile.Max.Y - size}, size/vg.Length(g.Side)
		c.SetColor(Gray.tint(0.12))
		c.Fill(vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: size, Y: size})}.Path())
		var ink vg.Path
		for j, v := range image.Pixels {
			if at := corner.Add(vg.Point{X: vg.Length(j % g.Side), Y: vg.Length(g.Side - 1 - j/g.Side)}.Scale(pixel)); v > 0.5 {
				ink = append(ink, vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: pixel, Y: pixel})}.Path()...)
			}
		}
		c.SetColor(colors[image.Color])
		c.Fill(ink)
		c.FillText(image.Color.lettering(labelSize), vg.Point{X: tile.Center().X, Y: corner.Y - 0.8*labelSize}, printable(image.Caption))
	}
}

// Text draws the images for a terminal, two pixels to a character.
func (g Gallery) Text() string {
	const gap = 3
	var b strings.Builder
	b.WriteString(printable(g.Title) + "\n")
	for images := range slices.Chunk(g.Images, max(1, textWidth/(g.Side+gap))) {
		for y := 0; y < g.Side; y += 2 {
			var line strings.Builder
			for _, image := range images {
				for x := range g.Side {
					line.WriteRune([]rune(" ▀▄█")[g.ink(image, x, y)+2*g.ink(image, x, y+1)])
				}
				line.WriteString(strings.Repeat(" ", gap))
			}
			b.WriteString(strings.TrimRight(line.String(), " ") + "\n")
		}
		captions := blankLine(textWidth)
		for i, image := range images {
			copy(captions[i*(g.Side+gap):], []rune(printable(image.Caption)))
		}
		b.WriteString(strings.TrimRight(string(captions), " ") + "\n")
	}
	return b.String()
}

func (g Gallery) ink(image Image, x, y int) int {
	if y < g.Side && image.Pixels[y*g.Side+x] > 0.5 {
		return 1
	}
	return 0
}
