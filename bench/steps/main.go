// Command steps times a training step of the CNN and of the transformer in examples/, beside PyTorch's,
// and prints the table of docs/nn.md. PyTorch loads the weights that this side saves, so the two
// cannot differ in a shape.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/perceptron/perceptron/bench/internal/peer"
	"github.com/perceptron/perceptron/nn"
)

// These are those of peers/steps.py.
const (
	timedSteps = 20
	rate       = 1e-4
)

const us = "perceptron"

type row struct {
	network string
	threads int
}

// results holds, by runner, the least seconds that a step took.
type results struct {
	seconds     map[string]map[row]float64
	allocations map[row]uint64
	version     string
}

func (r *results) record(runner string, at row, seconds float64) {
	if r.seconds[runner] == nil {
		r.seconds[runner] = map[row]float64{}
	}
	r.seconds[runner][at] = min(cmp.Or(r.seconds[runner][at], seconds), seconds)
}

func (r *results) timeOurs(s subject, threads int) error {
	s.options.Threads = threads
	trainer, err := nn.NewTrainer(s.loss, s.options)
	if err != nil {
		return err
	}
	defer trainer.Close()
	best, fewest := math.Inf(1), uint64(math.MaxUint64)
	var before, after runtime.MemStats
	for range timedSteps {
		runtime.ReadMemStats(&before)
		start := time.Now()
		if _, err := trainer.Step(s.feeds...); err != nil {
			return err
		}
		best = min(best, time.Since(start).Seconds())
		runtime.ReadMemStats(&after)
		fewest = min(fewest, after.Mallocs-before.Mallocs)
	}
	r.record(us, row{s.name, threads}, best)
	r.allocations[row{s.name, threads}] = fewest
	return nil
}

func (r *results) timePyTorch(peers *peer.Environments, folder string, threads []int) error {
	args := []string{folder}
	for _, n := range threads {
		args = append(args, strconv.Itoa(n))
	}
	lines, err := peers.Run("torch", "steps.py", args...)
	if err != nil {
		return err
	}
	r.version = lines[0][1]
	for _, fields := range lines[1:] {
		at, seconds := row{network: fields[1]}, 0.0
		if _, err := fmt.Sscan(fields[2]+" "+fields[3], &at.threads, &seconds); err != nil {
			return err
		}
		r.record(fields[0], at, seconds)
	}
	return nil
}

func (r *results) measure(peers *peer.Environments, subjects []subject, threads []int) error {
	folder, err := os.MkdirTemp("", "steps")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	for _, s := range subjects {
		if err := s.loss.Network().SaveFile(filepath.Join(folder, s.name+".safetensors")); err != nil {
			return err
		}
		for _, n := range threads {
			if err := r.timeOurs(s, n); err != nil {
				return err
			}
		}
	}
	return r.timePyTorch(peers, folder, threads)
}

func (r *results) print(subjects []subject, threads []int) {
	fmt.Printf("PyTorch %s.\n\n| Network | Threads | perceptron | Allocations | PyTorch, default | PyTorch, tuned |\n|---|---|---|---|---|---|\n", r.version)
	for _, s := range subjects {
		for _, n := range threads {
			at := row{s.name, n}
			ours := r.seconds[us][at]
			fmt.Printf("| %s | %d | %.1f ms | %d |", s.name, n, 1e3*ours, r.allocations[at])
			for _, runner := range []string{"default", "tuned"} {
				fmt.Printf(" %.1f ms (%.2f×) |", 1e3*r.seconds[runner][at], r.seconds[runner][at]/ours)
			}
			fmt.Println()
		}
	}
}

func main() {
	log.SetFlags(0)
	peers, passes := peer.Flag(), flag.Int("passes", 3, "how often to take turns with PyTorch; each side's best counts")
	flag.Parse()
	r := &results{seconds: map[string]map[row]float64{}, allocations: map[row]uint64{}}
	subjects, threads := []subject{cnn(), transformer()}, slices.Compact([]int{1, runtime.GOMAXPROCS(0)})
	for range *passes {
		if err := r.measure(peers, subjects, threads); err != nil {
			log.Fatal(err)
		}
	}
	r.print(subjects, threads)
}
