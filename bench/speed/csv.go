package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/perceptron/perceptron/table"
	"github.com/perceptron/perceptron/table/open"
)

const (
	csvRows, csvColumns = 200_000, 20
	csv                 = "csv"
)

func numericCSV() (text []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	for row := range csvRows + 1 {
		for column := range csvColumns {
			if row == 0 {
				text = fmt.Appendf(text, "x%d,", column)
			} else {
				text = append(strconv.AppendFloat(text, 100*random.NormFloat64(), 'f', column%7, 64), ',')
			}
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func measureCSV(r *results) error {
	file, err := os.CreateTemp("", "*.csv")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(numericCSV())
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	r.record(us, csv, bestSeconds(func() { _, err = open.Table(open.Options{Options: table.Options{Threads: 2}}, file.Name()) }))
	return errors.Join(err, r.timePeer("torch", "pandas", file.Name()))
}

func printCSV(r *results) {
	header("Reading CSV on two threads", "Millions of numbers a second", "Against pandas")
	seconds := r.of(us, csv)
	fmt.Printf("\n| %d rows of %d numbers | %.0f | %.2f x |\n", csvRows, csvColumns, csvRows*csvColumns/seconds/1e6, r.of("pandas", csv)/seconds)
}
