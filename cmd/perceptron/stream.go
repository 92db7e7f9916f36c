package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/scratch"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// A trainer trains on rows that are in memory or in a stream.
type trainer func(context.Context, perceptron.Config) (*perceptron.Model, error)

// validationShare is how many times the budget must hold the text of a validation file.
const validationShare = 16

// prepareTraining reads the table into memory, unless it is to be streamed. Call done when training is over.
func (a *app) prepareTraining(ctx context.Context, s *settings, names []string) (_ trainer, done func(), err error) {
	done = func() {}
	if err := a.checkSettings(s); err != nil {
		return nil, done, err
	}
	c := &s.config
	streaming := c.Memory > 0 || c.Cluster != nil && c.Distribute != "members"
	if err := c.CheckStream(); err != nil && streaming {
		return nil, done, err
	} else if streaming || err == nil && s.validationFile != "-" {
		holdMemory(c.Memory)
		if names, done, err = a.rereadable(ctx, s, names); err == nil {
			streaming, err = a.streams(ctx, s, names, streaming)
		}
		if err != nil {
			return nil, done, err
		}
	}
	if held := textBytes([]string{s.validationFile}); c.Memory > 0 && held > c.Memory/validationShare {
		return nil, done, usageErrorf("--validation-file stays in memory, and %s is too large for a budget of %s; give a smaller one, or --memory %s",
			s.validationFile, inMebibytes(float64(c.Memory)), inMebibytes(float64(held*validationShare)))
	}
	if streaming {
		open := func() (*table.Reader, error) { return a.openTable(ctx, *s.data, names...) }
		return func(ctx context.Context, c perceptron.Config) (*perceptron.Model, error) {
			if a.log.Width() == 0 && inFamily(modelName(c)) {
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

// rereadable copies standard input, or a lone named pipe in its place, to a temporary file, unless it is short.
func (a *app) rereadable(ctx context.Context, s *settings, names []string) (_ []string, done func(), err error) {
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
	short := int64(mebibyte)
	if s.config.Memory == 0 && !inFamily(modelName(s.config)) {
		short = availableMemory() / mostGrowth
	}
	start, err := interruptible(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(source, short)) })
	if size := int64(len(start)); err != nil || size < short {
		s.data.Stdin = io.NewSectionReader(bytes.NewReader(start), 0, size)
		return names, done, err
	}
	file, err := scratch.New()
	if err != nil {
		return nil, done, err
	}
	size, err := interruptible(ctx, func() (int64, error) {
		size, err := io.Copy(file, io.MultiReader(bytes.NewReader(start), source))
		return size, cmp.Or(err, file.Flush())
	})
	s.data.Stdin = io.NewSectionReader(file, 0, size)
	return names, file.Close, err
}

// smallChunks is how much of a table, about 4 MB of text, the perceptron family does not stream of its own accord.
const smallChunks = 2

// streams looks at the start of the table, and decides whether to stream it if that is not settled. One that would
// not fit is streamed, within a budget that the model stores. The family also streams a long table with sparse
// features or text. Other tables stay in memory, where their categories come from all rows and not from a sample.
func (a *app) streams(ctx context.Context, s *settings, names []string, settled bool) (bool, error) {
	if at := slices.IndexFunc(names, isPipe); at >= 0 && settled {
		return false, usageErrorf("%s is a pipe, and of several files each must be read twice; join them with cat", names[at])
	} else if at >= 0 {
		return false, nil
	}
	family, available, text := inFamily(modelName(s.config)), availableMemory(), textBytes(names)
	if copied, ok := s.data.Stdin.(*io.SectionReader); ok {
		text += copied.Size()
	}
	if !settled && !family && text < available/mostGrowth {
		return false, nil
	}
	reader, err := a.openTable(ctx, *s.data, names...)
	if err != nil {
		return false, err
	}
	defer reader.Close()
	first, err := reader.Next()
	if err != nil {
		return settled, nil // the reading that follows reports the fault, with all the rows to go by
	}
	need := float64(text) * growth(first)
	switch {
	case settled || family && isLongAndSparse(reader, first):
	case need > float64(available)*0.8:
		if s.config.Memory = automaticBudget(available); family {
			s.config.Memory = max(s.config.Memory, train.LeastFamilyMemory)
		}
		holdMemory(s.config.Memory)
		a.note(fmt.Sprintf("the table would take about %s of the %s of memory here, so it is streamed, as with --memory %s",
			inMebibytes(need), inMebibytes(float64(available)), inMebibytes(float64(s.config.Memory))))
	default:
		return false, nil
	}
	a.log.Sayf("Streaming %s (%s).", dataName(names), first.Dialect())
	return true, s.requireTarget(first)
}

func isLongAndSparse(reader *table.Reader, first *table.Table) bool {
	long := slices.ContainsFunc(first.Columns(), isSparse)
	for i := 0; i < smallChunks && long; i++ {
		_, err := reader.Next()
		long = err == nil
	}
	return long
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
