package main

import (
	"context"
	"errors"
	"fmt"
	"io"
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
			// Both sides run for about as long, since a shared machine's speed drifts.
			ours, err1 := leastSeconds(60, func() error {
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

// fromFile times the command, as a process, on 100 MB of rows.
func (b *bench) fromFile(name string, rows func(io.Writer) (int, error)) error {
	command, path := filepath.Join(b.scratch, "perceptron"), filepath.Join(b.scratch, name+".libsvm")
	if err := errors.Join(exec.Command("go", "build", "-o", command, "./cmd/perceptron").Run(), write(path, 100e6, rows)); err != nil {
		return err
	}
	fmt.Println("| Seconds from 100 MB to a model | Epochs | perceptron | scikit-learn | Vowpal Wabbit |\n|---|--:|--:|--:|--:|")
	for _, epochs := range []string{"1", "5"} {
		ours, err1 := leastSeconds(1, exec.Command(command, "train", path, "--model", "averaged", "--epochs", epochs, "-o", path+".safetensors").Run)
		sklearn, err2 := b.ask("sklearn", epochs, path)
		vw, err3 := b.ask("vw", epochs, path)
		if err := errors.Join(err1, err2, err3); err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %.1f | %.1f (%.1f×) | %.1f (%.1f×) |\n", name, epochs, ours, sklearn, sklearn/ours, vw, vw/ours)
	}
	return nil
}
