package encode

import (
	"cmp"
	"maps"
	"slices"
)

const (
	frequentRows = 10
	mostFrequent = 256
)

// frequentValues lists, in order, the other values that recur in a column that is mostly one value, if they are
// scattered. Such values are codes or tariffs, whose effect is nothing like their neighbours'. Each gets a sparse feature.
func frequentValues(s *numberStats) []float64 {
	_, median, _ := s.quartiles()
	others := 0
	for _, x := range s.values {
		if x != median {
			others++
		}
	}
	if 2*others > s.count {
		return nil
	}
	counts := map[float64]int{}
	for _, x := range s.values {
		if x != median {
			counts[x+0]++ // adding zero turns -0 into 0
		}
	}
	maps.DeleteFunc(counts, func(_ float64, rows int) bool { return rows < frequentRows })
	values := slices.SortedFunc(maps.Keys(counts), func(a, b float64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	values = values[:min(len(values), mostFrequent)]
	if slices.Sort(values); !scattered(values) {
		return nil
	}
	return values
}

// scattered reports whether sorted values lie at uneven distances. Counts and rounded measurements fill a grid.
func scattered(values []float64) bool {
	var gaps []float64
	for i := 1; i < len(values); i++ {
		gaps = append(gaps, values[i]-values[i-1])
	}
	slices.Sort(gaps)
	return len(gaps) > 0 && gaps[len(gaps)/2] >= 4*gaps[0]
}
