// Package scratch keeps what does not fit in memory in a temporary file.
package scratch

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A File is written once from start to end, flushed, and then read at any place by any number of goroutines.
type File struct {
	disk   *os.File
	writer *bufio.Writer
	size   int64
	named  bool
}

// New makes the file in [os.TempDir]. Where the system allows it, the file has no name, so that even a kill leaves
// nothing behind.
func New() (*File, error) {
	disk, err := os.CreateTemp("", "perceptron-rows-")
	if err != nil {
		return nil, explain(err)
	}
	return &File{disk: disk, writer: bufio.NewWriterSize(disk, 1<<17), named: os.Remove(disk.Name()) != nil}, nil
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot keep the rows in a temporary file in %s: %w; set TMPDIR to a folder with room for them", os.TempDir(), err)
}

// Write appends. After an error, every later call fails too.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.writer.Write(data)
	f.size += int64(n)
	return n, explain(err)
}

// Size counts the bytes written.
func (f *File) Size() int64 { return f.size }

// Flush ends the writing.
func (f *File) Flush() error {
	err := f.writer.Flush()
	f.writer = nil
	return explain(err)
}

// ReadAt fills all of data, or fails.
func (f *File) ReadAt(data []byte, offset int64) (int, error) {
	n, err := f.disk.ReadAt(data, offset)
	return n, explain(err)
}

// Close gives the room back. Nothing in the file is needed any more, so nothing can go wrong.
func (f *File) Close() {
	if _ = f.disk.Close(); f.named {
		_ = os.Remove(f.disk.Name())
	}
}
