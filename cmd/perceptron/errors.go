package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
)

// The exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitWrongCall   = 2
	exitInterrupted = 130
)

// A usageError is a fault in the command line itself, whatever the files hold.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A failure came from a running command. Every other error is cobra's refusal of the command line.
type failure struct{ error }

func (e failure) Unwrap() error { return e.error }

// An interruption says what a command kept when it was stopped.
type interruption string

const nothingSaved interruption = "nothing was saved"

func (i interruption) Error() string { return string(i) }
func (interruption) Unwrap() error   { return context.Canceled }

func markFailures(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := run(cmd, args); err != nil {
				return failure{err}
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
}

// exitStatus prints err, if there is one.
func (a *app) exitStatus(cmd *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		kept, ok := errors.AsType[interruption](err)
		if !ok {
			kept = nothingSaved
		}
		if a.errors.Width() > 0 {
			a.errors.Printf("\r") // over the ^C
		}
		a.errors.Labelled(console.Yellow("interrupted:"), string(kept))
		return exitInterrupted
	}
	err = inFlags(err)
	first, rest, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	a.errors.Labelled(console.Red("error:"), first)
	for line := range strings.Lines(rest) {
		if line = strings.TrimSpace(line); line != "" {
			a.errors.Printf("  %s\n", line)
		}
	}
	_, ran := errors.AsType[failure](err)
	if _, wrongCall := errors.AsType[usageError](err); ran && !wrongCall {
		return exitFailed
	}
	a.errors.Printf("Run \"%s --help\" for usage and examples.\n", cmd.CommandPath())
	return exitWrongCall
}

// inFlags turns the library's complaint about a setting into one about its flag.
func inFlags(err error) error {
	if setting, ok := errors.AsType[*perceptron.ConfigError](err); ok {
		return usageErrorf("--%s: %s", commandline.FlagName(setting.Field), setting.Problem)
	}
	return err
}
