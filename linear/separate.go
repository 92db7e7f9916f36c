package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// A Verdict answers whether some hyperplane has each class strictly on a side of its own.
type Verdict string

// The verdicts. Undecided means that the classes are too close for any hyperplane found to survive rounding to float64.
const (
	Separable    Verdict = "separable"
	NotSeparable Verdict = "not_separable"
	Undecided    Verdict = "undecided"
)

// A Separation is a verdict with its proof, in the rows' own units.
type Separation struct {
	Verdict Verdict

	// If separable: a hyperplane, with (Weights, Bias) of unit length and class 1 on its positive side.
	Weights []float64
	Bias    float64
	Radius  float64 // R = max ‖(x, 1)‖
	Margin  float64 // γ = min d(w·x + b) / ‖(w, b)‖, for these very weights
	Bound   float64 // (R/γ)², Novikoff's limit on the updates of Rosenblatt's rule from zero; +Inf if it overflows
	// MarginLimit is proved to be at least the largest margin. It is within 0.1% of Margin, unless rounding the
	// hyperplane to float64 costs more, or the best one rests on more than 2,000 rows.
	MarginLimit float64

	// If not separable: rows, in rising order, whose weights sum to 1 in each class and whose two weighted means meet.
	Certificate []Share
}

// A Share is one row's weight in a mean.
type Share struct {
	Row    int
	Weight float64
}

// Separate decides whether a hyperplane parts the rows of class 0 from those of class 1. Row weights play no part.
//
// With z = d(x, 1), the largest margin is the distance from the origin to the convex hull of the z, and is zero just
// when the classes' hulls meet. Separate finds that distance by Wolfe's method, in as much precision as the rows call
// for, and checks the proof in exact arithmetic. Its time grows with the rows and the cube of the features; it gives
// an error if no verdict comes from 2,000 rows at once, which takes about as many features.
func Separate(ctx context.Context, rows []Row) (Separation, error) {
	s, err := newSearch(rows)
	if err != nil {
		return Separation{}, err
	}
	finished, err := attempt(ctx, s, pair{})
	for _, bits := range []uint{256, 1024, exactBits} {
		if !finished && err == nil {
			finished, err = attempt(ctx, s, newLong(bits))
		}
	}
	if err != nil {
		return Separation{}, err
	}
	return s.result(rows), nil
}

// A search is what survives from one precision to the next.
type search struct {
	given    cloud   // z, with the bias as column 0 and without columns that are all zero
	balanced cloud   // the same with column j times 2^-powers[j]: the verdict is the same, and easier to reach
	powers   []int   // for each column
	columns  []int32 // the feature behind each column
	features int

	progress      mixture
	meet, parted  bool
	plane         []float64
	margin, limit float64
}

func newSearch(rows []Row) (*search, error) {
	s := &search{columns: []int32{-1}, limit: math.Inf(1)}
	binary, column := Config{Classes: 2}, map[int32]int32{}
	var seen [2]bool
	for i, row := range rows {
		row.Weight = 0
		_, err := binary.weigh(&row)
		if err == nil {
			s.features, err = row.X.width(s.features)
		}
		if err == nil && s.features > maxWeights {
			err = badInput(s.features-1, "the limit is %d features; number them without gaps", maxWeights)
		}
		x := Vector{}
		if err == nil {
			if x = row.X.ordered(); !allFinite(x.Values) {
				err = row.X.overflow()
			}
		}
		if err != nil {
			return nil, err.inRow(i)
		}
		seen[row.Class] = true
		s.given.points = append(s.given.points, s.signed(x, float64(2*row.Class-1), column))
	}
	if !seen[0] || !seen[1] {
		return nil, errors.New("linear: separability needs rows of both classes")
	}
	s.given.width = len(s.columns)
	s.balance()
	return s, nil
}

// signed returns d(x, 1) without its zeros, giving each new feature the next column.
func (s *search) signed(x Vector, d float64, column map[int32]int32) Vector {
	z := Vector{Indices: make([]int32, 0, len(x.Values)+1), Values: make([]float64, 0, len(x.Values)+1)}
	z.push(0, d)
	for i, v := range x.Values {
		if v == 0 {
			continue
		}
		feature := int32(x.feature(i))
		j := column[feature]
		if j == 0 {
			j = int32(len(s.columns))
			column[feature], s.columns = j, append(s.columns, feature)
		}
		z.push(int(j), d*v)
	}
	return z
}

func (s *search) balance() {
	largest := make([]float64, s.given.width)
	for _, z := range s.given.points {
		for k, j := range z.Indices {
			largest[j] = max(largest[j], math.Abs(z.Values[k]))
		}
	}
	s.powers = make([]int, len(largest))
	for j, v := range largest {
		s.powers[j] = math.Ilogb(v)
	}
	s.balanced.width = s.given.width
	for _, z := range s.given.points {
		values := make([]float64, len(z.Values))
		for k, j := range z.Indices {
			values[k] = math.Ldexp(z.Values[k], -s.powers[j])
		}
		s.balanced.points = append(s.balanced.points, Vector{Indices: z.Indices, Values: values})
	}
}

// attempt carries the search on at zero's precision, and reports whether more precision would be of no use.
func attempt[T number[T]](ctx context.Context, s *search, zero T) (finished bool, err error) {
	if !s.parted {
		if err := decide(ctx, s, zero); err != nil || !s.parted {
			return s.meet, err
		}
	}
	c := newCorral(zero, s.given, s.progress)
	outcome, err := c.descend(ctx, 1-1e-12, func() bool { return false })
	if err != nil {
		return false, err
	}
	if len(c.members) > 0 {
		s.progress = c.mixture(exactBits)
	}
	s.limit = min(s.limit, s.given.distance(s.progress))
	offer(s, c.nearest, make([]int, len(s.powers)))
	return outcome != stalled && zero.bits() > 128 || outcome == crowded || s.margin >= 0.999*s.limit, nil
}

// decide looks for any separating hyperplane, or a point of both hulls.
func decide[T number[T]](ctx context.Context, s *search, zero T) error {
	c := newCorral(zero, s.balanced, s.progress)
	meets := func() bool {
		for _, dust := range []int{zero.bits() / 2, zero.bits() * 3 / 4, exactBits} {
			if m := c.mixture(dust); !s.meet && s.given.holdsOrigin(m) {
				s.meet, s.progress = true, m
			}
		}
		return s.meet
	}
	outcome, err := c.descend(ctx, 0.5, func() bool { return c.square.float() < 0x1p-120 && meets() })
	if err != nil || s.meet || outcome != reached && meets() {
		return err
	}
	if outcome == crowded {
		return fmt.Errorf("linear: no verdict rests on %d rows or fewer; try fewer rows or features", maxCorral)
	}
	s.progress = c.mixture(exactBits)
	if outcome == reached {
		s.limit = s.given.distance(s.progress)
		offer(s, c.nearest, s.powers)
		// With few bits, a hyperplane that fails its check may be an artefact of rounding.
		s.parted = s.margin > 0 || zero.bits() > 128
	}
	return nil
}

// offer rounds a direction to a unit vector in float64, and keeps it if its margin is the best yet.
func offer[T number[T]](s *search, direction []T, powers []int) {
	v := make([]*big.Float, len(direction))
	for j, p := range direction {
		v[j] = exact(0).SetMantExp(p.big(), -powers[j])
	}
	norm := length(v)
	if norm.Sign() == 0 {
		return
	}
	plane := make([]float64, len(v))
	for j := range v {
		plane[j] = rounded(new(big.Float).SetPrec(53).Quo(v[j], norm))
	}
	if margin := s.given.margin(plane); margin > s.margin {
		s.plane, s.margin = plane, margin
	}
}

func (s *search) result(rows []Row) Separation {
	switch {
	case s.meet:
		return Separation{Verdict: NotSeparable, Certificate: s.certificate(rows)}
	case s.margin == 0:
		return Separation{Verdict: Undecided}
	}
	result := Separation{
		Verdict: Separable, Weights: make([]float64, s.features), Bias: s.plane[0],
		Radius: s.given.radius(), Margin: s.margin, MarginLimit: max(s.limit, s.margin),
	}
	for j, feature := range s.columns[1:] {
		result.Weights[feature] = s.plane[j+1]
	}
	ratio := result.Radius / result.Margin
	result.Bound = ratio * ratio
	return result
}

func (s *search) certificate(rows []Row) []Share {
	m, totals := s.progress, [2]*big.Float{exact(0), exact(0)}
	for k, i := range m.members {
		total := totals[rows[i].Class]
		total.Add(total, m.shares[k])
	}
	shares := make([]Share, len(m.members))
	for k, i := range m.members {
		shares[k] = Share{Row: i, Weight: rounded(exact(0).Quo(m.shares[k], totals[rows[i].Class]))}
	}
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Compare(a.Row, b.Row) })
	return shares
}
