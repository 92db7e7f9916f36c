package linear

import (
	"math"
	"math/big"
)

// The checks in this file share no arithmetic with the search, and round only their results.

// meetBits is how closely two hulls must meet: each column's means agree to 2^-70 of its values' size, which is
// 100,000 times finer than float64 can write a value.
const meetBits = 70

// blend returns Σ share·z, and Σ share·|z|.
func (c cloud) blend(m mixture) (sum, size []*big.Float) {
	sum, size = make([]*big.Float, c.width), make([]*big.Float, c.width)
	for j := range sum {
		sum[j], size[j] = exact(0), exact(0)
	}
	for k, member := range m.members {
		z := c.points[member]
		for i, j := range z.Indices {
			term := exact(z.Values[i])
			sum[j].Add(sum[j], term.Mul(term, m.shares[k]))
			size[j].Add(size[j], term.Abs(term))
		}
	}
	return sum, size
}

// holdsOrigin reports whether the mixture is the origin, which puts one point in both classes' hulls.
func (c cloud) holdsOrigin(m mixture) bool {
	sum, size := c.blend(m)
	for j, s := range sum {
		if s.SetMantExp(s.Abs(s), meetBits).Cmp(size[j]) > 0 {
			return false
		}
	}
	return len(m.members) > 0
}

// distance is the mixture's distance from the origin. No margin can be larger.
func (c cloud) distance(m mixture) float64 {
	total := exact(0)
	for _, share := range m.shares {
		total.Add(total, share)
	}
	if total.Sign() == 0 {
		return math.Inf(1)
	}
	sum, _ := c.blend(m)
	return rounded(total.Quo(length(sum), total))
}

// margin is min z·v / ‖v‖.
func (c cloud) margin(v []float64) float64 {
	var least *big.Float
	plane := make([]*big.Float, len(v))
	for j := range v {
		plane[j] = exact(v[j])
	}
	for _, i := range c.suspects(v) {
		z, score := c.points[i], exact(0)
		for k, j := range z.Indices {
			term := exact(z.Values[k])
			score.Add(score, term.Mul(term, plane[j]))
		}
		if score.Sign() <= 0 {
			return 0
		}
		if least == nil || score.Cmp(least) < 0 {
			least = score
		}
	}
	return rounded(least.Quo(least, length(plane)))
}

// radius is max ‖z‖.
func (c cloud) radius() float64 {
	radius := 0.0
	for _, z := range c.points {
		size := math.Sqrt(dot(z.Values, z.Values))
		if !finite(size) {
			size = 0
			for _, v := range z.Values {
				size = math.Hypot(size, v)
			}
		}
		radius = max(radius, size)
	}
	return radius
}

func length(v []*big.Float) *big.Float {
	sum := exact(0)
	for _, x := range v {
		sum.Add(sum, exact(0).Mul(x, x))
	}
	return new(big.Float).SetPrec(128).Sqrt(sum)
}
