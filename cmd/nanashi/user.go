package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"nanashi/internal/store"
)

type userCommand struct {
	Add     userAddCommand     `cmd:"" help:"Add a user. The password is asked for, or read from standard input."`
	List    userListCommand    `cmd:"" help:"List the users."`
	Passwd  userPasswdCommand  `cmd:"" help:"Set a user's password, ending their sign-ins and API tokens."`
	Disable userDisableCommand `cmd:"" help:"Shut a user out, ending their sign-ins and API tokens."`
	Enable  userEnableCommand  `cmd:"" help:"Let a disabled user sign in again."`
	Role    userRoleCommand    `cmd:"" help:"Set a user's role in a project."`
	Admin   userAdminCommand   `cmd:"" help:"Make a user an administrator of the whole workspace."`
}

// userArgs name one user of a workspace.
type userArgs struct {
	Name string `arg:"" help:"The user's name."`
	workspaceFlags
}

func (a userArgs) change(ctx context.Context, st *store.Store, change store.UserChange) error {
	user, err := st.UserNamed(ctx, store.Local, a.Name)
	if err == nil {
		_, err = st.ChangeUser(ctx, store.Local, user.ID, change)
	}
	return err
}

type userAddCommand struct {
	userArgs
	Admin bool `help:"Make them an administrator of the whole workspace."`
}

func (c userAddCommand) Run() error {
	password, err := readNewPassword()
	if err != nil {
		return err
	}
	ctx := context.Background()
	st, err := c.create(ctx)
	if err != nil {
		return err
	}
	_, err = st.AddUser(ctx, store.Local, c.Name, password, c.Admin)
	return errors.Join(err, st.Close())
}

type userListCommand struct{ workspaceFlags }

func (c userListCommand) Run(ctx context.Context, st *store.Store) error {
	users, err := st.Users(ctx, store.Local)
	for _, user := range users {
		line := user.Name
		if user.Admin {
			line += "\tadministrator"
		}
		if user.FromProvider {
			line += "\tprovider"
		}
		if user.Disabled {
			line += "\tdisabled"
		}
		fmt.Println(line)
	}
	return err
}

type userPasswdCommand struct{ userArgs }

// Run opens the workspace itself, so that Ctrl-C ends the prompt.
func (c userPasswdCommand) Run() error {
	password, err := readNewPassword()
	if err != nil {
		return err
	}
	return c.inWorkspace(func(ctx context.Context, st *store.Store) error {
		return c.change(ctx, st, store.UserChange{Password: &password})
	})
}

type userDisableCommand struct{ userArgs }

func (c userDisableCommand) Run(ctx context.Context, st *store.Store) error {
	return c.change(ctx, st, store.UserChange{Disabled: new(true)})
}

type userEnableCommand struct{ userArgs }

func (c userEnableCommand) Run(ctx context.Context, st *store.Store) error {
	return c.change(ctx, st, store.UserChange{Disabled: new(false)})
}

type userAdminCommand struct {
	userArgs
	Revoke bool `help:"Make them an ordinary user instead."`
}

func (c userAdminCommand) Run(ctx context.Context, st *store.Store) error {
	return c.change(ctx, st, store.UserChange{Admin: new(!c.Revoke)})
}

type userRoleCommand struct {
	Name string `arg:"" help:"The user's name."`
	Role string `arg:"" enum:"reviewer,manager,admin,none" help:"reviewer, manager, admin or none."`
	projectFlags
}

func (c userRoleCommand) Run(ctx context.Context, st *store.Store, p store.Project) error {
	user, err := st.UserNamed(ctx, store.Local, c.Name)
	if err != nil {
		return err
	} else if c.Role == "none" {
		return st.RemoveMember(ctx, store.Local, p.ID, user.ID)
	}
	return st.SetMember(ctx, store.Local, p.ID, user.Name, store.Role(c.Role))
}

// readNewPassword takes no flag or variable, which other users of the machine could see.
func readNewPassword() (string, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		lines := bufio.NewScanner(os.Stdin)
		lines.Scan()
		return strings.TrimPrefix(lines.Text(), "\uFEFF"), lines.Err()
	}
	var typed [2]string
	for i, prompt := range []string{"Password: ", "The same again: "} {
		fmt.Fprint(os.Stderr, prompt)
		password, err := term.ReadPassword(input)
		fmt.Fprintln(os.Stderr)
		if err != nil {
			return "", err
		}
		typed[i] = string(password)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ")
	}
	return typed[0], nil
}
