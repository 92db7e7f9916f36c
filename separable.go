package perceptron

import (
	"context"

	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
)

// SeparableOptions names the classes to part, and the columns to do it with.
type SeparableOptions struct {
	// Target holds the classes. The default is the format's label column, or else the last one.
	Target string
	// Positive is the label of d = +1, which is parted from all others. Of two, the default is the second in sorted order.
	Positive string
	Ignore   []string
}

// A Separation is a verdict on a table, with its proof. The weights are those of the Features,
// and the certificate's rows are the table's, counted from 0.
type Separation struct {
	linear.Separation
	Rows             int // the usable ones
	Target, Positive string
	Features         []string
	Notes            []Note
}

// Separable decides whether a hyperplane parts a table's classes, as [linear.Separate] does for slices. The features are
// those of the model "perceptron": numbers in their own units, and a 0 or 1 for each category.
func Separable(ctx context.Context, t *table.Table, options SeparableOptions) (*Separation, error) {
	roles := train.Roles{Positive: options.Positive, Ignore: options.Ignore}
	if options.Target != "" {
		roles.Targets = []string{options.Target}
	}
	s, err := train.Separate(ctx, t, roles)
	if err != nil {
		return nil, err
	}
	return &Separation{s.Separation, s.Rows, s.Target, s.Positive, s.Features, trainingNotes(s.Notes)}, nil
}
