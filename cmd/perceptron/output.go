package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/perceptron/perceptron/internal/atomicfile"
)

// checkOutput refuses, before any work is done, a path that is one of the inputs or cannot be written.
func checkOutput(path string, inputs ...string) error {
	if path == "" {
		return usageErrorf("the name of the file to write is empty")
	}
	if path == "-" {
		return nil
	}
	old, err := os.Stat(path)
	if err == nil && old.IsDir() {
		return usageErrorf("%s is a folder; give the name of a file to write", path)
	}
	if err == nil && !old.Mode().IsRegular() {
		return nil
	}
	if err == nil && isAmong(old, inputs) {
		return usageErrorf("%s is an input, and would be overwritten; give another name to write to", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".perceptron-*.tmp")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// isAmong looks through links, patterns, folders and a redirected standard input.
func isAmong(file fs.FileInfo, inputs []string) bool {
	for _, input := range inputs {
		if input == "" {
			continue
		}
		if stdin, err := os.Stdin.Stat(); input == "-" && err == nil && os.SameFile(file, stdin) {
			return true
		}
		matches, _ := filepath.Glob(input) // a name need not be a valid pattern
		inFolder, _ := filepath.Glob(filepath.Join(input, "*"))
		for _, name := range slices.Concat([]string{input}, matches, inFolder) {
			if other, err := os.Stat(name); err == nil && os.SameFile(file, other) {
				return true
			}
		}
	}
	return false
}

// writeFile replaces the file at path only if write succeeds and nobody interrupts it. "-" is standard output.
func (a *app) writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(a.out.Data())
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if err := write(w); err != nil {
			return err
		}
		return ctx.Err()
	})
}
