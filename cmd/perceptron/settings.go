package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

// settings are the flags that train, cv and tune share.
type settings struct {
	config         perceptron.Config
	data           *open.Options
	validationFile string
}

// The titles of flag groups to which several commands add.
const (
	mainFlags       = "Main flags"
	validationFlags = "Holding rows out"
)

func (s *settings) addMainFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringArrayVarP(&c.Targets, "target", "t", nil, "the `COLUMN` to predict, by name or number from 1; repeat it for several")
		f.StringSliceVar(&c.Ignore, "ignore", nil, "`COLUMNS` that must not be inputs, separated by commas")
		f.StringVar(&c.Preset, "preset", "", "the recipe's `NAME`: default, fast, best or plain")
		f.Uint64Var(&c.Seed, "seed", 0, "`N` chooses the random numbers; the same seed gives the same model (default 0)")
	})
	completeWith(cmd, "preset", "default", "fast", "best", "plain")
	completeWithColumns(cmd, 0, "target", "ignore")
}

func (s *settings) addOtherFlags(cmd *cobra.Command) {
	s.addGoalFlags(cmd)
	s.addValidationFlags(cmd)
	s.addNetworkFlags(cmd)
	s.data = addDataFlags(cmd)
}

func (s *settings) addGoalFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, "What to learn", func(f *pflag.FlagSet) {
		f.StringVar((*string)(&c.Task), "task", "", "`TASK` is auto, classification, regression or multilabel")
		f.StringVar(&c.Positive, "positive", "", "the `LABEL` that precision and recall refer to (default: the rarer one)")
		f.StringVar(&c.Weight, "weight", "", "a `COLUMN` that says how much each row counts")
		f.BoolVar(&c.Balance, "balance", false, "weigh the rows so that every class counts the same")
		f.StringVar(&c.Metric, "metric", "", "choose the decision threshold for a `METRIC`: f1, accuracy or balanced_accuracy")
		f.StringVar(&c.Loss, "loss", "", "regression's `LOSS`: squared, absolute, huber, quantile or poisson")
		f.Var(level(&c.Quantile), "quantile", "predict the value below which this `SHARE` of rows lies")
	})
	completeWith(cmd, "task", "auto", "classification", "regression", "multilabel")
	completeWith(cmd, "metric", "f1", "accuracy", "balanced_accuracy", "error_rate")
	completeWith(cmd, "loss", "squared", "absolute", "huber", "quantile", "poisson")
	completeWithColumns(cmd, 0, "weight")
}

func (s *settings) addValidationFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, validationFlags, func(f *pflag.FlagSet) {
		f.Var(optionalFloat(&c.Validation), "validation", "the `SHARE` of rows to stop and calibrate on; 0 trains on all for exactly --epochs")
		f.StringVar(&c.Group, "group", "", "hold out whole groups: rows that are equal in this `COLUMN`")
		f.StringVar(&c.Time, "time", "", "hold out the latest rows by this `COLUMN`")
	})
	completeWithColumns(cmd, 0, "group", "time")
}

// addHoldOutFlags is for the commands that make one model.
func (s *settings) addHoldOutFlags(cmd *cobra.Command) {
	addFlags(cmd, validationFlags, func(f *pflag.FlagSet) {
		f.StringVar(&s.validationFile, "validation-file", "", "validate on this `FILE` instead")
		f.Float64Var(&s.config.Test, "test", 0, "a `SHARE` of rows that training never sees, scored at the end")
	})
}

func (s *settings) addNetworkFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, "Overriding the preset", func(f *pflag.FlagSet) {
		f.Var(widths(&c.Hidden), "hidden", "the hidden layers' `WIDTHS`, such as 256,128, or none")
		f.Var(positiveInt(&c.Members), "members", "average `N` networks")
		f.StringVar(&c.Activation, "activation", "", "`NAME` is relu, sigmoid, tanh, silu or gelu")
		f.Var(positiveInt(&c.Epochs), "epochs", "make at most `N` passes over the rows")
		f.Var(optionalInt(&c.Patience), "patience", "stop after `N` epochs without improvement; 0 never does")
		f.Var(positiveInt(&c.BatchSize), "batch-size", "at most `N` rows a step: from 1 to all of them")
		f.StringVar(&c.Optimizer, "optimizer", "", "`NAME` is sgd, nesterov, adam or adamw")
		f.Var(positiveFloat(&c.LearningRate), "learning-rate", "the `RATE` that scales each step")
		f.StringVar(&c.Schedule, "schedule", "", "the rate's `COURSE`: constant, linear, cosine or plateau")
		f.Var(optionalFloat(&c.Momentum), "momentum", "the `SHARE` of a step that carries over to the next")
		f.Var(optionalFloat(&c.WeightDecay), "weight-decay", "the `RATE` at which weights shrink")
		f.Var(optionalFloat(&c.Dropout), "dropout", "the `SHARE` of hidden units that a step leaves out")
		addSwitch(f, &c.Shuffle, "shuffle", "take the rows in a new order each epoch", "take the rows in the file's order")
		addSwitch(f, &c.Scale, "scale", "centre and scale the input numbers", "leave the numbers in their own units")
		f.StringVar(&c.Precision, "precision", "", "`TYPE` of training's products: float32, or bf16 where the CPU has it")
	})
	completeWith(cmd, "activation", "relu", "sigmoid", "tanh", "silu", "gelu")
	completeWith(cmd, "optimizer", "sgd", "nesterov", "adam", "adamw")
	completeWith(cmd, "schedule", "constant", "linear", "cosine", "plateau")
	completeWith(cmd, "precision", "float32", "bf16")
}

// inputs lists every file that the command reads.
func (s *settings) inputs(names []string) []string {
	return append([]string{s.validationFile, s.data.Labels}, names...)
}

// readForTraining checks the settings, reads the tables, and completes s.config.
func (a *app) readForTraining(ctx context.Context, s *settings, names []string) (*table.Table, error) {
	s.config.Threads = a.threads
	if err := s.config.Check(); err != nil {
		return nil, err
	}
	if s.validationFile != "" && s.config.Validation != nil {
		return nil, usageErrorf("give --validation or --validation-file, not both")
	}
	t, err := a.readTable(ctx, *s.data, names...)
	if err != nil {
		return nil, err
	}
	if s.config.Targets == nil && t.Target() == "" {
		return nil, usageErrorf("name the column to predict with --target; there are %s", console.List(columnNames(t), 20))
	}
	if s.validationFile != "" {
		options := *s.data
		options.Keep = nil
		if s.config.ValidationTable, err = a.readTable(ctx, options, s.validationFile); err != nil {
			return nil, fmt.Errorf("--validation-file: %w", err)
		}
	}
	return t, nil
}

func columnNames(t *table.Table) (names []string) {
	for _, c := range t.Columns() {
		names = append(names, c.Name())
	}
	return names
}
