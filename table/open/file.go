package open

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	maxWrappings  = 3         // of one compression inside another
	maxZstdWindow = 128 << 20 // the most that the zstd program itself takes without being told to
)

// A file is a stream of bytes, with all that must be closed after it.
type file struct {
	*bufio.Reader
	name    string   // without the extensions of what has been unpacked
	disk    *os.File // if the bytes are those of a regular file
	size    int64    // a guess at the number of bytes, or 0
	closers []func() error
}

func openFile(path string, stdin io.Reader) (*file, error) {
	f := &file{name: path}
	if path == "-" {
		f.setReader(stdin)
		return f, nil
	}
	disk, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f.setReader(disk)
	if info, err := disk.Stat(); err == nil && info.Mode().IsRegular() {
		f.disk, f.size = disk, info.Size()
	}
	f.closers = append(f.closers, disk.Close)
	return f, nil
}

func (f *file) setReader(r io.Reader) { f.Reader, f.disk = bufio.NewReaderSize(r, 64<<10), nil }

func (f *file) close() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		err = errors.Join(err, closer())
	}
	f.closers = nil
	return err
}

func (f *file) startsWith(magic string) bool {
	start, _ := f.Peek(len(magic))
	return string(start) == magic
}

// unpack takes off compression, which it knows by content: browsers often unpack a download and keep its name.
func (f *file) unpack() error {
	for range maxWrappings + 1 {
		inner, err := f.unpackOnce()
		if inner == nil || err != nil {
			return err
		}
		f.setReader(inner)
	}
	return fmt.Errorf("the file is compressed more than the limit of %d times over", maxWrappings)
}

// unpackOnce returns nil if the file is not compressed.
func (f *file) unpackOnce() (io.Reader, error) {
	start, _ := f.Peek(zstd.HeaderMaxSize)
	switch {
	case f.startsWith("\x1f\x8b"):
		var trailer [4]byte // the unpacked size, modulo 4 GiB
		if f.disk != nil {
			_, _ = f.disk.ReadAt(trailer[:], f.size-int64(len(trailer)))
		}
		f.size = int64(binary.LittleEndian.Uint32(trailer[:]))
		r, err := gzip.NewReader(f.Reader)
		if err != nil {
			return nil, fmt.Errorf("the gzip header is damaged: %w", err)
		}
		return r, nil
	case f.startsWith("\x28\xb5\x2f\xfd"), f.startsWith("\x50\x2a\x4d\x18"): // pzstd starts with a frame to skip
		var header zstd.Header
		_ = header.Decode(start) // the decoder reports a bad one
		f.size = int64(header.FrameContentSize)
		r, err := zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		f.closers = append(f.closers, r.IOReadCloser().Close)
		return r, nil
	case f.startsWith("BZh") && bytes.Index(start, []byte("1AY&SY")) == len("BZh9"):
		f.size = 0
		return bzip2.NewReader(f.Reader), nil
	case f.startsWith("PK\x03\x04"):
		return f.unzip()
	}
	return nil, nil
}

// unzip opens the one file of an archive. It returns nil for a workbook.
func (f *file) unzip() (io.Reader, error) {
	content, err := f.randomAccess()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, fmt.Errorf("the workbook or zip archive is cut off or damaged: %w", err)
	}
	var members []*zip.File
	for _, member := range archive.File {
		switch {
		case member.Name == "[Content_Types].xml":
			return nil, nil
		case member.Name == "mimetype":
			return nil, errors.New("OpenDocument files are not read: save the sheet as .xlsx or CSV")
		case !member.FileInfo().IsDir() && !isHidden(member.Name):
			members = append(members, member)
		}
	}
	if len(members) != 1 {
		return nil, fmt.Errorf("the zip archive holds %d files: unpack it and name the one to read", len(members))
	}
	f.name, f.size = members[0].Name, int64(members[0].UncompressedSize64)
	return members[0].Open()
}

// randomAccess returns the whole file, for formats whose index is at the end. It copies a stream to a temporary file.
func (f *file) randomAccess() (*io.SectionReader, error) {
	if f.disk == nil {
		spool, err := os.CreateTemp("", "perceptron-*")
		if err != nil {
			return nil, err
		}
		// Unix keeps an open file without its name, so that even a killed process leaves nothing behind.
		if os.Remove(spool.Name()) != nil {
			f.closers = append(f.closers, func() error { return os.Remove(spool.Name()) })
		}
		f.closers = append(f.closers, spool.Close)
		size, err := io.Copy(spool, f.Reader)
		if err != nil {
			return nil, err
		}
		f.setReader(io.NewSectionReader(spool, 0, size))
		f.disk = spool
	}
	info, err := f.disk.Stat()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(f.disk, 0, info.Size()), nil
}
