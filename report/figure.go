package report

import (
	"html/template"
	"math"
	"strconv"
	"time"

	"github.com/perceptron/perceptron/internal/chart"
)

// A figure is a chart with its words. They are HTML beside it, where long names can wrap.
type figure struct {
	Title, Caption string
	Legend         []key
	SVG            template.HTML
}

type key struct {
	Name  string
	Color template.CSS
}

func newKey(name string, color chart.Color) key { return key{name, template.CSS(color.CSS())} }

// colors are as many series as a chart can tell apart.
var colors = []chart.Color{chart.Blue, chart.Orange, chart.Green, chart.Purple, chart.Black, chart.Gray}

func newFigure(title, caption string, x, y chart.Axis, series ...chart.Series) figure {
	f := figure{Title: title, Caption: caption}
	for i, s := range series {
		if s.Name != "" {
			f.Legend, series[i].Name = append(f.Legend, newKey(s.Name, s.Color)), ""
		}
	}
	picture := chart.Figure{Panels: []chart.Panel{chart.Chart{X: x, Y: y, Series: series}}, Width: 270, Height: 210}
	f.SVG = template.HTML(picture.SVG()) // in which text is escaped
	return f
}

func shareAxis(label string) chart.Axis {
	return chart.Axis{Label: label, Min: -0.02, Max: 1.02, Format: percentTick}
}

func numberAxis(label string) chart.Axis { return chart.Axis{Label: label, Format: numberTick} }

// guide is a dashed line to compare with.
func guide(x0, y0, x1, y1 float64) chart.Series {
	return chart.Series{Mark: chart.Dashes, Color: chart.Gray, X: []float64{x0, x1}, Y: []float64{y0, y1}}
}

func shortest(x float64) string { return strconv.FormatFloat(x, 'g', 7, 64) }

func percentTick(share float64) string { return shortest(100*share) + "%" }

// numberTick abbreviates only round numbers, so that a year or a postcode stays as it is.
func numberTick(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e6 && size < 1e10 && math.Mod(x, 1e4) == 0:
		return shortest(x/1e6) + "M"
	case size >= 1e4 && size < 1e6 && math.Mod(x, 1e3) == 0:
		return shortest(x/1e3) + "k"
	}
	return shortest(x)
}

const day = 24 * 60 * 60

// dateText writes Unix seconds as precisely as a span of that many seconds needs.
func dateText(seconds, span float64) string {
	layout := time.DateOnly
	if span < 3*day && math.Abs(seconds) <= 2*day {
		layout = "15:04"
	} else if span < 3*day {
		layout = "Jan 2 15:04"
	}
	return time.Unix(int64(seconds), 0).UTC().Format(layout)
}
