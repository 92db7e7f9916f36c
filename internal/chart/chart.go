// Package chart draws charts and diagrams as SVG, PNG or animated GIF, and in the terminal.
//
// A panel is plain data. Whatever its numbers and text, it can be drawn: points that have no place on an axis are left
// out, and text stays text.
package chart

import (
	"math"
	"strconv"
)

// A Chart is a panel of series on two axes. The series that have names make its legend.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	// Region, if not nil, tints the plane Orange where it is 0 or more, and Blue elsewhere.
	Region func(x, y float64) float64
}

// An Axis spans Min to Max, or the series if those two are equal.
type Axis struct {
	Label    string
	Min, Max float64
	Log      bool
	// Names stand in for the numbers 0, 1, 2 and so on.
	Names []string
	// Format, if not nil, spells the numbers. Ticks, if not 0, is about the most that get one.
	Format func(float64) string
	Ticks  int
}

// A Series is the points (X[i], Y[i]). A nil X counts 1, 2, 3 and so on.
type Series struct {
	Name  string
	Mark  Mark
	Color Color
	X, Y  []float64
}

// A Mark is the way in which a series is drawn.
type Mark int

// The marks.
const (
	Line    Mark = iota
	Dashes       // a dashed line
	Dots         // discs
	Specks       // small, faint discs, for a crowd
	Crosses      // upright crosses
	Rings        // circles that fit round a dot or a cross
	Bars         // from x = 0 to X, at heights Y that are 1 apart
)

type point struct{ x, y float64 }

// drawable bounds a coordinate, so that the difference of two is finite.
const drawable = 1e300

func (a Axis) holds(v float64) bool { return math.Abs(v) <= drawable && (!a.Log || v >= 1/drawable) }

func (c *Chart) points(s Series) []point {
	var points []point
	for i, y := range s.Y {
		x := float64(i + 1)
		if s.X != nil {
			x = s.X[i]
		}
		if c.X.holds(x) && c.Y.holds(y) {
			points = append(points, point{x, y})
		}
	}
	return points
}

// fitted returns the axes with their ranges filled in.
func (c *Chart) fitted() (x, y Axis) {
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, s := range c.Series {
		for _, p := range c.points(s) {
			low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
		}
		if s.Mark == Bars && !c.X.Log {
			low.x, high.x = min(low.x, 0), max(high.x, 0)
		}
	}
	return c.X.fitted(low.x, high.x), c.Y.fitted(low.y, high.y)
}

func (a Axis) fitted(low, high float64) Axis {
	switch {
	case a.Min < a.Max && a.holds(a.Min) && a.holds(a.Max):
	case len(a.Names) > 0:
		a.Min, a.Max = -0.6, float64(len(a.Names))-0.4
	case low > high:
		a.Min, a.Max = 1, 10
	case a.Log:
		a.Min, a.Max = low/1.25, high*1.25
	default:
		room := max(0.04*(high-low), 1e-6*math.Abs(high), 1/drawable)
		if low == high {
			room = max(1, math.Abs(high)/10)
		}
		a.Min, a.Max = low-room, high+room
	}
	return a
}

// share returns how far along the axis v lies, from 0 to 1.
func (a Axis) share(v float64) float64 {
	if a.Log {
		return (math.Log(v) - math.Log(a.Min)) / (math.Log(a.Max) - math.Log(a.Min))
	}
	return (v - a.Min) / (a.Max - a.Min)
}

// at undoes share.
func (a Axis) at(share float64) float64 {
	if a.Log {
		return math.Exp(math.Log(a.Min) + share*(math.Log(a.Max)-math.Log(a.Min)))
	}
	return a.Min + share*(a.Max-a.Min)
}

type tick struct {
	value float64
	label string
}

// ticks returns the names, or up to about the given count of round numbers.
func (a Axis) ticks(count float64) []tick {
	var ticks []tick
	for i, name := range a.Names {
		ticks = append(ticks, tick{float64(i), shortened(name)})
	}
	if ticks != nil {
		return ticks
	}
	if a.Ticks > 0 {
		count = float64(a.Ticks)
	}
	if a.Format == nil {
		a.Format = func(v float64) string { return strconv.FormatFloat(v, 'g', 7, 64) }
	}
	add := func(v float64) { ticks = append(ticks, tick{v, a.Format(v)}) }
	if first, last := math.Ceil(math.Log10(a.Min)), math.Floor(math.Log10(a.Max)); a.Log && last > first {
		for power := first; power <= last; power += math.Ceil((last - first + 1) / count) {
			add(math.Pow10(int(power)))
		}
		for power := first - 1; power <= last && 3*(last-first+1) <= count+2; power++ {
			for _, factor := range []float64{2, 5} {
				if v := factor * math.Pow10(int(power)); v >= a.Min && v <= a.Max {
					add(v)
				}
			}
		}
		return ticks
	}
	least := (a.Max - a.Min) / count
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	step := 10 * unit
	for _, factor := range []float64{5, 2, 1} {
		if factor*unit >= least {
			step = factor * unit
		}
	}
	for i := range int(count) + 1 {
		if v := (math.Ceil(a.Min/step) + float64(i)) * step; v <= a.Max {
			add(v)
		}
	}
	return ticks
}

// regionRuns returns the stretches of a horizontal line on which Region is 0 or more, as shares of the x axis.
func (c *Chart) regionRuns(x Axis, y float64) (runs [][2]float64) {
	const samples = 64
	before, start := c.Region(x.Min, y), 0.0
	for i := 1.0; i <= samples; i++ {
		now := c.Region(x.at(i/samples), y)
		if crossing := (i - now/(now-before)) / samples; now >= 0 && before < 0 {
			start = crossing
		} else if now < 0 && before >= 0 {
			runs = append(runs, [2]float64{start, crossing})
		}
		before = now
	}
	if before >= 0 {
		runs = append(runs, [2]float64{start, 1})
	}
	return runs
}
