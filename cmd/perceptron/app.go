package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/perceptron/perceptron/internal/console"
)

// An app holds what every command shares: the streams and the global flags.
type app struct {
	out    *console.Printer // results
	log    *console.Printer // progress and notes, which --quiet discards
	errors *console.Printer

	json    bool
	quiet   bool
	threads int
	world   world // nil unless this process is a rank of a training
}

func newApp(stdout, stderr io.Writer) *app {
	return &app{out: console.New(stdout), log: console.New(stderr), errors: console.New(stderr)}
}

// run carries out a command line and returns the exit status.
func (a *app) run(ctx context.Context, args []string) int {
	defer a.leaveCluster()
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil && a.out.Err() != nil {
		err = failure{a.out.Err()}
	}
	if err != nil && ctx.Err() != nil {
		err = errors.Join(err, ctx.Err()) // whatever failed, it failed because it was stopped
	}
	return a.exitStatus(cmd, err)
}

// result prints value as JSON with --json, and otherwise calls show.
func (a *app) result(value any, show func()) error {
	if !a.json {
		show()
		return nil
	}
	encoder := json.NewEncoder(a.out.Data())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (a *app) note(notes ...string) {
	for _, note := range notes {
		a.log.Labelled(console.Faint("note:"), note)
	}
}

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.log.Labelled(console.Yellow("warning:"), warning)
	}
}

// interruptible stops waiting for work once ctx ends. It is for work that leaves nothing behind, such as reading.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		if ctx.Err() == nil { // Ctrl-C also ends the program that feeds us, which looks like the end of the file
			return o.value, o.err
		}
	case <-ctx.Done():
	}
	var none T
	return none, ctx.Err()
}
