package linear

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Rule says how a learner moves its weights, and which weights its models get.
type Rule string

const (
	// Perceptron is Rosenblatt's rule. Its model is the latest weights.
	Perceptron Rule = "perceptron"
	// Averaged follows the same rule. Its model is the mean of the weights after each row, and has probabilities.
	Averaged Rule = "averaged"
	// Pocket follows the same rule. Its model is the weights that had the longest run of right answers. In a fit of
	// several epochs it is the weights with the least training error, among each epoch's last and its 32 longest runs.
	Pocket Rule = "pocket"
	// PassiveAggressive (PA-I) makes the least change that puts the row's class ahead by the margin, with a step of
	// at most the rate. Its model has probabilities.
	PassiveAggressive Rule = "passive-aggressive"
)

const maxClasses = 1 << 14

// Config describes a learner. The zero value is Rosenblatt's rule for two classes, with η = 1.
type Config struct {
	Rule     Rule    `json:"rule"`
	Classes  int     `json:"classes"`  // 0 means 2
	Features int     `json:"features"` // 0 leaves it to the rows
	Rate     float64 `json:"rate"`     // η, or for PassiveAggressive the cap C; 0 means 1

	// Margin also updates on a right answer whose class leads by less than this. For PassiveAggressive, 0 means 1.
	Margin float64 `json:"margin,omitempty"`
	// ClassWeights, one for each class, multiply the rows' own weights.
	ClassWeights []float64 `json:"class_weights,omitempty"`

	// At most one of Kernel and Mark1 stands between the features and the weights.
	Kernel *Kernel `json:"kernel,omitempty"`
	Mark1  *Mark1  `json:"mark1,omitempty"`

	// Weights and Biases replace the zeros that learning starts from. They are shaped as [Model.Weights] returns them.
	Weights [][]float64 `json:"-"`
	Biases  []float64   `json:"-"`
}

func (c *Config) outputs() int {
	if c.Classes == 2 {
		return 1
	}
	return c.Classes
}

func (c *Config) hasProbabilities() bool { return c.Rule == Averaged || c.Rule == PassiveAggressive }

// resolved returns a checked copy with the defaults filled in.
func (c Config) resolved() (Config, error) {
	c.Rule, c.Classes, c.Rate = cmp.Or(c.Rule, Perceptron), cmp.Or(c.Classes, 2), cmp.Or(c.Rate, 1)
	if c.Rule == PassiveAggressive {
		c.Margin = cmp.Or(c.Margin, 1)
	}
	if c.Features == 0 && len(c.Weights) > 0 {
		c.Features = len(c.Weights[0])
	}
	c.ClassWeights = slices.Clone(c.ClassWeights)
	if err := c.check(); err != nil {
		return c, err
	}
	var err error
	switch {
	case c.Kernel != nil:
		c.Kernel, err = c.Kernel.resolved(c.outputs())
	case c.Mark1 != nil:
		c.Mark1, err = c.Mark1.resolved(c.outputs())
	}
	return c, err
}

func (c *Config) check() error {
	switch {
	case !slices.Contains([]Rule{Perceptron, Averaged, Pocket, PassiveAggressive}, c.Rule):
		return fmt.Errorf("unknown rule %q: use perceptron, averaged, pocket or passive-aggressive", c.Rule)
	case c.Classes < 2 || c.Classes > maxClasses:
		return fmt.Errorf("%d classes: there must be 2 to %d", c.Classes, maxClasses)
	case c.Features < 0 || c.Features > maxWeights/c.outputs():
		return fmt.Errorf("%d features: there must be 0 to %d", c.Features, maxWeights/c.outputs())
	case !positive(c.Rate):
		return fmt.Errorf("the rate %v must be above 0", c.Rate)
	case c.Margin != 0 && !positive(c.Margin):
		return fmt.Errorf("the margin %v must be 0 or more", c.Margin)
	case len(c.ClassWeights) > 0 && len(c.ClassWeights) != c.Classes:
		return fmt.Errorf("%d class weights for %d classes", len(c.ClassWeights), c.Classes)
	case slices.ContainsFunc(c.ClassWeights, func(w float64) bool { return !positive(w) }):
		return fmt.Errorf("the class weights %v must all be above 0", c.ClassWeights)
	case c.Kernel != nil && c.Mark1 != nil:
		return errors.New("choose a kernel or a Mark I layer, not both")
	case c.Kernel != nil && c.Rule == Pocket:
		return errors.New("the pocket rule cannot take a kernel: use averaged")
	}
	return c.checkStart()
}

func (c *Config) checkStart() error {
	switch {
	case len(c.Weights)+len(c.Biases) > 0 && (c.Kernel != nil || c.Mark1 != nil):
		return errors.New("starting weights cannot go with a kernel or a Mark I layer")
	case len(c.Weights) > 0 && len(c.Weights) != c.outputs():
		return fmt.Errorf("%d sets of starting weights, but %d classes need %d", len(c.Weights), c.Classes, c.outputs())
	case len(c.Biases) > 0 && len(c.Biases) != c.outputs():
		return fmt.Errorf("%d starting biases, but %d classes need %d", len(c.Biases), c.Classes, c.outputs())
	case !allFinite(c.Biases):
		return errors.New("a starting bias is not finite")
	}
	for _, w := range c.Weights {
		if len(w) != c.Features {
			return fmt.Errorf("%d starting weights for %d features", len(w), c.Features)
		}
		if !allFinite(w) {
			return errors.New("a starting weight is not finite")
		}
	}
	return nil
}

// weigh checks a row's class and weight, and returns how much the row counts.
func (c *Config) weigh(row *Row) (float64, *InputError) {
	if row.Class < 0 || row.Class >= c.Classes {
		return 0, badInput(-1, "the class %d is not in 0 to %d", row.Class, c.Classes-1)
	}
	weight := cmp.Or(row.Weight, 1)
	if len(c.ClassWeights) > 0 {
		weight *= c.ClassWeights[row.Class]
	}
	if !positive(weight) {
		return 0, badInput(-1, "the weight %v is negative or not finite", row.Weight)
	}
	return weight, nil
}

func positive(v float64) bool { return v > 0 && finite(v) }
