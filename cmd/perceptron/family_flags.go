package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron"
)

// familySettings are the flags of the perceptron family and the textbook network that are not plain fields of a Config.
type familySettings struct {
	from, init string
	trace      bool
	steps      []perceptron.Step
}

const textbookFlags = "The preset textbook (which also takes --init)"

func (s *settings) addFamilyFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVar(&c.Model, "model", "", "mlp (the default), or the `NAME` of one of the perceptron family")
	})
	addFlags(cmd, "The perceptron family (perceptron, averaged, pocket, passive-aggressive, kernel, mark1)", func(f *pflag.FlagSet) {
		f.Float64Var(&c.Tolerance, "tolerance", 0, "stop once at most this `SHARE` of the training rows is wrong (default: 0)")
		f.Float64Var(&c.Margin, "margin", 0, "also update on a right answer that leads by less than `M`")
		f.Var(classWeights(&c.ClassWeights), "class-weights", "multiply a class's steps, as `LABEL=W`; repeatable")
		f.StringVar(&c.Kernel, "kernel", "", "the kernel's `NAME`: rbf or polynomial")
		f.Var(positiveInt(&c.Degree), "degree", "the polynomial's degree `N` (default: 3)")
		f.Var(positiveFloat(&c.Gamma), "gamma", "`G` in exp(-G |x-y|^2) or (G x.y + 1)^N")
		f.Var(positiveInt(&c.Budget), "budget", "keep at most `N` support vectors (default: 1000)")
		f.StringVar(&s.init, "init", "", "starting weights: a `FILE` like "+`{"weights": [3, -1], "bias": 2}`)
	})
	addFlags(cmd, textbookFlags, func(f *pflag.FlagSet) {
		f.Float64Var(&c.RateDecay, "rate-decay", 0, "after k epochs, divide the learning rate by 1 + k `D`")
		f.Float64Var(&c.MomentumDecay, "momentum-decay", 0, "after k epochs, divide the momentum by 1 + k `D`")
		f.Float64Var(&c.MinChange, "min-change", 0, "stop once an epoch changes the mean error by less than `E`")
		f.Float64Var(&c.MinGradient, "min-gradient", 0, "stop once the norm of the mean error's gradient is below `G`")
	})
	completeWith(cmd, "model", "mlp", "perceptron", "averaged", "pocket", "passive-aggressive", "kernel", "mark1")
	completeWith(cmd, "kernel", "rbf", "polynomial")
}

// addTrainOnlyFlags is for the command that makes one model from one set of settings.
func (s *settings) addTrainOnlyFlags(cmd *cobra.Command) {
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVar(&s.from, "from", "", "go on training this `MODEL` on the new rows")
	})
	addFlags(cmd, textbookFlags, func(f *pflag.FlagSet) {
		f.BoolVar(&s.trace, "trace", false, "print the first steps in full; also for --model perceptron")
		f.Var(positiveInt(&s.config.TraceSteps), "trace-steps", "trace `N` steps (default: 4)")
	})
}

// classWeights also takes several pairs at once, as in a=1,b=2, where the labels allow it.
func classWeights(p *map[string]float64) pflag.Value {
	return parsedFlag{"LABEL=WEIGHT, such as fraud=10", func(text string) bool {
		if *p == nil {
			*p = map[string]float64{}
		}
		pair := ""
		for part := range strings.SplitSeq(text, ",") {
			pair += part
			at := strings.LastIndexByte(pair, '=')
			if weight, err := strconv.ParseFloat(strings.TrimSpace(pair[at+1:]), 64); at > 0 && err == nil {
				(*p)[strings.TrimSpace(pair[:at])], pair = weight, ""
			} else {
				pair += ","
			}
		}
		return pair == ""
	}}
}

// loadStart reads the files that training starts from into s.config.
func (s *settings) loadStart() (err error) {
	if s.trace || s.config.TraceSteps > 0 {
		s.config.Trace = func(step perceptron.Step) { s.steps = append(s.steps, step) }
	}
	if s.from != "" && s.config.From == nil {
		if s.config.From, err = perceptron.LoadFile(s.from); err != nil {
			return fmt.Errorf("--from: %w", err)
		}
	}
	if s.init != "" && s.config.Init == nil {
		if s.config.Init, err = readInit(s.init); err != nil {
			return fmt.Errorf("--init: %w", err)
		}
	}
	return nil
}

// modelName is that of --model, or else of the model to go on from.
func modelName(c perceptron.Config) string {
	if c.From != nil {
		return cmp.Or(c.Model, c.From.Training().Settings.Model)
	}
	return c.Model
}

func inFamily(model string) bool { return model != "" && model != "mlp" }
