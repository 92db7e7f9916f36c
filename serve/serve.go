// Package serve answers for models over HTTP, in KServe's V1 protocol:
//
//	GET  /v1/models               the models' names
//	GET  /v1/models/NAME          that it is ready, with its columns and targets
//	POST /v1/models/NAME:predict  {"instances": [{"age": 41, "plan": "pro"}]}
//	POST /v1/models/NAME:explain  the same, with each column's contribution
//	GET  /metrics                 for Prometheus
//	GET  /                        a form to try a prediction
package serve

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Options are the settings of a [Server]. The zero value works.
type Options struct {
	// Token, if set, must come with every request as "Authorization: Bearer TOKEN". Without it, / only asks for it.
	Token string
	// Logger is told of loads, reloads and refused requests, and of every other request at the debug level.
	Logger *slog.Logger

	// MaxBody is the most bytes in a request; 0 means 8 MiB.
	MaxBody int
	// MaxRows is the most instances to predict in a request; 0 means 10,000. A hundredth of that may be explained.
	MaxRows int
	// MaxInFlight is the most requests to predict or explain at once; 0 means 512. Others get the status 503.
	MaxInFlight int
	// Timeout is how long [Server.Serve] waits for a client to send its request; 0 means 10 seconds.
	Timeout time.Duration
}

// A Server is an [http.Handler] for some models. Add them all before it is given a request.
type Server struct {
	options  Options
	log      *slog.Logger
	slots    map[string]*slot
	names    []string
	inFlight atomic.Int64
	metrics  *metrics
}

// New returns a server that has no model yet.
func New(options Options) *Server {
	options.MaxBody = cmp.Or(max(options.MaxBody, 0), 8<<20)
	options.MaxRows = cmp.Or(max(options.MaxRows, 0), 10_000)
	options.MaxInFlight = cmp.Or(max(options.MaxInFlight, 0), 512)
	options.Timeout = cmp.Or(max(options.Timeout, 0), 10*time.Second)
	s := &Server{options: options, log: cmp.Or(options.Logger, slog.New(slog.DiscardHandler)), slots: map[string]*slot{}, names: []string{}}
	s.metrics = newMetrics(&s.inFlight)
	return s
}

const (
	// answerTime is added to the timeout, for working out the answer and for the client to take it.
	answerTime = 20 * time.Second
	idleTime   = 2 * time.Minute
	maxHeader  = 64 << 10
)

// Serve answers on the listener and runs [Server.Watch]. Once ctx ends, it takes no more requests, finishes those
// that have begun, and returns nil.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelError), MaxHeaderBytes: maxHeader,
		ReadTimeout: s.options.Timeout, WriteTimeout: s.options.Timeout + answerTime, IdleTimeout: idleTime,
	}
	address := listener.Addr()
	s.log.Info("listening", "url", "http://"+address.String(), "models", s.names)
	if tcp, ok := address.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() && s.options.Token == "" {
		s.log.Warn("listening beyond loopback without a token: anyone who can reach this address can use the models", "address", address.String())
	}

	ctx, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer stop()
	watcher.Go(func() { s.Watch(ctx) })
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}

	s.log.Info("stopping", "in_flight", s.inFlight.Load())
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		s.log.Warn("dropped the requests that did not finish", "error", errors.Join(err, server.Close()))
	}
	s.log.Info("stopped")
	return nil
}
