package open

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/parquet"
)

// NewWriter writes to w in the format that a file's name asks for: JSON Lines for .jsonl, .ndjson and .json,
// Parquet for .parquet, tabs for .tsv, and otherwise CSV. A further .gz or .zst compresses it.
// Closing the writer does not close w.
func NewWriter(w io.Writer, name string) (table.Writer, error) {
	newWriter := table.NewCSVWriter
	switch format := extension(name); format {
	case ".jsonl", ".ndjson", ".json":
		newWriter = table.NewJSONWriter
	case ".tsv", ".tab":
		newWriter = table.NewTSVWriter
	case ".parquet":
		newWriter = parquet.NewWriter
	case ".xlsx", ".xls", ".ods", ".arff", ".libsvm", ".feather", ".zip", ".xz":
		return nil, unwritable(format)
	}
	var packer io.WriteCloser
	switch compression := strings.ToLower(filepath.Ext(name)); compression {
	case ".gz":
		packer = gzip.NewWriter(w)
	case ".zst", ".zstd":
		packer, _ = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) // it fails only on a bad option
	case ".bz2":
		return nil, unwritable(compression)
	default:
		return newWriter(w), nil
	}
	return packedWriter{newWriter(packer), packer}, nil
}

func unwritable(extension string) error {
	return fmt.Errorf("cannot write %s files: end the name in .csv, .tsv, .jsonl or .parquet, with .gz or .zst if you like", extension)
}

type packedWriter struct {
	table.Writer
	packer io.Closer
}

func (w packedWriter) Close() error { return errors.Join(w.Writer.Close(), w.packer.Close()) }
