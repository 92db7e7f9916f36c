package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const scaleFlags = "Long and large jobs"

func (s *settings) addCheckpointFlags(cmd *cobra.Command) {
	c := &s.config
	addFlags(cmd, scaleFlags, func(f *pflag.FlagSet) {
		f.StringVar(&c.Checkpoint, "checkpoint", "", "keep the state of training in `FILE`, also on Ctrl-C or SIGTERM")
		f.Var(duration(&c.CheckpointEvery), "checkpoint-every", "save it after each `TIME` of training (default: 30s)")
		f.BoolVar(&c.Resume, "resume", false, "go on from the checkpoint, if there is one, to the same model")
	})
}

// checkCheckpoint refuses a place that cannot work before any row is read, and says what becomes of an earlier file.
func (a *app) checkCheckpoint(s *settings, names []string, output string) error {
	path := s.config.Checkpoint
	if path == "" {
		return nil
	}
	own, err := filepath.Abs(path)
	model, modelErr := filepath.Abs(output)
	if err := errors.Join(err, modelErr); err != nil {
		return err
	}
	if path == "-" || own == model {
		return usageErrorf("give --checkpoint a file of its own, not %s", path)
	}
	if err := checkOutput(path, append(s.inputs(names), s.from)...); err != nil {
		return err
	}
	switch _, err := os.Stat(path); {
	case err == nil && s.config.Resume:
		a.log.Sayf("Resuming from %s.", path)
	case err == nil:
		a.warn(fmt.Sprintf("%s exists, and training starts afresh; --resume would go on from it", path))
	case s.config.Resume:
		a.note(fmt.Sprintf("there is no checkpoint %s yet, so training starts afresh", path))
	}
	return nil
}

// withCheckpoint adds to an interruption how to go on.
func withCheckpoint(err error, path string) error {
	if _, missing := os.Stat(path); missing != nil || !errors.Is(err, context.Canceled) {
		return err
	}
	advice := fmt.Sprintf("the same command with --resume goes on from %s", path)
	if kept, ok := errors.AsType[interruption](err); ok {
		return interruption(string(kept) + "; " + advice)
	}
	return interruption(advice)
}
