package perceptron

import (
	"cmp"
	"context"

	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// TrainStream is [Train] in memory that does not grow with the rows; see [Config].Memory. It calls open twice (for the
// perceptron family on LIBSVM, once), closes the readers, and keeps the encoded rows in a temporary file.
//
// The columns' scales and categories come from a random sample, and so do the rows that are held out: at most half of
// it for validation. The family's sample has up to 32,768 rows. [Config.CheckStream] names what a stream cannot do.
func TrainStream(ctx context.Context, open func() (*table.Reader, error), config Config) (*Model, error) {
	return config.together(func() (*Model, error) { return trainStream(ctx, open, config) })
}

func trainStream(ctx context.Context, open func() (*table.Reader, error), config Config) (*Model, error) {
	options, err := config.options()
	if err = cmp.Or(err, config.CheckStream()); err != nil {
		return nil, err
	}
	var result *train.Result
	switch method := options.Method.(type) {
	case family:
		result, err = train.RunStream(ctx, open, options, *method.Perceptron)
	case network:
		result, err = train.StreamNetwork(ctx, open, options, method.Network)
	}
	if err != nil {
		return nil, publicError(err)
	}
	return conclude(ctx, config, options, result)
}

// CheckStream returns a [*ConfigError] for a setting that [Train] takes and [TrainStream] does not: Group, Time,
// TimeLimit, Trace, the preset textbook and, for the perceptron family, Test.
func (c Config) CheckStream() error {
	const inMemory = "it needs all rows in memory, so they cannot be streamed"
	c, _ = c.inherit() // Check reports that
	return firstProblem(
		require("Group", c.Group == "", inMemory+"; hold rows out with --validation-file"),
		require("Time", c.Time == "", inMemory+"; hold rows out with --validation-file"),
		require("TimeLimit", c.TimeLimit == 0, inMemory+"; set --epochs"),
		require("Preset", c.Preset != textbookPreset, "textbook needs all rows in memory, so they cannot be streamed"),
		require("Test", c.Test == 0 || !c.inFamily(), inMemory), require("Trace", c.Trace == nil, inMemory))
}
