package encode

import (
	"errors"
	"math"
	"slices"
)

const (
	rankSample = 4096 // values that the knots are chosen from
	rankSteps  = 64
	rankSpan   = 3 // from the lowest rank to the highest
)

// A ranking spreads a column's values evenly, however they are skewed. It runs in straight lines between its knots, and
// level beyond them. Z holds standardized values, before the smooth clip. The median, like a missing value, has rank 0.
type ranking struct {
	Z    []float64 `json:"z"`
	Rank []float64 `json:"rank"`
}

// fitRanking returns nil for a column of fewer than three values. A value that repeats takes room by the square root of
// its count, so a column that is mostly zero leaves room for the rest.
func fitRanking(s *numberStats, n *number) *ranking {
	sample := make([]float64, min(s.count, rankSample))
	for i := range sample {
		x := s.values[int64(i)*int64(s.count)/int64(len(sample))]
		sample[i] = min(max((x-n.Center)/n.Scale, -largest[float32]()), largest[float32]())
	}
	slices.Sort(sample)
	var all ranking
	total := 0.0
	for rest := sample; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count] == rest[0] {
			count++
		}
		room := math.Sqrt(float64(count))
		all.Z, all.Rank = append(all.Z, rest[0]), append(all.Rank, total+room/2)
		total, rest = total+room, rest[count:]
	}
	if len(all.Z) < 3 {
		return nil
	}
	r := all.thinned(total / rankSteps)
	middle := r.at(0)
	for i, rank := range r.Rank {
		r.Rank[i] = (rank - middle) / total * rankSpan
	}
	return r
}

// thinned keeps both ends, a knot for each step in rank, and the knot before a leap.
func (r *ranking) thinned(step float64) *ranking {
	few, last := &ranking{}, math.Inf(-1)
	for i, rank := range r.Rank {
		if i == len(r.Rank)-1 || rank-last >= step || r.Rank[i+1]-last >= 2*step {
			few.Z, few.Rank, last = append(few.Z, r.Z[i]), append(few.Rank, rank), rank
		}
	}
	return few
}

func (r *ranking) check() error {
	if r == nil {
		return nil
	}
	if len(r.Z) < 2 || len(r.Z) != len(r.Rank) {
		return errors.New("its ranking lacks knots")
	}
	for i, z := range r.Z {
		if i > 0 && z <= r.Z[i-1] || math.Abs(z) > largest[float32]() || math.Abs(r.Rank[i]) > rankSpan {
			return errors.New("its ranking has a knot out of order or out of range")
		}
	}
	return nil
}

func (r *ranking) at(z float64) float64 {
	low := 0
	for n := len(r.Z) - 1; n > 1; n -= n / 2 {
		ahead := 0
		if r.Z[low+n/2] <= z {
			ahead = 1
		}
		low += n / 2 & -ahead // a branch would be a coin toss
	}
	share := min(max((z-r.Z[low])/(r.Z[low+1]-r.Z[low]), 0), 1)
	return r.Rank[low] + share*(r.Rank[low+1]-r.Rank[low])
}
