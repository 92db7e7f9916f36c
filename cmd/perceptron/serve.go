package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/serve"
)

const tokenVariable = "PERCEPTRON_TOKEN"

type serveFlags struct {
	options     serve.Options
	listen      string
	logRequests bool
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve MODEL...",
		Short: "Answer for models over HTTP",
		Long: `Answer for models over HTTP, in KServe's V1 protocol, with a form to try them at /
and Prometheus metrics at /metrics. A model's name is its file's, without the
extension. A file that changes is reloaded; if it is bad, the old model stays.

If ` + tokenVariable + ` is set, requests need "Authorization: Bearer" and its value.
For TLS, put a proxy in front. The log is JSON lines on standard error.`,
		Example: `  perceptron serve churn.safetensors
  curl localhost:8080/v1/models/churn:predict -d '{"instances": [{"age": 41, "plan": "pro"}]}'
  ` + tokenVariable + `=secret perceptron serve models/*.safetensors --listen :8080`,
		Args: arguments("MODEL..."),
		RunE: func(cmd *cobra.Command, args []string) error { return a.serve(cmd.Context(), &flags, args) },
	}
	addFlags(cmd, mainFlags, func(f *pflag.FlagSet) {
		f.StringVar(&flags.listen, "listen", "127.0.0.1:8080", "the `HOST:PORT` to listen on; port 0 takes a free one")
		f.BoolVar(&flags.logRequests, "log-requests", false, "log every request, and not only the refused ones")
	})
	addFlags(cmd, "Limits", func(f *pflag.FlagSet) {
		o := &flags.options
		f.Var(positiveInt(&o.MaxBody), "max-body", "at most `N` bytes in a request (default 8388608)")
		f.Var(positiveInt(&o.MaxRows), "max-rows", "at most `N` instances to predict, or N/100 to explain (default 10000)")
		f.Var(positiveInt(&o.MaxInFlight), "max-in-flight", "at most `N` requests at once (default 512)")
		f.Var(duration(&o.Timeout), "timeout", "the `DURATION` that a client has to send its request (default 10s)")
	})
	return cmd
}

func (a *app) serve(ctx context.Context, flags *serveFlags, paths []string) error {
	_, port, err := net.SplitHostPort(flags.listen)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return usageErrorf("--listen takes a host and a port, such as 127.0.0.1:8080, not %q", flags.listen)
	}
	level := slog.LevelInfo
	if a.quiet {
		level = slog.LevelError
	} else if flags.logRequests {
		level = slog.LevelDebug
	}
	flags.options.Logger = slog.New(slog.NewJSONHandler(a.errors.Data(), &slog.HandlerOptions{Level: level}))
	flags.options.Token = strings.TrimSpace(os.Getenv(tokenVariable)) // a secret from a file often ends in a line feed
	server := serve.New(flags.options)
	for _, path := range paths {
		if err := server.AddFile(path); err != nil {
			if _, clearer := loadModel(path); clearer != nil {
				return clearer
			}
			return err
		}
	}
	listener, err := net.Listen("tcp", flags.listen)
	if err != nil {
		return fmt.Errorf("%w; --listen chooses another address", err)
	}
	started := struct {
		URL string `json:"url"`
	}{"http://" + listener.Addr().String()}
	if err := a.result(started, func() { a.out.Printf("Serving at %s (Ctrl-C stops it)\n", started.URL) }); err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}
