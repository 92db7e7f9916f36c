package report

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/score"
)

const (
	rounds = 400
	// z95 is the normal quantile that leaves 2.5% on each side.
	z95 = 1.959963984540054
)

// metrics holds the scores of the model and of its baselines, each by name.
type metrics [3]map[string]float64

// The contenders, as places in metrics.
const (
	own = iota
	linear
	constant
)

// resamples are the scores on rows that were drawn with replacement.
type resamples struct {
	scores [][]metrics // by round and target
	// shrink scales their spread to that of the whole table, which a resample is shorter than if the table is long.
	shrink float64
}

func (s *study) bootstrap(ctx context.Context) (resamples, error) {
	var positives []int
	for i := range s.model.Heads {
		positives = append(positives, s.model.Heads[i].Positive)
	}
	var rows []int
	for row := range s.table.Rows() {
		for _, truth := range s.chunk.Truth {
			if !truth.Missing(row) {
				rows = append(rows, row)
				break
			}
		}
	}
	size := min(len(rows), max(10_000/s.model.Width(), 1000))
	r := resamples{make([][]metrics, rounds), math.Sqrt(float64(size) / float64(len(rows)))}
	parallel.Each(parallel.Threads(s.Threads), rounds, func(_, round int) {
		if ctx.Err() != nil {
			return
		}
		random, sheet := rand.New(rand.NewPCG(s.Seed, uint64(round))), score.NewSheet(s.model, s.baseline, positives, s.reaches)
		for range size {
			sheet.Add(s.chunk, rows[random.IntN(len(rows))], 1)
		}
		for _, result := range sheet.Results() {
			r.scores[round] = append(r.scores[round], metrics{result.Values, result.Linear, result.Baseline})
		}
	})
	return r, ctx.Err()
}

// An interval is a 95% confidence interval. One of no width stands for none.
type interval struct{ low, high float64 }

// interval takes the percentiles of a statistic whose value on the whole table is given.
func (r resamples) interval(target int, whole float64, statistic func(metrics) (float64, bool)) interval {
	var values []float64
	for _, round := range r.scores {
		if value, ok := statistic(round[target]); ok {
			values = append(values, whole+(value-whole)*r.shrink)
		}
	}
	if len(values) < rounds/2 {
		return interval{}
	}
	slices.Sort(values)
	tail := len(values) / 40
	return interval{min(values[tail], whole), max(values[len(values)-1-tail], whole)}
}

// wilson is the interval for a share of some rows. Unlike the bootstrap's, it has a width when the share is 0 or 1.
func wilson(share, rows float64) interval {
	pull := z95 * z95 / rows
	middle, reach := (share+pull/2)/(1+pull), z95*math.Sqrt(share*(1-share)/rows+pull/(4*rows))/(1+pull)
	return interval{min(max(middle-reach, 0), share), max(min(middle+reach, 1), share)}
}
