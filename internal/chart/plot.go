package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (c Chart) draw(canvas draw.Canvas) {
	x, y := c.fitted()
	p := plot.New()
	p.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = Gray.tint(0.2), Gray.tint(0.2)
	if c.Region == nil {
		p.Add(grid)
	}
	p.Add(marks{&c, x, y})
	setAxis(&p.X, x)
	setAxis(&p.Y, y)
	p.Draw(c.drawLegend(drawTitle(canvas, c.Title)))
}

func setAxis(dst *plot.Axis, a Axis) {
	dst.Min, dst.Max, dst.Padding = a.Min, a.Max, 0
	if a.Log {
		dst.Scale = plot.LogScale{}
	}
	var ticks plot.ConstantTicks
	for _, t := range a.ticks(7) {
		ticks = append(ticks, plot.Tick{Value: t.value, Label: t.label})
	}
	face := Black.lettering(labelSize).Font
	dst.Label.Text, dst.Label.TextStyle.Font, dst.Label.Padding = printable(a.Label), face, 3
	dst.Tick.Marker, dst.Tick.Label.Font, dst.Tick.Length = ticks, face, 3
	dst.LineStyle, dst.Tick.LineStyle = Gray.stroke(0.5), Gray.stroke(0.5)
}

func (s Series) lineStyle() draw.LineStyle {
	style := s.Color.stroke(1.5)
	if s.Mark == Dashes {
		style.Width, style.Dashes = 1, []vg.Length{4, 3}
	}
	return style
}

func (s Series) glyphStyle() draw.GlyphStyle {
	style := draw.GlyphStyle{Color: colors[s.Color], Radius: 2.8, Shape: draw.CircleGlyph{}}
	switch s.Mark {
	case Specks:
		faint := colors[s.Color]
		faint.A = 110
		style.Color, style.Radius = faint, 1.5
	case Crosses:
		style.Shape = outline(func(at vg.Point) (p vg.Path) {
			for _, arm := range []vg.Point{{X: 3.5}, {Y: 3.5}} {
				p.Move(at.Sub(arm))
				p.Line(at.Add(arm))
			}
			return p
		})
	case Rings:
		style.Shape = outline(func(at vg.Point) vg.Path { return circle(at, 6.5) })
	case Bars:
		style.Shape = draw.BoxGlyph{}
	}
	return style
}

// An outline is a glyph with a stroke that is thicker than the hairline of gonum's own.
type outline func(at vg.Point) vg.Path

func (o outline) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1.4})
	c.Stroke(o(at))
}

// marks is the plot.Plotter of a chart's region and series.
type marks struct {
	*Chart
	x, y Axis
}

func (m marks) Plot(c draw.Canvas, _ *plot.Plot) {
	if m.Region != nil {
		m.shade(c)
	}
	place := func(p point) vg.Point { return vg.Point{X: c.X(m.x.share(p.x)), Y: c.Y(m.y.share(p.y))} }
	for _, s := range m.Series {
		var line []vg.Point
		for _, p := range m.points(s) {
			switch s.Mark {
			case Line, Dashes:
				line = append(line, place(p))
			case Bars:
				from, to := place(point{max(0, m.x.Min), p.y - 0.35}), place(point{p.x, p.y + 0.35})
				c.FillPolygon(colors[s.Color], c.ClipPolygonXY([]vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}}))
			default:
				c.DrawGlyph(s.glyphStyle(), place(p))
			}
		}
		if len(line) == 1 {
			c.DrawGlyph(s.glyphStyle(), line[0])
		}
		c.StrokeLines(s.lineStyle(), c.ClipLinesXY(line)...)
	}
}

func (m marks) shade(c draw.Canvas) {
	const stripes, strength = 240, 0.14
	c.SetColor(Blue.tint(strength))
	c.Fill(c.Path())
	var path vg.Path
	for i := 0.0; i < stripes; i++ {
		for _, run := range m.regionRuns(m.x, m.y.at((i+0.5)/stripes)) {
			path = append(path, vg.Rectangle{
				Min: vg.Point{X: c.X(run[0]), Y: c.Y(i / stripes)}, Max: vg.Point{X: c.X(run[1]), Y: c.Y((i + 1) / stripes)},
			}.Path()...)
		}
	}
	if len(path) > 0 {
		c.SetColor(Orange.tint(strength))
		c.Fill(path)
	}
}
