package encode

import (
	"errors"
	"math"
	"slices"
)

// A number is the transform of a number column: z = (x - Center) / Scale, and then z / √(1 + z²/9) if Smooth.
// A missing value is 0.
type number struct {
	Center float64 `json:"center"`
	Scale  float64 `json:"scale"`
	Smooth bool    `json:"smooth,omitempty"`

	inverse float64
}

// leastScale keeps the inverse of a scale finite.
const leastScale = 1e-300

func fitNumber(s *numberStats, scaling Scaling) *number {
	n := &number{Scale: 1}
	switch scaling {
	case Standard:
		n.Center, n.Scale = s.mean, s.deviation
	case Robust:
		low, median, high := s.quartiles()
		n.Center, n.Scale, n.Smooth = median, high-low, true
		if n.Scale == 0 {
			n.Scale = s.max/2 - s.min/2
		}
	}
	if n.Scale == 0 {
		n.Scale = 1
	}
	n.Scale = min(max(n.Scale, leastScale), math.MaxFloat64)
	return n
}

func (n *number) prepare() error {
	if n.Scale < leastScale {
		return errors.New("its scale is not positive")
	}
	n.inverse = 1 / n.Scale
	return nil
}

// standardize is the first half of the transform. It runs in float64, so that a large offset costs no precision.
func (n *number) standardize(x float64) float64 { return (x - n.Center) * n.inverse }

// finish is the second half, for a z that is no larger than largest allows.
func finish[F Float](n *number, z float64) F {
	v := F(z)
	if n.Smooth {
		v /= F(math.Sqrt(float64(1 + F(v*v*(1.0/9))))) //nolint:unconvert // the conversion forbids a fused multiply-add
	}
	return v
}

// putNumber encodes any value of a number or date column. For speed, the loops of TableBinding and RowBinding call
// standardize and finish themselves where a plain column has an ordinary value.
func (o *output[F]) putNumber(c *column, x float64) {
	if x-x != 0 {
		width := c.width()
		clear(o.numbers[c.at.Numbers:][:width.Numbers-width.Ranks])
		clear(o.numbers[c.rankAt:][:width.Ranks])
		if math.IsNaN(x) || c.Flag {
			o.putMissing(c)
		}
		if !math.IsNaN(x) {
			o.notes.add(c, InfiniteValue, "")
		}
		return
	}
	z := c.Number.standardize(x)
	if limit := largest[F](); math.Abs(z) > limit {
		z = math.Copysign(limit, z)
		o.notes.add(c, HugeValue, "")
	}
	o.numbers[c.at.Numbers] = finish[F](c.Number, z)
	if c.Ranking != nil {
		o.numbers[c.rankAt] = F(c.Ranking.at(z))
	}
	if i, found := slices.BinarySearch(c.Frequent, x); found {
		o.rows.addSparse(c.at.Sparse+i, 1)
	}
	if c.Calendar != nil {
		o.putCalendar(c, x)
	}
}

// plain reports whether an ordinary value of the column becomes one number and nothing else.
func (c *column) plain() bool {
	return c.Number != nil && c.Calendar == nil && c.Ranking == nil && c.Frequent == nil
}
