package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/onnx"
)

type exportFlags struct {
	options onnx.Options
	output  string
}

func (a *app) exportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export MODEL",
		Short: "Write a model as ONNX, with its preprocessing inside",
		Long: `Write a model as one ONNX file, with its encoder, ensemble, calibration and labels.

It has an input of shape [N, 1] for each column: a string for a category (empty is
missing), and a double for a number or a date in Unix seconds (NaN is missing). Its
outputs are prediction and, for classes, probabilities. Free text and LIBSVM
features cannot be exported.`,
		Example: `  perceptron export churn.safetensors -o churn.onnx
  perceptron export houses.safetensors --interval 0.9`,
		Args: arguments("MODEL"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("output") {
				flags.output = strings.TrimSuffix(args[0], filepath.Ext(args[0])) + ".onnx"
			}
			return a.export(cmd.Context(), &flags, args[0])
		},
	}
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVarP(&flags.output, "output", "o", "", "write to `FILE` (default: the model's name, ending in .onnx)")
		f.Var(level(&flags.options.Interval), "interval", "add the outputs lower and upper, for this `SHARE` of rows, such as 0.9")
	})
	return cmd
}

func (a *app) export(ctx context.Context, flags *exportFlags, path string) error {
	model, err := loadModel(path)
	if err != nil {
		return err
	}
	if err := checkOutput(flags.output, path); err != nil {
		return err
	}
	if err := a.writeFile(ctx, flags.output, func(w io.Writer) error { return onnx.Export(w, model, flags.options) }); err != nil {
		return err
	}
	return a.wrote("the ONNX model", flags.output)
}
