package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/term"

	"nanashi/internal/pipeline"
	"nanashi/internal/server"
	"nanashi/internal/store"
	"nanashi/internal/workbench/demo"
)

type demoCommand struct {
	Port   uint16 `default:"8300" placeholder:"N" help:"The port, 8300 by default. If it is taken, a free one is used."`
	NoOpen bool   `help:"Print the link without opening a browser."`
}

func (c demoCommand) Run(ctx context.Context) (err error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", c.Port))
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return err
		}
	}
	defer listener.Close() //nolint:errcheck // Serving has closed it, unless it never began.
	folder, err := os.MkdirTemp("", "nanashi-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	st, err := (store.Folder{Path: folder}).Create(ctx, pipeline.Facts{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	access, err := demo.Fill(ctx, st)
	if err != nil {
		return err
	}
	link := fmt.Sprintf("http://%s/#/enter/%s", listener.Addr(), access.Entry)
	fmt.Printf("The demo has fictional records to review. Open:\n\n  %s\n\n", link)
	fmt.Printf("The link works once. After that, sign in as %s with the password %s\n", access.Name, access.Password)
	fmt.Println("Ctrl-C ends the demo and deletes everything in it. To keep your work, use: nanashi serve")
	if !c.NoOpen && term.IsTerminal(int(os.Stdout.Fd())) {
		go openBrowser(link)
	}
	return jobFlags{}.serveWithJobs(ctx, server.New(st, server.Options{Log: slog.Default(), RateLimit: defaultRateLimit, Exercises: access.Exercises}), listener, nil)
}

// openBrowser may fail unremarked, since the link has been printed.
func openBrowser(link string) {
	switch {
	case runtime.GOOS == "darwin":
		_ = exec.Command("open", link).Run()
	case runtime.GOOS == "windows":
		_ = exec.Command("rundll32", "url.dll,FileProtocolHandler", link).Run()
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		_ = exec.Command("xdg-open", link).Run()
	}
}
