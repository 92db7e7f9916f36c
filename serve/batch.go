package serve

import (
	"runtime"
	"slices"
	"sync"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// batchRows is how many rows close a batch. More would hardly make a row cheaper.
const batchRows = 48

// A batcher answers for the rows of simultaneous requests together. A row alone spends most of its time fetching the
// weights, which a batch does once. No request waits for a timer, and a row's answer is the same in any batch.
type batcher struct {
	lock sync.Mutex
	open *batch
	// turns lets batches that are not full use half the cores. The next one grows while it waits.
	turns chan struct{}
}

func newBatcher() *batcher {
	return &batcher{turns: make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))}
}

type batch struct {
	rows    [][]table.Cell
	spreads bool // whether any row needs them
	done    sync.WaitGroup

	answers  model.Answers
	notes    []encode.Notes // by row
	failures map[int]error
}

// answer returns a finished batch, and the place in it of the first of the rows that lie end to end in cells.
func (q *batcher) answer(m *model.Model, cells []table.Cell, spreads bool) (b *batch, first int) {
	q.lock.Lock()
	leads := q.open == nil
	if leads {
		q.open = &batch{rows: make([][]table.Cell, 0, batchRows/2)}
		q.open.done.Add(1)
	}
	b, first = q.open, len(q.open.rows)
	b.rows, b.spreads = slices.AppendSeq(b.rows, slices.Chunk(cells, len(m.Encoder.Fields()))), b.spreads || spreads
	full := len(b.rows) >= batchRows
	if full {
		q.open = nil
	}
	q.lock.Unlock()
	if !leads {
		b.done.Wait()
		return b, first
	}

	defer b.done.Done()
	if !full {
		q.turns <- struct{}{}
		defer func() { <-q.turns }()
		runtime.Gosched() // lets the requests that have already arrived join
		q.lock.Lock()
		if q.open == b {
			q.open = nil
		}
		q.lock.Unlock()
	}
	b.compute(m)
	return b, first
}

func (b *batch) compute(m *model.Model) {
	width, spreadWidth := m.Width(), 0
	b.answers.Values, b.notes = make([]float64, len(b.rows)*width), make([]encode.Notes, len(b.rows))
	if b.spreads && m.Spread != nil {
		spreadWidth = m.Spread.Width()
		b.answers.Spreads = make([]float64, len(b.rows)*spreadWidth)
	}
	run := func(from, to int) error {
		part := model.Answers{Values: b.answers.Values[from*width : to*width], Spreads: b.answers.Spreads[from*spreadWidth : to*spreadWidth]}
		return m.AnswerCells(part, func(row, field int) *table.Cell { return &b.rows[from+row][field] }, b.notes[from:to])
	}
	if run(0, len(b.rows)) == nil {
		return
	}
	// One request's row must not fail the others.
	b.failures = map[int]error{}
	for row := range b.rows {
		b.failures[row] = run(row, row+1)
	}
}
