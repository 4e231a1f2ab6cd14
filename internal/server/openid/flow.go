package openid

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"nanashi/internal/fault"
	"nanashi/internal/store"
)

// clockSkew is how far the provider's clock may be behind.
const clockSkew = 5 * time.Minute

// ErrStale answers a sign-in that is too old, has been used, or began in another browser.
var ErrStale = fault.New(fault.Invalid, "provider-stale", "this sign-in has expired, has been used or began in another browser: start again")

var (
	errDenied   = fault.New(fault.Forbidden, "provider-denied", "the identity provider did not sign you in")
	errClient   = fault.New(fault.Conflict, "provider-client", "the identity provider refuses this server's client ID, secret or scopes")
	errToken    = fault.New(fault.Conflict, "provider-token", "the identity provider's answer could not be verified")
	errClock    = fault.New(fault.Conflict, "provider-clock", "the identity provider's answer has expired: compare its clock with the server's")
	errNotAsked = fault.New(fault.Forbidden, "provider-not-asked", "the identity provider used an earlier sign-in instead of asking who you are")
)

// A Flow is the secret of one sign-in, which only the browser keeps. The state, the
// nonce and the PKCE verifier derive from it, so any server can finish what another
// began, and the time in it cannot be changed without changing them.
type Flow string

// NewFlow returns the secret of a sign-in that begins now.
func NewFlow(now time.Time) Flow { return Flow(strconv.FormatInt(now.Unix(), 10) + "." + rand.Text()) }

// State is the name under which the provider's answer comes back.
func (f Flow) State() string { return f.derive("state") }

// Awaits reports whether an answer belongs to this flow, and is in time.
func (f Flow) Awaits(state string, now time.Time) bool {
	return f.State() == state && now.Sub(f.began()).Abs() <= store.ProviderFlowLifetime
}

func (f Flow) began() time.Time {
	digits, _, _ := strings.Cut(string(f), ".")
	seconds, _ := strconv.ParseInt(digits, 10, 64) // An unreadable time is long past.
	return time.Unix(seconds, 0)
}

func (f Flow) derive(purpose string) string {
	sum := sha256.Sum256([]byte(purpose + " " + string(f)))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Start returns the address of the provider's sign-in page.
func (p *Provider) Start(ctx context.Context, flow Flow) (string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(flow.derive("nonce")), oauth2.S256ChallengeOption(flow.derive("verifier"))}
	if found.formPost {
		// This keeps the code out of proxies' logs, and AD FS gives custom claims in no other mode.
		options = append(options, oauth2.SetAuthURLParam("response_mode", "form_post"))
	}
	if !p.config.SingleSignOn {
		// Otherwise one click would reopen an unattended screen.
		// Only max_age obliges the provider to say when it last asked.
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"), oauth2.SetAuthURLParam("max_age", strconv.Itoa(int(clockSkew.Seconds()))))
	}
	return found.oauth.AuthCodeURL(flow.State(), options...), nil
}

// An Answer is what the provider sent the browser back with.
type Answer struct {
	State string `json:"state"`
	Code  string `json:"code,omitempty"`
	Error string `json:"error,omitempty"`
}

// Finish returns who has signed in, given an answer that the flow Awaits.
func (p *Provider) Finish(ctx context.Context, flow Flow, answer Answer) (store.Identity, error) {
	switch {
	case answer.Error == "invalid_scope" || answer.Error == "invalid_client" || answer.Error == "unauthorized_client":
		return store.Identity{}, errClient
	case answer.Error != "" || answer.Code == "":
		return store.Identity{}, errDenied
	}
	found, err := p.discover(ctx)
	if err != nil {
		return store.Identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	token, err := found.oauth.Exchange(ctx, answer.Code, oauth2.VerifierOption(flow.derive("verifier")))
	if err != nil {
		return store.Identity{}, faultOf(err)
	}
	said, err := p.verify(ctx, found, flow, token)
	if err != nil {
		return store.Identity{}, err
	}
	return p.identify(ctx, found, token, said)
}

// verify returns the claims of the ID token.
func (p *Provider) verify(ctx context.Context, found *endpoints, flow Flow, token *oauth2.Token) (said claims, err error) {
	raw, _ := token.Extra("id_token").(string)
	id, err := found.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, raw)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, errClock
	}
	if err != nil || id.Nonce != flow.derive("nonce") || id.Subject == "" || id.Claims(&said) != nil {
		return nil, errToken
	}
	if party, named := said["azp"]; named && party != p.config.ClientID {
		return nil, errToken
	}
	// The request to ask again travels through the browser, where it can be taken out.
	if at, _ := said["auth_time"].(float64); !p.config.SingleSignOn && int64(at) < flow.began().Add(-clockSkew).Unix() {
		return nil, errNotAsked
	}
	return said, nil
}
