package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"

	"golang.org/x/term"

	"nanashi/internal/server"
)

type openCommand struct {
	Port   uint16 `placeholder:"N" help:"The port. The default is a free one."`
	NoOpen bool   `help:"Print the link without opening a browser."`
	modelFlags
}

func (c openCommand) Run(ctx context.Context) error {
	model, err := c.loadModel()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", c.Port))
	if err != nil {
		return fmt.Errorf("%w (without --port, a free one is used)", err)
	}
	site, token := server.NewAlone(server.Options{Model: model, Log: slog.Default()})
	link := fmt.Sprintf("http://%s/#/enter/%s", listener.Addr(), token)
	fmt.Printf("Open this link, which works once and only on this computer:\n\n  %s\n\n", link)
	fmt.Println("Nothing is stored. Keep this running while you use the page, and end it with Ctrl-C.")
	if !c.NoOpen && term.IsTerminal(int(os.Stdout.Fd())) {
		go openBrowser(link)
	}
	return site.Serve(ctx, listener, nil)
}
