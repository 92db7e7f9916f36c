package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// arguments requires one argument for each name. If the last name ends in "...", more may follow.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		open := len(names) > 0 && strings.HasSuffix(names[len(names)-1], "...")
		switch {
		case len(args) < len(names):
			missing := strings.TrimSuffix(strings.Join(names[len(args):], " and "), "...")
			return fmt.Errorf("missing %s, as in: %s", missing, strings.TrimSuffix(cmd.UseLine(), " [flags]"))
		case len(args) > len(names) && !open:
			return fmt.Errorf("unexpected argument %q", args[len(names)])
		}
		return nil
	}
}

// valueKinds says what the flags of each type take.
var valueKinds = map[string]string{
	"int":      "a whole number",
	"int64":    "a whole number",
	"uint64":   "a whole number from 0",
	"intSlice": "whole numbers, such as 256,128",
	"float64":  "a number, such as 0.2",
	"duration": "a duration, such as 30s or 5m",
	"bool":     "no value",
}

// explainFlagError replaces the messages of Go's parsers, and suggests a flag in place of an unknown one.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		if kind, ok := valueKinds[flag.Value.Type()]; ok {
			return fmt.Errorf("--%s takes %s, not %q", flag.Name, kind, invalid.GetValue())
		}
		return fmt.Errorf("--%s: %w", flag.Name, invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		if near := nearFlags(cmd, unknown.GetSpecifiedName()); near != nil {
			return fmt.Errorf("%w; did you mean --%s?", err, strings.Join(near, " or --"))
		}
	}
	return err
}

// nearFlags borrows cobra's suggestions for commands.
func nearFlags(cmd *cobra.Command, typed string) []string {
	flags := &cobra.Command{SuggestionsMinimumDistance: min(2, len(typed)/3)}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flags.AddCommand(&cobra.Command{Use: flag.Name, Run: func(*cobra.Command, []string) {}})
	})
	return flags.SuggestionsFor(typed)
}
