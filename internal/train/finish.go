package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/calibrate"
	"github.com/perceptron/perceptron/internal/metric"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/internal/score"
)

// ThresholdMetrics are the metrics for which a threshold can be chosen.
var ThresholdMetrics = map[string]func(metric.Outcomes) float64{
	score.F1:               metric.Outcomes.F1,
	score.Accuracy:         metric.Outcomes.Accuracy,
	score.ErrorRate:        metric.Outcomes.Accuracy,
	score.BalancedAccuracy: metric.Outcomes.BalancedAccuracy,
}

// heldOut is the outputs, and later the answers, for rows that their makers never trained on.
type heldOut struct {
	*Data
	heads   []model.Head
	rows    []int32
	answers model.Answers
}

func (h *heldOut) of(i, head int) []float64 { return h.answers.Of(h.heads, i, head) }

func (h *heldOut) actual(i, head int) []float64 { return h.Truth[head].Row(int(h.rows[i])) }

// finish makes the model.
func (j *Job) finish(ctx context.Context, learned *Learned) (*Result, error) {
	m := &model.Model{Encoder: j.Encoder, Scorer: learned.Scorer, Heads: slices.Clone(j.Heads)}
	result := &Result{Learned: learned, Model: m, Job: j}
	var errs [2]error
	parallel.Each(parallel.Threads(j.Options.Threads), len(errs), func(_, part int) {
		if part == 0 {
			errs[part] = j.calibrate(ctx, result)
		} else if learned.Baseline != nil {
			m.Linear, errs[part] = learned.Baseline()
		}
	})
	return result, cmp.Or(errs[:]...)
}

// calibrate fits the model's heads to the rows that were held out, and scores those.
func (j *Job) calibrate(ctx context.Context, result *Result) error {
	m, learned := result.Model, result.Learned
	if learned.Scores {
		if j.Options.Metric != "" {
			return fmt.Errorf("a threshold for %s needs probabilities, and this kind of model has none", j.Options.Metric)
		}
		for i := range m.Heads {
			m.Heads[i].Temperature = 0
		}
	}
	if !j.Validates() {
		return nil
	}
	held := j.pool(m.Heads, learned.HeldOut)
	for i := range m.Heads {
		if m.Heads[i].HasProbabilities() && !learned.Calibrated {
			held.calibrate(i, j.Options.Balance)
		}
	}
	model.Activate(m.Heads, held.answers.Values)
	if objective := ThresholdMetrics[j.Options.Metric]; objective != nil {
		for i := range m.Heads {
			j.Notes = append(j.Notes, held.chooseThresholds(i, objective)...)
		}
	}
	result.Validation = held.tally(m.Heads, held.rows, &held.answers)
	return held.fitIntervals(ctx, m, j.Options)
}

// pool lists each held row once, with the mean output of the members that held it out.
// Where all members hold out the same rows, that is the ensemble's own output.
func (j *Job) pool(heads []model.Head, outputs [][]float64) *heldOut {
	h := &heldOut{Data: j.Held, heads: heads}
	width, members := model.Width(heads), make([]int32, j.Held.Table.Rows())
	for _, s := range j.Splits {
		for _, row := range s.Held {
			members[row]++
		}
	}
	place := make([]int32, len(members))
	for row, count := range members {
		if count > 0 {
			place[row], h.rows = int32(len(h.rows)), append(h.rows, int32(row))
		}
	}
	h.answers.Values = make([]float64, len(h.rows)*width)
	for member, s := range j.Splits {
		for i, row := range s.Held {
			mean := h.answers.Values[int(place[row])*width:]
			for k, output := range outputs[member][i*width:][:width] {
				mean[k] += output / float64(members[row])
			}
		}
	}
	return h
}

// mostCalibrationValues is enough logits to settle two parameters.
const mostCalibrationValues = 1 << 15

// calibrate sets a head's bend and temperature. Each label of a multi-label target counts as a binary row.
func (h *heldOut) calibrate(index int, balance bool) {
	head := &h.heads[index]
	var logits, weights []float64
	var classes []int32
	for _, i := range thin(upTo(len(h.rows)), max(mostCalibrationValues/head.Width(), 1000)) {
		outputs, weight := h.of(int(i), index), h.lossWeight(h.heads, h.rows[i], balance)
		for label, actual := range h.actual(int(i), index) {
			if head.Task == model.Multilabel {
				logits = append(logits, 0, outputs[label])
			} else {
				logits = append(logits, outputs...)
			}
			classes, weights = append(classes, int32(actual)), append(weights, weight)
		}
	}
	head.Bend, head.Temperature = calibrate.Fit(logits, len(logits)/len(classes), classes, weights)
}

// chooseThresholds sets the threshold of a binary head, or of each label of a multi-label one.
func (h *heldOut) chooseThresholds(index int, objective func(metric.Outcomes) float64) (notes []Note) {
	head := &h.heads[index]
	for label := range head.Labels {
		if head.Task == model.Multiclass || head.Task == model.Binary && label != head.Positive {
			continue
		}
		var ranking metric.Ranking
		for i, row := range h.rows {
			actual := h.actual(i, index)
			applies := head.Task == model.Binary && int(actual[0]) == label || head.Task == model.Multilabel && actual[label] == 1
			ranking.Add(applies, h.of(i, index)[label], h.WeightOf(row))
		}
		threshold, _, err := ranking.BestThreshold(objective)
		if err != nil {
			threshold = 0.5
			notes = append(notes, Note{Column: head.Target.Name, Message: fmt.Sprintf(
				"the threshold of %q stays at 0.5, since among the validation rows %v", head.Labels[label], err)})
		}
		head.Thresholds = append(head.Thresholds, threshold)
	}
	return notes
}
