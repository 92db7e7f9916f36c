package main

import (
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/internal/console"
)

// version is set by the linker in a release.
var version string

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "perceptron",
		Short: "From a raw table to a trained neural network",
		Example: `  perceptron demo
  perceptron train churn.csv --target churned
  perceptron evaluate model.safetensors held-out.csv
  perceptron predict model.safetensors new.csv --keep customer_id`,
		Version:           versionName(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.applyGlobalFlags() },
	}
	cobra.EnableCommandSorting = false
	addCommands(root, "Learn", a.demoCommand(), a.trainCommand(), a.cvCommand(), a.tuneCommand())
	addCommands(root, "Use a model", a.predictCommand(), a.evaluateCommand(), a.exportCommand(), a.serveCommand())
	addCommands(root, "Understand", a.inspectCommand(), a.explainCommand(), a.reportCommand(), a.separableCommand())

	addPersistentFlags(root, "Every command", func(f *pflag.FlagSet) {
		f.BoolVar(&a.json, "json", false, "print the result as JSON")
		f.BoolVarP(&a.quiet, "quiet", "q", false, "print only results and errors")
		f.IntVar(&a.threads, "threads", 0, "use at most `N` threads (default: all cores)")
		f.BoolP("help", "h", false, "show this help")
	})
	root.Flags().BoolP("version", "v", false, "show the version")
	root.SetVersionTemplate("perceptron {{.Version}}\n")
	root.SetOut(a.out.Data())
	root.SetErr(a.errors.Data())
	root.SetHelpFunc(a.help)
	refuseUnknownHelp(root)
	root.SetFlagErrorFunc(explainFlagError)
	markFailures(root)
	return root
}

func addCommands(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func (a *app) applyGlobalFlags() error {
	if a.threads < 0 {
		return usageErrorf("--threads must be 1 or more, not %d", a.threads)
	}
	if a.threads > 0 && a.threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(a.threads)
	}
	if a.quiet {
		a.log = console.New(io.Discard)
	}
	return nil
}

func versionName() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
