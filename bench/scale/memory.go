package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

var (
	gigabytes = flag.Float64("gigabytes", 2, "the size of the table")
	budget    = flag.String("memory", "256MiB", "the `budget`")
)

const testRows = 200_000

func (b bench) memory() error {
	rows := int(*gigabytes * 1e9 / bytesPerRow)
	err := errors.Join(b.writeTable("rows.csv", rows, 1, false), b.writeTable("sorted.csv", rows, 1, true), b.writeTable("test.csv", testRows, 2, false))
	if err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(b.folder, "rows.csv"))
	if err != nil {
		return err
	}
	defer file.Close()
	fmt.Printf("| %d rows | Peak memory | Seconds | Rows a second, against in memory | Test error |\n|---|---|---|---|---|\n", rows)
	var inMemory float64
	for i, way := range []struct{ name, data string }{
		{"in memory", "rows.csv"}, {"`--memory " + *budget + "`", "rows.csv"}, {"the same, sorted by class", "sorted.csv"}, {"the same, from a pipe", "-"},
	} {
		line := []string{b.program, "train", way.data, "--target", "y", "--preset", "plain", "--epochs", "2"}
		if i > 0 {
			line = append(line, "--memory", *budget)
		}
		var pipe io.Reader
		if way.data == "-" {
			pipe = bufio.NewReader(file)
		}
		trained, err := b.measure(pipe, line...)
		if err != nil {
			return err
		}
		tested, err := b.measure(nil, b.program, "evaluate", "model.safetensors", "test.csv")
		if err != nil {
			return err
		}
		if i == 0 {
			inMemory = trained.seconds
		}
		fmt.Printf("| %s | %.0f MiB | %.1f | %.0f%% | %.2f%% |\n", way.name, trained.mebibytes, trained.seconds, 100*inMemory/trained.seconds, 100*tested.ErrorRate)
	}
	fmt.Println()
	return nil
}
