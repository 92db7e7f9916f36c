package perceptron

import (
	"context"

	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// TrainStream is [Train] for the perceptron family, in memory that does not grow with the rows. It calls open once for
// LIBSVM and twice for other formats, closes the readers, and keeps the encoded rows in a temporary file.
//
// The columns' scales and categories come from a random sample of up to 32,768 rows, and any validation rows are at most
// half of that sample. It takes no Group, Time, Test or Trace.
func TrainStream(ctx context.Context, open func() (*table.Reader, error), config Config) (*Model, error) {
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	const inMemory = "it needs all rows in memory"
	method, inFamily := options.Method.(family)
	err = firstProblem(
		require("Model", inFamily, "only the perceptron family learns from a stream"),
		require("Group", config.Group == "", inMemory), require("Time", config.Time == "", inMemory), require("Test", config.Test == 0, inMemory),
		require("Trace", config.Trace == nil, inMemory))
	if err != nil {
		return nil, err
	}
	result, err := train.RunStream(ctx, open, options, *method.Perceptron)
	if err != nil {
		return nil, err
	}
	return conclude(ctx, config, options, result)
}
