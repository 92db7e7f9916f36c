package encode

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/perceptron/perceptron/table"
)

// A Leak is a column that by itself all but determines a target.
type Leak struct{ Column, Target string }

func (l Leak) String() string {
	return fmt.Sprintf("column %q gives the target %q away; unless it is known before the target is, leave it out with --ignore",
		l.Column, l.Target)
}

const (
	leakSample      = 4000
	leakQuickSample = 100 // enough to clear most columns
	leakEvidence    = 10  // how many neighbours should differ by chance, before it is telling that none does
)

// Leaks finds which of the named columns give away a target, which is a Number or a Category column, on the given
// rows; nil stands for all rows.
//
// It sorts a sample of the rows by a column, and compares how much the targets of neighbours differ with how much those
// of any two rows do. That finds copies, recodings and smooth functions of the target alike.
func Leaks(t *table.Table, rows []int32, columns []string, target *table.Column) ([]Leak, error) {
	sources, err := columnsNamed(t, columns)
	if err != nil || len(sources) < 2 { // a lone column is meant to determine the target
		return nil, err
	}
	sample := newTargetSample(target, orAllRows(rows, t))
	// Among few rows, even a copy leaves some distance between neighbours.
	ofCopy, _ := sample.unexplained(target, leakSample)
	tolerance := max(sample.tolerance(), ofCopy)
	var leaks []Leak
	for _, c := range sources {
		if c.Type() != table.Number && c.Type() != table.Category {
			continue
		}
		if share, ok := sample.unexplained(c, leakQuickSample); ok && share > 0.3 {
			continue
		}
		if share, ok := sample.unexplained(c, leakSample); ok && share <= tolerance {
			leaks = append(leaks, Leak{c.Name(), target.Name()})
		}
	}
	return leaks, nil
}

// A targetSample holds rows in random order, since a file may be sorted by its target.
type targetSample struct {
	rows    []int32
	targets []float64 // a class's code, or a number's rank
	classes bool
}

func newTargetSample(target *table.Column, rows []int32) *targetSample {
	s := &targetSample{classes: target.Type() == table.Category}
	rows = slices.Clone(rows)
	random := rand.New(rand.NewPCG(1, 1))
	for i := 0; i < len(rows) && len(s.rows) < leakSample; i++ {
		j := i + random.IntN(len(rows)-i)
		rows[i], rows[j] = rows[j], rows[i]
		if !target.Missing(int(rows[i])) {
			s.rows, s.targets = append(s.rows, rows[i]), append(s.targets, sortKey(target, rows[i]))
		}
	}
	if !s.classes {
		sorted := slices.Sorted(slices.Values(s.targets))
		for i, y := range s.targets {
			s.targets[i] = float64(sort.SearchFloat64s(sorted, y))
		}
	}
	return s
}

func sortKey(c *table.Column, row int32) float64 {
	if c.Type() == table.Category {
		return float64(c.Codes()[row])
	}
	if x := c.Numbers()[row]; !math.IsNaN(x) {
		return x
	}
	return math.Inf(-1)
}

func (s *targetSample) tolerance() float64 {
	if s.classes {
		return 0.02
	}
	return 0.002
}

func (s *targetSample) distance(a, b float64) float64 {
	if s.classes {
		return min(math.Abs(a-b), 1)
	}
	return (a - b) * (a - b)
}

// unexplained returns the distance between neighbours as a share of that between any two rows, on the first n rows.
// It is not ok where too few neighbours could have differed.
func (s *targetSample) unexplained(c *table.Column, n int) (share float64, ok bool) {
	type point struct {
		key   float64
		place int
	}
	points := make([]point, min(n, len(s.rows)))
	if len(points) < 2*leakEvidence {
		return 0, false
	}
	var chance, differing float64
	for i := range points {
		points[i] = point{sortKey(c, s.rows[i]), i}
		d := s.distance(s.targets[i], s.targets[(i+1)%len(points)])
		chance += d / float64(len(points))
		differing += min(d, 1) / float64(len(points))
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.key, b.key), a.place-b.place) })

	var pairs, sum float64
	met := map[float64]bool{s.targets[points[0].place]: true}
	for i, p := range points[1:] {
		before, target := points[i], s.targets[p.place]
		if s.classes && !met[target] {
			met[target] = true
			if p.key != before.key {
				continue // even a copy must step once to each class
			}
		}
		if p.key == before.key || c.Type() == table.Number {
			pairs++
			sum += s.distance(target, s.targets[before.place])
		}
	}
	return sum / (pairs * chance), pairs*differing >= leakEvidence && 2*pairs >= float64(len(points))
}
