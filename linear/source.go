package linear

import (
	"context"
	"fmt"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	rowsBetweenChecks = 64 // of the context
	batchRows         = 256
	rowsAhead         = 4 // how early a row is prefetched
	blockRows         = 1 << 14
	blockValues       = 1 << 19
)

// A visitor reports whether it wants more rows.
type visitor func(*Row) (bool, *InputError)

// A pass visits rows, and reports whether it reached their end.
type pass func(visitor) (bool, error)

type source interface {
	inOrder(visitor) (bool, error)
	shuffled(*rand.PCG, visitor) error
}

type sliceSource struct {
	ctx   context.Context
	rows  []Row
	first int // the number of rows[0]
	order []int
	batch [batchRows]Row
}

func (s *sliceSource) inOrder(visit visitor) (bool, error) { return s.walk(nil, visit) }

func (s *sliceSource) shuffled(random *rand.PCG, visit visitor) error {
	_, err := s.walk(s.shuffle(random), visit)
	return err
}

func (s *sliceSource) shuffle(random *rand.PCG) []int {
	s.order = slices.Grow(s.order[:0], len(s.rows))[:len(s.rows)]
	for i := range s.order {
		j, _ := bits.Mul64(random.Uint64(), uint64(i+1))
		s.order[i] = s.order[j]
		s.order[j] = i
	}
	return s.order
}

func (s *sliceSource) walk(order []int, visit visitor) (bool, error) {
	for from := 0; from < len(s.rows); from += batchRows {
		if err := s.ctx.Err(); err != nil {
			return false, err
		}
		batch := pick(s.batch[:], s.rows, from, min(from+batchRows, len(s.rows)), order)
		for i := range batch {
			if i+rowsAhead < len(batch) {
				prefetch(batch[i+rowsAhead].X.Values, batch[i+rowsAhead].X.Indices)
			}
			more, err := visit(&batch[i])
			if err != nil {
				return false, err.inRow(s.number(from+i, order))
			}
			if !more {
				return false, nil
			}
		}
	}
	return true, nil
}

// number returns the number of the row that comes at a place in the order.
func (s *sliceSource) number(place int, order []int) int {
	if order != nil {
		place = order[place]
	}
	return s.first + place
}

// pick returns a stretch of the rows in order. It fetches scattered ones in one loop, so that cache misses overlap.
func pick[T any](buffer, rows []T, from, to int, order []int) []T {
	if order == nil {
		return rows[from:to]
	}
	for k, i := range order[from:to] {
		buffer[k] = rows[i]
	}
	return buffer[:to-from]
}

type streamSource struct {
	ctx    context.Context
	rows   iter.Seq2[Row, error]
	length int // 0 until a pass has ended

	block   sliceSource
	storage Vector // of the block's rows
}

func (s *streamSource) inOrder(visit visitor) (bool, error) {
	count := 0
	var current Row // one variable escapes to the heap, in place of one for each row
	for row, err := range s.rows {
		if err == nil && count%rowsBetweenChecks == 0 {
			err = s.ctx.Err()
		}
		if err != nil {
			return false, err
		}
		current = row
		more, bad := visit(&current)
		if bad != nil {
			return false, bad.inRow(count)
		}
		if !more {
			return false, nil
		}
		count++
	}
	if s.length > 0 && count != s.length {
		return false, fmt.Errorf("linear: the stream gave %d rows, then %d; it must start again each time", s.length, count)
	}
	s.length = count
	return true, nil
}

func (s *streamSource) shuffled(random *rand.PCG, visit visitor) error {
	s.block.ctx, s.block.first = s.ctx, 0
	flush := func() error {
		err := s.block.shuffled(random, visit)
		s.block.first += len(s.block.rows)
		s.block.rows = s.block.rows[:0]
		s.storage = Vector{Indices: s.storage.Indices[:0], Values: s.storage.Values[:0]}
		return err
	}
	var flushErr error
	_, err := s.inOrder(func(row *Row) (bool, *InputError) {
		s.hold(*row)
		if len(s.block.rows) == blockRows || len(s.storage.Values) >= blockValues {
			flushErr = flush()
		}
		return flushErr == nil, nil
	})
	if err != nil {
		return err
	}
	if flushErr != nil {
		return flushErr
	}
	return flush()
}

// hold copies a row into the block.
func (s *streamSource) hold(row Row) {
	s.storage.Values = append(s.storage.Values, row.X.Values...)
	row.X.Values = s.storage.Values[len(s.storage.Values)-len(row.X.Values):]
	if len(row.X.Indices) > 0 {
		s.storage.Indices = append(s.storage.Indices, row.X.Indices...)
		row.X.Indices = s.storage.Indices[len(s.storage.Indices)-len(row.X.Indices):]
	}
	s.block.rows = append(s.block.rows, row)
}
