// Package suite reads a folder of benchmark tables, and keeps and compares the scores on them.
package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Table is a line of the folder's index.tsv, which starts with the columns name, task and target.
type Table struct {
	Name, Target string
	Regression   bool
	// Train and Test are its two files.
	Train, Test string
}

// Tables lists the tables of a folder: those named, or all.
func Tables(folder string, names []string) ([]Table, error) {
	index, err := os.ReadFile(filepath.Join(folder, "index.tsv"))
	if err != nil {
		return nil, err
	}
	var tables []Table
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		if len(fields) < 3 {
			return nil, fmt.Errorf("index.tsv: %q lacks a name, a task or a target", line)
		}
		if name := fields[0]; len(names) == 0 || slices.Contains(names, name) {
			tables = append(tables, Table{
				Name: name, Regression: fields[1] == "regression", Target: fields[2],
				Train: filepath.Join(folder, name, "train.csv.gz"), Test: filepath.Join(folder, name, "test.csv.gz"),
			})
		}
	}
	return tables, nil
}

// Task is the value of --task that suits the table's metric.
func (t Table) Task() string {
	if t.Regression {
		return "regression"
	}
	return "classification"
}
