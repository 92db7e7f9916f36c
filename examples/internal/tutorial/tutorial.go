// Package tutorial is what the example programs share that has nothing to do with networks: flags,
// the progress display, and printing the result.
package tutorial

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/nn"
)

// Run is one run of a program.
type Run struct {
	// Data is the file or folder to learn from.
	Data string
	// Length is how long to train, in the program's own unit.
	Length  int
	Seed    uint64
	Threads int
	// Save and Load name files of weights, or are empty.
	Save, Load string
	// Log takes the progress display.
	Log io.Writer
}

// Program describes an example.
type Program[Result fmt.Stringer] struct {
	Name, Argument string
	// Unit names the flag that sets Run.Length, and Length is its default.
	Unit   string
	Length int
	Run    func(Run) (Result, error)
}

// Main runs the program on the command line's arguments, and exits.
func (p Program[Result]) Main() { os.Exit(p.Execute(os.Args[1:], os.Stdout, os.Stderr)) }

// Execute runs the program and returns its exit status.
func (p Program[Result]) Execute(args []string, stdout, stderr io.Writer) int {
	run, flags := Run{Log: stderr}, pflag.NewFlagSet(p.Name, pflag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print one JSON object, and nothing else")
	flags.IntVar(&run.Length, p.Unit, p.Length, "how many "+p.Unit+" to train for")
	flags.Uint64Var(&run.Seed, "seed", 1, "chooses the first weights and the batches")
	flags.IntVar(&run.Threads, "threads", 0, "the most cores to use (default all)")
	flags.StringVar(&run.Save, "save", "", "write the trained weights to this safetensors `file`")
	flags.StringVar(&run.Load, "load", "", "read the weights from this `file`, and do not train")
	usage := fmt.Sprintf("usage: go run ./examples/%s [flags] %s\n%s", p.Name, p.Argument, flags.FlagUsages())
	flags.Usage = func() { fmt.Fprint(stdout, usage) }
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err != nil:
	case flags.NArg() != 1:
		err = fmt.Errorf("name one %s", p.Argument)
	case run.Length < 1 || run.Threads < 0:
		err = fmt.Errorf("--%s must be at least 1, and --threads at least 0", p.Unit)
	}
	if err != nil {
		fmt.Fprintf(stderr, "%s: %v\n%s", p.Name, err, usage)
		return 2
	}
	if run.Data = flags.Arg(0); *asJSON {
		run.Log = io.Discard
	}
	if err := p.print(run, *asJSON, stdout); err != nil {
		console.New(stderr).Printf("%s: %v\n", p.Name, err)
		return 1
	}
	return 0
}

func (p Program[Result]) print(run Run, asJSON bool, stdout io.Writer) error {
	if _, err := os.Stat(filepath.Dir(run.Save)); err != nil {
		return fmt.Errorf("--save: %w", err) // before the training, which would be lost
	}
	result, err := p.Run(run)
	if err != nil {
		return err
	}
	if asJSON {
		return json.NewEncoder(stdout).Encode(result)
	}
	_, err = fmt.Fprintln(console.New(stdout).Data(), result)
	return err
}

// Obtain gives the network its weights, from --load or else by calling train, and then obeys --save.
func (r Run) Obtain(network *nn.Network, train func() error) error {
	if r.Load != "" {
		train = func() error { return network.LoadFile(r.Load) }
	}
	if err := train(); err != nil || r.Save == "" {
		return err
	}
	return network.SaveFile(r.Save)
}
