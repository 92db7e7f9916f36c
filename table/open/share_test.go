package open_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/perceptron/perceptron/table/open"
)

// placesOfShare returns where each of a part's rows came from, with the row's first number.
func placesOfShare(t *testing.T, dir string, part, parts int) (places []string) {
	t.Helper()
	reader, err := open.Stream(open.Options{}, dir)
	if err != nil {
		t.Fatal(err)
	}
	chunk, err := reader.Share(part, parts)
	for ; err == nil; chunk, err = reader.Next() {
		for row, n := range chunk.Columns()[0].Numbers() {
			places = append(places, fmt.Sprint(chunk.Where(row), " ", n))
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return places
}

func TestSharesHoldEachRowOnce(t *testing.T) {
	long := strings.Repeat("word ", 100)
	repeat := func(header, format string, rows int) []byte {
		text := []byte(header)
		for i := range rows {
			text = fmt.Appendf(text, format, i, long)
		}
		return text
	}
	csv := func(rows int) []byte { return repeat("n,text\n", "%d,\"two\n7,%s\"\n", rows) }
	type record struct{ N int64 }
	records := make([]record, 60_000)
	for i := range records {
		records[i].N = int64(i)
	}
	var groups bytes.Buffer
	if err := parquet.Write(&groups, records, parquet.MaxRowsPerRowGroup(7000)); err != nil {
		t.Fatal(err)
	}
	for name, files := range map[string][][]byte{
		"one file with line ends in its cells": {csv(8000)},
		"files left over":                      {csv(600), csv(0), csv(900), csv(1500)},
		"an empty file first":                  {csv(0), csv(700), csv(700), csv(700), csv(700)},
		"JSON":                                 {repeat("", `{"n":%d,"text":"%s"}`+"\n", 9000)},
		"Parquet":                              {groups.Bytes()},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for i, file := range files {
				if err := os.WriteFile(filepath.Join(dir, fmt.Sprint("part", i)), file, 0o666); err != nil {
					t.Fatal(err)
				}
			}
			whole := slices.Sorted(slices.Values(placesOfShare(t, dir, 0, 1)))
			var all []string
			for part := range 3 {
				own := placesOfShare(t, dir, part, 3)
				if all = append(all, own...); len(own) < len(whole)/10 {
					t.Errorf("part %d has %d of %d rows", part, len(own), len(whole))
				}
			}
			if slices.Sort(all); !slices.Equal(all, whole) {
				t.Errorf("the parts have %d rows, and they are not the table's %d", len(all), len(whole))
			}
		})
	}
}
