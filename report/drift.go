package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/table"
)

// A column has drifted if a change is both large and too large for chance.
const (
	driftIndex = 0.1  // population stability index
	driftShift = 0.25 // of the mean, in the training rows' standard deviations
	// beyondChance is in standard errors. It is strict because every column is tested.
	beyondChance = 3.5
)

type driftSection struct {
	Compared int
	Drifted  []string
	// Columns has those that drifted, or else the few that changed most.
	Columns []columnDrift
}

type columnDrift struct {
	Column, Change string
	Index          float64
	Drifted        bool
	Bins           []driftBin
}

// A driftBin has two bars' heights, as percentages.
type driftBin struct{ Then, Now float64 }

func (s *study) drift() (d driftSection) {
	const fewest, most = 3, 30
	for i, summary := range s.model.Encoder.Inputs() {
		if c := s.inputs.Columns()[i]; summary.Range != nil {
			d.Columns = append(d.Columns, numberDrift(summary, c))
		} else if c.Type() == table.Category {
			d.Columns = append(d.Columns, levelDrift(summary, c))
		}
	}
	slices.SortStableFunc(d.Columns, func(a, b columnDrift) int {
		if a.Drifted == b.Drifted {
			return cmp.Compare(b.Index, a.Index)
		} else if a.Drifted {
			return -1
		}
		return 1
	})
	for _, c := range d.Columns {
		if c.Drifted {
			d.Drifted = append(d.Drifted, c.Column)
		}
	}
	d.Compared = len(d.Columns)
	d.Columns = d.Columns[:min(d.Compared, cmp.Or(min(len(d.Drifted), most), fewest))]
	return d
}

func (d driftSection) finding() finding {
	switch {
	case d.Compared == 0:
		return finding{Lead: "Drift was not checked:", Text: "no column is a number, a date or a category."}
	case d.Drifted == nil:
		return finding{Lead: "No column has drifted", Text: "from the training data."}
	}
	return finding{console.Counted(len(d.Drifted), "column") + " drifted from the training data:",
		sentenceList(d.Drifted) + ". The model may be less reliable where it has seen few rows.", true}
}

// numberDrift's bins are: below the training range, its histogram, above it, and missing.
func numberDrift(summary encode.Summary, c *table.Column) columnDrift {
	r := summary.Range
	then := slices.Concat([]int{0}, r.Histogram, []int{0, summary.Missing + summary.Infinite})
	now, missing := make([]int, len(then)), len(then)-1
	var present, mean float64
	for _, x := range c.Numbers() {
		switch {
		case math.IsNaN(x) || math.IsInf(x, 0):
			now[missing]++
			continue
		case x < r.Min:
			now[0]++
		case x > r.Max:
			now[missing-1]++
		case x == r.Max:
			now[missing-2]++
		default:
			now[1+min(int((x/2-r.Min/2)*(float64(len(r.Histogram))/(r.Max/2-r.Min/2))), len(r.Histogram)-1)]++
		}
		present++
		mean += x/present - mean/present
	}
	d := compare(summary.Field.Name, then, now)
	var changes []string
	if present > 0 {
		shift, trained := math.Abs(mean-r.Mean)/r.Deviation, sum(r.Histogram)
		d.Drifted = d.Drifted || shift >= driftShift && shift >= beyondChance*math.Sqrt(1/present+1/trained) && present >= 30
		if c.Type() == table.Date {
			changes = append(changes, fmt.Sprintf("mean %s, was %s", dateText(mean, r.Max-r.Min), dateText(r.Mean, r.Max-r.Min)))
		} else {
			changes = append(changes, fmt.Sprintf("mean %s, was %s", console.Like(mean, r.Deviation), console.Like(r.Mean, r.Deviation)))
		}
	}
	if outside := float64(now[0]+now[missing-1]) / sum(now); outside >= 0.01 {
		changes = append(changes, console.Percent(outside)+" outside the training range")
	}
	if change, size := shareChange("missing", then, now, missing); size >= 0.01 {
		changes = append(changes, change)
	}
	d.Change = strings.Join(changes, "; ")
	return d
}

// levelDrift's bins are: the commonest levels, all others, and missing.
func levelDrift(summary encode.Summary, c *table.Column) columnDrift {
	const mostLevels = 20
	own := min(len(summary.Levels), mostLevels)
	then, now, ranks := make([]int, own+2), make([]int, own+2), map[string]int{}
	for rank, level := range summary.Levels {
		then[min(rank, own)] += level.Rows
		ranks[table.Key(level.Label)] = rank
	}
	then[own] += max(summary.Distinct-len(summary.Levels), 0) // levels too rare to be listed had a row or two each
	then[own+1] = summary.Missing

	counts, unseen := make([]int, len(c.Levels())+1), 0
	for _, code := range c.Codes() {
		counts[code+1]++
	}
	now[own+1] = counts[0]
	for code, label := range c.Levels() {
		rank, known := ranks[table.Key(label)]
		if !known {
			rank, unseen = own, unseen+counts[code+1]
		}
		now[min(rank, own)] += counts[code+1]
	}

	d, largest := compare(summary.Field.Name, then, now), -1.0
	for i, level := range summary.Levels[:own] {
		if change, size := shareChange(console.Shorten(level.Label, longestCell), then, now, i); size > largest {
			d.Change, largest = change, size
		}
	}
	if share := float64(unseen) / sum(now); share >= 0.01 {
		d.Change += "; " + console.Percent(share) + " have a value that is new"
	}
	if change, size := shareChange("missing", then, now, own+1); size >= 0.01 {
		d.Change += "; " + change
	}
	return d
}

func shareChange(name string, then, now []int, bin int) (text string, size float64) {
	before, after := float64(then[bin])/sum(then), float64(now[bin])/sum(now)
	return fmt.Sprintf("%s in %s of rows, was %s", name, console.Percent(after), console.Percent(before)), math.Abs(after - before)
}

// compare measures the change between two histograms by its stability index, and tests it by likelihood ratio.
func compare(column string, then, now []int) columnDrift {
	const leastShare = 0.001 // keeps an empty bin's logarithm finite
	d, totals := columnDrift{Column: column}, [2]float64{sum(then), sum(now)}
	var statistic, tallest float64
	for i := range then {
		counts := [2]float64{float64(then[i]), float64(now[i])}
		pooled := (counts[0] + counts[1]) / (totals[0] + totals[1])
		if pooled == 0 {
			continue
		}
		for side, count := range counts {
			if count > 0 {
				statistic += 2 * count * math.Log(count/totals[side]/pooled)
			}
		}
		before, after := counts[0]/totals[0], counts[1]/totals[1]
		d.Bins, tallest = append(d.Bins, driftBin{before, after}), max(tallest, before, after)
		before, after = max(before, leastShare), max(after, leastShare)
		d.Index += (after - before) * math.Log(after/before)
	}
	for i, b := range d.Bins {
		d.Bins[i] = driftBin{math.Ceil(100 * b.Then / tallest), math.Ceil(100 * b.Now / tallest)}
	}
	// The cube root of a chi-square variable is nearly normal (Wilson and Hilferty).
	freedom := max(float64(len(d.Bins)-1), 1)
	variance := 2 / (9 * freedom)
	d.Drifted = d.Index >= driftIndex && (math.Cbrt(statistic/freedom)-1+variance)/math.Sqrt(variance) >= beyondChance
	return d
}

func sum(counts []int) (total float64) {
	for _, count := range counts {
		total += float64(count)
	}
	return total
}

// isTrainingData reports whether the table has about training's length, and all that the model remembers of its rows.
func (s *study) isTrainingData() bool {
	if s.evaluation.Rows != s.training.Rows && s.table.Rows() != s.training.Rows {
		return false
	}
	for i, summary := range s.model.Encoder.Inputs() {
		c := s.inputs.Columns()[i]
		if r := summary.Range; r != nil && !(slices.Contains(c.Numbers(), r.Min) && slices.Contains(c.Numbers(), r.Max)) {
			return false
		}
		counts := map[string]int{}
		for _, code := range c.Codes() {
			if code >= 0 && summary.Levels != nil {
				counts[c.Levels()[code]]++
			}
		}
		if slices.ContainsFunc(summary.Levels, func(level encode.Level) bool { return counts[level.Label] < level.Rows }) {
			return false
		}
	}
	return true
}
