// Command speed times the kernels, training, single predictions and reading a CSV file, beside the
// peers and the core's own peak, and prints the tables of docs/performance.md.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/bench/internal/peer"
	"github.com/perceptron/perceptron/internal/kernel"
)

// results holds the least seconds that each runner took for each piece of work.
type results struct {
	seconds  map[[2]string]float64
	versions map[string]string
	peers    *peer.Environments
	tier     *kernel.Tier
}

const us = "perceptron"

func (r *results) record(runner, work string, seconds float64) {
	key := [2]string{runner, work}
	r.seconds[key] = min(cmp.Or(r.seconds[key], seconds), seconds)
}

func (r *results) of(runner, work string) float64 { return r.seconds[[2]string{runner, work}] }

func (r *results) timePeer(environment, name string, args ...string) error {
	lines, err := r.peers.Run(environment, "speed.py", append([]string{name}, args...)...)
	if err != nil {
		return err
	}
	r.versions[name] = lines[0][1]
	for _, fields := range lines[1:] {
		seconds, err := strconv.ParseFloat(fields[1], 64)
		if err != nil {
			return err
		}
		r.record(name, fields[0], seconds)
	}
	return nil
}

// section is one table: what it measures, and how it prints.
type section struct {
	name    string
	measure func(*results) error
	print   func(*results)
}

var sections = []section{
	{"products", measureProducts, printProducts},
	{"training", measureTraining, printTraining},
	{"threads", measureThreads, printThreads},
	{"rows", measureRows, printRows},
	{"csv", measureCSV, printCSV},
}

func main() {
	log.SetFlags(0)
	r := &results{seconds: map[[2]string]float64{}, versions: map[string]string{}, peers: peer.Flag()}
	passes := flag.Int("passes", 3, "how often to take turns with the peers; each side's best counts")
	only := flag.String("only", "", "the `sections` to run: products, training, threads, rows, csv")
	chart := flag.String("chart", "", "write a chart of training speed to this SVG `file`")
	flag.Parse()
	var err error
	if r.tier, err = kernel.Active(); err != nil {
		log.Fatal(err)
	}
	chosen := slices.DeleteFunc(sections, func(s section) bool { return *only != "" && !strings.Contains(*only, s.name) })
	for range *passes {
		for _, s := range chosen {
			r.record(r.tier.Name, peak, peakSeconds(r.tier, 1))
			if err := s.measure(r); err != nil {
				log.Fatal(err)
			}
		}
	}
	fmt.Printf("Kernels: %s, with a peak of %.0f GFLOP/s on one core.", r.tier.Name, 1e-9/r.of(r.tier.Name, peak))
	for _, name := range slices.Sorted(maps.Keys(r.versions)) {
		fmt.Printf(" %s %s.", name, r.versions[name])
	}
	for _, s := range chosen {
		fmt.Print("\n\n")
		s.print(r)
	}
	if *chart != "" {
		if err := os.WriteFile(*chart, []byte(trainingChart(r).SVG()), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func header(names ...string) {
	fmt.Printf("| %s |\n|%s", strings.Join(names, " | "), strings.Repeat("---|", len(names)))
}
