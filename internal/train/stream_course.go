package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
)

// spooledRows is the course of a stream: its rows but for those that are unusable or held out.
type spooledRows struct {
	spool   *spool
	encoder *encode.Encoder
	count   int
	classes []int   // by label; negative for one that the head lacks
	places  []int32 // by spooled index; nil if these are the features already
	held    []int64 // in order
}

func (s *stream) course(ctx context.Context, job *Job, flip bool) (course, error) {
	if s.start != nil {
		s.start(job)
	}
	c := &spooledRows{spool: s.spool, encoder: job.Encoder}
	if s.keys != nil {
		c.places = s.keys.places(job.Encoder.SparsePlace)
	} else if err := s.encodeAll(ctx, job); err != nil {
		return nil, err
	}
	for _, label := range s.labels {
		class := job.Heads[0].Find(label)
		if class >= 0 {
			class = flipped(class, flip)
		}
		c.classes = append(c.classes, class)
	}
	if job.Held == job.Data {
		for _, row := range job.Splits[0].Held {
			c.held = append(c.held, s.sample.rows[row].number)
		}
	}
	c.count = job.Data.Usable() - len(c.held)
	return c, s.spool.finish()
}

// encodeAll makes the second reading.
func (s *stream) encodeAll(ctx context.Context, job *Job) error {
	var notes encode.Notes
	left := s.rows
	_, err := s.eachChunk(ctx, func(chunk *table.Table) error {
		labels, weights, err := s.readAnswers(chunk)
		if err != nil {
			return err
		}
		left -= int64(chunk.Rows())
		rows, err := encodeLinear(job.Encoder, chunk, upTo(chunk.Rows()), &notes)
		for i := 0; err == nil && i < len(labels); i++ {
			err = s.spool.add(rows.list[i].X, labels[i], weights[i])
		}
		return err
	})
	if err == nil && left != 0 {
		return errors.New("the table changed between its two readings")
	}
	job.noteSurprises(&notes)
	return err
}

func (c *spooledRows) rows() int { return c.count }

// blocksPerReport is about a tenth of a second's work.
const blocksPerReport = 1024

func (c *spooledRows) fit(ctx context.Context, learner *linear.Learner, options linear.FitOptions, report func()) (linear.Result, error) {
	blocks, random := slices.Clone(c.spool.blocks), rand.New(rand.NewPCG(options.Seed, uint64(learner.Counts().Epochs)))
	result, err := learner.FitStream(ctx, func(yield func(linear.Row, error) bool) {
		if options.Shuffle {
			random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		}
		for i := 0; i < len(blocks) && c.yieldBlock(blocks[i], yield); i++ {
			if (i+1)%blocksPerReport == 0 {
				report()
			}
		}
	}, options)
	return result, explainInput(err, c.encoder, func(row int) string { return fmt.Sprintf("row %d of an epoch", row+1) })
}

// yieldBlock reports whether more rows are wanted.
func (c *spooledRows) yieldBlock(e extent, yield func(linear.Row, error) bool) bool {
	b, err := c.spool.read(e)
	if err != nil {
		yield(linear.Row{}, err)
		return false
	}
	if c.places != nil {
		for i, number := range b.indices {
			b.indices[i] = c.places[number]
		}
	}
	next, _ := slices.BinarySearch(c.held, e.firstRow)
	for i, label := range b.labels {
		if next < len(c.held) && c.held[next] == e.firstRow+int64(i) {
			next++
		} else if label != unusable && c.classes[label] >= 0 &&
			!yield(linear.Row{X: b.vector(i), Class: c.classes[label], Weight: b.weights[i]}, nil) {
			return false
		}
	}
	return true
}
