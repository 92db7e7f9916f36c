package encode

import (
	"math"
	"math/bits"
	"slices"
)

const (
	histogramBins = 10
	distinctLimit = 1000
)

// numberStats is all that is decided from for a number or date column. Counts, extremes and moments merge across
// shards exactly; values is the one part that a longer table would have to sample.
type numberStats struct {
	count, missing, infinite  int // count is of the finite values
	min, max, mean, deviation float64
	values                    []float64 // the finite values, in any order
}

// studyNumbers gathers the given rows of a column into scratch, which has room for them.
func studyNumbers(all []float64, rows []int32, scratch []float64) *numberStats {
	s := &numberStats{}
	low, high, n := math.Inf(1), math.Inf(-1), 0
	for _, row := range rows {
		x := all[row]
		if x-x != 0 {
			if math.IsNaN(x) {
				s.missing++
			}
			continue
		}
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
		scratch[n] = x
		n++
	}
	s.count, s.infinite, s.values = n, len(rows)-n-s.missing, scratch[:n]
	if n > 0 {
		s.min, s.max, s.mean = low, high, low
	}
	if low < high {
		s.findMoments()
	}
	return s
}

// unit returns the middle and half the width of the range. In those units no sum overflows or vanishes.
func (s *numberStats) unit() (middle, half float64) {
	return s.min/2 + s.max/2, max(s.max/2-s.min/2, leastScale)
}

func (s *numberStats) findMoments() {
	middle, half := s.unit()
	inverse := 1 / half
	var sum, squares float64
	for _, x := range s.values {
		u := (x - middle) * inverse
		sum += u
		squares += u * u
	}
	// A value lies at each end of the range, so the variance is at least 1/count and survives the subtraction.
	mean := sum / float64(s.count)
	s.mean = min(max(middle+mean*half, s.min), s.max)
	s.deviation = half * math.Sqrt(min(max(squares/float64(s.count)-mean*mean, 0), 1))
}

func (s *numberStats) describe(distinct int) *Range {
	if s.count == 0 {
		return nil
	}
	bins := histogramBins
	if span := s.max - s.min; span == 0 || distinct <= bins && span < histogramBins && s.whole() {
		bins = int(span) + 1 // a bin for each whole number, so that no gap is an artefact
	}
	histogram := make([]int, bins)
	_, half := s.unit()
	start, factor := s.min/2, float64(bins)/half
	for _, x := range s.values {
		histogram[min(uint((x/2-start)*factor), uint(bins-1))]++
	}
	return &Range{Min: s.min, Max: s.max, Mean: s.mean, Deviation: s.deviation, Histogram: histogram}
}

func (s *numberStats) whole() bool {
	return !slices.ContainsFunc(s.values, func(x float64) bool { return x != math.Trunc(x) })
}

// distinct counts the different values, and gives up once there are more than distinctLimit.
func (s *numberStats) distinct() (n int, more bool) {
	const slotBits = 12
	var slots [1 << slotBits]uint64 // complemented bits: 0 would be a NaN, so it marks a free slot
	for _, x := range s.values {
		key := ^math.Float64bits(x + 0) // adding zero turns -0 into 0
		slot := (key ^ key>>32) * 0x9e3779b97f4a7c15 >> (64 - slotBits)
		for slots[slot] != key {
			if slots[slot] == 0 {
				if n == distinctLimit {
					return n, true
				}
				slots[slot] = key
				n++
				break
			}
			slot = (slot + 1) % (1 << slotBits)
		}
	}
	return n, false
}

func (s *numberStats) allDistinct() int {
	slices.Sort(s.values)
	n := min(len(s.values), 1)
	for i := 1; i < len(s.values); i++ {
		if s.values[i] != s.values[i-1] {
			n++
		}
	}
	return n
}

// quartiles interpolates linearly between the two nearest values, as NumPy does.
func (s *numberStats) quartiles() (low, median, high float64) {
	last := s.count - 1
	ranks := make([]int, 0, 6)
	for q := 1; q <= 3; q++ {
		ranks = append(ranks, q*last/4, (q*last+3)/4)
	}
	slices.Sort(ranks)
	selectRanks(s.values, 0, ranks, 4*bits.Len(uint(s.count)))
	quartile := func(q int) float64 {
		below, above := s.values[q*last/4], s.values[(q*last+3)/4]
		if below == above {
			return below
		}
		share := float64(q*last%4) / 4
		return below*(1-share) + above*share
	}
	return quartile(1), quartile(2), quartile(3)
}

// selectRanks puts the values of the given ascending ranks where sorting would, in linear time. The first value has
// rank first. After depth unlucky pivots it sorts.
func selectRanks(values []float64, first int, ranks []int, depth int) {
	if len(ranks) == 0 {
		return
	}
	if len(values) < 16 || depth == 0 {
		slices.Sort(values)
		return
	}
	a, b, c := values[len(values)/4], values[len(values)/2], values[len(values)*3/4]
	pivot := max(min(a, b), min(max(a, b), c))
	less := moveBelow(values, pivot)
	rest := less
	if less < len(values)/4 { // perhaps many values equal the pivot; they need no more work
		rest += moveBelow(values[less:], math.Nextafter(pivot, math.Inf(1)))
	}
	left, _ := slices.BinarySearch(ranks, first+less)
	right, _ := slices.BinarySearch(ranks, first+rest)
	selectRanks(values[:less], first, ranks[:left], depth-1)
	selectRanks(values[rest:], first+rest, ranks[right:], depth-1)
}

// moveBelow moves the values under limit to the front and counts them, with no branch to mispredict.
func moveBelow(values []float64, limit float64) int {
	n := 0
	for i, x := range values {
		values[i], values[n] = values[n], x
		step := 0
		if x < limit {
			step = 1
		}
		n += step
	}
	return n
}
