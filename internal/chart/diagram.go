package chart

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Diagram is a panel of circles and the arrows between them.
type Diagram struct {
	Title  string
	Radius float64 // of a circle, in points; 0 means 11
	Nodes  []Node
	Edges  []Edge
}

// A Node is a circle. X runs from 0 at the left to 1, and Y from 0 at the top to 1.
type Node struct {
	X, Y                float64
	Label, Above, Below string // Below is written in Orange
	Lit                 bool
}

// An Edge is an arrow between two of a diagram's nodes.
type Edge struct {
	From, To int
	Color    Color
	Width    float64 // in points; 0 means 1
	Inhibits bool    // it ends in a small circle
	Label    string
	LabelAt  float64 // the share of the way along; 0 means half
}

func circle(centre vg.Point, radius vg.Length) (p vg.Path) {
	p.Move(vg.Point{X: centre.X + radius, Y: centre.Y})
	p.Arc(centre, radius, 0, 2*math.Pi)
	p.Close()
	return p
}

func drawDisc(c draw.Canvas, at vg.Point, radius vg.Length, fill color.Color, edge Color) {
	c.SetColor(fill)
	c.Fill(circle(at, radius))
	c.SetLineStyle(edge.stroke(1))
	c.Stroke(circle(at, radius))
}

// drawLabel writes on a white patch, so that lines pass behind the text.
func drawLabel(c draw.Canvas, style text.Style, at vg.Point, label string) {
	if label = printable(label); label == "" {
		return
	}
	half := vg.Point{X: style.Width(label)/2 + 1, Y: style.Font.Size / 2}
	c.SetColor(color.White)
	c.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
	c.FillText(style, at, label)
}

func (d Diagram) draw(canvas draw.Canvas) {
	radius, side := vg.Length(cmp.Or(d.Radius, 11)), vg.Length(0)
	small := Black.lettering(labelSize)
	for _, n := range d.Nodes {
		if n.X == 0 || n.X == 1 {
			side = max(side, small.Width(shortened(n.Above))/2, small.Width(shortened(n.Below))/2)
		}
	}
	side, top := max(side, radius)+2, radius+1.5*labelSize
	c := draw.Crop(drawTitle(canvas, d.Title), side, -side, top, -top)
	place := func(i int) vg.Point { return vg.Point{X: c.X(d.Nodes[i].X), Y: c.Y(1 - d.Nodes[i].Y)} }
	for _, e := range d.Edges {
		e.draw(c, place(e.From), place(e.To), radius)
	}
	for _, e := range d.Edges {
		from, to := place(e.From), place(e.To)
		drawLabel(c, e.Color.lettering(labelSize-1), from.Add(to.Sub(from).Scale(vg.Length(cmp.Or(e.LabelAt, 0.5)))), e.Label)
	}
	for i, n := range d.Nodes {
		at, fill, rise := place(i), Gray.tint(0.08), vg.Point{Y: radius + 0.8*labelSize}
		if n.Lit {
			fill = Orange.tint(0.45)
		}
		drawLabel(c, small, at.Add(rise), shortened(n.Above))
		drawLabel(c, Orange.lettering(labelSize), at.Sub(rise), shortened(n.Below))
		drawDisc(c, at, radius, fill, Black)
		c.FillText(Black.lettering(radius), at, printable(n.Label))
	}
}

func (e Edge) draw(c draw.Canvas, from, to vg.Point, radius vg.Length) {
	const head = 6
	way := to.Sub(from)
	along := way.Scale(1 / vg.Length(math.Hypot(float64(way.X), float64(way.Y))))
	across := vg.Point{X: -along.Y, Y: along.X}.Scale(0.4 * head)
	tip := to.Sub(along.Scale(radius))
	base := tip.Sub(along.Scale(head))
	c.StrokeLines(e.Color.stroke(vg.Length(cmp.Or(e.Width, 1))), []vg.Point{from, base})
	if e.Inhibits {
		drawDisc(c, tip.Add(base).Scale(0.5), head/2, color.White, e.Color)
	} else {
		c.FillPolygon(colors[e.Color], []vg.Point{tip, base.Add(across), base.Sub(across)})
	}
}
