package main

import (
	"github.com/spf13/cobra"
)

func (a *app) inspectCommand() *cobra.Command {
	var flags inspectDataFlags
	var graph graphFlags
	cmd := &cobra.Command{
		Use:   "inspect DATA...|MODEL",
		Short: "Show how a table is read, or what a model holds",
		Long: `Show how a table is read, or what a model holds.

For a table: each column's type, missing and distinct values, range and histogram,
and which columns training would leave out. For a model: the columns that it needs,
its scores, and the flags that train it again.`,
		Example: `  perceptron inspect churn.csv
  perceptron inspect churn.csv --target churned --type zip=category
  perceptron inspect model.safetensors --json
  perceptron inspect model.safetensors --graph -o network.svg`,
		Args: arguments("DATA or MODEL..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			if graph != (graphFlags{}) {
				return a.drawModel(cmd.Context(), graph, args)
			}
			if !isModel(args[0]) {
				return a.inspectData(cmd.Context(), &flags, args)
			}
			if len(args) > 1 {
				return usageErrorf("unexpected argument %q: inspect takes one model, or the files of one table", args[1])
			}
			return a.inspectModel(args[0])
		},
	}
	graph.add(cmd)
	flags.add(cmd)
	return cmd
}
