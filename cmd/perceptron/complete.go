package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perceptron/perceptron/table/open"
)

// completeWith offers values for a flag in the shell.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	mustComplete(cmd, flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// completeWithColumns offers, for each flag, the columns of the file that is the argument at that position.
func completeWithColumns(cmd *cobra.Command, position int, flags ...string) {
	complete := func(_ *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		if position < len(args) {
			earlier := typed[:strings.LastIndexByte(typed, ',')+1]
			for _, name := range peekColumns(args[position]) {
				names = append(names, earlier+name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	for _, flag := range flags {
		mustComplete(cmd, flag, complete)
	}
}

func peekColumns(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	reader, err := open.Stream(open.Options{}, path)
	if err != nil {
		return nil
	}
	defer reader.Close()
	chunk, err := reader.Next()
	if err != nil {
		return nil
	}
	return columnNames(chunk)
}

func mustComplete(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err)
	}
}
