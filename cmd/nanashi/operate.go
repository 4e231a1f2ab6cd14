package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"nanashi/internal/workbench/ops"
)

// opsFlags are shared by the commands that run until they are stopped.
type opsFlags struct {
	OpsListen string     `env:"NANASHI_OPS_LISTEN" placeholder:"ADDRESS:PORT" help:"Also serve /healthz, /readyz and /metrics here, in plain HTTP and without sign-in."`
	LogFormat string     `env:"NANASHI_LOG_FORMAT" enum:"text,json" default:"text" placeholder:"FORMAT" help:"The log's format: text (the default) or json."`
	LogLevel  slog.Level `env:"NANASHI_LOG_LEVEL" default:"info" placeholder:"LEVEL" help:"The least that is logged: info (the default), warn or error."`
}

// startLog makes the log of the whole process follow the flags.
func (f opsFlags) startLog() *slog.Logger {
	slog.SetDefault(ops.NewLog(os.Stderr, f.LogFormat == "json", f.LogLevel))
	return slog.Default()
}

// operate calls run, which returns some time after ctx has ended. Meanwhile it
// serves --ops-listen, and lets a second signal end the process at once.
func (f opsFlags) operate(ctx context.Context, command string, monitor *ops.Monitor, run func() error) error {
	started := []any{"command", command, "version", version(), "pid", os.Getpid()}
	if f.OpsListen != "" {
		listener, err := net.Listen("tcp", f.OpsListen)
		if err != nil {
			return fmt.Errorf("--ops-listen: %w", err)
		}
		routes := monitor.Probes()
		routes.Handle("GET /metrics", monitor.Metrics)
		server := &http.Server{
			Handler: routes, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
			MaxHeaderBytes: 8 << 10, ErrorLog: log.New(io.Discard, "", 0), // Its messages quote what clients send.
		}
		go server.Serve(listener) //nolint:errcheck // It ends with Close, and a probe shows if it ends sooner.
		defer server.Close()      //nolint:errcheck // The process is ending.
		started = append(started, "ops", listener.Addr().String())
	}
	defer context.AfterFunc(ctx, func() {
		monitor.Stopping()
		// Not SIGHUP, which a closing terminal sends twice.
		second := make(chan os.Signal, 1)
		signal.Notify(second, os.Interrupt, syscall.SIGTERM)
		slog.Info("stopping")
		<-second
		slog.Warn("stopped at once by a second signal")
		os.Exit(exitInterrupted)
	})()
	slog.Info("started", started...)
	// A signal that comes while run is still starting up makes it fail.
	if err := run(); err != nil && ctx.Err() == nil {
		slog.Error("stopped", "error", err)
		return err
	}
	slog.Info("stopped")
	return nil
}
