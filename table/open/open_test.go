package open_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"

	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

const clean = "x,plan\n1.5,pro\n,free\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inFolder writes files, given as names and contents in turn, and changes to their folder.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		_ = os.MkdirAll(filepath.Dir(files[i]), 0o777)
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// read returns a table as CSV, or the error.
func read(opts open.Options, names ...string) string {
	t, err := open.Table(opts, names...)
	if err != nil {
		return err.Error()
	}
	return saved(t, "")
}

func saved(t *table.Table, name string) string {
	var file bytes.Buffer
	w := must(open.NewWriter(&file, name))
	must(0, w.Write(t))
	must(0, w.Close())
	return file.String()
}

func gzipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	must(io.WriteString(w, text))
	w.Close()
	return file.String()
}

func zipped(files ...string) string {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(w.Create(files[i])), files[i+1]))
	}
	w.Close()
	return file.String()
}

func workbook() string {
	book := excelize.NewFile()
	must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"x", 1.5}))
	must(0, book.SetSheetCol("Sheet1", "B1", &[]any{"plan", "pro", "free"}))
	return must(book.WriteToBuffer()).String()
}

func TestEveryContainerReadsTheSame(t *testing.T) {
	source := must(table.Read(strings.NewReader(clean), table.Options{}))
	files := map[string]string{
		"a.csv":          clean,
		"unpacked.gz":    clean,
		"members.csv.gz": gzipped(clean[:9]) + gzipped(clean[9:]),
		"twice.gz":       gzipped(gzipped(clean)),
		"packed.csv":     string(must(zstd.NewWriter(nil)).EncodeAll([]byte(clean), nil)),
		"a.csv.bz2":      string(must(hex.DecodeString("425a6839314159265359c48fe9c000000a59800010000522002305d04020003100000a1ea0fd53d47a8d8a023ba8e792a4c1f177245385090c48fe9c00"))),
		"a.zip":          zipped("data/", "", "data/a.csv", clean, "__MACOSX/data/._a.csv", "junk"),
		"a.xlsx":         workbook(),
		"book.zip":       zipped("a.xlsx", workbook()),
		"a[1].csv":       clean,
	}
	for _, name := range []string{"b.csv", "b.TSV", "b.jsonl", "b.json", "b.parquet", "b.csv.gz", "b.jsonl.zst", "b.parquet.gz"} {
		files[name] = saved(source, name)
	}
	for name, content := range files {
		inFolder(t, name, content)
		if got := read(open.Options{}, name); got != clean {
			t.Errorf("%s: %q", name, got)
		}
		if got := read(open.Options{Stdin: strings.NewReader(content)}, "-"); got != clean {
			t.Errorf("%s on standard input: %q", name, got)
		}
	}
}

func TestANameChoosesTheWrittenFormat(t *testing.T) {
	source := must(table.Read(strings.NewReader(clean), table.Options{}))
	for name, start := range map[string]string{"-": "x,plan", "a.tsv": "x\tplan", "a.jsonl": `{"x":1.5`, "A.PARQUET": "PAR1", "a.csv.gz": "\x1f\x8b", "a.zst": "\x28\xb5"} {
		if got := saved(source, name); !strings.HasPrefix(got, start) {
			t.Errorf("%s starts with %.10q", name, got)
		}
	}
	if _, err := open.NewWriter(io.Discard, "a.xlsx"); err == nil {
		t.Error("a workbook is written")
	}
}

func TestSeveralFilesAreOneTable(t *testing.T) {
	inFolder(t, "parts/1.csv", "x,plan\n1.5,pro\n", "parts/2.jsonl.gz", gzipped(`{"plan":"free"}`), "parts/_SUCCESS", "", "parts/.1.crc", "x")
	for _, names := range [][]string{{"parts"}, {"parts/[12].*"}, {"parts/*"}, {"parts/1.csv", "parts/2.jsonl.gz"}} {
		if got := read(open.Options{}, names...); got != clean {
			t.Errorf("%s: %q", names, got)
		}
	}
}

const (
	images = "\x00\x00\x08\x03" + "\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02" + "\x00\xff\x07\x08"
	labels = "\x00\x00\x08\x01" + "\x00\x00\x00\x02" + "\x05\x00"
)

func TestIDX(t *testing.T) {
	inFolder(t, "images.gz", gzipped(images), "labels.gz", gzipped(labels),
		"shorts", "\x00\x00\x0b\x01\x00\x00\x00\x01\xff\xfe", "floats", "\x00\x00\x0d\x01\x00\x00\x00\x01\x3f\xc0\x00\x00")
	labelled := must(open.Table(open.Options{Labels: "labels.gz"}, "images.gz"))
	if got := saved(labelled, ""); got != "pixel1,pixel2,label\n0,255,5\n7,8,0\n" || labelled.Target() != "label" {
		t.Errorf("got %q with the target %q", got, labelled.Target())
	}
	if got := read(open.Options{}, "shorts", "floats"); got != "pixel1\n-2\n1.5\n" {
		t.Errorf("got %q", got)
	}
}

func TestRefusals(t *testing.T) {
	long := gzipped(clean + strings.Repeat("2,pro\n", 1000))
	inFolder(t, "a.csv", clean, "cut.gz", long[:len(long)-10], "two.zip", zipped("a", clean, "b", clean), "cut.xlsx", workbook()[:500],
		"deep.gz", gzipped(gzipped(gzipped(gzipped(clean)))), "old.xls", "\xd0\xcf\x11\xe0\xa1", "page.csv", "\n<!DOCTYPE html>\n", "empty/.keep", "",
		"cut.parquet", "PAR1\x15\x00", "images", images, "cut-images", images[:18], "labels", labels, "three", strings.Replace(labels, "\x02", "\x03", 1),
		"huge", "\x00\x00\x08\x03"+strings.Repeat("\xff", 12))
	for _, c := range []struct {
		name string
		opts open.Options
		want string
	}{
		{"no\x1b.csv", open.Options{}, `"no\x1b.csv": `},
		{"empty", open.Options{}, "a folder without files"},
		{"cut.gz", open.Options{}, "the file is cut off"},
		{"deep.gz", open.Options{}, "limit of 3"},
		{"two.zip", open.Options{}, "holds 2 files"},
		{"cut.xlsx", open.Options{}, "cut off or damaged"},
		{"cut.parquet", open.Options{}, "cut off or damaged"},
		{"old.xls", open.Options{}, "save it as .xlsx"},
		{"page.csv", open.Options{}, "a web page"},
		{"a.csv", open.Options{Sheet: "1"}, "--sheet is for workbooks"},
		{"a.csv", open.Options{Labels: "labels"}, "--labels is for IDX"},
		{"a.csv", open.Options{Options: table.Options{Format: "idx"}}, "not in the IDX format"},
		{"cut-images", open.Options{}, "cut-images, row 2: the file is cut off"},
		{"images", open.Options{Labels: "three"}, "3 labels for 2 images"},
		{"images", open.Options{Labels: "images"}, "images, not labels"},
		{"images", open.Options{Labels: "none"}, "--labels none: "},
		{"huge", open.Options{}, "99999 values"},
	} {
		if got := read(c.opts, c.name); !strings.Contains(got, c.want) {
			t.Errorf("%q gives %q, not %q", c.name, got, c.want)
		}
	}
}

// FuzzFile covers IDX, and what tells formats apart.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{images, labels, gzipped(images), zipped("a.csv", clean), clean} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		source, err := open.Table(open.Options{Stdin: bytes.NewReader(content)}, "-")
		if err != nil {
			return
		}
		if _, err := table.New(source.Columns()...); err != nil {
			t.Error(err)
		}
	})
}
