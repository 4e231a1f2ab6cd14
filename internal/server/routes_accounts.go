package server

import (
	"context"
	"net/http"

	"nanashi/internal/store"
	"nanashi/internal/workbench/account"
)

type (
	signInRequest struct {
		Name     string `json:"name"`
		Password string `json:"password"`
	}
	setUpRequest struct {
		Token    string `json:"token"`
		Name     string `json:"name"`
		Password string `json:"password"`
	}
	entryRequest struct {
		Token string `json:"token"`
	}
	passwordChange struct {
		Current  string `json:"current" maxLength:"1024"`
		Password string `json:"password"`
	}
	newUser struct {
		Name     string `json:"name"`
		Password string `json:"password"`
		Admin    bool   `json:"admin,omitempty"`
	}
	newToken struct {
		Name string `json:"name"`
		Days int    `json:"days,omitempty" minimum:"1" maximum:"366" doc:"How long it lasts. The default is 90."`
	}
)

func (s *Server) signInRoutes() {
	route(s, http.MethodPost, "/sign-in", "Sign in", func(ctx context.Context, _ store.Actor, in *jsonBody[signInRequest]) (*jsonBody[store.User], error) {
		return s.startSession(ctx, account.Name(in.Body.Name), func() (store.Session, error) {
			return s.Store.SignIn(ctx, in.Body.Name, in.Body.Password)
		})
	}, public)
	route(s, http.MethodPost, "/set-up", "Make the first administrator", func(ctx context.Context, _ store.Actor, in *jsonBody[setUpRequest]) (*jsonBody[store.User], error) {
		return s.startSession(ctx, "", func() (store.Session, error) {
			return s.Store.SetUp(ctx, in.Body.Token, in.Body.Name, in.Body.Password)
		})
	}, public)
	route(s, http.MethodPost, "/enter", "Sign in with the demo's link", func(ctx context.Context, _ store.Actor, in *jsonBody[entryRequest]) (*jsonBody[store.User], error) {
		return s.startSession(ctx, "", func() (store.Session, error) { return s.Store.Enter(ctx, in.Body.Token) })
	}, public)
	route(s, http.MethodPost, "/sign-out", "Sign out", func(ctx context.Context, actor store.Actor, _ *struct{}) (*struct{}, error) {
		call := exchangeOf(ctx)
		http.SetCookie(call.writer, s.signInCookie(call.request, ""))
		return nil, s.Store.SignOut(ctx, actor, s.signInSecret(call.request))
	})
}

func (s *Server) startSession(ctx context.Context, name string, start func() (store.Session, error)) (*jsonBody[store.User], error) {
	var session store.Session
	err := s.attempt(ctx, name, func() (err error) {
		session, err = start()
		return err
	})
	if call := exchangeOf(ctx); err == nil {
		http.SetCookie(call.writer, s.signInCookie(call.request, session.Secret))
	}
	return respond(session.User, err)
}

func (s *Server) accountRoutes() {
	route(s, http.MethodGet, "/me", "Get your account", func(ctx context.Context, actor store.Actor, _ *struct{}) (*jsonBody[store.User], error) {
		return respond(s.Store.Me(ctx, actor))
	})
	route(s, http.MethodPut, "/me/password", "Change your password", func(ctx context.Context, actor store.Actor, in *jsonBody[passwordChange]) (*struct{}, error) {
		user, err := s.Store.Me(ctx, actor)
		if err != nil {
			return nil, err
		}
		return nil, s.attempt(ctx, user.Name, func() error {
			return s.Store.ChangePassword(ctx, actor, in.Body.Current, in.Body.Password, s.signInSecret(exchangeOf(ctx).request))
		})
	})

	route(s, http.MethodGet, "/me/tokens", "List your API tokens", func(ctx context.Context, actor store.Actor, _ *struct{}) (*jsonBody[[]store.Token], error) {
		return respond(s.Store.Tokens(ctx, actor))
	})
	route(s, http.MethodPost, "/me/tokens", "Make an API token", func(ctx context.Context, actor store.Actor, in *jsonBody[newToken]) (*jsonBody[store.Token], error) {
		return respond(s.Store.AddToken(ctx, actor, in.Body.Name, in.Body.Days))
	})
	route(s, http.MethodDelete, "/me/tokens/{token}", "Revoke an API token", func(ctx context.Context, actor store.Actor, in *struct {
		Token int64 `path:"token"`
	}) (*struct{}, error) {
		return nil, s.Store.RevokeToken(ctx, actor, in.Token)
	})

	route(s, http.MethodGet, "/users", "List the users", func(ctx context.Context, actor store.Actor, _ *struct{}) (*jsonBody[[]store.User], error) {
		return respond(s.Store.Users(ctx, actor))
	})
	route(s, http.MethodPost, "/users", "Add a user", func(ctx context.Context, actor store.Actor, in *jsonBody[newUser]) (*jsonBody[store.User], error) {
		return respond(s.Store.AddUser(ctx, actor, in.Body.Name, in.Body.Password, in.Body.Admin))
	})
	route(s, http.MethodPatch, "/users/{user}", "Change a user", func(ctx context.Context, actor store.Actor, in *struct {
		User int64 `path:"user"`
		Body store.UserChange
	}) (*jsonBody[store.User], error) {
		return respond(s.Store.ChangeUser(ctx, actor, in.User, in.Body))
	})
}

type membership struct {
	Name string     `json:"name"`
	Role store.Role `json:"role" doc:"reviewer, manager or admin."`
}

func (s *Server) memberRoutes() {
	route(s, http.MethodGet, "/projects/{project}/members", "List a project's members", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
	}) (*jsonBody[[]store.Member], error) {
		return respond(s.Store.Members(ctx, actor, in.Project))
	})
	route(s, http.MethodGet, "/projects/{project}/non-members", "List the names of the users who could be added", func(ctx context.Context, actor store.Actor, in *OfProject) (*jsonBody[[]string], error) {
		return respond(s.Store.NonMembers(ctx, actor, in.Project))
	})
	route(s, http.MethodPost, "/projects/{project}/members", "Add a user who is not yet a member", func(ctx context.Context, actor store.Actor, in *struct {
		OfProject
		Body membership
	}) (*struct{}, error) {
		return nil, s.Store.AddMember(ctx, actor, in.Project, in.Body.Name, in.Body.Role)
	})
	route(s, http.MethodPut, "/projects/{project}/members", "Add a member or change their role", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		Body    membership
	}) (*struct{}, error) {
		return nil, s.Store.SetMember(ctx, actor, in.Project, in.Body.Name, in.Body.Role)
	})
	route(s, http.MethodDelete, "/projects/{project}/members/{user}", "Remove a member", func(ctx context.Context, actor store.Actor, in *struct {
		Project int64 `path:"project"`
		User    int64 `path:"user"`
	}) (*struct{}, error) {
		return nil, s.Store.RemoveMember(ctx, actor, in.Project, in.User)
	})
}
