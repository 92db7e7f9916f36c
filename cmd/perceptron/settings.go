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
	familySettings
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
		f.StringVar(&c.Preset, "preset", "", "`NAME`: default, fast, best, plain or textbook")
		f.Uint64Var(&c.Seed, "seed", 0, "`N`: the same seed gives the same model (default: 0)")
	})
	completeWith(cmd, "preset", "default", "fast", "best", "plain", "textbook")
	completeWithColumns(cmd, 0, "target", "ignore")
}

func (s *settings) addOtherFlags(cmd *cobra.Command) {
	s.addGoalFlags(cmd)
	s.addValidationFlags(cmd)
	s.addNetworkFlags(cmd)
	if cmd.Name() != "tune" {
		s.addFamilyFlags(cmd)
	}
	s.data = addDataFlags(cmd)
}

func (s *settings) addGoalFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, "What to learn", func(f *pflag.FlagSet) {
		f.StringVar((*string)(&c.Task), "task", "", "`TASK`: auto, classification, regression or multilabel")
		f.StringVar(&c.Positive, "positive", "", "the `LABEL` that precision and recall refer to (default: the rarer one)")
		f.StringVar(&c.Weight, "weight", "", "a `COLUMN` that says how much each row counts")
		f.BoolVar(&c.Balance, "balance", false, "weigh the rows so that every class counts the same")
		f.StringVar(&c.Metric, "metric", "", "`NAME`: choose the decision threshold for f1, accuracy or balanced_accuracy")
		f.StringVar(&c.Loss, "loss", "", "`NAME`: for regression: squared, absolute, huber, quantile or poisson")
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
		f.StringVar(&c.Activation, "activation", "", "`NAME`: relu, sigmoid, tanh, silu or gelu")
		f.Var(positiveInt(&c.Epochs), "epochs", "make at most `N` passes over the rows")
		f.Var(optionalInt(&c.Patience), "patience", "stop after `N` epochs without improvement; 0 never does")
		f.Var(positiveInt(&c.BatchSize), "batch-size", "at most `N` rows a step: from 1 to all of them")
		f.StringVar(&c.Optimizer, "optimizer", "", "`NAME`: sgd, nesterov, adam, adamw or shampoo")
		f.Var(positiveFloat(&c.LearningRate), "learning-rate", "`RATE`: the size of a step")
		f.StringVar(&c.Schedule, "schedule", "", "`NAME`: of the rate: constant, linear, cosine or plateau")
		f.Var(optionalFloat(&c.Momentum), "momentum", "the `SHARE` of a step that carries over to the next")
		f.Var(optionalFloat(&c.WeightDecay), "weight-decay", "the `RATE` at which weights shrink")
		f.Var(optionalFloat(&c.Dropout), "dropout", "the `SHARE` of hidden units that a step leaves out")
		addSwitch(f, &c.Shuffle, "shuffle", "take the rows in a new order each epoch", "take the rows in the file's order")
		addSwitch(f, &c.Scale, "scale", "centre and scale the input numbers", "leave the numbers in their own units")
		f.StringVar(&c.Precision, "precision", "", "`TYPE`: float32, or bf16 where the CPU has it")
	})
	completeWith(cmd, "activation", "relu", "sigmoid", "tanh", "silu", "gelu")
	completeWith(cmd, "optimizer", "sgd", "nesterov", "adam", "adamw", "shampoo")
	completeWith(cmd, "schedule", "constant", "linear", "cosine", "plateau")
	completeWith(cmd, "precision", "float32", "bf16")
}

// inputs lists every file that the command reads.
func (s *settings) inputs(names []string) []string {
	return append([]string{s.validationFile, s.init, s.data.Labels}, names...)
}

// checkSettings completes s.config as far as it can without the tables.
func (a *app) checkSettings(s *settings) error {
	s.config.Threads = a.threads
	if err := s.loadStart(); err != nil {
		return err
	}
	if s.validationFile != "" && s.config.Validation != nil {
		return usageErrorf("give --validation or --validation-file, not both")
	}
	return s.config.Check()
}

// readForTraining checks the settings, reads the tables, and completes s.config.
func (a *app) readForTraining(ctx context.Context, s *settings, names []string) (*table.Table, error) {
	if err := a.checkSettings(s); err != nil {
		return nil, err
	}
	t, err := a.readTable(ctx, *s.data, names...)
	if err != nil {
		return nil, err
	}
	if err := s.requireTarget(t); err != nil {
		return nil, err
	}
	return t, a.readValidation(ctx, s)
}

func (s *settings) requireTarget(t *table.Table) error {
	if s.config.Targets == nil && t.Target() == "" && s.from == "" {
		return usageErrorf("name the column to predict with --target; there are %s", console.List(columnNames(t), 20))
	}
	return nil
}

func (a *app) readValidation(ctx context.Context, s *settings) (err error) {
	if s.validationFile == "" {
		return nil
	}
	options := *s.data
	options.Keep = nil
	if s.config.ValidationTable, err = a.readTable(ctx, options, s.validationFile); err != nil {
		return fmt.Errorf("--validation-file: %w", err)
	}
	return nil
}

func columnNames(t *table.Table) (names []string) {
	for _, c := range t.Columns() {
		names = append(names, c.Name())
	}
	return names
}
