package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

const (
	blockBytes  = 128 << 10 // the text that one goroutine parses at a time
	footerBytes = 4 << 10
	chunkBlocks = 16 // the blocks that one call of Next reads
)

// A lineReader cuts text into pieces of whole rows, in which every line ends in "\n".
type lineReader struct {
	in      *input
	r       io.Reader
	ahead   []byte // read but not yet handed out
	line    int    // of ahead[0]
	eof     bool
	afterCR bool
}

// A piece is some whole rows of text.
type piece struct {
	text  []byte
	line  int // the first
	lines int
	last  bool
}

// fill reads until there are size bytes ahead or the text ends.
func (l *lineReader) fill(size int) error {
	for len(l.ahead) < size && !l.eof {
		start := len(l.ahead)
		if start == cap(l.ahead) {
			l.ahead = slices.Grow(l.ahead, min(size-start+footerBytes, max(3*start, 1<<10)))
		}
		n, err := l.r.Read(l.ahead[start:min(size, cap(l.ahead))])
		l.ahead = l.ahead[:start+l.unifyLineEnds(l.ahead[start:start+n])]
		if err == io.EOF {
			if l.eof = true; len(l.ahead) > 0 && l.ahead[len(l.ahead)-1] != '\n' {
				l.ahead = append(l.ahead, '\n')
			}
		} else if err != nil {
			return l.in.at(l.line+bytes.Count(l.ahead, newline)).errorf("%w", readError(err))
		}
	}
	return nil
}

var newline = []byte{'\n'}

func readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut off")
	}
	return err
}

// unifyLineEnds turns "\r\n" and "\r" into "\n" in place, and returns the new length.
func (l *lineReader) unifyLineEnds(text []byte) int {
	n := 0
	for rest := text; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		cr := bytes.IndexByte(rest, '\r')
		if l.afterCR = cr >= 0; cr < 0 {
			return n + copy(text[n:], rest)
		}
		n += copy(text[n:], rest[:cr])
		text[n], n, rest = '\n', n+1, rest[cr+1:]
	}
	return n
}

// skip passes over bytes that are ahead.
func (l *lineReader) skip(n int) {
	l.line += bytes.Count(l.ahead[:n], newline)
	l.ahead = l.ahead[n:]
}

// A cutter returns the length of the whole rows at the start of what is ahead.
type cutter func(l *lineReader) (int, error)

func cutLines(l *lineReader) (int, error) { return bytes.LastIndexByte(l.ahead, '\n') + 1, nil }

// peek reads about size bytes, or more if no row is that short, and returns the whole rows among them.
func (l *lineReader) peek(size int, cut cutter) ([]byte, error) {
	for ; ; size = min(2*max(size, len(l.ahead)), maxRowBytes) {
		if err := l.fill(size); err != nil {
			return nil, err
		}
		n, err := cut(l)
		if err != nil || n > 0 || l.eof {
			return l.ahead[:n], err
		}
		if len(l.ahead) >= maxRowBytes {
			return nil, l.in.at(l.line).errorf("%w", errRowTooLong)
		}
	}
}

// next hands out the next piece, and takes spare to read into. The piece is empty at the end.
func (l *lineReader) next(spare []byte, size int, cut cutter) (piece, error) {
	text, err := l.peek(size, cut)
	if err != nil {
		return piece{}, err
	}
	// The last piece is never short, since a footer is judged by the rows above it.
	if err := l.fill(len(text) + footerBytes); err != nil {
		return piece{}, err
	}
	if text = l.ahead[:len(text)]; l.eof {
		if text, err = l.peek(size, cut); err != nil {
			return piece{}, err
		}
	}
	p := piece{text: text, line: l.line, lines: bytes.Count(text, newline), last: l.eof && len(text) == len(l.ahead)}
	l.ahead, l.line = append(spare[:0], l.ahead[len(text):]...), l.line+p.lines
	return p, nil
}

// blocks returns an input's read function. Goroutines take turns to cut off a piece, parse side by side, and take
// turns again to hand over. Pieces depend only on the text, so the blocks and the first error do not depend on the threads.
func (l *lineReader) blocks(opts *Options, cut cutter, parse func(*block, piece) error) readFunc {
	// Wide tables get larger pieces, so that a block still has many cells for each column.
	size := min(max(blockBytes, len(l.in.names)<<9), chunkBlocks*blockBytes*4)
	perChunk := max(2, chunkBlocks*blockBytes/size)
	type scratch struct {
		text  []byte
		block block
	}
	workers := make([]scratch, opts.threads())
	l.in.dealsPieces = true
	return func(all bool, take func(*block) error) (more bool, err error) {
		var (
			cutting sync.Mutex
			pieces  int
			stopped atomic.Bool
			handed  = make(chan struct{}) // closed once the last piece that was cut has been handed over
		)
		close(handed)
		forEach(len(workers), len(workers), func(worker int) {
			for w := &workers[worker]; ; {
				cutting.Lock()
				if stopped.Load() || l.exhausted() || !all && pieces == perChunk {
					cutting.Unlock()
					return
				}
				p, failure := l.next(w.text, size, cut)
				stopped.CompareAndSwap(false, failure != nil)
				earlier, own, wanted := handed, make(chan struct{}), l.in.takesNext()
				pieces, handed, w.text = pieces+1, own, p.text
				cutting.Unlock()

				if failure == nil && wanted {
					failure = l.in.checkText(p.text, p.line)
				}
				if failure == nil && wanted {
					failure = parse(&w.block, p)
					w.block.size = len(p.text)
				}
				if <-earlier; err == nil {
					if err = failure; err == nil && wanted {
						err = take(&w.block)
					}
					stopped.CompareAndSwap(false, err != nil)
				}
				close(own)
			}
		})
		return !l.exhausted(), err
	}
}

func (l *lineReader) exhausted() bool { return l.eof && len(l.ahead) == 0 }

// checkText refuses what is not UTF-8.
func (in *input) checkText(text []byte, line int) error {
	if utf8.Valid(text) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return in.at(line+bytes.Count(text[:i], newline)).errorf(
				"byte 0x%02X is not UTF-8: name the file's encoding with --encoding, such as --encoding latin1", text[i])
		}
		i += size
	}
}

// rest returns the text that was not handed out.
func (l *lineReader) rest() io.Reader {
	if l.eof {
		return bytes.NewReader(l.ahead)
	}
	return io.MultiReader(bytes.NewReader(l.ahead), l.r)
}
