package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"

	"nanashi/internal/server"
)

// statelessFlags make serve offer only the text calls.
type statelessFlags struct {
	Stateless bool   `env:"NANASHI_STATELESS" help:"Offer only /api/detect, /api/anonymize and /api/reveal, with no workspace or accounts."`
	TokenFile string `env:"NANASHI_TOKEN_FILE" placeholder:"FILE" help:"With --stateless, a file with the token that callers must send. Serving other machines needs one."`
}

// checkStateless refuses a server that is less guarded than its flags suggest.
func (c serveCommand) checkStateless(shared bool) error {
	switch {
	case !c.Stateless && c.TokenFile != "":
		return errors.New("--token-file needs --stateless: for a workspace, nanashi token new makes a token")
	case c.Stateless && (c.Issuer != "" || c.NoPasswords):
		return errors.New("--stateless has no accounts: leave out --oidc-issuer and --no-passwords, and give --token-file")
	case c.Stateless && shared && c.TokenFile == "":
		return errors.New("serving other machines with --stateless needs --token-file")
	}
	return nil
}

// token returns "" without --token-file.
func (f statelessFlags) token() (string, error) {
	if f.TokenFile == "" {
		return "", nil
	}
	content, err := os.ReadFile(f.TokenFile)
	if err != nil {
		// The error would repeat the path, which may be the token itself, given by mistake.
		return "", fmt.Errorf("--token-file: %w", errors.Unwrap(err))
	}
	token := bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF")))
	if !regexp.MustCompile(`^[!-~]{32,512}$`).Match(token) {
		return "", errors.New("--token-file must hold one word of 32 to 512 ASCII characters, saved as UTF-8: openssl rand -hex 32 makes one")
	}
	return string(token), nil
}

func (c serveCommand) serveStateless(ctx context.Context, options server.Options, listener net.Listener, certificate *tls.Certificate) error {
	token, err := c.token()
	if err != nil {
		return err
	}
	s := server.NewStateless(options, token)
	fmt.Printf("Serving the text calls at %s/api, and storing nothing\n", c.publicURL(listener.Addr()))
	return c.operate(ctx, "serve", s.Monitor, func() error { return s.Serve(ctx, listener, certificate) })
}
