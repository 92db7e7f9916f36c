package train

import (
	"slices"

	"github.com/perceptron/perceptron/internal/scratch"
	"github.com/perceptron/perceptron/linear"
)

// A spool keeps encoded rows in a temporary file, in blocks that can be read in any order.
type spool struct {
	file   *scratch.File
	blocks []extent
	open   spoolBlock
	bytes  []byte
}

// An extent is where a block lies, and how much it holds.
type extent struct {
	offset, firstRow         int64
	size, rows               int32
	indices, values, weights int32
}

// A spoolBlock is a run of rows. On disk, values or weights that are all 1 take no room.
type spoolBlock struct {
	labels, ends, indices []int32 // a dense row has no indices
	values, weights       []float64
}

// Blocks are small, so that a shuffle of blocks mixes a sorted file.
const blockRows, blockValues = 128, 1 << 13

func newSpool() (*spool, error) {
	file, err := scratch.New()
	return &spool{file: file}, err
}

func (s *spool) close() { s.file.Close() }

func (s *spool) add(x linear.Vector, label int32, weight float64) error {
	b := &s.open
	b.indices, b.values = append(b.indices, x.Indices...), append(b.values, x.Values...)
	b.labels, b.ends, b.weights = append(b.labels, label), append(b.ends, int32(len(b.values))), append(b.weights, weight)
	if len(b.labels) < blockRows && len(b.values) < blockValues {
		return nil
	}
	return s.endBlock()
}

func unlessAllOne(values []float64) []float64 {
	if slices.ContainsFunc(values, func(v float64) bool { return v != 1 }) {
		return values
	}
	return values[:0]
}

// parts views the block as bytes, in this machine's own order: the file never leaves the process.
func (b *spoolBlock) parts() [5][]byte {
	return [...][]byte{bytesOf(b.labels), bytesOf(b.ends), bytesOf(b.indices), bytesOf(b.values), bytesOf(b.weights)}
}

func (s *spool) endBlock() (err error) {
	b := &s.open
	b.values, b.weights = unlessAllOne(b.values), unlessAllOne(b.weights)
	e := extent{rows: int32(len(b.labels)), indices: int32(len(b.indices)), values: int32(len(b.values)), weights: int32(len(b.weights))}
	for _, part := range b.parts() {
		e.size += int32(len(part))
		_, err = s.file.Write(part) // the file keeps its first error
	}
	if n := len(s.blocks); n > 0 {
		last := s.blocks[n-1]
		e.offset, e.firstRow = last.offset+int64(last.size), last.firstRow+int64(last.rows)
	}
	s.blocks, *b = append(s.blocks, e), spoolBlock{b.labels[:0], b.ends[:0], b.indices[:0], b.values[:0], b.weights[:0]}
	return err
}

// finish ends the writing.
func (s *spool) finish() error {
	if len(s.open.labels) > 0 {
		if err := s.endBlock(); err != nil {
			return err
		}
	}
	return s.file.Flush()
}

// read returns a block, whose memory the next read takes.
func (s *spool) read(e extent) (*spoolBlock, error) {
	s.bytes = sized(s.bytes, e.size)
	if _, err := s.file.ReadAt(s.bytes, e.offset); err != nil {
		return nil, err
	}
	b, rest := &s.open, s.bytes
	*b = spoolBlock{sized(b.labels, e.rows), sized(b.ends, e.rows), sized(b.indices, e.indices), sized(b.values, e.values), sized(b.weights, e.weights)}
	for _, part := range b.parts() {
		rest = rest[copy(part, rest):]
	}
	b.values, b.weights = orOnes(b.values, b.ends[e.rows-1]), orOnes(b.weights, e.rows)
	return b, nil
}

func sized[T any](s []T, n int32) []T { return slices.Grow(s[:0], int(n))[:n] }

func orOnes(values []float64, n int32) []float64 {
	if len(values) == 0 {
		values = sized(values, n)
		for i := range values {
			values[i] = 1
		}
	}
	return values
}

func (b *spoolBlock) vector(row int) linear.Vector {
	from, to := int32(0), b.ends[row]
	if row > 0 {
		from = b.ends[row-1]
	}
	if len(b.indices) == 0 {
		return linear.Vector{Values: b.values[from:to]}
	}
	return linear.Vector{Indices: b.indices[from:to], Values: b.values[from:to]}
}
