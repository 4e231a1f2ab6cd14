package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"runtime"
	"strings"
	"time"

	"nanashi/internal/server"
	"nanashi/internal/workbench/jobs"
)

const defaultRateLimit = 500

type serveCommand struct {
	workspaceFlags
	Listen      string   `env:"NANASHI_LISTEN" default:"127.0.0.1:8300" placeholder:"ADDRESS:PORT" help:"Where to listen. The default, 127.0.0.1:8300, serves this machine only."`
	Host        []string `env:"NANASHI_HOST" placeholder:"NAME" help:"The name that others reach the server by. May be repeated."`
	TLSCert     string   `name:"tls-cert" env:"NANASHI_TLS_CERT" placeholder:"FILE" help:"A certificate chain in PEM, to serve HTTPS."`
	TLSKey      string   `name:"tls-key" env:"NANASHI_TLS_KEY" placeholder:"FILE" help:"Its private key."`
	BehindProxy bool     `env:"NANASHI_BEHIND_PROXY" help:"A proxy in front ends HTTPS, and nothing else can reach this port."`
	statelessFlags
	oidcFlags
	jobFlags
	modelFlags
	opsFlags
	RateLimit   uint32        `env:"NANASHI_RATE_LIMIT" default:"${rateLimit}" placeholder:"N" help:"Requests a second for each user, and for each address before sign-in. The default is ${rateLimit}, and 0 is no limit."`
	Drain       time.Duration `env:"NANASHI_DRAIN" placeholder:"TIME" help:"How long to go on answering after a signal while /readyz fails, such as 10s, for a load balancer to notice."`
	LogRequests bool          `env:"NANASHI_LOG_REQUESTS" help:"Log each request's route, status and duration, and not only failures."`
}

// check refuses any way of serving that would send records over a network in the clear.
func (c serveCommand) check() error {
	address, _, err := net.SplitHostPort(c.Listen)
	if err != nil {
		return fmt.Errorf("--listen %s is not an address and port, such as 127.0.0.1:8300", c.Listen)
	}
	for _, host := range c.Host {
		if parsed, err := url.Parse("//" + host); err != nil || parsed.Host != host || parsed.Hostname() == "" || strings.Contains(host, "*") {
			return fmt.Errorf("--host %s is not a bare name, such as review.example.org", host)
		}
	}
	shared := !server.IsLoopback(address) || len(c.Host) > 0 || c.BehindProxy
	switch {
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case shared && c.TLSCert == "" && !c.BehindProxy:
		return errors.New("serving other machines needs HTTPS: give --tls-cert and --tls-key, or --behind-proxy")
	case shared && len(c.Host) == 0:
		return errors.New("serving other machines needs --host, the name that they reach the server by")
	}
	return c.checkStateless(shared)
}

func (c serveCommand) Run(ctx context.Context) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	var certificate *tls.Certificate
	if c.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		certificate = &pair
	}
	options := server.Options{Hosts: c.Host, BehindProxy: c.BehindProxy, Log: c.startLog(), LogRequests: c.LogRequests, RateLimit: int(c.RateLimit), Drain: c.Drain}
	if options.Model, err = c.loadModel(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w (--listen chooses another address)", err)
	}
	defer listener.Close() //nolint:errcheck // Serving has closed it, unless it never began.
	if c.Stateless {
		return c.serveStateless(ctx, options, listener, certificate)
	}
	address := c.publicURL(listener.Addr())
	if options.Provider, err = c.provider(address); err != nil {
		return err
	}
	st, err := c.create(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	st.PasswordsOff = c.NoPasswords
	secret, err := st.SetUpLink(ctx)
	if err != nil {
		return err
	}
	served := c.Workspace
	if c.Database != "" {
		served = "the PostgreSQL workspace" // Its URL may hold a password.
	}
	fmt.Printf("Serving %s at %s\n", served, address)
	if secret != "" {
		fmt.Printf("Open this link to create the administrator. It works once, within a day:\n\n  %s/#/set-up/%s\n\n", address, secret)
	}
	if err := announceProvider(ctx, options.Provider, st, options.Log); err != nil {
		return err
	}
	s := server.New(st, options)
	go s.CheckProvider(ctx)
	return c.operate(ctx, "serve", s.Monitor, func() error { return c.serveWithJobs(ctx, s, listener, certificate) })
}

// publicURL is where a browser finds the server.
func (c serveCommand) publicURL(listening net.Addr) string {
	switch {
	case len(c.Host) == 0 && c.TLSCert == "":
		return "http://" + listening.String()
	case len(c.Host) == 0:
		return "https://" + listening.String()
	}
	host := url.URL{Host: c.Host[0]}
	if _, port, _ := net.SplitHostPort(listening.String()); host.Port() == "" && !c.BehindProxy {
		host.Host += ":" + port
	}
	return "https://" + host.Host
}

// serveWithJobs runs the server and the background work until ctx ends.
func (f jobFlags) serveWithJobs(ctx context.Context, s *server.Server, listener net.Listener, certificate *tls.Certificate) error {
	// One core is left to the reviewers.
	share := f.share(1)
	// While jobs keep all of Go's threads busy, it looks at the network only every 10 ms, and a
	// confirmation waits for dozens of the database's answers. So each job gets a thread besides.
	const otherJobs = 3
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), share+otherJobs+2))
	runner, err := jobs.Start(ctx, s.Store, s.Projects, s.Ingest, share)
	if err != nil {
		return err
	}
	defer runner.Stop()
	return errors.Join(s.Serve(runner.Context(), listener, certificate), runner.Err())
}
