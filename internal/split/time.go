package split

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A moment is one distinct time, with the number of rows that come before it.
type moment struct {
	time   float64
	before int
}

// latest holds out the last share of the rows, as nearly as it can without parting equal times.
func (r Rule) latest(rows []int32, share float64) ([]Split, error) {
	cuts := r.cuts(rows)
	if len(cuts) == 0 {
		return nil, errors.New("all rows have the same time")
	}
	from := cuts[nearest(cuts, (1-share)*float64(len(rows)))].time
	return []Split{divide(rows, func(i int) bool { return r.Times[rows[i]] >= from })}, nil
}

func (r Rule) periods(rows []int32, k int) ([]Split, error) {
	cuts := r.cuts(rows)
	if len(cuts) < k {
		return nil, fmt.Errorf("%d folds by time need %d different times, but there are %d", k, k+1, len(cuts)+1)
	}
	splits := make([]Split, k)
	total := float64(len(rows))
	for fold := k - 1; fold >= 0; fold-- {
		// Each earlier fold needs a cut of its own.
		at := fold + nearest(cuts[fold:], total*float64(fold+1)/float64(k+1))
		splits[fold] = divide(rows, func(i int) bool { return r.Times[rows[i]] >= cuts[at].time })
		rows, cuts = splits[fold].Train, cuts[:at]
	}
	return splits, nil
}

// cuts returns the distinct times of rows in order, but for the first.
func (r Rule) cuts(rows []int32) []moment {
	times := make([]float64, len(rows))
	for i, row := range rows {
		times[i] = r.Times[row]
	}
	slices.Sort(times)
	var cuts []moment
	for i := 1; i < len(times); i++ {
		if cmp.Less(times[i-1], times[i]) {
			cuts = append(cuts, moment{times[i], i})
		}
	}
	return cuts
}

// nearest returns the index of the cut that leaves closest to the given number of rows before it.
func nearest(cuts []moment, before float64) int {
	best := 0
	for i, cut := range cuts {
		if math.Abs(float64(cut.before)-before) < math.Abs(float64(cuts[best].before)-before) {
			best = i
		}
	}
	return best
}
