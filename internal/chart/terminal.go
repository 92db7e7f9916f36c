package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const textWidth = 78

// A sheet is a grid of characters, each of which is a symbol or a Braille pattern of two by four dots.
type sheet struct {
	width, height int
	cells         []rune
}

const blankBraille = '\u2800'

var brailleDots = [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

var symbols = map[Mark]rune{Line: '⠒', Dashes: '⠂', Dots: 'o', Specks: '⠁', Crosses: '+', Rings: '@', Bars: '⣿'}

func blankLine(width int) []rune { return slices.Repeat([]rune{' '}, width) }

// cell takes shares of the two axes, and returns the cell there, or nil, and the dot within it.
func (s *sheet) cell(p point) (*rune, rune) {
	if !(p.x >= 0 && p.x <= 1 && p.y >= 0 && p.y <= 1) {
		return nil, 0
	}
	x, y := min(int(p.x*float64(2*s.width)), 2*s.width-1), min(int((1-p.y)*float64(4*s.height)), 4*s.height-1)
	return &s.cells[y/4*s.width+x/2], brailleDots[y%4][x%2]
}

func (s *sheet) dot(p point) {
	if cell, dot := s.cell(p); cell != nil && *cell == ' ' {
		*cell = blankBraille | dot
	} else if cell != nil && *cell >= blankBraille {
		*cell |= dot
	}
}

// line sets the dots between two points, or of dashes those in every third column.
func (s *sheet) line(from, to point, dashes bool) {
	dots := max(math.Abs(to.x-from.x)*float64(2*s.width), math.Abs(to.y-from.y)*float64(4*s.height))
	steps := min(math.Ceil(dots)+1, 4096)
	for i := 0.0; i <= steps; i++ {
		p := point{from.x + i/steps*(to.x-from.x), from.y + i/steps*(to.y-from.y)}
		if !dashes || int(p.x*float64(2*s.width))%3 == 0 {
			s.dot(p)
		}
	}
}

func (c *Chart) sheet(x, y Axis, width, height int) *sheet {
	s := &sheet{width, height, blankLine(width * height)}
	if c.Region != nil {
		c.traceRegion(s, x, y)
	}
	for _, series := range c.Series {
		var last point
		for i, p := range c.points(series) {
			if p = (point{x.share(p.x), y.share(p.y)}); i == 0 {
				last = p
			}
			switch series.Mark {
			case Line, Dashes:
				s.line(last, p, series.Mark == Dashes)
			case Specks:
				s.dot(p)
			case Bars:
				s.line(point{x.share(max(0, x.Min)), p.y}, p, false)
			default:
				if cell, _ := s.cell(p); cell != nil {
					*cell = symbols[series.Mark]
				}
			}
			last = p
		}
	}
	return s
}

// traceRegion sets each dot at which Region's sign differs from that at the next dot up or to the right.
func (c *Chart) traceRegion(s *sheet, x, y Axis) {
	dx, dy := 0.5/float64(s.width), 0.25/float64(s.height)
	inside := func(px, py float64) bool { return c.Region(x.at(px), y.at(py)) >= 0 }
	for py := dy / 2; py < 1; py += dy {
		for px := dx / 2; px < 1; px += dx {
			if here := inside(px, py); here != inside(px+dx, py) || here != inside(px, py+dy) {
				s.dot(point{px, py})
			}
		}
	}
}

// Text draws the chart for a terminal, without colour, on a sheet of so many columns and lines.
func (c Chart) Text(width, height int) string {
	x, y := c.fitted()
	s := c.sheet(x, y, width, height)
	labels, margin := make([]string, height), 0
	for _, t := range y.ticks(float64(height) / 2) {
		labels[min(max(int((1-y.share(t.value))*float64(height)), 0), height-1)] = t.label
		margin = max(margin, utf8.RuneCountInString(t.label))
	}
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
	}
	line("%s", printable(c.Title))
	for i, label := range labels {
		edge := '│'
		if label != "" {
			edge = '┤'
		}
		line("%*s %c%s", margin, label, edge, string(s.cells[i*width:][:width]))
	}
	rule, numbers := slices.Repeat([]rune{'─'}, width), blankLine(width+textWidth)
	for _, t := range x.ticks(float64(width) / 8) {
		at, label := min(max(int(x.share(t.value)*float64(width)), 0), width-1), []rune(t.label)
		rule[at] = '┬'
		copy(numbers[max(0, at+2-len(label)/2):], label)
	}
	line("%*s └%s %s", margin, "", string(rule), printable(x.Label))
	line("%*s%s", margin, "", string(numbers))
	var legend []string
	for _, series := range c.Series {
		if symbol := string(symbols[series.Mark]); series.Mark == Line || series.Mark == Dashes {
			legend = append(legend, strings.Repeat(symbol, 3)+" "+printable(series.Name))
		} else {
			legend = append(legend, symbol+" "+printable(series.Name))
		}
		if series.Name == "" {
			legend = legend[:len(legend)-1]
		}
	}
	if len(legend) > 0 {
		line("%*s  %s", margin, "", strings.Join(legend, "   "))
	}
	return b.String()
}
