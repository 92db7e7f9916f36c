package open

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/parquet"
	"github.com/perceptron/perceptron/table/xlsx"
)

// source opens one file, whatever its format.
func (o Options) source(path string) (table.Source, error) {
	name := path
	if path == "-" {
		name = cmp.Or(o.Name, "standard input")
	}
	f, err := o.openUnpacked(path)
	if err != nil {
		return table.Source{}, pathError(name, err)
	}
	source, err := o.read(f)
	if err != nil {
		f.close()
		return table.Source{}, pathError(name, err)
	}
	if source.Close != nil {
		f.closers = append(f.closers, source.Close)
	}
	source.Name, source.Close = name, f.close
	return source, nil
}

func (o Options) openUnpacked(path string) (*file, error) {
	f, err := openFile(path, cmp.Or(o.Stdin, io.Reader(os.Stdin)))
	if err != nil {
		return nil, err
	}
	if err := f.unpack(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (o Options) read(f *file) (table.Source, error) {
	format := strings.ToLower(o.Format)
	if format == "" {
		var err error
		if format, err = f.format(); err != nil {
			return table.Source{}, err
		}
	}
	if o.Sheet != "" && format != "xlsx" {
		return table.Source{}, errors.New("--sheet is for workbooks, and this file is not one")
	}
	if o.Labels != "" && format != "idx" {
		return table.Source{}, errors.New("--labels is for IDX images; name another file's labels with --target")
	}
	switch format {
	case "parquet", "xlsx":
		content, err := f.randomAccess()
		if err != nil {
			return table.Source{}, err
		}
		if format == "xlsx" {
			return xlsx.Source(content, content.Size(), o.Sheet)
		}
		return parquet.Source(content, content.Size())
	case "idx":
		return o.readIDX(f)
	}
	return table.Source{Format: format, Text: f.Reader, Size: f.size}, nil
}

// foreignFormats are those that people may take for tables, by their first bytes.
var foreignFormats = []struct{ magic, remedy string }{
	{"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password: save it as .xlsx without a password, or as CSV"},
	{"\xfd7zXZ\x00", "compressed with xz: unpack it first"},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive: unpack it first"},
	{"Rar!\x1a", "a RAR archive: unpack it first"},
	{"SQLite format 3\x00", "an SQLite database: export a table with sqlite3 -csv -header"},
	{"ARROW1\x00", "an Arrow or Feather file: save it as Parquet or CSV"},
	{"\x89HDF", "an HDF5 file: save it as Parquet or CSV"},
	{"\x93NUMPY", "a NumPy array: save it as CSV"},
	{"%PDF-", "a PDF document, not a table"},
	{"version https://git-lfs", "a Git LFS pointer, not the data: run git lfs pull"},
	{"<!DOCTYPE html", "a web page, not a table: download the raw file"},
	{"<!doctype html", "a web page, not a table: download the raw file"},
	{"<html", "a web page, not a table: download the raw file"},
	{"<?xml", "XML, which is not read: export the table as CSV"},
}

// format knows binary formats by content and text formats by name. It returns "" to have the text judged.
func (f *file) format() (string, error) {
	switch {
	case f.startsWith("PAR1\x15"), f.startsWith("PAR1") && extension(f.name) == ".parquet":
		return "parquet", nil
	case f.startsWith("PK\x03\x04"):
		return "xlsx", nil
	case f.isIDX():
		return "idx", nil
	}
	start, _ := f.Peek(512)
	for _, foreign := range foreignFormats {
		if strings.HasPrefix(strings.TrimLeft(string(start), " \r\n"), foreign.magic) {
			return "", fmt.Errorf("the file is %s", foreign.remedy)
		}
	}
	if len(start) > 263 && string(start[257:262]) == "ustar" && start[100-1] == 0 {
		return "", errors.New("the file is a tar archive: unpack it and name the table in it")
	}
	switch extension(f.name) {
	case ".json", ".jsonl", ".ndjson":
		return "json", nil
	case ".arff":
		return "arff", nil
	case ".libsvm", ".svm", ".svmlight":
		return "libsvm", nil
	}
	return "", nil
}

// extension returns a name's extension in lower case, passing over that of a compression.
func extension(name string) string {
	switch last := strings.ToLower(filepath.Ext(name)); last {
	case ".gz", ".zst", ".zstd", ".bz2":
		return extension(strings.TrimSuffix(name, filepath.Ext(name)))
	default:
		return last
	}
}
