package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/demo"
)

func (a *app) topicCommands() (commands []*cobra.Command) {
	for _, topic := range demo.Topics() {
		var output string
		var seed uint64
		cmd := &cobra.Command{
			Use: topic.Name, Short: topic.Summary, Args: arguments(),
			Example: "  perceptron demo " + topic.Name + " -o " + topic.Name + ".gif",
			RunE:    func(cmd *cobra.Command, _ []string) error { return a.showTopic(cmd.Context(), topic, seed, output) },
		}
		addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
			f.StringVarP(&output, "output", "o", "", "also draw a picture in `FILE`: .svg, .png, or an animated .gif")
			f.Uint64Var(&seed, "seed", 0, "`N` chooses any random data and starting weights (default: 0)")
		})
		commands = append(commands, cmd)
	}
	return commands
}

func (a *app) showTopic(ctx context.Context, topic demo.Topic, seed uint64, output string) error {
	if output != "" {
		if !slices.Contains([]string{".svg", ".png", ".gif"}, strings.ToLower(filepath.Ext(output))) {
			return usageErrorf("-o takes a name that ends in .svg, .png or .gif, not %q", output)
		}
		if err := checkOutput(output); err != nil {
			return err
		}
	}
	show, err := topic.Run(ctx, seed)
	if err != nil {
		return err
	}
	if output != "" {
		if err := a.writePicture(ctx, output, show.Frames...); err != nil {
			return err
		}
		show.Facts["output"] = output
	}
	return a.result(show.Facts, func() {
		for line := range strings.Lines(show.Text()) {
			a.out.Printf("%s\n", strings.TrimRight(line, " \n"))
		}
		if output != "" {
			a.out.Printf("\nWrote %s\n", console.Bold(output))
		}
	})
}

// writePicture writes the last frame, or for a GIF all of them.
func (a *app) writePicture(ctx context.Context, path string, frames ...chart.Figure) error {
	return a.writeFile(ctx, path, func(w io.Writer) error {
		still := frames[len(frames)-1]
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gif":
			return chart.WriteGIF(w, frames, a.threads)
		case ".png":
			return still.WritePNG(w)
		}
		_, err := io.WriteString(w, still.SVG())
		return err
	})
}
