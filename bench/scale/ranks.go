package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
)

const (
	rankBatch, stepsPerEpoch = 1024, 50
	// A step's time is the difference between a long and a short training, which leaves out starting and reading.
	fewEpochs, manyEpochs = 1, 9
	passes                = 3
)

// Open MPI listens on every interface, so it gets a network of loopback alone.
var mpirun = []string{
	"unshare", "--net", "--map-root-user", "sh", "-c", `ip link set lo up && exec "$@"`, "-",
	"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "2",
}

// A layout is some jobs that run at once, each of some ranks.
type layout struct {
	name        string
	jobs, ranks int
}

func (b bench) ranks() error {
	layouts := []layout{{"one process", 1, 1}, {"two processes that train apart", 2, 1}, {"two ranks", 1, 2}}
	if err := errors.Join(b.writeTable("1.csv", rankBatch*stepsPerEpoch, 1, false), b.writeTable("2.csv", 2*rankBatch*stepsPerEpoch, 1, false)); err != nil {
		return err
	}
	least, parameters := slices.Repeat([][2]float64{{math.Inf(1), math.Inf(1)}}, len(layouts)), 0
	for range passes {
		for i, l := range layouts {
			for j, epochs := range []int{fewEpochs, manyEpochs} {
				result, err := b.train(l, epochs)
				if err != nil {
					return err
				}
				least[i][j], parameters = min(least[i][j], result.seconds), result.Parameters
			}
		}
	}
	step := func(i int) float64 { return (least[i][1] - least[i][0]) / ((manyEpochs - fewEpochs) * stepsPerEpoch) }
	fmt.Printf("| %d rows each, on one thread | A step | Rows a second, against one |\n|---|---|---|\n", rankBatch)
	for i, l := range layouts {
		fmt.Printf("| %s | %.2f ms | %.2f x |\n", l.name, 1000*step(i), float64(l.jobs*l.ranks)*step(0)/step(i))
	}
	fmt.Printf("\nThe ranks reach %.0f%% of the two cores' gain. A step sums %d bytes.\n", 100*step(1)/step(2), 4*parameters)
	return nil
}

// train returns the mean time of the layout's jobs.
func (b bench) train(l layout, epochs int) (mean outcome, err error) {
	results, errs := make([]outcome, l.jobs), make([]error, l.jobs)
	var running sync.WaitGroup
	for job := range l.jobs {
		line := []string{
			b.program, "train", fmt.Sprint(l.ranks, ".csv"), "--target", "y", "--preset", "plain", "--hidden", "256,256,256", "--threads", "1",
			"--validation", "0", "--batch-size", strconv.Itoa(l.ranks * rankBatch), "--epochs", strconv.Itoa(epochs), "-o", fmt.Sprint("model", job),
		}
		if l.ranks > 1 {
			line = slices.Concat(mpirun, line)
		}
		running.Go(func() { results[job], errs[job] = b.measure(nil, line...) })
	}
	running.Wait()
	for _, result := range results {
		mean.seconds, mean.Parameters = mean.seconds+result.seconds/float64(l.jobs), result.Parameters
	}
	return mean, errors.Join(errs...)
}
