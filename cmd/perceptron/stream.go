package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

// A trainer trains on rows that are in memory or in a stream.
type trainer func(context.Context, perceptron.Config) (*perceptron.Model, error)

// prepareTraining reads the table into memory, unless the perceptron family can stream it. Call done when training is over.
func (a *app) prepareTraining(ctx context.Context, s *settings, names []string) (train trainer, done func(), err error) {
	done = func() {}
	if err := a.checkSettings(s); err != nil {
		return nil, done, err
	}
	c, large := &s.config, false
	if inFamily(modelName(*c)) && c.Group+c.Time == "" && c.Test == 0 && c.Trace == nil && s.validationFile != "-" {
		if names, done, err = a.rereadable(ctx, s.data, names); err == nil && !slices.ContainsFunc(names, isPipe) {
			large, err = a.worthStreaming(ctx, s, names)
		}
		if err != nil {
			return nil, done, err
		}
	}
	if large {
		open := func() (*table.Reader, error) { return a.openTable(ctx, *s.data, names...) }
		return func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
			if a.log.Width() == 0 {
				c.Progress = a.logOnlineError()
			}
			return perceptron.TrainStream(ctx, open, c)
		}, done, a.readValidation(ctx, s)
	}
	t, err := a.readForTraining(ctx, s, names)
	return func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
		return perceptron.Train(ctx, t, c)
	}, done, err
}

func isPipe(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// rereadable copies standard input, or a lone named pipe in its place, to a temporary file.
func (a *app) rereadable(ctx context.Context, options *open.Options, names []string) (_ []string, done func(), err error) {
	var source io.Reader
	switch done = func() {}; {
	case slices.Contains(names, "-"):
		source = a.stdin(ctx)
	case len(names) == 1 && isPipe(names[0]):
		pipe, err := os.Open(names[0])
		if err != nil {
			return nil, done, err
		}
		defer pipe.Close()
		source, names = pipe, []string{"-"}
	default:
		return names, done, nil
	}
	file, err := os.CreateTemp("", "perceptron-input-")
	if err != nil {
		return nil, done, fmt.Errorf("cannot keep the input in a temporary file (TMPDIR chooses its folder): %w", err)
	}
	_ = os.Remove(file.Name()) // where the system allows it, even a kill then leaves nothing behind
	size, err := interruptible(ctx, func() (int64, error) { return io.Copy(file, source) })
	options.Stdin = io.NewSectionReader(file, 0, size)
	return names, func() { _ = errors.Join(file.Close(), os.Remove(file.Name())) }, err
}

// smallChunks is how much of a table, about 4 MB of text, is not worth streaming.
const smallChunks = 2

// worthStreaming looks at the start of the table: it must be long, and have sparse features or text. In memory,
// other tables get their categories from all rows and not from a sample.
func (a *app) worthStreaming(ctx context.Context, s *settings, names []string) (bool, error) {
	reader, err := a.openTable(ctx, *s.data, names...)
	if err != nil {
		return false, err
	}
	defer reader.Close()
	var chunk *table.Table
	for range smallChunks + 1 {
		// The reading that follows reports any fault, with all the rows to go by.
		if chunk, err = reader.Next(); err != nil || !slices.ContainsFunc(chunk.Columns(), isSparse) {
			return false, nil
		}
	}
	a.log.Sayf("Streaming %s (%s).", dataName(names), chunk.Dialect())
	return true, s.requireTarget(chunk)
}

func isSparse(c *table.Column) bool { return c.Type() == table.Sparse || c.Type() == table.Text }

// logOnlineError stands in for the bar where there is no terminal, with a line for each tenth of the work.
func (a *app) logOnlineError() func(perceptron.Progress) {
	tenths := 0
	return func(p perceptron.Progress) {
		if int(10*p.Done) > tenths {
			tenths = int(10 * p.Done)
			a.log.Printf("%6s done, test-then-train error %s in this epoch\n", console.Percent(p.Done), console.Percent(p.TrainingLoss))
		}
	}
}
