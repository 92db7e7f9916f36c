// Package open reads tables from files by name, and writes them in the format that a name asks for.
//
// It adds to package table: standard input, several files as one table, gzip, zstd, bzip2 and zip, Parquet,
// Excel workbooks and IDX images.
package open

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/perceptron/perceptron/table"
)

// Options says how to read files. The zero value works everything out from their content and names.
type Options struct {
	table.Options

	// Sheet is the name of a workbook's sheet, or its number from 1. The default is the first that holds anything.
	Sheet string
	// Labels names the IDX file with the labels of IDX images. They become the column "label".
	Labels string
	// Stdin is what the name "-" reads. The default is [os.Stdin].
	Stdin io.Reader
}

// Table reads the named files as one table. See [Stream] for what a name can be.
func Table(opts Options, names ...string) (*table.Table, error) {
	r, err := Stream(opts, names...)
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// Stream reads the named files as one table, chunk by chunk. A name is that of a file, "-" for standard input,
// a pattern such as "parts/*.csv", or a folder, which stands for its files.
func Stream(opts Options, names ...string) (*table.Reader, error) {
	var sources []func() (table.Source, error)
	for _, name := range names {
		paths, err := expand(name)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			sources = append(sources, func() (table.Source, error) { return opts.source(path) })
		}
	}
	if opts.Labels != "" && len(sources) > 1 {
		return nil, errors.New("--labels goes with one file of images")
	}
	return table.Join(opts.Options, sources...)
}

// expand returns the files that a name stands for, in order.
func expand(name string) ([]string, error) {
	if name == "-" {
		return []string{name}, nil
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		matches, _ := filepath.Glob(name)
		if !isHidden(filepath.Base(name)) {
			matches = slices.DeleteFunc(matches, func(path string) bool { return isHidden(filepath.Base(path)) })
		}
		if len(matches) > 0 {
			return matches, nil
		}
		return nil, pathError(name, err)
	case !info.IsDir():
		return []string{name}, nil
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil, pathError(name, err)
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && !isHidden(entry.Name()) {
			paths = append(paths, filepath.Join(name, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s is a folder without files", printable(name))
	}
	return paths, nil
}

// isHidden reports whether a path is among what Spark and file managers leave beside data.
func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") && name != "." || strings.HasPrefix(name, "_")
	})
}

// pathError names the file once, without the system call.
func pathError(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", printable(name), err)
}

// printable escapes the control characters of a name.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
