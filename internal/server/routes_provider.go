package server

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"nanashi/internal/fault"
	"nanashi/internal/server/openid"
	"nanashi/internal/store"
)

type (
	signInWays struct {
		Passwords    bool   `json:"passwords"`
		ProviderSite string `json:"providerSite,omitempty" doc:"The server's address for signing in through the identity provider, if there is one."`
	}
	providerPage struct {
		URL string `json:"url"`
	}
)

func (s *Server) providerRoutes(mux *http.ServeMux) {
	provider := s.options.Provider
	route(s, http.MethodGet, "/sign-in", "List the ways to sign in", func(context.Context, store.Actor, *struct{}) (*jsonBody[signInWays], error) {
		ways := signInWays{Passwords: !s.Store.PasswordsOff}
		if provider != nil {
			ways.ProviderSite = provider.Site()
		}
		return respond(ways, nil)
	}, public)
	if provider == nil {
		return
	}
	mux.HandleFunc("GET "+openid.CallbackPath, passAnswerOn)
	mux.HandleFunc("POST "+openid.CallbackPath, passAnswerOn)
	route(s, http.MethodPost, "/sign-in/start", "Start signing in through the identity provider", func(ctx context.Context, _ store.Actor, _ *struct{}) (*jsonBody[providerPage], error) {
		call, flow := exchangeOf(ctx), openid.NewFlow(s.Store.Now())
		page, err := provider.Start(ctx, flow)
		if err != nil {
			return nil, s.logProviderFault(err)
		}
		http.SetCookie(call.writer, s.flowCookie(call.request, flow.State(), flow))
		return respond(providerPage{page}, nil)
	}, public)
	route(s, http.MethodPost, "/sign-in/finish", "Sign in with the identity provider's answer", func(ctx context.Context, _ store.Actor, in *jsonBody[openid.Answer]) (*jsonBody[store.User], error) {
		return s.startSession(ctx, "", func() (store.Session, error) {
			identity, err := s.identify(ctx, in.Body)
			if err != nil {
				return store.Session{}, errors.Join(s.logProviderFault(err), s.Store.AuditProviderFailure(ctx, err))
			}
			session, err := s.Store.SignInIdentity(ctx, identity)
			return session, s.logProviderFault(err)
		})
	}, public)
}

// passAnswerOn hands the provider's answer to the page, which posts it back. This
// request comes from the provider's site, so it bears no cookie and must change nothing.
func passAnswerOn(w http.ResponseWriter, r *http.Request) {
	limitBody(w, r, maxSmallBodyBytes, bodyReadTimeout)
	_ = r.ParseForm() // An answer that cannot be read is refused as stale.
	answer := url.Values{"state": {r.Form.Get("state")}, "code": {r.Form.Get("code")}, "error": {r.Form.Get("error")}}
	w.Header().Set("Location", "/#/provider/answer/"+answer.Encode())
	w.WriteHeader(http.StatusSeeOther)
}

// flowCookie is named after the state, so that two tabs can sign in at once. An empty flow deletes it.
func (s *Server) flowCookie(r *http.Request, state string, flow openid.Flow) *http.Cookie {
	cookie := s.signInCookie(r, string(flow))
	cookie.Name += "-flow-" + state
	if flow != "" {
		cookie.MaxAge = int(store.ProviderFlowLifetime.Seconds())
	}
	return cookie
}

// identify accepts an answer once, in time, and from the browser that asked for it.
func (s *Server) identify(ctx context.Context, answer openid.Answer) (store.Identity, error) {
	call := exchangeOf(ctx)
	deletion := s.flowCookie(call.request, answer.State, "")
	cookie, err := call.request.Cookie(deletion.Name)
	// The deletion repeats the state, which must be one of ours and not the caller's own text.
	if err != nil || openid.Flow(cookie.Value).State() != answer.State {
		return store.Identity{}, openid.ErrStale
	}
	http.SetCookie(call.writer, deletion)
	flow := openid.Flow(cookie.Value)
	if !flow.Awaits(answer.State, s.Store.Now()) {
		return store.Identity{}, openid.ErrStale
	}
	if first, err := s.Store.SpendProviderFlow(ctx, answer.State); err != nil {
		return store.Identity{}, err
	} else if !first {
		return store.Identity{}, openid.ErrStale
	}
	return s.options.Provider.Finish(ctx, flow, answer)
}

// logProviderFault returns err, and logs its code if it is a fault.
func (s *Server) logProviderFault(err error) error {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		s.log.Warn("sign-in through the provider failed", "reason", f.Code)
	}
	return err
}

// CheckProvider logs a warning if the identity provider cannot be used now.
func (s *Server) CheckProvider(ctx context.Context) {
	if s.options.Provider == nil {
		return
	}
	if f, ok := errors.AsType[*fault.Error](s.options.Provider.Check(ctx)); ok && ctx.Err() == nil {
		s.log.Warn("the identity provider cannot be used now", "reason", f.Code)
	}
}
