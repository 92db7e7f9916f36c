package metric

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// Ranking scores numbers that should be higher for positive rows than for negative ones. It is exact up to
// exactRows rows; past that it merges neighbours, so that its memory stays flat. The zero value is ready to use.
type Ranking struct {
	rows               []ranked
	positive, negative float64
}

type ranked struct {
	score  float64
	weight float64 // below zero for a negative row
}

const (
	exactRows = 1 << 18
	// mergedBins is few enough that merging, which leaves two rows a bin, frees half of the room.
	mergedBins = exactRows / 4
)

// Add includes one row.
func (r *Ranking) Add(positive bool, score, weight float64) {
	if len(r.rows) == exactRows {
		r.merge()
	}
	switch {
	case weight == 0:
	case positive:
		r.positive += weight
		r.rows = append(r.rows, ranked{score, weight})
	default:
		r.negative += weight
		r.rows = append(r.rows, ranked{score, -weight})
	}
}

// merge gathers neighbouring scores into bins of equal weight. A bin takes the score of its heaviest tie, or else
// of its middle, so that later rows tie with it or fall on either side alike.
func (r *Ranking) merge() {
	size := (r.positive + r.negative) / mergedBins
	merged := make([]ranked, 0, exactRows)
	var bin tie
	flush := func() {
		for _, weight := range [2]float64{bin.positive, -bin.negative} {
			if weight != 0 {
				merged = append(merged, ranked{bin.score, weight})
			}
		}
		bin = tie{}
	}
	for t := range r.ties() {
		if held := bin.positive + bin.negative; held < size/2 || t.positive+t.negative > held {
			bin.score = t.score
		}
		bin.positive, bin.negative = bin.positive+t.positive, bin.negative+t.negative
		if bin.positive+bin.negative >= size {
			flush()
		}
	}
	flush()
	r.rows = merged
}

// tie is the weight of the rows that share one score.
type tie struct{ score, positive, negative float64 }

// ties yields each distinct score, from the highest down.
func (r *Ranking) ties() iter.Seq[tie] {
	slices.SortFunc(r.rows, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	return func(yield func(tie) bool) {
		var current tie
		for i, row := range r.rows {
			current.score = row.score
			current.positive += max(row.weight, 0)
			current.negative += max(-row.weight, 0)
			if i+1 < len(r.rows) && r.rows[i+1].score == row.score {
				continue
			}
			if !yield(current) {
				return
			}
			current = tie{}
		}
	}
}

func (r *Ranking) check() error {
	switch {
	case len(r.rows) == 0:
		return noRows
	case r.positive == 0 || r.negative == 0:
		return oneClass
	}
	return nil
}

// AUC returns the area under the ROC curve: the chance that a positive row outscores a negative one, a tie counting half.
func (r *Ranking) AUC() (float64, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	var area, above float64
	for t := range r.ties() {
		area += t.negative / r.negative * (above + t.positive/2)
		above += t.positive
	}
	return min(area/r.positive, 1), nil
}

// Outcomes are the weights of the four results of a yes-or-no decision.
type Outcomes struct{ TruePositive, FalsePositive, FalseNegative, TrueNegative float64 }

// Accuracy returns the share of right decisions.
func (o Outcomes) Accuracy() float64 {
	right := o.TruePositive + o.TrueNegative
	return right / (right + o.FalsePositive + o.FalseNegative)
}

// BalancedAccuracy returns the mean of the two classes' recall.
func (o Outcomes) BalancedAccuracy() float64 {
	return (o.TruePositive/(o.TruePositive+o.FalseNegative) + o.TrueNegative/(o.TrueNegative+o.FalsePositive)) / 2
}

// F1 returns the F1 score of the positive class.
func (o Outcomes) F1() float64 {
	return 2 * o.TruePositive / (2*o.TruePositive + o.FalsePositive + o.FalseNegative)
}

// BestThreshold returns the t for which the decision "positive when score >= t" has the highest objective, such as
// Outcomes.F1, and that objective. It lies halfway between two scores, unless the best is to accept all rows or none.
func (r *Ranking) BestThreshold(objective func(Outcomes) float64) (threshold, best float64, err error) {
	if err := r.check(); err != nil {
		return 0, 0, err
	}
	outcomes := Outcomes{FalseNegative: r.positive, TrueNegative: r.negative}
	best = math.Inf(-1)
	consider := func(candidate float64) {
		if value := objective(outcomes); value > best {
			threshold, best = candidate, value
		}
	}
	lowestAccepted := math.Inf(1)
	for t := range r.ties() {
		consider(between(t.score, lowestAccepted))
		outcomes.TruePositive += t.positive
		outcomes.FalsePositive += t.negative
		outcomes.FalseNegative = max(r.positive-outcomes.TruePositive, 0)
		outcomes.TrueNegative = max(r.negative-outcomes.FalsePositive, 0)
		lowestAccepted = t.score
	}
	consider(lowestAccepted)
	return threshold, best, nil
}

// between returns a finite number above low and not above high.
func between(low, high float64) float64 {
	if middle := low/2 + high/2; middle > low && !math.IsInf(middle, 1) {
		return middle
	}
	return math.Nextafter(low, high)
}

// OneVsRest is the AUC of any number of classes.
type OneVsRest struct{ rankings []Ranking }

// NewOneVsRest returns an empty OneVsRest for the given number of classes.
func NewOneVsRest(classes int) *OneVsRest { return &OneVsRest{make([]Ranking, classes)} }

// Add includes one row: its actual class, and a score or probability for each class.
func (o *OneVsRest) Add(actual int, scores []float64, weight float64) {
	first := 0
	if len(scores) == 2 {
		first = 1 // both classes have the same area
	}
	for class := first; class < len(scores); class++ {
		o.rankings[class].Add(class == actual, scores[class], weight)
	}
}

// AUC returns the plain mean, over the classes that occur, of each one's area against the rest.
func (o *OneVsRest) AUC() (float64, error) {
	var mean Mean
	reason := error(noRows)
	for i := range o.rankings {
		area, err := o.rankings[i].AUC()
		if err != nil {
			reason = err
			continue
		}
		mean.Add(area, 1)
	}
	if mean.weight == 0 {
		return 0, reason
	}
	return mean.Value()
}
