package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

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
	h = h.thinned(mostIntervalRows)
	sizes := make([]float64, 0, len(h.rows)*len(numbers))
	for i := range h.rows {
		for _, head := range numbers {
			sizes = append(sizes, min(math.Abs(h.actual(i, head)[0]-h.of(i, head)[0])/m.Heads[head].Scale, mostScaled))
		}
	}
	if len(h.rows) >= leastSpreadRows {
		if err := h.fitSpread(ctx, m, sizes, options); err != nil && !errors.Is(err, fit.ErrDiverged) {
			return err
		}
	}
	for k, head := range numbers {
		own := make([]float64, len(h.rows))
		for i := range own {
			own[i] = sizes[i*len(numbers)+k]
		}
		m.Heads[head].Errors = calibrate.NewQuantiles(own)
	}
	return nil
}

func (h *heldOut) thinned(most int) *heldOut {
	few, width := &heldOut{Data: h.Data, heads: h.heads}, model.Width(h.heads)
	for _, i := range thin(upTo(len(h.rows)), most) {
		few.rows = append(few.rows, h.rows[i])
		few.answers.Values = append(few.answers.Values, h.answers.Values[int(i)*width:][:width]...)
	}
	return few
}

// fitSpread trains the spread network, and divides each of the sizes by its row's spread. Each of the
// network's two members learns from half of the rows and gives the spreads of the other half.
func (h *heldOut) fitSpread(ctx context.Context, m *model.Model, sizes []float64, options Options) error {
	binding, err := m.Encoder.BindTable(h.Table)
	if err != nil {
		return err
	}
	var encoded encode.Rows
	binding.EncodeRows(&encoded, h.rows, nil)
	width := len(sizes) / len(h.rows)
	examples := &fit.Examples{Layout: model.SpreadLayout(m.Encoder.Layout(), m.Heads), Inputs: new(encode.Rows), Targets: relative(sizes, width)}
	model.SpreadInputs(examples.Inputs, &encoded, m.Heads, h.answers.Values)

	order := upTo(len(h.rows))
	rand.New(rand.NewPCG(options.Seed, 0)).Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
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
				sizes[int(row)*width+k] /= model.SpreadOf(float64(output))
			}
		}
	}
	m.Spread, err = model.NewNetwork(result.Network, examples.Layout)
	return err
}

// relative divides each column of a matrix by its mean.
func relative(sizes []float64, width int) []float32 {
	means := make([]float64, width)
	for i, size := range sizes {
		means[i%width] += size / float64(len(sizes)/width)
	}
	ratios := make([]float32, len(sizes))
	for i, size := range sizes {
		if size > 0 {
			ratios[i] = float32(min(size/means[i%width], mostRelativeError))
		}
	}
	return ratios
}
