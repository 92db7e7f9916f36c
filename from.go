package perceptron

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/model"
)

// inherit fills in the settings that the model to continue from has fixed, and refuses others in their place.
func (c Config) inherit() (Config, error) {
	if c.From == nil {
		return c, nil
	}
	if model.Of(c.From) == nil {
		return c, &ConfigError{"From", "it must come from Train or Load"}
	}
	old := c.From.Training().Settings
	old.Model = cmp.Or(old.Model, mlpModel)
	scale := *cmp.Or(c.Scale, old.Scale, new(false))
	problems := []*ConfigError{
		keep("Model", &c.Model, old.Model), keep("Preset", &c.Preset, old.Preset),
		keep("Members", &c.Members, old.Members), keep("Activation", &c.Activation, old.Activation),
		keep("Loss", &c.Loss, old.Loss), keep("Quantile", &c.Quantile, old.Quantile),
		unchanged("Hidden", c.Hidden == nil || slices.Equal(c.Hidden, old.Hidden), old.Hidden),
		unchanged("Scale", scale == deref(old.Scale), deref(old.Scale)),
		require("Init", c.Init == nil, "the starting weights are those of the model to continue from"),
	}
	if c.Positive, c.Balance = cmp.Or(c.Positive, old.Positive), c.Balance || old.Balance && !old.inFamily(); c.Validation == nil || *c.Validation > 0 {
		c.Metric = cmp.Or(c.Metric, old.Metric)
	}
	if c.Hidden, c.Scale = old.Hidden, old.Scale; old.inFamily() {
		problems = append(problems,
			keep("LearningRate", &c.LearningRate, old.LearningRate), keep("Margin", &c.Margin, old.Margin),
			keep("Kernel", &c.Kernel, old.Kernel), keep("Degree", &c.Degree, old.Degree),
			keep("Gamma", &c.Gamma, old.Gamma), keep("Budget", &c.Budget, old.Budget), keep("Balance", &c.Balance, old.Balance),
			unchanged("ClassWeights", len(c.ClassWeights) == 0 || maps.Equal(c.ClassWeights, old.ClassWeights), old.ClassWeights))
		c.ClassWeights = old.ClassWeights
	}
	_, isLinear := model.Of(c.From).Scorer.(*model.Linear)
	problems = append(problems, require("From", isLinear == old.inFamily(), "its account of its training does not fit its weights"))
	return c, firstProblem(problems...)
}

// lapsed notes the settings of the model to continue from that shaped it, and that this training lacks.
func (c Config) lapsed() (notes []Note) {
	if c.From == nil {
		return nil
	}
	old := c.From.Training().Settings
	for _, s := range [][3]string{
		{"--weight", old.Weight, c.Weight}, {"--group", old.Group, c.Group}, {"--time", old.Time, c.Time}, {"--metric", old.Metric, c.Metric},
	} {
		if s[1] != "" && s[2] == "" {
			notes = append(notes, Note{Message: fmt.Sprintf("the earlier model was trained with %s %q, and this one is not", s[0], s[1])})
		}
	}
	return notes
}

func keep[T comparable](field string, value *T, old T) *ConfigError {
	*value = cmp.Or(*value, old)
	return unchanged(field, *value == old, old)
}

func unchanged(field string, same bool, old any) *ConfigError {
	return require(field, same, "the model to continue from has %v, and that cannot change", old)
}
