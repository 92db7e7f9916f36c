package chart

import (
	"fmt"
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Color is one of a few that stay apart for colour-blind eyes.
type Color int

// The colours.
const (
	Blue Color = iota
	Orange
	Green
	Purple
	Gray
	Black
)

var colors = [...]color.NRGBA{
	Blue: {0, 114, 178, 255}, Orange: {213, 94, 0, 255}, Green: {0, 158, 115, 255},
	Purple: {170, 90, 160, 255}, Gray: {130, 130, 130, 255}, Black: {30, 30, 30, 255},
}

// CSS returns the colour as a style sheet writes it.
func (c Color) CSS() string {
	return fmt.Sprintf("#%02x%02x%02x", colors[c].R, colors[c].G, colors[c].B)
}

// tint mixes the colour with white; a strength of 1 leaves it as it is.
func (c Color) tint(strength float64) color.NRGBA {
	mix := func(v uint8) uint8 { return uint8(255 - strength*float64(255-v) + 0.5) }
	full := colors[c]
	return color.NRGBA{mix(full.R), mix(full.G), mix(full.B), 255}
}

func (c Color) stroke(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colors[c], Width: width}
}

const (
	titleSize = 11
	labelSize = 9
)

// lettering is text that is centred on its place.
func (c Color) lettering(size vg.Length) text.Style {
	return text.Style{
		Color: colors[c], Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: draw.XCenter, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler,
	}
}

// drawTitle returns the part of the canvas that is left below the title.
func drawTitle(c draw.Canvas, title string) draw.Canvas {
	if title == "" {
		return c
	}
	c.FillText(Black.lettering(titleSize), vg.Point{X: c.Center().X, Y: c.Max.Y - titleSize/2}, printable(title))
	return draw.Crop(c, 0, 0, 0, -1.7*titleSize)
}

// printable leaves out what XML forbids and what would steer a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}

func shortened(name string) string {
	const most = 28
	if runes := []rune(name); len(runes) > most {
		name = string(runes[:most-1]) + "…"
	}
	return printable(name)
}
