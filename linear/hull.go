package linear

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
)

const (
	maxCorral     = 2000
	shortlistSize = 1024
)

// A cloud is points with listed indices below width.
type cloud struct {
	points []Vector
	width  int
}

// suspects returns every point whose exact product with v may be the least, given float64's rounding of both v and
// the sums. The comparisons are written so that an overflow makes a suspect.
func (c cloud) suspects(v []float64) []int {
	lows, ceiling := make([]float64, len(c.points)), math.Inf(1)
	for i, z := range c.points {
		size := 0.0
		for k, j := range z.Indices {
			size += math.Abs(z.Values[k]) * (math.Abs(v[j]) + 1e-290)
		}
		score, doubt := sparseDot(v, z.Indices, z.Values), size*float64(len(z.Values)+2)*0x1p-52
		if lows[i] = score - doubt; score+doubt < ceiling {
			ceiling = score + doubt
		}
	}
	var found []int
	for i, low := range lows {
		if !(low > ceiling) {
			found = append(found, i)
		}
	}
	return found
}

// A mixture is a point of a cloud's convex hull.
type mixture struct {
	members []int
	shares  []*big.Float
}

// A corral is the state of Wolfe's method for the point of a convex hull that is nearest the origin: a few affinely
// independent members, whose affine hull's nearest point lies inside their convex hull.
type corral[T number[T]] struct {
	cloud
	zero    T
	lift    T // added to every product of two members, which makes their matrix definite
	factor  factor[T]
	members []int
	shares  []T
	nearest []T
	square  T // ‖nearest‖²

	shortlist, confirmed []int // points that were lately the worst, in float64 and in T, to try before all others
}

func newCorral[T number[T]](zero T, points cloud, start mixture) *corral[T] {
	c := &corral[T]{cloud: points, zero: zero, nearest: make([]T, points.width)}
	largest := 0.0
	for _, z := range points.points {
		largest = max(largest, slices.Max(z.Values), -slices.Min(z.Values))
	}
	c.lift = zero.of(largest).mul(zero.of(largest))
	for k, i := range start.members {
		c.admit(i, zero.of(rounded(start.shares[k])))
	}
	if len(c.members) == 0 {
		c.admit(0, zero.of(1))
	}
	c.settle()
	return c
}

func (c *corral[T]) product(z Vector, v []T) T {
	sum := c.zero
	for k, j := range z.Indices {
		sum = sum.addProduct(c.zero.of(z.Values[k]), v[j])
	}
	return sum
}

func (c *corral[T]) filled(v []T, value float64) []T {
	for j, each := 0, c.zero.of(value); j < len(v); j++ {
		v[j] = each
	}
	return v
}

// admit makes point i a member, if it is independent of the others. It uses nearest as scratch.
func (c *corral[T]) admit(i int, share T) bool {
	z, dense := c.points[i], c.filled(c.nearest, 0)
	for k, j := range z.Indices {
		dense[j] = c.zero.of(z.Values[k])
	}
	row := make([]T, len(c.members))
	for k, member := range c.members {
		row[k] = c.product(c.points[member], dense).add(c.lift)
	}
	if len(c.members) > c.width || !c.factor.grow(row, c.product(z, dense).add(c.lift)) {
		return false
	}
	c.members, c.shares = append(c.members, i), append(c.shares, share)
	return true
}

// settle moves towards the nearest point of the members' affine hull, dropping each member whose share reaches zero.
func (c *corral[T]) settle() {
	for len(c.members) > 0 {
		target, sum := c.filled(make([]T, len(c.members)), 1), c.zero
		c.factor.solve(target)
		for _, t := range target {
			sum = sum.add(t)
		}
		leaving, step := -1, c.zero
		for k, share := range c.shares {
			if target[k] = target[k].div(sum); !target[k].positive() {
				if reach := share.div(share.add(target[k].neg())); leaving < 0 || less(reach, step) {
					leaving, step = k, reach
				}
			}
		}
		if leaving < 0 {
			c.shares = target
			break
		}
		for k, share := range c.shares {
			c.shares[k] = share.addProduct(step, target[k].add(share.neg()))
		}
		c.factor.remove(leaving)
		c.members, c.shares = slices.Delete(c.members, leaving, leaving+1), slices.Delete(c.shares, leaving, leaving+1)
	}
	c.locate()
}

func (c *corral[T]) locate() {
	c.filled(c.nearest, 0)
	for k, member := range c.members {
		z := c.points[member]
		for i, j := range z.Indices {
			c.nearest[j] = c.nearest[j].addProduct(c.shares[k], c.zero.of(z.Values[i]))
		}
	}
	c.square = c.zero
	for _, p := range c.nearest {
		c.square = c.square.addProduct(p, p)
	}
}

// violator returns a point z with z·nearest < goal·‖nearest‖², or -1. It guesses in float64, and confirms in T.
func (c *corral[T]) violator(goal float64) int {
	v := make([]float64, c.width)
	for j, p := range c.nearest {
		v[j] = p.div(c.square).float()
	}
	bar := c.square.mul(c.zero.of(goal))
	if guess := c.violators([]int{c.guess(v, goal)}, bar); len(guess) > 0 {
		return guess[0]
	}
	if c.confirmed = c.violators(c.confirmed, bar); len(c.confirmed) == 0 {
		c.confirmed = c.violators(c.suspects(v), bar)
	}
	if len(c.confirmed) == 0 {
		return -1
	}
	return c.confirmed[0]
}

// violators returns the worst few of the candidates that score below bar, worst first.
func (c *corral[T]) violators(candidates []int, bar T) []int {
	var found []int
	scores := map[int]float64{}
	for _, i := range candidates {
		if score := c.product(c.points[i], c.nearest); less(score, bar) {
			found, scores[i] = append(found, i), score.div(c.square).float()
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
	return found[:min(len(found), shortlistSize/4)]
}

func (c *corral[T]) guess(v []float64, goal float64) int {
	score := func(i int) float64 { return sparseDot(v, c.points[i].Indices, c.points[i].Values) }
	worst, least := -1, goal
	for _, i := range c.shortlist {
		if s := score(i); s < least {
			worst, least = i, s
		}
	}
	if worst >= 0 {
		return worst
	}
	scores := make([]float64, len(c.points))
	c.shortlist = c.shortlist[:0]
	for i := range scores {
		scores[i] = score(i)
		c.shortlist = append(c.shortlist, i)
	}
	slices.SortFunc(c.shortlist, func(a, b int) int { return cmp.Or(cmp.Compare(scores[a], scores[b]), a-b) })
	c.shortlist = c.shortlist[:min(len(scores), shortlistSize)]
	return c.shortlist[0]
}

type outcome int

const (
	reached outcome = iota // no point violates the goal
	stalled                // more precision is needed
	crowded                // the corral is at its limit
)

// descend brings nearest towards the origin until no point violates the goal, or done says so.
func (c *corral[T]) descend(ctx context.Context, goal float64, done func() bool) (outcome, error) {
	for c.square.positive() && !done() {
		if err := ctx.Err(); err != nil {
			return stalled, err
		}
		entering, before := c.violator(goal), c.square
		switch {
		case entering < 0:
			return reached, nil
		case len(c.members) == maxCorral:
			return crowded, nil
		case slices.Contains(c.members, entering) || !c.admit(entering, c.zero):
			c.locate()
			return stalled, nil
		}
		if c.settle(); !less(c.square, before) {
			break
		}
	}
	return stalled, nil
}

// mixture leaves out members whose share is below 2^-bits: rounding can leave such dust where a zero belongs.
func (c *corral[T]) mixture(bits int) mixture {
	var m mixture
	for k, share := range c.shares {
		if s := share.big(); s.Sign() > 0 && s.MantExp(nil) > -bits {
			m.members, m.shares = append(m.members, c.members[k]), append(m.shares, s)
		}
	}
	return m
}
