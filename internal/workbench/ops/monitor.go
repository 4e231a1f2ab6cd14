// Package ops is what those who run nanashi see of a process: its health, its
// metrics and its log. None of them holds a name, a path or a record's text.
package ops

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"nanashi/internal/store"
)

const readyTimeout = 2 * time.Second

// A Monitor answers for the health and metrics of a process on one workspace.
type Monitor struct {
	// Metrics serves Prometheus, and checks nobody's access.
	Metrics http.Handler

	database *cached[struct{}]
	stopping atomic.Bool
}

// NewMonitor returns the monitor of a process that uses st.
func NewMonitor(st *store.Store) *Monitor {
	wasReady := true
	return &Monitor{
		Metrics: promhttp.HandlerFor(newRegistry(st), promhttp.HandlerOpts{}),
		database: &cached[struct{}]{timeout: readyTimeout, load: func(ctx context.Context) (struct{}, error) {
			err := st.Ready(ctx)
			if err != nil && wasReady {
				slog.Warn("not ready", "cause", store.Cause(err))
			} else if err == nil && !wasReady {
				slog.Info("ready again")
			}
			wasReady = err == nil
			return struct{}{}, err
		}},
	}
}

// NewStatelessMonitor returns the monitor of a process without a workspace, which is ready until it stops.
func NewStatelessMonitor() *Monitor {
	return &Monitor{Metrics: promhttp.HandlerFor(newProcessRegistry(), promhttp.HandlerOpts{})}
}

// Stopping makes the process unready for good.
func (m *Monitor) Stopping() { m.stopping.Store(true) }

// Probes returns /healthz and /readyz, which tell nothing but their status.
func (m *Monitor) Probes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !m.ready() {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return mux
}

func (m *Monitor) ready() bool {
	if m.stopping.Load() {
		return false
	}
	if m.database == nil {
		return true
	}
	_, err := m.database.get()
	return err == nil
}
