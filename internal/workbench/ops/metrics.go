package ops

import (
	"cmp"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release/manifest"
)

// What this process has done. Every label comes from a set that the program fixes.
var (
	requests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "nanashi_http_requests_total", Help: "Requests answered, by route pattern and status.",
	}, []string{"route", "status"})
	requestSeconds = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "nanashi_http_request_duration_seconds", Help: "Time to answer a request.",
		Buckets: []float64{.005, .025, .05, .1, .25, 1, 5, 30, 300},
	}, []string{"route"})
	jobSeconds = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "nanashi_job_duration_seconds", Help: "Time that an attempt at a job took.",
		Buckets: []float64{.05, .25, 1, 5, 30, 300, 3600},
	}, []string{"kind"})
	jobFailures = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "nanashi_job_failures_total", Help: "Attempts at a job that failed.",
	}, []string{"kind"})
	recordsDetected = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "nanashi_records_detected_total", Help: "Imported records that this process has examined.",
	})
)

// CountRequest takes the pattern of the route, which is "" if none matched.
func CountRequest(pattern string, status int, took time.Duration) {
	route := cmp.Or(pattern, "none")
	requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	requestSeconds.WithLabelValues(route).Observe(took.Seconds())
}

// CountJob notes an attempt at a job.
func CountJob(kind string, took time.Duration, failed bool) {
	jobSeconds.WithLabelValues(kind).Observe(took.Seconds())
	// The series begins at zero, or Prometheus would not see the first failure as an increase.
	if failures := jobFailures.WithLabelValues(kind); failed {
		failures.Inc()
	}
}

// CountDetected notes records whose findings were saved.
func CountDetected(records int) { recordsDetected.Add(float64(records)) }

func newProcessRegistry() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, requestSeconds, jobSeconds, jobFailures, recordsDetected,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "nanashi_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": manifest.Program()},
		}, func() float64 { return 1 }))
	return registry
}

func newRegistry(st *store.Store) *prometheus.Registry {
	registry := newProcessRegistry()
	registry.MustRegister(newWorkspaceCollector(st))
	for name, pool := range st.Pools() {
		registry.MustRegister(collectors.NewDBStatsCollector(pool, name))
	}
	return registry
}
