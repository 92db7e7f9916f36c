package main

import (
	"context"
	_ "embed"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
)

//go:embed penguins/penguins.csv
var penguins string

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [TOPIC]",
		Short: "Train, evaluate and predict on a built-in table of penguins",
		Long: `Train, evaluate and predict on a built-in table of penguins, and show what to try
next. The files go into a new temporary folder.

With a TOPIC, watch the mathematics of the perceptron at work instead.`,
		Example:                    "  perceptron demo\n  perceptron demo xor\n  perceptron demo convergence -o convergence.gif",
		SuggestionsMinimumDistance: 2,
		Args:                       noTopic,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
	cmd.AddCommand(a.topicCommands()...)
	return cmd
}

// noTopic is reached only by an argument that names no subcommand.
func noTopic(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var topics []string
	for _, topic := range cmd.Commands() {
		topics = append(topics, topic.Name())
	}
	return usageErrorf("there is no topic %q; there are %s", args[0], strings.Join(topics, ", "))
}

func (a *app) demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "penguins")
	if err != nil {
		return err
	}
	if err := writePenguins(dir); err != nil {
		return err
	}
	program := programName()
	if err := os.Chdir(dir); err != nil {
		return err
	}
	train := []string{"train", "penguins.csv", "--target", "species"}
	evaluate := []string{"evaluate", "model.safetensors", "held-out.csv"}
	predict := []string{"predict", "model.safetensors", "new.csv"}
	if a.json {
		quiet := *a
		quiet.out = console.New(io.Discard)
		if err := quiet.execute(ctx, train); err != nil {
			return err
		}
		return a.execute(ctx, evaluate)
	}
	a.out.Sayf("Which species is a penguin, given its measurements? The data is the Palmer penguins (Horst, Hill and Gorman, 2020; CC0).")
	for _, step := range [][]string{train, evaluate, predict} {
		a.out.Printf("\n%s\n", console.Bold("$ perceptron "+strings.Join(step, " ")))
		if err := a.execute(ctx, step); err != nil {
			return err
		}
	}
	a.suggest(program, dir)
	return nil
}

// execute runs another command with this one's global flags.
func (a *app) execute(ctx context.Context, args []string) error {
	step := *a
	root := step.rootCommand()
	step = *a // defining the flags has reset them
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

// writePenguins holds out every fifth row, and takes a few of those, without their species, as new ones.
func writePenguins(dir string) error {
	lines := slices.Collect(strings.Lines(penguins))
	files := map[string]string{}
	for i, line := range lines {
		if i == 0 || i%5 != 0 {
			files["penguins.csv"] += line
		}
		if i%5 == 0 {
			files["held-out.csv"] += line
		}
		if _, measurements, _ := strings.Cut(line, ","); i%110 == 0 {
			files["new.csv"] += measurements
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) suggest(program, dir string) {
	file := func(name string) string { return commandline.Quote(filepath.Join(dir, name)) }
	data, model := file("penguins.csv"), file("model.safetensors")
	a.out.Printf("\n%s\n", console.Bold("Try next:"))
	for _, args := range [][]string{
		{"inspect", data},
		{"explain", model, file("held-out.csv")},
		{"report", model, file("held-out.csv"), "-o", file("report.html")},
		{"train", data, "--target body_mass_g --test 0.2 -o", file("mass.safetensors")},
		{"cv", data, "--target sex --preset fast"},
		{"demo xor"},
		{"help"},
	} {
		a.out.Printf("  %s %s\n", program, strings.Join(args, " "))
	}
}

// programName returns what to type to run this program again from the same folder.
func programName() string {
	build, ok := debug.ReadBuildInfo()
	if !ok || !strings.Contains(filepath.ToSlash(os.Args[0]), "/go-build") {
		return commandline.Quote(os.Args[0])
	}
	// "go run" made this binary, and may delete it.
	if _, err := os.Stat("cmd/perceptron/penguins"); err == nil {
		return "go run ./cmd/perceptron"
	}
	if build.Main.Sum != "" {
		return "go run " + build.Path + "@" + build.Main.Version
	}
	return "go run " + build.Path
}
