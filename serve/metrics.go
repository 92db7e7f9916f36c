package serve

import (
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// No label takes its value from a request, so clients cannot make the metrics grow.
type metrics struct {
	handler                        http.Handler
	requests, rows, notes, reloads *prometheus.CounterVec
	durations                      *prometheus.HistogramVec
}

func newMetrics(inFlight *atomic.Int64) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "perceptron_requests_in_flight", Help: "Requests to predict or explain that are under way."},
		func() float64 { return float64(inFlight.Load()) })
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: counter("perceptron_requests_total", "Requests to predict or explain, and all refused ones.", "model", "verb", "code"),
		rows:     counter("perceptron_predictions_total", "Instances that were answered.", "model"),
		notes:    counter("perceptron_unfamiliar_values_total", "Values that training did not prepare the model for.", "model", "column"),
		reloads:  counter("perceptron_reloads_total", "Attempts to load a changed file.", "model", "result"),
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "perceptron_request_duration_seconds", Help: "Time from a request's header to its answer, if it succeeded.",
			Buckets: []float64{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10},
		}, []string{"model", "verb"}),
	}
}

// modelMetrics are looked up once, and not for each request.
type modelMetrics struct {
	rows, reloads, failedReloads prometheus.Counter
	succeeded                    map[string]prometheus.Counter // by verb
	durations                    map[string]prometheus.Observer
}

func (m *metrics) forModel(name string) modelMetrics {
	own := modelMetrics{
		rows: m.rows.WithLabelValues(name), reloads: m.reloads.WithLabelValues(name, "ok"), failedReloads: m.reloads.WithLabelValues(name, "failed"),
		succeeded: map[string]prometheus.Counter{}, durations: map[string]prometheus.Observer{},
	}
	for _, verb := range verbs {
		own.succeeded[verb] = m.requests.WithLabelValues(name, verb, strconv.Itoa(http.StatusOK))
		own.durations[verb] = m.durations.WithLabelValues(name, verb)
	}
	return own
}
