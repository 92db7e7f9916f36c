package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
)

type tuneFlags struct {
	settings
	output string
	trials int
}

func (a *app) tuneCommand() *cobra.Command {
	var flags tuneFlags
	cmd := &cobra.Command{
		Use:   "tune DATA... --target COLUMN",
		Short: "Search for better settings, and train a model with them",
		Long: `Search for better settings, train a model with the best, and print its flags.

The search starts from the preset and drops poor trials early. It varies the
layers, activation, learning rate, dropout, weight decay, batch size and epochs,
apart from those that you give.`,
		Example: `  perceptron tune churn.csv --target churned
  perceptron tune churn.csv --target churned --time-limit 10m --test 0.2
  perceptron tune churn.csv --target churned --hidden 64,64 --trials 20`,
		Args: arguments("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.tune(cmd.Context(), &flags, args) },
	}
	flags.config.TimeLimit = time.Minute
	flags.addMainFlags(cmd)
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		addModelOutput(f, &flags.output)
		f.Var(duration(&flags.config.TimeLimit), "time-limit", "the `TIME` for the search and the last training (default: 1m)")
		f.Var(positiveInt(&flags.trials), "trials", "stop after `N` trials, so that a seed gives the same model on any clock")
	})
	flags.addOtherFlags(cmd)
	flags.addHoldOutFlags(cmd)
	return cmd
}

type tuningJSON struct {
	trainingJSON
	Flags  string             `json:"flags"`
	Metric string             `json:"metric"`
	Trials []perceptron.Trial `json:"trials"`
}

func (a *app) tune(ctx context.Context, flags *tuneFlags, names []string) error {
	if err := checkModelOutput(flags.output, flags.inputs(names)); err != nil {
		return err
	}
	t, err := a.readForTraining(ctx, &flags.settings, names)
	if err != nil {
		return err
	}
	start := time.Now()
	tuning, err := a.search(ctx, t, flags)
	if err != nil {
		return keepInterruptedSearch(tuning, flags, err)
	}
	if err := tuning.Model.SaveFile(flags.output); err != nil {
		return err
	}
	winning := strings.Join(commandline.Flags(tuning.Best), " ")
	result := tuningJSON{newTrainingJSON(tuning.Model, flags.output), winning, tuning.Metric, tuning.Trials}
	return a.result(result, func() {
		a.showTrials(tuning, flags.config, time.Since(start))
		a.out.Sayf("Trained %s: %s.", describeModel(result.Training), describeStop(result.Training))
		a.showHeldOut(result.Training)
		a.out.Printf("\nSaved %s\nThe winning flags: %s\n", console.Bold(flags.output), winning)
	})
}

func keepInterruptedSearch(tuning *perceptron.Tuning, flags *tuneFlags, err error) error {
	if tuning == nil || len(tuning.Trials) == 0 && tuning.Model == nil {
		return err
	}
	kept := keepInterrupted(tuning.Model, flags.output, nothingSaved)
	return interruption(fmt.Sprintf("%v; the best of %s had the flags %s", kept,
		console.Counted(len(tuning.Trials), "trial"), strings.Join(commandline.Flags(tuning.Best), " ")))
}

// search shows one bar for the trials, and then the last training as train does.
func (a *app) search(ctx context.Context, t *table.Table, flags *tuneFlags) (*perceptron.Tuning, error) {
	config, start := flags.config, time.Now()
	a.log.Sayf("Searching for at most %s.", config.TimeLimit)
	watcher, bar := a.watch(&config, "Training"), a.log.Bar("Searching")
	watcher.bar = bar

	// A trial may be long, so the clock moves the bar.
	var finished atomic.Int64
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			trials, done := int(finished.Load()), float64(time.Since(start))/float64(flags.config.TimeLimit)
			if flags.trials > 0 {
				done = max(done, float64(trials)/float64(flags.trials))
			}
			bar.Set(min(done, 1), fmt.Sprint("trial ", trials+1))
		}
	}()
	options := perceptron.TuneOptions{Trials: flags.trials, Report: func(perceptron.Trial) { finished.Add(1) }}
	tuning, err := perceptron.Tune(ctx, t, config, options)
	watcher.stop()
	if err == nil {
		watcher.noteRest(tuning.Model.Training().Notes)
	}
	return tuning, err
}

// showTrials lists the trials that ran to their end.
func (a *app) showTrials(tuning *perceptron.Tuning, given perceptron.Config, elapsed time.Duration) {
	if len(tuning.Trials) == 0 {
		a.warn("no trial finished in time, so the settings are those you started with; give a longer --time-limit")
		return
	}
	list := console.Table{Header: []string{"trial", tuning.Metric, "", "changes"}, Align: "rr"}
	for _, trial := range tuning.Trials {
		if !trial.Dropped {
			mark := ""
			if trial.Number == tuning.Winner {
				mark = "won"
			}
			list.Add(strconv.Itoa(trial.Number), console.Metric(tuning.Metric, trial.Score), mark, changes(given, trial.Config))
		}
	}
	a.out.Sayf("Ran %s in %s, and dropped %s early.", console.Counted(len(tuning.Trials), "trial"),
		console.Duration(elapsed), console.Count(len(tuning.Trials)-len(list.Rows)))
	a.out.Printf("\n")
	a.out.Table(list)
	a.out.Printf("\n")
}

// changes returns the flags that lead from one configuration to another.
func changes(from, to perceptron.Config) string {
	given := commandline.Flags(from)
	added := slices.DeleteFunc(commandline.Flags(to), func(flag string) bool { return slices.Contains(given, flag) })
	return cmp.Or(strings.Join(added, " "), "no change")
}
