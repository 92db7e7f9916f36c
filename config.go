package perceptron

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// Config holds the settings of a training. The zero value works: it predicts the last column from the others.
// A setting for which zero is a real choice is a pointer, as in Dropout: new(0.0).
//
// Columns are named as [table.Table.Find] takes them.
type Config struct {
	// Targets are the columns to predict. The default is the format's label column, or else the last one.
	Targets []string `json:"targets,omitzero"`
	// Task overrides the task that is inferred for each target.
	Task Task `json:"task,omitzero"`
	// Positive is the label that precision, recall, F1 and the threshold refer to. The default is the rarer one.
	Positive string `json:"positive,omitzero"`
	// Ignore lists columns that must not be inputs.
	Ignore []string `json:"ignore,omitzero"`
	// Weight is a column that says how much each row counts.
	Weight string `json:"weight,omitzero"`
	// Balance weighs the rows so that every class counts the same.
	Balance bool `json:"balance,omitzero"`
	// Loss is what regression minimises: "squared" (the default), "absolute", "huber", "quantile" or "poisson".
	Loss string `json:"loss,omitzero"`
	// Quantile is the share of values that should lie below the prediction. It implies the quantile loss.
	Quantile float64 `json:"quantile,omitzero"`
	// Metric, if set, is what the decision threshold is chosen for: "f1", "accuracy", "error_rate" or "balanced_accuracy".
	Metric string `json:"metric,omitzero"`

	// Model is "mlp", the default, or one of the perceptron family: "perceptron", "averaged", "pocket",
	// "passive-aggressive", "kernel" or "mark1". Of the preset's fields the family takes LearningRate, Epochs,
	// Shuffle and Scale, and mark1 takes Hidden, for its one layer of random units.
	Model string `json:"model,omitzero"`
	// From, if set, is a model to go on training. Its encoder, classes and layers stay, and so does a linear model's rule.
	// Positive, Balance and Metric carry over.
	From *Model `json:"-"`

	// Preset is "default", "fast", "best", "plain" or "textbook". The fields from here to Precision override it.
	Preset string `json:"preset,omitzero"`
	// Hidden holds the layers' widths. An empty slice that is not nil makes a linear model.
	Hidden []int `json:"hidden,omitzero"`
	// Members is the number of networks whose outputs are averaged.
	Members int `json:"members,omitzero"`
	// Activation is "relu", "sigmoid", "tanh", "silu" or "gelu". Unless it is set, an ensemble mixes them.
	Activation string `json:"activation,omitzero"`
	// Optimizer is "sgd", "nesterov", "adam", "adamw" or "shampoo".
	Optimizer string `json:"optimizer,omitzero"`
	// Schedule is how the learning rate changes: "constant", "linear", "cosine" or "plateau".
	Schedule     string   `json:"schedule,omitzero"`
	LearningRate float64  `json:"learning_rate,omitzero"`
	Momentum     *float64 `json:"momentum,omitzero"`
	WeightDecay  *float64 `json:"weight_decay,omitzero"`
	Dropout      *float64 `json:"dropout,omitzero"`
	// BatchSize is the most rows in a step.
	BatchSize int `json:"batch_size,omitzero"`
	Epochs    int `json:"epochs,omitzero"`
	// Patience stops training after that many epochs without a better validation loss; 0 never does.
	Patience *int  `json:"patience,omitzero"`
	Shuffle  *bool `json:"shuffle,omitzero"`
	// Scale, if false, leaves the input numbers in their own units.
	Scale *bool `json:"scale,omitzero"`
	// Precision is that of the matrix products in training: "float32" or, where the CPU has it, "bf16".
	Precision string `json:"precision,omitzero"`

	// Tolerance stops the perceptron family once its error on the training rows is at most this share.
	Tolerance float64 `json:"tolerance,omitzero"`
	// Margin makes the family also update on a right answer that leads by less than this.
	Margin float64 `json:"margin,omitzero"`
	// ClassWeights multiply the family's steps, by label.
	ClassWeights map[string]float64 `json:"class_weights,omitempty"`
	// Kernel is "rbf", exp(−Gamma·‖x − y‖²), or "polynomial", (Gamma·x·y + 1)^Degree. Budget is the most support vectors.
	Kernel string  `json:"kernel,omitzero"`
	Degree int     `json:"degree,omitzero"`
	Gamma  float64 `json:"gamma,omitzero"`
	Budget int     `json:"budget,omitzero"`

	// Init holds the starting weights of a linear model or the textbook network, in the table's own units.
	Init []Layer `json:"init,omitzero"`
	// After k epochs, the textbook network's rate is LearningRate / (1 + k·RateDecay), and its momentum likewise.
	RateDecay     float64 `json:"rate_decay,omitzero"`
	MomentumDecay float64 `json:"momentum_decay,omitzero"`
	// It stops once an epoch changes the mean error by less than MinChange, or leaves that error's gradient shorter than MinGradient.
	MinChange   float64 `json:"min_change,omitzero"`
	MinGradient float64 `json:"min_gradient,omitzero"`
	// Trace, if set, is given the first TraceSteps steps of that network or of the model "perceptron"; 0 means 4.
	Trace      func(Step) `json:"-"`
	TraceSteps int        `json:"-"`

	// Validation is the share of the rows that each member holds out, to stop and calibrate on.
	// With 0, every row trains for exactly Epochs.
	Validation *float64 `json:"validation,omitzero"`
	// ValidationTable, if set, is held out instead.
	ValidationTable *table.Table `json:"-"`
	// Group is a column whose equal rows are held out together or not at all.
	Group string `json:"group,omitzero"`
	// Time is a column whose latest rows are the ones held out.
	Time string `json:"time,omitzero"`
	// Test is a share of the rows that training never sees, for [Training].Test.
	Test float64 `json:"test,omitzero"`

	// Seed chooses all random numbers. With one seed, table and kind of CPU, the model's bytes are the same.
	Seed uint64 `json:"seed,omitzero"`
	// Threads is the most cores to use; 0 means all. The model does not depend on it.
	Threads int `json:"-"`
	// TimeLimit, if set, chooses the Members and Epochs that make the best of that time, unless they are set.
	TimeLimit time.Duration `json:"-"`

	// Memory is the bytes that a process may take in [TrainStream], at least 64 MiB, or 256 for the perceptron family. It
	// sizes the sample and the buffers in which rows are shuffled, so the model depends on it. To hold garbage to it too,
	// see [runtime/debug.SetMemoryLimit].
	Memory int64 `json:"memory,omitzero"`
	// Checkpoint, if set, is a file that keeps the whole state of a network's training. It is replaced, atomically, after
	// each CheckpointEvery of training (30 seconds by default), when the context ends, and at the end.
	Checkpoint      string        `json:"-"`
	CheckpointEvery time.Duration `json:"-"`
	// Resume goes on from that file, if it exists, to the model of an unbroken training. Other data or settings are refused.
	Resume bool `json:"-"`
	// Cluster, if set, trains one network on several processes. Each calls with the same settings and the same whole
	// table, and gets the same model or the same error. Only rank 0 reads and writes the checkpoint.
	Cluster Cluster `json:"-"`
	// Distribute is what the ranks divide. With "rows", the default, each reads a share in [TrainStream], BatchSize counts
	// the rows of all, and the model depends on their number. With "members", the model is that of one process.
	Distribute string `json:"-"`

	// Start, if set, is called once the rows are ready, before the first epoch.
	Start func(Setup) `json:"-"`
	// Progress, if set, is called as training goes. Its calls never overlap, and training waits for them.
	Progress func(Progress) `json:"-"`
}

// A ConfigError is a setting that cannot work, whatever the data.
type ConfigError struct {
	Field   string // its name in Config, or in the options that hold it
	Problem string
}

func (e *ConfigError) Error() string { return e.Field + ": " + e.Problem }

// Check returns a [*ConfigError] for the first setting that cannot work. [Train] makes the same check;
// this one needs no table.
func (c Config) Check() error {
	tasks := []string{"auto", string(Classification), string(Regression), string(Binary), string(Multiclass), string(Multilabel)}
	losses := []string{string(graph.Squared), string(graph.Absolute), string(graph.Huber), string(graph.Quantile), string(graph.Poisson)}
	validation := deref(c.Validation)
	err := firstProblem(
		oneOf("Task", string(c.Task), tasks),
		oneOf("Loss", c.Loss, losses),
		oneOf("Metric", c.Metric, slices.Sorted(maps.Keys(train.ThresholdMetrics))),
		share("Quantile", c.Quantile),
		require("Quantile", c.Quantile == 0 || c.loss() == graph.Quantile, "it belongs to the quantile loss, not the %s loss", c.Loss),
		share("Validation", validation),
		require("Validation", c.Validation == nil || c.ValidationTable == nil, "give a share of the rows or a validation table, not both"),
		share("Test", c.Test),
		require("Group", c.Group == "" || c.Time == "", "rows are held out by group or by time, not by both"),
		require("Patience", deref(c.Patience) >= 0, "must be 0 or more, not %d", deref(c.Patience)),
		require("TraceSteps", c.TraceSteps >= 0, "must be 1 or more, not %d", c.TraceSteps),
		require("Threads", c.Threads >= 0, "must be 0 or more, not %d", c.Threads),
		require("TimeLimit", c.TimeLimit >= 0, "must be 0 or more, not %v", c.TimeLimit),
	)
	if err = cmp.Or(err, c.checkScale()); err != nil {
		return err
	}
	method, err := c.method()
	if err == nil {
		_, err = method.Plan(1)
	}
	return publicError(err)
}

// A method is a kind of model that Train can make.
type method interface {
	train.Method
	// record adds the settings that it resolved, and whatever else is its own, to the account of a training.
	record(*Training, *train.Result)
}

func (c Config) method() (method, error) {
	c, err := c.inherit()
	switch err = cmp.Or(err, firstProblem(oneOf("Model", c.Model, models))); {
	case err != nil:
		return nil, err
	case c.inFamily():
		return c.family()
	case c.Preset == textbookPreset:
		return c.backpropagation()
	}
	presets := append(slices.Clone(fit.Presets), textbookPreset)
	return c.network(), firstProblem(oneOf("Preset", c.Preset, presets), c.onlyUses("this network", networkFields...))
}

// options checks the settings, and puts them as package train takes them.
func (c Config) options() (train.Options, error) {
	if err := c.Check(); err != nil {
		return train.Options{}, err
	}
	c, _ = c.inherit() // Check has passed it
	method, err := c.method()
	options := train.Options{
		Roles: train.Roles{
			Targets: c.Targets, NumbersAreAmounts: c.loss() != "", Positive: c.Positive,
			Weight: c.Weight, Group: c.Group, Time: c.Time, Ignore: c.Ignore,
		},
		Method: method, Loss: c.loss(), Quantile: c.Quantile, Balance: c.Balance, Metric: c.Metric,
		ValidationTable: c.ValidationTable, Test: c.Test,
		Seed: c.Seed, Threads: c.Threads, TimeLimit: c.TimeLimit,
	}
	c.addScale(&options)
	if c.From != nil {
		options.From = model.Of(c.From)
	}
	if c.Task != "auto" {
		options.Task = model.Task(c.Task)
	}
	if options.Loss == graph.Quantile && c.Quantile == 0 {
		options.Quantile = 0.5
	}
	if c.Start != nil {
		options.Start = func(job *train.Job) { c.Start(newSetup(job)) }
	}
	if c.Progress != nil {
		options.Progress = func(p fit.Progress) {
			c.Progress(Progress{p.Done, p.Epoch, p.Epochs, p.Losses.TrainingLoss, p.Losses.ValidationLoss})
		}
	}
	return options, err
}

func (c Config) loss() graph.LossKind {
	if c.Loss == "" && c.Quantile != 0 {
		return graph.Quantile
	}
	return graph.LossKind(c.Loss)
}

// publicError turns package fit's complaint about a setting into ours.
func publicError(err error) error {
	if setting, ok := errors.AsType[*fit.SettingError](err); ok {
		return &ConfigError{setting.Field, setting.Problem}
	}
	return err
}

func firstProblem(problems ...*ConfigError) error {
	for _, problem := range problems {
		if problem != nil {
			return problem
		}
	}
	return nil
}

func require(field string, ok bool, format string, args ...any) *ConfigError {
	if ok {
		return nil
	}
	return &ConfigError{field, fmt.Sprintf(format, args...)}
}

func oneOf(field, value string, choices []string) *ConfigError {
	return require(field, value == "" || slices.Contains(choices, value), "%q is not one of %s", value, strings.Join(choices, ", "))
}

func share(field string, value float64) *ConfigError {
	return require(field, value >= 0 && value < 1, "must be a share, at least 0 and below 1, not %g", value)
}

func deref[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
