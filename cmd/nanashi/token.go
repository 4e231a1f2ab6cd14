package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"nanashi/internal/store"
)

type tokenCommand struct {
	New    tokenNewCommand    `cmd:"" help:"Print a new API token, which has a user's roles."`
	List   tokenListCommand   `cmd:"" help:"List a user's API tokens."`
	Revoke tokenRevokeCommand `cmd:"" help:"End one of a user's API tokens."`
}

type tokenNewCommand struct {
	userArgs
	For  string `default:"command line" placeholder:"PURPOSE" help:"What the token is for, as lists will show it."`
	Days int    `placeholder:"N" help:"How long it lasts. The default is 90 days, and the most 366."`
}

func (c tokenNewCommand) Run(ctx context.Context, st *store.Store) error {
	user, err := st.UserNamed(ctx, store.Local, c.Name)
	if err != nil {
		return err
	} else if user.Disabled {
		return errors.New("this user is disabled: nanashi user enable lets them in again")
	}
	token, err := st.AddTokenOf(ctx, store.Local, user.ID, c.For, c.Days)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Token %d lasts until %s. It is shown only now.\n", token.ID, expiryOf(token))
	_, err = fmt.Println(token.Secret)
	return err
}

type tokenListCommand struct{ userArgs }

func (c tokenListCommand) Run(ctx context.Context, st *store.Store) error {
	user, err := st.UserNamed(ctx, store.Local, c.Name)
	if err != nil {
		return err
	}
	tokens, err := st.Tokens(ctx, user.Actor())
	for _, token := range tokens {
		fmt.Printf("%d\tuntil %s\t%q\n", token.ID, expiryOf(token), token.Name)
	}
	return err
}

type tokenRevokeCommand struct {
	userArgs
	Number int64 `arg:"" help:"The token's number, as token list shows it."`
}

func (c tokenRevokeCommand) Run(ctx context.Context, st *store.Store) error {
	user, err := st.UserNamed(ctx, store.Local, c.Name)
	if err != nil {
		return err
	}
	return st.RevokeTokenOf(ctx, store.Local, user.ID, c.Number)
}

func expiryOf(token store.Token) string {
	if token.ExpiresAt == 0 {
		return "revoked"
	}
	return time.UnixMilli(token.ExpiresAt).Format(time.DateOnly)
}
