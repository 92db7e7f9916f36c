package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

const (
	columns = 32
	// bytesPerRow is the mean length of a line.
	bytesPerRow = columns*7.5 + 3.5
)

// writeTable writes normal numbers, and a class that is a noisy, curved function of twelve of them.
// Sorted, it holds the same rows with all of one class first.
func (b bench) writeTable(name string, rows int, seed uint64, sorted bool) error {
	file, err := os.Create(filepath.Join(b.folder, name))
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	for i := range columns {
		fmt.Fprintf(w, "x%d,", i)
	}
	fmt.Fprintln(w, "y")
	if sorted {
		writeRows(w, rows, seed, "no")
		writeRows(w, rows, seed, "yes")
	} else {
		writeRows(w, rows, seed, "")
	}
	return errors.Join(w.Flush(), file.Close())
}

// writeRows leaves out the rows of other classes, unless only is empty.
func writeRows(w *bufio.Writer, rows int, seed uint64, only string) {
	random := rand.New(rand.NewPCG(seed, 0))
	var x [columns]float64
	for range rows {
		for i := range x {
			x[i] = random.NormFloat64()
		}
		score, class := 0.5*random.NormFloat64(), "no"
		for i := 0; i < 12; i += 3 {
			score += x[i]*x[i+1] + math.Sin(2*x[i+2])
		}
		if score > 0 {
			class = "yes"
		}
		if only != "" && class != only {
			continue
		}
		line := w.AvailableBuffer()
		for _, v := range x {
			line = append(strconv.AppendFloat(line, v, 'f', 4, 64), ',')
		}
		_, _ = w.Write(append(append(line, class...), '\n')) // Flush reports it
	}
}
