package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/console"
)

func (a *app) trainCommand() *cobra.Command {
	var s settings
	var output string
	cmd := &cobra.Command{
		Use:   "train DATA... --target COLUMN",
		Short: "Train a model to predict a column of a table",
		Long: `Train a model to predict a column of a table from the others.

DATA is a file as it was exported, several files or a folder of them, or - for
standard input. The columns' types and the task are worked out, and shown.`,
		Example: `  perceptron train churn.csv --target churned
  perceptron train houses.xlsx --target price --test 0.2 -o houses.safetensors
  perceptron train fraud.parquet --target fraud --metric f1 --group customer
  perceptron train sales.csv --target units --time date --time-limit 30s
  perceptron train and.csv --target y --model perceptron --trace
  perceptron train clicks.libsvm --model averaged`,
		Args: arguments("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.train(cmd.Context(), &s, args, output) },
	}
	s.addMainFlags(cmd)
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		addModelOutput(f, &output)
		f.Var(duration(&s.config.TimeLimit), "time-limit", "train the best model that fits this `TIME`, such as 30s")
	})
	s.addOtherFlags(cmd)
	s.addHoldOutFlags(cmd)
	s.addTrainOnlyFlags(cmd)
	s.addMemoryFlag(cmd)
	s.addCheckpointFlags(cmd)
	s.addDistributeFlag(cmd)
	return cmd
}

func addModelOutput(f *pflag.FlagSet, path *string) {
	f.StringVarP(path, "output", "o", "model.safetensors", "write the model to `FILE`")
}

func checkModelOutput(path string, inputs []string) error {
	if path == "-" {
		return usageErrorf("a model cannot go to standard output; give -o the name of a file")
	}
	return checkOutput(path, inputs...)
}

func (a *app) checkFilesToWrite(s *settings, names []string, output string) error {
	if err := checkModelOutput(output, s.inputs(names)); err != nil {
		return err
	}
	return a.checkCheckpoint(s, names, output)
}

func (a *app) train(ctx context.Context, s *settings, names []string, output string) error {
	var train trainer
	err := a.joinCluster(s, names)
	if err == nil && a.leads() {
		err = a.checkFilesToWrite(s, names, output)
	}
	if err == nil {
		var done func()
		train, done, err = a.prepareTraining(ctx, s, names)
		defer done()
	}
	if err := cluster.New(s.config.Cluster).Finish(err); err != nil {
		return err
	}
	start := time.Now()
	watcher := a.watch(&s.config, "Training")
	model, err := train(ctx, s.config)
	if watcher.stop(); !a.leads() {
		return err
	}
	if !a.json {
		a.showTrace(s.steps, modelName(s.config))
	}
	if err != nil {
		return withCheckpoint(keepInterrupted(model, output, err), s.config.Checkpoint)
	}
	elapsed := time.Since(start)
	if err := model.SaveFile(output); err != nil {
		return err
	}
	training := model.Training()
	watcher.noteRest(training.Notes)
	a.warnIfUseless(training)
	result := newTrainingJSON(model, output)
	result.Trace = s.steps
	return a.result(result, func() {
		a.showTraining(training, elapsed)
		for _, target := range model.Targets() {
			a.showThreshold(target)
		}
		if s.config.TimeLimit > 0 {
			a.out.Sayf("In place of the time limit, --members %d --epochs %d trains this model again.",
				training.Settings.Members, training.Settings.Epochs)
		}
		a.out.Printf("Saved %s\n", console.Bold(output))
	})
}

// keepInterrupted saves an unfinished model under a name of its own, so that it never replaces a finished one.
func keepInterrupted(model *perceptron.Model, output string, err error) error {
	if model == nil {
		return err
	}
	extension := filepath.Ext(output)
	path := strings.TrimSuffix(output, extension) + ".interrupted" + extension
	if err := model.SaveFile(path); err != nil {
		return interruption(fmt.Sprintf("nothing was saved: %v", err))
	}
	return interruption(fmt.Sprintf("saved the best model of %s as %s; %s was not touched",
		console.Counted(model.Training().Epochs, "epoch"), path, output))
}
