package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const legendSample, legendGap = 16, 10

// A legendRow is named series that fit side by side.
type legendRow struct {
	series []Series
	width  vg.Length
}

func (s Series) legendWidth() vg.Length {
	return legendSample + legendGap + Black.lettering(labelSize).Width(printable(s.Name))
}

func (c *Chart) legendRows(room vg.Length) (rows []legendRow) {
	for _, s := range c.Series {
		if s.Name == "" {
			continue
		}
		if rows == nil || rows[len(rows)-1].width+s.legendWidth()-legendGap > room {
			rows = append(rows, legendRow{})
		}
		last := &rows[len(rows)-1]
		last.series, last.width = append(last.series, s), last.width+s.legendWidth()
	}
	return rows
}

// drawLegend puts the names on top, where they hide no data, and returns the part of the canvas below.
func (c *Chart) drawLegend(canvas draw.Canvas) draw.Canvas {
	rows := c.legendRows(canvas.Size().X)
	if rows == nil {
		return canvas
	}
	style := Black.lettering(labelSize)
	style.XAlign = draw.XLeft
	for _, row := range rows {
		at := vg.Point{X: max(canvas.Min.X, canvas.Center().X-row.width/2), Y: canvas.Max.Y - labelSize/2}
		for _, s := range row.series {
			if s.Mark == Line || s.Mark == Dashes {
				canvas.StrokeLine2(s.lineStyle(), at.X, at.Y, at.X+legendSample-3, at.Y)
			} else {
				canvas.DrawGlyphNoClip(s.glyphStyle(), vg.Point{X: at.X + legendSample/2 - 2, Y: at.Y})
			}
			canvas.FillText(style, vg.Point{X: at.X + legendSample, Y: at.Y}, printable(s.Name))
			at.X += s.legendWidth()
		}
		canvas = draw.Crop(canvas, 0, 0, 0, -1.3*labelSize)
	}
	return draw.Crop(canvas, 0, 0, 0, -0.5*labelSize)
}
