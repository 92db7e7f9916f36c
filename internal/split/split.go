// Package split divides rows between training and scoring without leaks: by class, by group or
// by time. The same rule, rows and seed always give the same division.
package split

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Rule says what a division must respect. Its slices are indexed by row number, and may be nil.
type Rule struct {
	Classes []int32   // from 0; each part gets its share of every class
	Groups  []int32   // from 0; a group's rows stay on one side
	Times   []float64 // held rows come after training rows; NaN comes first. Overrides the other two.
	Seed    uint64
}

// A Split is one division. Both lists keep the order of the rows that were divided.
type Split struct {
	Train, Held []int32
}

// unheld is the part of a row that no split holds out.
const unheld = -1

// Shares returns count splits that each hold out about share of the rows. They hold out different
// rows while there are enough, and are then dealt round again; by time, all hold out the latest.
// Except by time, every class keeps a row in every Train.
func (r Rule) Shares(rows []int32, share float64, count int) ([]Split, error) {
	if len(rows) < 2 {
		return nil, errors.New("there are fewer than 2 rows")
	}
	distinct, err := r.distinctShares(rows, share, min(count, int(math.Min(1/share+1e-9, float64(len(rows))))))
	if err != nil {
		return nil, err
	}
	splits := make([]Split, count)
	for i := range splits {
		splits[i] = distinct[i%len(distinct)]
	}
	return splits, nil
}

func (r Rule) distinctShares(rows []int32, share float64, count int) ([]Split, error) {
	if r.Times != nil {
		return r.latest(rows, share)
	}
	if r.Groups != nil && r.countGroups(rows) < 2 {
		return nil, errors.New("all rows are in one group")
	}
	parts := r.deal(rows, share, count)
	var splits []Split
	for part := range count {
		s := r.keepClasses(divide(rows, func(i int) bool { return parts[i] == part }), rows)
		if len(s.Held) > 0 && len(s.Train) > 0 {
			splits = append(splits, s)
		}
	}
	if len(splits) == 0 {
		return nil, errors.New("any rows held out would take a whole class from training")
	}
	return splits, nil
}

// Folds returns k splits that between them hold out every row once. By time, the rows are cut into
// k+1 periods, and each split holds out one and trains on all before it.
func (r Rule) Folds(rows []int32, k int) ([]Split, error) {
	if k > len(rows) {
		return nil, fmt.Errorf("%d folds need %d rows, but there are %d", k, k, len(rows))
	}
	if r.Times != nil {
		return r.periods(rows, k)
	}
	if r.Groups != nil {
		if n := r.countGroups(rows); n < k {
			return nil, fmt.Errorf("there are more folds (%d) than groups (%d)", k, n)
		}
	}
	parts := r.deal(rows, 1/float64(k), k)
	splits := make([]Split, k)
	for part := range splits {
		splits[part] = divide(rows, func(i int) bool { return parts[i] == part })
	}
	return splits, nil
}

// deal assigns each of rows to one of count parts of the given share, or to none.
func (r Rule) deal(rows []int32, share float64, count int) []int {
	random := rand.New(rand.NewPCG(r.Seed, uint64(len(rows))))
	if r.Groups != nil {
		return r.dealGroups(rows, share, count, random)
	}
	// Taking every 1/share-th row of a list that is sorted by class stratifies the parts.
	order := r.sortByClass(random.Perm(len(rows)), rows)
	parts := slices.Repeat([]int{unheld}, len(rows))
	for round := 0; ; round++ {
		start := int(math.Min(float64(round)/share+1e-6, float64(len(order))))
		if start == len(order) {
			return parts
		}
		for part, i := range order[start:min(start+count, len(order))] {
			parts[i] = part
		}
	}
}

// sortByClass sorts positions in rows, stably.
func (r Rule) sortByClass(positions []int, rows []int32) []int {
	if r.Classes == nil {
		return positions
	}
	byClass := make([][]int, r.classCount())
	for _, i := range positions {
		class := r.Classes[rows[i]]
		byClass[class] = append(byClass[class], i)
	}
	return slices.Concat(byClass...)
}

// keepClasses gives training a row, or its whole group, of each class that it lacks.
func (r Rule) keepClasses(s Split, rows []int32) Split {
	trained := make([]bool, r.classCount())
	for _, row := range s.Train {
		trained[r.class(row)] = true
	}
	returned := make(map[int32]bool)
	for _, row := range s.Held {
		if !trained[r.class(row)] {
			trained[r.class(row)], returned[r.group(row)] = true, true
		}
	}
	if len(returned) == 0 {
		return s
	}
	held := make(map[int32]bool, len(s.Held))
	for _, row := range s.Held {
		held[row] = !returned[r.group(row)]
	}
	return divide(rows, func(i int) bool { return held[rows[i]] })
}

func divide(rows []int32, isHeld func(position int) bool) Split {
	s := Split{Train: make([]int32, 0, len(rows))}
	for i, row := range rows {
		if isHeld(i) {
			s.Held = append(s.Held, row)
		} else {
			s.Train = append(s.Train, row)
		}
	}
	return s
}

func (r Rule) class(row int32) int32 {
	if r.Classes == nil {
		return 0
	}
	return r.Classes[row]
}

func (r Rule) classCount() int {
	if r.Classes == nil {
		return 1
	}
	return int(slices.Max(r.Classes)) + 1
}

// group treats an ungrouped row as a group of its own.
func (r Rule) group(row int32) int32 {
	if r.Groups == nil {
		return row
	}
	return r.Groups[row]
}
