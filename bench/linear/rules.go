package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table/open"
)

func (b *bench) errors() error {
	train, err1 := open.Table(open.Options{}, b.train)
	test, err2 := open.Table(open.Options{}, b.test)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	fmt.Println("| Test error, at each one's defaults | perceptron | scikit-learn |\n|---|--:|--:|")
	for _, name := range []string{"averaged", "perceptron"} {
		m, err := perceptron.Train(context.Background(), train, perceptron.Config{Model: name})
		if err != nil {
			return err
		}
		ours, err1 := m.Evaluate(test, perceptron.EvaluateOptions{})
		theirs, err2 := b.ask("error", name, b.train, b.test)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		fmt.Printf("| `%s` | %.2f%% | %.2f%% |\n", name, 100*ours.Targets[0].Metrics["error_rate"], 100*theirs)
	}
	return nil
}

const words, wordsPerRow = 50_000, 80

func (b *bench) inMemory() error {
	const epochs = 10
	sparse, dense := filepath.Join(b.scratch, "sparse.libsvm"), filepath.Join(b.scratch, "dense.libsvm")
	if err := errors.Join(write(sparse, 12e6, generated(words, wordsPerRow)), write(dense, 10e6, generated(50, 50))); err != nil {
		return err
	}
	fmt.Println("| Million rows a second, in memory | Order | perceptron | scikit-learn | Ratio |\n|---|---|--:|--:|--:|")
	for _, set := range [][3]string{
		{"the given rows", "sparse", b.train}, {"real values, 60 of 50,000 features", "sparse", sparse}, {"50 dense features", "dense", dense},
	} {
		rows, err := load(set[2], set[1] == "dense")
		if err != nil {
			return err
		}
		for _, order := range []string{"fixed", "shuffled"} {
			ours, err1 := leastSeconds(7, func() error {
				learner, err := linear.New(linear.Config{})
				if err == nil {
					_, err = learner.Fit(context.Background(), rows, linear.FitOptions{Epochs: epochs, Tolerance: -1, Shuffle: order == "shuffled"})
				}
				return err
			})
			theirs, err2 := b.ask("memory", set[1], order, set[2])
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			millions := float64(epochs*len(rows)) / 1e6
			fmt.Printf("| %s | %s | %.1f | %.1f | %.1f |\n", set[0], order, millions/ours, millions/theirs, theirs/ours)
		}
	}
	return nil
}

func (b *bench) fromFile() error {
	const size = 100e6
	command, copies, sparse := filepath.Join(b.scratch, "perceptron"), filepath.Join(b.scratch, "copies.libsvm"), filepath.Join(b.scratch, "large.libsvm")
	err := errors.Join(
		exec.Command("go", "build", "-o", command, "./cmd/perceptron").Run(),
		write(copies, size, repeated(b.train)), write(sparse, size, generated(words, wordsPerRow)))
	if err != nil {
		return err
	}
	fmt.Println("| Seconds from 100 MB to a model | Epochs | perceptron | scikit-learn | Vowpal Wabbit |\n|---|--:|--:|--:|--:|")
	for _, set := range [][2]string{{"copies of the given rows", copies}, {"real values, 60 of 50,000 features", sparse}} {
		for _, epochs := range []string{"1", "5"} {
			ours, err1 := leastSeconds(2, func() error {
				return exec.Command(command, "train", set[1], "--model", "averaged", "--epochs", epochs, "-o", command+".safetensors").Run()
			})
			sklearn, err2 := b.leastOfTwo("sklearn", epochs, set[1])
			vw, err3 := b.leastOfTwo("vw", epochs, set[1])
			if err := errors.Join(err1, err2, err3); err != nil {
				return err
			}
			fmt.Printf("| %s | %s | %.2f | %.2f (%.1f×) | %.2f (%.1f×) |\n", set[0], epochs, ours, sklearn, sklearn/ours, vw, vw/ours)
		}
	}
	return nil
}

func (b *bench) leastOfTwo(args ...string) (float64, error) {
	first, err1 := b.ask(args...)
	second, err2 := b.ask(args...)
	return min(first, second), errors.Join(err1, err2)
}
