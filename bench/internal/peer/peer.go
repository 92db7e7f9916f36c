// Package peer runs the Python scripts of bench/peers, in the environments that bench/install makes.
package peer

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Environments is the folder that holds them: torch, jax and catboost.
type Environments struct{ folder string }

// Flag declares -peers.
func Flag() *Environments {
	e := &Environments{}
	flag.StringVar(&e.folder, "peers", filepath.Join(".tools", "peers"), "the `folder` that bench/install filled")
	return e
}

// Run runs a script from the project's root, and returns the tab-separated fields of each line that it prints.
func (e *Environments) Run(environment, script string, args ...string) ([][]string, error) {
	python := filepath.Join(e.folder, environment, "bin", "python")
	command := exec.Command(python, append([]string{filepath.Join("bench", "peers", script)}, args...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run bench/install first, and this from the project's root", script, err)
	}
	var lines [][]string
	for line := range strings.Lines(string(output)) {
		lines = append(lines, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return lines, nil
}

// Holding returns the environment that holds a peer of accuracy.py.
func Holding(peer string) string {
	if peer == "catboost" {
		return peer
	}
	return "torch"
}
