package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/internal/target"
	"github.com/perceptron/perceptron/table"
)

// Importance says how much worse a model does when the values of one column are shuffled among the rows.
type Importance struct {
	Target string `json:"target"`
	Metric string `json:"metric"`
	// Score is the metric on the sampled rows, with nothing shuffled.
	Score   float64 `json:"score"`
	Rows    int     `json:"rows"`
	Repeats int     `json:"repeats"`
	// Columns has the most important first. A sparse column's 200 commonest features stand in for it, as "column:index".
	Columns []ColumnImportance `json:"columns"`
}

// A ColumnImportance is the mean and the standard deviation, over the shuffles, of how much worse the metric became.
// A mean near or below 0 marks a column that the model can do without.
type ColumnImportance struct {
	Column    string     `json:"column"`
	Type      table.Type `json:"type"`
	Mean      float64    `json:"mean"`
	Deviation float64    `json:"deviation"`
}

// Importance measures each column's permutation importance on a table that has the target. Rows that the model was not
// trained on give the honest figure.
func (e *Explainer) Importance(ctx context.Context, t *table.Table) (*Importance, error) {
	truth, err := target.Read(e.head, t)
	if err != nil {
		return nil, err
	}
	most := cmp.Or(e.options.Sample, min(max(200_000/len(e.fields), 200), 2000))
	rows, numbers, err := e.sample(t, most, func(row int) bool { return !truth.Missing(row) })
	if err != nil {
		return nil, err
	} else if len(rows) < 2 {
		return nil, fmt.Errorf("importance shuffles values among rows, and only one row has a value for %q", e.head.Target.Name)
	}
	shuffled := func(in input, order []int) (float64, error) {
		answers, err := e.answerWith(rows, in, func(row int) table.Cell { return in.of(rows[order[row]]) })
		if err != nil {
			return 0, err
		}
		return e.measure(answers, truth, numbers)
	}

	repeats := e.options.Repeats
	result := &Importance{Target: e.head.Target.Name, Metric: e.options.Metric, Rows: len(rows), Repeats: repeats}
	unmoved := make([]int, len(rows))
	for i := range unmoved {
		unmoved[i] = i
	}
	if result.Score, err = shuffled(input{0, wholeColumn}, unmoved); err != nil {
		return nil, err
	}
	inputs := e.inputs(rows)
	losses := make([]float64, len(inputs)*repeats)
	err = e.each(ctx, len(losses), func(job int) error {
		value, err := shuffled(inputs[job/repeats], rand.New(rand.NewPCG(e.options.Seed, uint64(job+1))).Perm(len(rows)))
		losses[job] = score.Worsening(result.Metric, result.Score, value)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, in := range inputs {
		mean, deviation := meanAndDeviation(losses[i*repeats:][:repeats])
		result.Columns = append(result.Columns, ColumnImportance{e.name(in), e.fields[in.field].Type, mean, deviation})
	}
	slices.SortStableFunc(result.Columns, func(a, b ColumnImportance) int { return cmp.Compare(b.Mean, a.Mean) })
	return result, nil
}

// measure scores the answers for the numbered rows.
func (e *Explainer) measure(answers []float64, truth *target.Values, numbers []int) (float64, error) {
	tally := score.New(e.head, e.head.Positive)
	for i, number := range numbers {
		tally.Add(score.Row{Actual: truth.Row(number), Answer: e.own(answers, i), Weight: 1})
	}
	result, metric := tally.Result(), e.options.Metric
	if reason, ok := result.Undefined[metric]; ok {
		return 0, fmt.Errorf("%s is undefined on these rows, since %s", metric, reason)
	}
	value, ok := result.Values[metric]
	if !ok {
		return 0, wrongOption("Metric", "%s does not apply to %q; try %s", metric, e.head.Target.Name, score.MainMetric(e.head))
	}
	return value, nil
}

func meanAndDeviation(values []float64) (mean, deviation float64) {
	n := float64(len(values))
	for _, v := range values {
		mean += v / n
	}
	for _, v := range values {
		deviation = math.Hypot(deviation, v-mean)
	}
	return mean, deviation / math.Sqrt(n-1)
}
