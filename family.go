package perceptron

import (
	"cmp"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/linear"
)

// The values of Config.Model that are not also the names of package linear's rules.
const (
	mlpModel    = "mlp"
	kernelModel = "kernel"
	mark1Model  = "mark1"
)

var (
	models  = []string{mlpModel, string(linear.Perceptron), string(linear.Averaged), string(linear.Pocket), string(linear.PassiveAggressive), kernelModel, mark1Model}
	kernels = []string{"rbf", "polynomial"}
)

// family is the method of the perceptron family.
type family struct{ *train.Perceptron }

func (c Config) inFamily() bool { return c.Model != "" && c.Model != mlpModel }

// withFamilyDefaults spells out all but the epochs and a radial kernel's gamma, which depend on the rows.
func (c Config) withFamilyDefaults() Config {
	exact := c.Model == string(linear.Perceptron)
	c.LearningRate = cmp.Or(c.LearningRate, 1)
	c.Shuffle = cmp.Or(c.Shuffle, new(!exact))
	c.Scale = cmp.Or(c.Scale, new(!exact && c.Model != mark1Model && c.Init == nil))
	switch c.Model {
	case string(linear.PassiveAggressive):
		c.Margin = cmp.Or(c.Margin, 1)
	case kernelModel:
		if c.Degree != 0 {
			c.Kernel = cmp.Or(c.Kernel, "polynomial")
		}
		if c.Kernel, c.Budget = cmp.Or(c.Kernel, "rbf"), cmp.Or(c.Budget, 1000); c.Kernel == "polynomial" {
			c.Degree, c.Gamma = cmp.Or(c.Degree, 3), cmp.Or(c.Gamma, 1)
		}
	case mark1Model:
		if c.Hidden == nil {
			c.Hidden = []int{1000}
		}
	}
	return c
}

func (c Config) family() (method, error) {
	c = c.withFamilyDefaults()
	if err := c.checkFamily(); err != nil {
		return nil, err
	}
	p := &train.Perceptron{
		Rule:         linear.Config{Rule: linear.Rule(c.Model), Rate: c.LearningRate, Margin: c.Margin},
		ClassWeights: c.ClassWeights, Start: privateLayers(c.Init),
		Epochs: c.Epochs, Tolerance: c.Tolerance, Shuffle: *c.Shuffle, Scale: *c.Scale,
		Validation: deref(c.Validation), KeepValidation: c.Validation != nil,
	}
	if c.Trace != nil {
		p.Trace, p.TraceSteps = c.tracer()
	}
	switch c.Model {
	case kernelModel:
		p.Rule.Rule, p.Rule.Kernel = linear.Averaged, &linear.Kernel{Degree: c.Degree, Gamma: c.Gamma, Budget: c.Budget}
	case mark1Model:
		p.Rule.Rule, p.Rule.Mark1 = linear.Averaged, &linear.Mark1{Units: c.Hidden[0], Seed: c.Seed}
	}
	// Only a model with probabilities learns anything from held-out rows.
	if c.Validation == nil && (p.Rule.Rule == linear.Averaged || p.Rule.Rule == linear.PassiveAggressive || c.Group+c.Time != "") {
		p.Validation = 0.1
	}
	return family{p}, nil
}

func (c Config) checkFamily() error {
	const mostUnits, mostDegree = 1 << 20, 64
	allowed := []string{"Tolerance", "Margin", "ClassWeights"}
	switch c.Model {
	case kernelModel:
		allowed = append(allowed, "Kernel", "Degree", "Gamma", "Budget")
	case mark1Model:
		allowed = append(allowed, "Hidden")
	case string(linear.Perceptron):
		allowed = append(allowed, "Init", "Trace")
	default:
		allowed = append(allowed, "Init")
	}
	var badWeight bool
	for _, weight := range c.ClassWeights {
		badWeight = badWeight || !(weight > 0 && weight < 1e100)
	}
	hasProbabilities := c.Model != string(linear.Perceptron) && c.Model != string(linear.Pocket)
	return firstProblem(
		c.onlyUses("the model "+c.Model, allowed...),
		require("Task", c.Task != Regression && c.Task != Multilabel, "the model %s gives each row one class; mlp takes the task %s", c.Model, c.Task),
		require("Metric", c.Metric == "" || hasProbabilities, "a threshold needs probabilities, and the model %s has none; averaged has", c.Model),
		nonNegative("LearningRate", c.LearningRate), nonNegative("Margin", c.Margin), nonNegative("Gamma", c.Gamma),
		require("Epochs", c.Epochs >= 0, "must be 1 or more, not %d", c.Epochs),
		share("Tolerance", c.Tolerance),
		require("ClassWeights", !badWeight, "each must be above 0 and below 1e100"),
		oneOf("Kernel", c.Kernel, kernels),
		require("Degree", c.Degree == 0 || c.Kernel == "polynomial", "it belongs to the polynomial kernel"),
		require("Degree", c.Degree >= 0 && c.Degree <= mostDegree, "must lie between 1 and %d, not %d", mostDegree, c.Degree),
		require("Budget", c.Model != kernelModel || c.Budget >= 2 && c.Budget <= mostUnits, "must lie between 2 and %d, not %d", mostUnits, c.Budget),
		require("Hidden", c.Model != mark1Model || len(c.Hidden) == 1 && c.Hidden[0] >= 1 && c.Hidden[0] <= mostUnits,
			"the model mark1 has one layer, of 1 to %d units", mostUnits),
		require("Init", c.Init == nil || len(c.Init) == 1, "a perceptron has one layer, not %d; the preset textbook takes more", len(c.Init)),
		require("Trace", c.Trace == nil || !*c.Shuffle, "it follows the perceptron only through rows in their own order"),
		c.checkInit(),
	)
}

func (c Config) checkInit() *ConfigError {
	return cmp.Or(
		require("Init", c.Init == nil || len(c.Init) > 0, "it has no layer"),
		require("Init", c.Init == nil || !*c.Scale, "starting weights are in the table's own units, so the inputs cannot be scaled"))
}

func nonNegative(field string, value float64) *ConfigError {
	return require(field, value >= 0 && value <= math.MaxFloat64, "must be a finite number that is not negative, not %g", value)
}

// networkFields are the settings of the multilayer perceptron's usual presets.
var networkFields = []string{
	"Preset", "Hidden", "Members", "Activation", "Optimizer", "Schedule", "Momentum", "WeightDecay", "Dropout", "BatchSize",
	"Patience", "Precision", "Loss", "Quantile", "TimeLimit", "Checkpoint", "Distribute",
}

// onlyUses refuses a setting that belongs to another kind of model, which would otherwise do nothing.
func (c Config) onlyUses(kind string, allowed ...string) *ConfigError {
	const family, textbook, networks = "the perceptron family", "the preset textbook", "the usual presets of the model mlp"
	for _, setting := range []struct {
		field, owner string
		set          bool
	}{
		{"Preset", "", c.Preset != ""}, {"Hidden", "", c.Hidden != nil}, {"Members", "", c.Members != 0},
		{"Activation", "", c.Activation != ""}, {"Optimizer", "", c.Optimizer != ""}, {"Schedule", "", c.Schedule != ""},
		{"Momentum", "", c.Momentum != nil}, {"WeightDecay", "", c.WeightDecay != nil}, {"Dropout", "", c.Dropout != nil},
		{"BatchSize", "", c.BatchSize != 0}, {"Patience", "", c.Patience != nil}, {"Precision", "", c.Precision != ""},
		{"Loss", "", c.Loss != ""}, {"Quantile", "", c.Quantile != 0}, {"TimeLimit", "", c.TimeLimit != 0},
		{"Checkpoint", networks, c.Checkpoint != ""}, {"Distribute", networks, c.Distribute != ""},
		{"Tolerance", family, c.Tolerance != 0}, {"Margin", family, c.Margin != 0}, {"ClassWeights", family, len(c.ClassWeights) > 0},
		{"Kernel", "the model kernel", c.Kernel != ""}, {"Degree", "the model kernel", c.Degree != 0},
		{"Gamma", "the model kernel", c.Gamma != 0}, {"Budget", "the model kernel", c.Budget != 0},
		{"Init", "the linear models and " + textbook, c.Init != nil},
		{"RateDecay", textbook, c.RateDecay != 0}, {"MomentumDecay", textbook, c.MomentumDecay != 0},
		{"MinChange", textbook, c.MinChange != 0}, {"MinGradient", textbook, c.MinGradient != 0},
		{"Trace", "the model perceptron and " + textbook, c.Trace != nil},
	} {
		switch {
		case !setting.set || slices.Contains(allowed, setting.field):
		case setting.owner == "":
			return &ConfigError{setting.field, kind + " has no such setting"}
		default:
			return &ConfigError{setting.field, "it belongs to " + setting.owner + ", not to " + kind}
		}
	}
	return nil
}

func (family) record(t *Training, result *train.Result) {
	u := result.Details.(train.Updates)
	t.Settings = t.Settings.withFamilyDefaults()
	if t.Settings.Epochs = u.Limit; t.Settings.Model == kernelModel {
		t.Settings.Gamma = u.Gamma
	}
	t.Updates, t.OnlineError, t.TrainingError, t.Period, t.MaxNorm = &u.Updates, &u.FirstError, u.FinalError, u.Period, u.MaxNorm
}
