package fit

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/scratch"
)

// BlockBytes is the size at which a block of spilled rows ends. It is what a reader takes from one place on the disk.
const BlockBytes = 16 << 10

// NoSplit is the mark of a row that no split holds out.
const NoSplit = -1

// A Spill is examples on disk. Its memory does not grow with the rows, since the blocks' places are on disk too.
//
// A row is words of 32 bits: its mark, its number of sparse features, its weight, its targets, its numbers, a bit for
// each indicator, and then the sparse features' indices and values.
type Spill struct {
	layout      encode.Layout
	targets     int
	words, ends *scratch.File
	blocks      int
	open        []float32
	rows        int
	marked      map[int32]int
}

const markWord, countWord, weightWord, targetsWord = 0, 1, 2, 3

func asWord(n int32) float32   { return math.Float32frombits(uint32(n)) }
func fromWord(w float32) int32 { return int32(math.Float32bits(w)) }

// wordBytes is in this machine's own order: the file never leaves the process.
func wordBytes(words []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// NewSpill returns an empty spill for the job's layout and heads. Close it after use.
func NewSpill(job *Job) (*Spill, error) {
	words, err := scratch.New()
	if err != nil {
		return nil, err
	}
	ends, err := scratch.New()
	if err != nil {
		words.Close()
		return nil, err
	}
	s := &Spill{layout: job.Layout, targets: job.targets(), words: words, ends: ends, marked: map[int32]int{}}
	_, _ = ends.Write(make([]byte, 8)) // where the first block starts; Finish reports any error
	return s, nil
}

// Close removes the files.
func (s *Spill) Close() {
	s.words.Close()
	s.ends.Close()
}

// denseWords is the length of a row without its sparse features.
func (s *Spill) denseWords() int {
	return targetsWord + s.targets + s.layout.Numbers + ceilDiv(s.layout.Indicators, 32)
}

// Add appends one row of the inputs. Its mark names the split that holds it out.
func (s *Spill) Add(inputs *encode.Rows, row int, targets []float32, weight float32, mark int32) error {
	var from, to int32
	if s.layout.Sparse > 0 {
		from, to = inputs.Offsets[row], inputs.Offsets[row+1]
	}
	words := append(append(s.open, asWord(mark), asWord(to-from), weight), targets...)
	words = append(words, inputs.Numbers[row*s.layout.Numbers:][:s.layout.Numbers]...)
	for indicators := range slices.Chunk(inputs.Indicators[row*s.layout.Indicators:][:s.layout.Indicators], 32) {
		var set int32
		for i, indicator := range indicators {
			set |= int32(indicator) << i
		}
		words = append(words, asWord(set))
	}
	for _, index := range inputs.Indices[from:to] {
		words = append(words, asWord(index))
	}
	words = append(words, inputs.Values[from:to]...)
	s.open, s.rows = words, s.rows+1
	if mark != NoSplit {
		s.marked[mark]++
	}
	if 4*len(s.open) < BlockBytes {
		return nil
	}
	return s.endBlock()
}

func (s *Spill) endBlock() error {
	if _, err := s.words.Write(wordBytes(s.open)); err != nil {
		return err
	}
	s.open, s.blocks = s.open[:0], s.blocks+1
	return binary.Write(s.ends, binary.LittleEndian, s.words.Size())
}

// Finish ends the writing.
func (s *Spill) Finish() error {
	if len(s.open) > 0 {
		if err := s.endBlock(); err != nil {
			return err
		}
	}
	if err := s.words.Flush(); err != nil {
		return err
	}
	return s.ends.Flush()
}

// Without returns a source of the rows that lack the mark; with NoSplit, of all. A reader shuffles that many blocks at a time.
func (s *Spill) Without(mark int32, windowBlocks int) Source { return spilled{s, mark, windowBlocks} }

type spilled struct {
	*Spill
	without      int32
	windowBlocks int
}

func (s spilled) Rows() int { return s.rows - s.marked[s.without] }

func (s spilled) NewReader() Reader { return &spillReader{spilled: s} }

// A spillReader reads a window of blocks at a time, and shuffles its rows. The file is cut into as many stretches as a
// window has blocks, and each window takes one block from every stretch. So a window is like the whole table even if
// that is sorted.
type spillReader struct {
	spilled
	order  uint64
	window int // the next
	buffer []float32
	starts []int32 // of the window's rows in the buffer
	left   []int32
	random rand.PCG
}

var errSpillEnded = errors.New("the temporary file has fewer rows than were written to it")

// Seek reads all windows before the position, which only a resumed training needs.
func (r *spillReader) Seek(to Position) error {
	r.order, r.window, r.left = to.Order, 0, nil
	for to.Row > len(r.left) {
		to.Row -= len(r.left)
		if err := r.readWindow(); err != nil {
			return err
		}
	}
	r.left = r.left[to.Row:]
	return nil
}

func (r *spillReader) below(n int) int { return int((r.random.Uint64() >> 32) * uint64(n) >> 32) }

func (r *spillReader) readWindow() error {
	windows := r.blocks // in the file's own order, a window is one block
	if r.order != 0 {
		windows = ceilDiv(r.blocks, r.windowBlocks)
	}
	if r.window == windows {
		return errSpillEnded
	}
	r.buffer, r.starts = slices.Grow(r.buffer[:0], ceilDiv(r.blocks, windows)*int(r.words.Size()/int64(r.blocks))/4*33/32), r.starts[:0]
	r.random.Seed(r.order, 0)
	for stretch := 0; stretch < r.blocks; stretch += windows {
		block := r.window
		if r.order != 0 {
			block = stretch + (r.window+r.below(windows))%windows
		}
		if block >= r.blocks {
			continue
		}
		if err := r.readBlock(block); err != nil {
			return err
		}
	}
	r.window++
	r.random.Seed(r.order, uint64(r.window))
	for i := len(r.starts) - 1; i > 0 && r.order != 0; i-- {
		j := r.below(i + 1)
		r.starts[i], r.starts[j] = r.starts[j], r.starts[i]
	}
	r.left = r.starts
	return nil
}

func (r *spillReader) readBlock(block int) error {
	var ends [16]byte
	if _, err := r.ends.ReadAt(ends[:], 8*int64(block)); err != nil {
		return err
	}
	from, to := binary.LittleEndian.Uint64(ends[:]), binary.LittleEndian.Uint64(ends[8:])
	start, words := len(r.buffer), int(to-from)/4
	r.buffer = slices.Grow(r.buffer, words)[:start+words]
	if _, err := r.words.ReadAt(wordBytes(r.buffer[start:]), int64(from)); err != nil {
		return err
	}
	for dense := r.denseWords(); start < len(r.buffer); start += dense + 2*int(fromWord(r.buffer[start+countWord])) {
		if r.without == NoSplit || fromWord(r.buffer[start+markWord]) != r.without {
			r.starts = append(r.starts, int32(start))
		}
	}
	return nil
}

func (r *spillReader) Read(batch *Batch, n int) error {
	if sparse := batch.Sparse; sparse != nil {
		sparse.Offsets, sparse.Indices, sparse.Values = append(sparse.Offsets[:0], 0), sparse.Indices[:0], sparse.Values[:0]
	}
	clear(batch.Indicators[:n*r.layout.Indicators])
	for i := range n {
		for len(r.left) == 0 {
			if err := r.readWindow(); err != nil {
				return err
			}
		}
		r.unpack(batch, i, r.buffer[r.left[0]:])
		r.left = r.left[1:]
	}
	return nil
}

func (s *Spill) unpack(batch *Batch, i int, row []float32) {
	batch.Weights[i] = row[weightWord]
	rest := row[targetsWord:]
	rest = rest[copy(batch.Targets[i*s.targets:][:s.targets], rest):]
	rest = rest[copy(batch.Numbers[i*s.layout.Numbers:][:s.layout.Numbers], rest):]
	for first := 0; first < s.layout.Indicators; first, rest = first+32, rest[1:] {
		for set := math.Float32bits(rest[0]); set != 0; set &= set - 1 {
			batch.Indicators[i*s.layout.Indicators+first+bits.TrailingZeros32(set)] = 1
		}
	}
	if sparse, count := batch.Sparse, fromWord(row[countWord]); sparse != nil {
		for _, index := range rest[:count] {
			sparse.Indices = append(sparse.Indices, fromWord(index))
		}
		sparse.Values = append(sparse.Values, rest[count:2*count]...)
		sparse.Offsets = append(sparse.Offsets, int32(len(sparse.Indices)))
	}
}
