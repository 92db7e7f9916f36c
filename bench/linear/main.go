// Command linear compares the perceptron family with scikit-learn and Vowpal Wabbit, times the separability
// decision, and prints the tables of docs/perceptron.md.
//
//	go run ./bench/linear [-peers FOLDER] FOLDER [error|memory|copies|words|separable]...
//
// The folder holds train.libsvm and test.libsvm, numbered from 1, such as those of a9a.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/perceptron/perceptron/bench/internal/peer"
)

type bench struct {
	peers       *peer.Environments
	train, test string
	scratch     string
	versions    map[string]string
}

func main() {
	log.SetFlags(0)
	peers := peer.Flag()
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("give a folder that holds train.libsvm and test.libsvm")
	}
	if err := run(peers, flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(peers *peer.Environments, folder string, only []string) error {
	scratch, err := os.MkdirTemp("", "bench-linear")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := &bench{peers, filepath.Join(folder, "train.libsvm"), filepath.Join(folder, "test.libsvm"), scratch, map[string]string{}}
	for _, section := range []struct {
		name string
		run  func() error
	}{
		{"error", b.errors},
		{"memory", b.inMemory},
		{"copies", func() error { return b.fromFile("copies of the given rows", repeated(b.train)) }},
		{"words", func() error { return b.fromFile("real values, 60 of 50,000 features", generated(words, wordsPerRow)) }},
		{"separable", separable},
	} {
		if len(only) > 0 && !slices.Contains(only, section.name) {
			continue
		}
		if err := section.run(); err != nil {
			return err
		}
		fmt.Println()
	}
	fmt.Println("Versions:", b.versions)
	return nil
}

// ask runs one job of peers/linear.py.
func (b *bench) ask(args ...string) (float64, error) {
	environment, name := "torch", "scikit-learn"
	if args[0] == "vw" {
		environment, name = "vw", "Vowpal Wabbit"
	}
	lines, err := b.peers.Run(environment, "linear.py", args...)
	if err != nil {
		return 0, err
	}
	b.versions[name] = lines[0][0]
	return strconv.ParseFloat(lines[0][1], 64)
}

func leastSeconds(rounds int, work func() error) (float64, error) {
	var times []float64
	for range rounds {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start).Seconds())
	}
	return slices.Min(times), nil
}
