package train

import (
	"context"
	"errors"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
)

// The side networks see at most sideRows rows, so that their cost does not grow with the table.
const sideRows = 1 << 15

// sideRecipe is for the small networks beside the scorer. It is no preset, so that tuning those leaves it alone.
func sideRecipe(rows, batch, steps int) fit.Recipe {
	stepsPerEpoch := (rows + batch - 1) / batch
	return fit.Recipe{
		Members: 1, Activation: graph.ReLU, Precision: fit.Float32,
		Optimizer: graph.Adam, Schedule: fit.Cosine, Momentum: 0.9, Memory: 0.99,
		BatchSize: batch, Epochs: (steps + stepsPerEpoch - 1) / stepsPerEpoch, Shuffle: true,
	}
}

// linearBaseline fits logistic or ridge regression, with the customary penalty of 1, to a network's job.
// It returns nil where that diverges, as it may on unscaled inputs.
func linearBaseline(ctx context.Context, work fit.Job, rows fit.Source) (*model.Network, error) {
	work.Recipe = sideRecipe(rows.Rows(), 128, 300)
	work.Recipe.LearningRate, work.Recipe.WeightDecay = 0.08, 1/float64(rows.Rows())
	work.Members, work.Progress, work.Threads = []fit.Member{{Train: rows}}, nil, 1
	result, err := fit.Run(context.WithoutCancel(ctx), work)
	if errors.Is(err, fit.ErrDiverged) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return model.NewNetwork(result.Network, work.Layout)
}

// thin returns at most that many of the items, evenly spaced.
func thin[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	kept := make([]T, most)
	for i := range kept {
		kept[i] = items[int64(i)*int64(len(items))/int64(most)]
	}
	return kept
}
