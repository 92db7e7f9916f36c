package split

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A group is the positions, in the rows being divided, of those that must stay together.
type group []int

// A bin collects groups until it has its share of every class.
type bin struct {
	share   float64
	groups  []group
	rows    int
	byClass []int
}

// dealGroups is deal for grouped rows: the largest groups go first, each to the bin that most lacks its classes.
func (r Rule) dealGroups(rows []int32, share float64, count int, random *rand.Rand) []int {
	groups := r.collectGroups(rows)
	random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(len(b), len(a)) })

	totals := make([]int, r.classCount())
	for _, row := range rows {
		totals[r.class(row)]++
	}
	bins := make([]*bin, count, count+1)
	for i := range bins {
		bins[i] = &bin{share: share, byClass: make([]int, len(totals))}
	}
	if rest := 1 - share*float64(count); rest > 1e-9 {
		bins = append(bins, &bin{share: rest, byClass: make([]int, len(totals))})
	}
	for _, g := range groups {
		b := r.neediest(bins, g, rows, totals)
		b.groups, b.rows = append(b.groups, g), b.rows+len(g)
		for _, i := range g {
			b.byClass[r.class(rows[i])]++
		}
	}
	fillEmpty(bins)

	parts := slices.Repeat([]int{unheld}, len(rows))
	for part, b := range bins[:count] {
		for _, g := range b.groups {
			for _, i := range g {
				parts[i] = part
			}
		}
	}
	return parts
}

// neediest returns the bin that is least full, both of rows and of the classes in g.
func (r Rule) neediest(bins []*bin, g group, rows []int32, totals []int) *bin {
	var best *bin
	least := math.Inf(1)
	for _, b := range bins {
		var ofClasses float64
		for _, i := range g {
			class := r.class(rows[i])
			ofClasses += float64(b.byClass[class]) / float64(totals[class])
		}
		ofRows := (float64(b.rows) + float64(len(g))) / float64(len(rows))
		if fullness := (ofClasses/float64(len(g)) + ofRows) / b.share; fullness < least {
			best, least = b, fullness
		}
	}
	return best
}

// fillEmpty gives each empty bin the smallest group of the bin that has the most, while any has two.
func fillEmpty(bins []*bin) {
	for _, b := range bins {
		donor := slices.MaxFunc(bins, func(a, b *bin) int { return cmp.Compare(len(a.groups), len(b.groups)) })
		if last := len(donor.groups) - 1; len(b.groups) == 0 && last > 0 {
			b.groups, donor.groups = donor.groups[last:], donor.groups[:last]
		}
	}
}

func (r Rule) collectGroups(rows []int32) []group {
	groups := make([]group, slices.Max(r.Groups)+1)
	for i, row := range rows {
		groups[r.Groups[row]] = append(groups[r.Groups[row]], i)
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g) == 0 })
}

func (r Rule) countGroups(rows []int32) int {
	return len(r.collectGroups(rows))
}
