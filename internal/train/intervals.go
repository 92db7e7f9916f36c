package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/calibrate"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
)

const (
	// With fewer held rows than leastSpreadRows, a spread network would learn noise.
	leastSpreadRows = 60
	// mostIntervalRows fixes a 90% interval's coverage to within a third of a point.
	mostIntervalRows = 8192
	// mostRelativeError keeps one wild row from steering the spread network.
	mostRelativeError = 20
	// The ensemble's gain over a member is measured on gainRows, and believed down to leastGain.
	gainRows, leastGain = 768, 0.85
)

// fitIntervals gives the model a network that predicts the size of its errors, and each regression head
// the quantiles of its errors relative to that.
func (h *heldOut) fitIntervals(ctx context.Context, m *model.Model, options Options) error {
	var numbers []int
	for i := range m.Heads {
		if m.Heads[i].Task == model.Regression {
			numbers = append(numbers, i)
		}
	}
	if numbers == nil {
		return nil
	}
	h = h.thinned(mostIntervalRows, options.Seed)
	misses := h.misses(&h.answers, numbers)
	spreads := slices.Repeat([]float64{1}, len(misses))
	if len(h.rows) >= leastSpreadRows {
		if err := h.fitSpread(ctx, m, spreads, misses, options); err != nil && !errors.Is(err, fit.ErrDiverged) {
			return err
		}
	}
	gains, err := h.ensembleGains(m, numbers, misses, spreads, options.Threads)
	if err != nil {
		return err
	}
	for k, head := range numbers {
		sizes := make([]float64, len(h.rows))
		for i := range sizes {
			sizes[i] = gains[k] * math.Abs(misses[i*len(numbers)+k]) / spreads[i*len(numbers)+k]
		}
		m.Heads[head].Errors = calibrate.NewQuantiles(sizes)
	}
	return nil
}

// misses returns, for each of the first rows and each of the given heads, the error over the head's scale.
func (h *heldOut) misses(answers *model.Answers, heads []int) (misses []float64) {
	for i := range len(answers.Values) / model.Width(h.heads) {
		for _, head := range heads {
			miss := (h.actual(i, head)[0] - answers.Of(h.heads, i, head)[0]) / h.heads[head].Scale
			misses = append(misses, min(max(miss, -mostScaled), mostScaled))
		}
	}
	return misses
}

// ensembleGains estimates, for each of the given heads, the size of the ensemble's errors over that of a member's.
//
// The held rows cannot show it directly, since the other members trained on them. But a member's error is the
// ensemble's plus noise of its own, so the ratio is also the cosine between the two, and that does not change
// when training has shrunk the ensemble's errors. It is 1 where all members hold out the same rows.
func (h *heldOut) ensembleGains(m *model.Model, heads []int, misses, spreads []float64, threads int) ([]float64, error) {
	answers, err := m.AnswerTable(h.selectRows(h.rows[:min(len(h.rows), gainRows)]), threads, false)
	if err != nil {
		return nil, err
	}
	sums := make([]struct{ member, ensemble, both float64 }, len(heads))
	for i, miss := range h.misses(answers, heads) {
		sum, member, ensemble := &sums[i%len(heads)], misses[i]/spreads[i], miss/spreads[i]
		sum.member, sum.ensemble, sum.both = sum.member+member*member, sum.ensemble+ensemble*ensemble, sum.both+member*ensemble
	}
	gains := make([]float64, len(heads))
	for k, sum := range sums {
		gains[k] = 1
		if cosine := sum.both / math.Sqrt(sum.member*sum.ensemble); cosine < 1 {
			gains[k] = max(cosine, leastGain)
		}
	}
	return gains, nil
}

// thinned returns at most that many of the rows, in a random order.
func (h *heldOut) thinned(most int, seed uint64) *heldOut {
	few, width := &heldOut{Data: h.Data, heads: h.heads}, model.Width(h.heads)
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(h.rows))[:min(most, len(h.rows))] {
		few.rows = append(few.rows, h.rows[i])
		few.answers.Values = append(few.answers.Values, h.answers.Values[i*width:][:width]...)
	}
	return few
}

// fitSpread trains the spread network, and sets the spread that goes with each of the misses. Each of the
// network's two members learns from half of the rows and gives the spreads of the other half.
func (h *heldOut) fitSpread(ctx context.Context, m *model.Model, spreads, misses []float64, options Options) error {
	binding, err := m.Encoder.BindTable(h.Table)
	if err != nil {
		return err
	}
	var encoded encode.Rows
	binding.EncodeRows(&encoded, h.rows, nil)
	width := len(misses) / len(h.rows)
	examples := &fit.Examples{Layout: model.SpreadLayout(m.Encoder.Layout(), m.Heads), Inputs: new(encode.Rows), Targets: relativeSizes(misses, width)}
	model.SpreadInputs(examples.Inputs, &encoded, m.Heads, h.answers.Values)

	order := upTo(len(h.rows))
	halves := [2][]int32{order[:len(order)/2], order[len(order)/2:]}
	recipe := sideRecipe(len(halves[0]), 64, 250)
	recipe.Members, recipe.Hidden, recipe.LearningRate, recipe.WeightDecay = 2, []int{32}, 0.01, 4/float64(len(halves[0]))
	first, second := examples.Select(halves[0]), examples.Select(halves[1])
	result, err := fit.Run(context.WithoutCancel(ctx), fit.Job{
		Recipe: recipe, Layout: examples.Layout, Seed: options.Seed, Threads: options.Threads,
		Heads:   []fit.Head{{Loss: graph.Loss{Kind: graph.Poisson}, Width: width}},
		Members: []fit.Member{{Train: second, Validation: first}, {Train: first, Validation: second}},
	})
	if err != nil {
		return err
	}
	for member, half := range halves {
		for i, row := range half {
			for k, output := range result.HeldOut[member][i*width:][:width] {
				spreads[int(row)*width+k] = model.SpreadOf(float64(output))
			}
		}
	}
	m.Spread, err = model.NewNetwork(result.Network, examples.Layout)
	return err
}

// relativeSizes returns the magnitudes in a matrix, each over the mean of its column.
func relativeSizes(misses []float64, width int) []float32 {
	means := make([]float64, width)
	for i, miss := range misses {
		means[i%width] += math.Abs(miss) / float64(len(misses)/width)
	}
	sizes := make([]float32, len(misses))
	for i, miss := range misses {
		if miss != 0 {
			sizes[i] = float32(min(math.Abs(miss)/means[i%width], mostRelativeError))
		}
	}
	return sizes
}
