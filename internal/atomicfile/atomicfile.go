// Package atomicfile replaces a file so that a reader, or a crash, finds either all of the old
// contents or all of the new.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the file at path with what write produces. If write fails, the old file stays.
// The new file keeps the old one's permissions, and a symbolic link is followed, not replaced.
func Write(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	// The temporary file's name means nothing to the caller.
	if cause, ok := errors.AsType[*fs.PathError](err); ok && isTemporary(cause.Path) {
		return &fs.PathError{Op: "write", Path: path, Err: cause.Err}
	}
	return err
}

const temporaryPattern = ".perceptron-*.tmp"

func isTemporary(path string) bool {
	matched, _ := filepath.Match(temporaryPattern, filepath.Base(path))
	return matched
}

// temporaryPrefix tells one file's temporaries from another's, in a name that is never too long.
func temporaryPrefix(path string) string {
	return fmt.Sprintf(".perceptron-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
}

// RemoveLeftovers deletes what killed writers of path left behind. No other process may be writing it.
func RemoveLeftovers(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if name := entry.Name(); isTemporary(name) && strings.HasPrefix(name, temporaryPrefix(path)) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), name))
		}
	}
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir := filepath.Dir(path)
	// os.CreateTemp would ignore the umask.
	temporary := filepath.Join(dir, temporaryPrefix(path)+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := writeBuffered(file, write); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	syncDirectory(dir)
	return nil
}

// writeInPlace serves devices and pipes, which a rename would destroy.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeBuffered(file, write), file.Close())
}

func writeBuffered(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// syncDirectory makes the rename survive a power cut, where the system can; Windows cannot.
func syncDirectory(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
