package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table/open"
)

// write fills a file from a function that writes some rows, until it has that many bytes.
func write(path string, size int, rows func(io.Writer) (int, error)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	for n := 0; size > 0 && err == nil; size -= n {
		n, err = rows(w)
	}
	return errors.Join(err, w.Flush(), file.Close())
}

// repeated writes copies of a file.
func repeated(source string) func(io.Writer) (int, error) {
	text, err := os.ReadFile(source)
	return func(w io.Writer) (int, error) {
		if err != nil {
			return 0, err
		}
		return w.Write(text)
	}
}

// generated writes rows whose classes come from a hyperplane, with noise. With fewer draws than features, a few
// indices are common and most are rare, as words are.
func generated(features, draws int) func(io.Writer) (int, error) {
	random, truth := rand.New(rand.NewPCG(1, 0)), make([]float64, features)
	for j := range truth {
		truth[j] = random.NormFloat64()
	}
	return func(w io.Writer) (int, error) {
		indices := make([]int, draws)
		for k := range indices {
			if indices[k] = k; draws < features {
				indices[k] = int(math.Pow(float64(features), random.Float64())) - 1
			}
		}
		slices.Sort(indices)
		var pairs []byte
		score := random.NormFloat64()
		for _, j := range slices.Compact(indices) {
			v := random.NormFloat64()
			pairs, score = fmt.Appendf(pairs, " %d:%.4f", j+1, v), score+v*truth[j]
		}
		return fmt.Fprintf(w, "%+g%s\n", math.Copysign(1, score), pairs)
	}
}

// load reads a LIBSVM file of two classes.
func load(path string, dense bool) ([]linear.Row, error) {
	t, err := open.Table(open.Options{}, path)
	if err != nil {
		return nil, err
	}
	labels := t.Columns()[0].Numbers()
	offsets, keys, values := t.Columns()[1].Sparse()
	indices := make([]int32, len(keys))
	for i, key := range keys {
		indices[i] = int32(key - 1)
	}
	rows := make([]linear.Row, t.Rows())
	for i := range rows {
		if rows[i].X.Values = values[offsets[i]:offsets[i+1]]; !dense {
			rows[i].X.Indices = indices[offsets[i]:offsets[i+1]]
		}
		if labels[i] > 0 {
			rows[i].Class = 1
		}
	}
	return rows, nil
}
