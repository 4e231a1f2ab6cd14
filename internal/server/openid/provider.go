// Package openid signs people in through an OpenID Connect provider, by the
// authorization code flow. Its errors are faults in fixed words: what a provider
// answers may hold tokens, and goes no further than this package.
package openid

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"nanashi/internal/fault"
)

// CallbackPath is where the provider sends the browser back.
const CallbackPath = "/oidc/callback"

const (
	requestTimeout = 10 * time.Second
	maxAnswerBytes = 1 << 20
)

// A Config describes the provider, and this server as its client.
type Config struct {
	Issuer, ClientID, ClientSecret string
	// Site is the server's own address, such as https://review.example.org.
	Site string
	// Scopes are asked for besides openid and profile.
	Scopes                 []string
	NameClaim, GroupsClaim string
	Roles                  Roles
	// SingleSignOn accepts a session that the browser already has at the provider.
	SingleSignOn bool
}

// A Provider is safe for concurrent use, and keeps nothing between the two halves of a sign-in.
type Provider struct {
	config Config
	client *http.Client
	found  atomic.Pointer[endpoints]
}

// endpoints are what discovery found.
type endpoints struct {
	*oidc.Provider
	oauth    oauth2.Config
	formPost bool
}

var (
	errUnreachable = fault.New(fault.Conflict, "provider-unreachable", "the identity provider does not answer: try again later")
	errCertificate = fault.New(fault.Conflict, "provider-certificate", "the server does not trust the identity provider's certificate")
	errIssuer      = fault.New(fault.Conflict, "provider-issuer", "the identity provider's own name differs from the issuer that the server was given")
	errInsecure    = fault.New(fault.Conflict, "provider-insecure", "the identity provider names an address without HTTPS")
)

// New does not call the provider, which may be down.
func New(config Config) (*Provider, error) {
	issuer, err := url.Parse(config.Issuer)
	if err != nil || issuer.Host == "" || issuer.User != nil || issuer.RawQuery != "" || issuer.Fragment != "" || !private(issuer) {
		return nil, errors.New("the issuer must be an HTTPS address, such as https://id.example.org/realms/hospital")
	}
	return &Provider{config: config, client: &http.Client{Timeout: requestTimeout, Transport: guardedTransport{}}}, nil
}

// Site returns the one address at which a sign-in can start and end.
func (p *Provider) Site() string { return p.config.Site }

// Roles returns what the provider's groups give.
func (p *Provider) Roles() Roles { return p.config.Roles }

// private reports whether what is sent to an address is hidden from the network.
func private(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || address.Scheme == "http" && (ip.IsLoopback() || address.Hostname() == "localhost")
}

// A guardedTransport also sees the addresses that discovery and redirects name.
type guardedTransport struct{}

func (guardedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !private(r.URL) {
		return nil, errInsecure
	}
	answer, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		answer.Body = http.MaxBytesReader(nil, answer.Body, maxAnswerBytes)
	}
	return answer, err
}

// Check reports whether the provider has been found, trying once more if not.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.discover(ctx)
	return err
}

func (p *Provider) discover(ctx context.Context) (*endpoints, error) {
	if found := p.found.Load(); found != nil {
		return found, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.config.Issuer)
	if err != nil {
		return nil, faultOf(err)
	}
	var metadata struct {
		ResponseModes []string `json:"response_modes_supported"`
	}
	if provider.Claims(&metadata) != nil {
		return nil, errUnreachable
	}
	if page, err := url.Parse(provider.Endpoint().AuthURL); err != nil || !private(page) {
		return nil, errInsecure
	}
	found := &endpoints{provider, oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: p.config.Site + CallbackPath, Scopes: append([]string{oidc.ScopeOpenID, "profile"}, p.config.Scopes...),
	}, slices.Contains(metadata.ResponseModes, "form_post")}
	p.found.Store(found)
	return found, nil
}

// faultOf names the cause of a failed call.
func faultOf(err error) error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errCertificate
	}
	if _, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return errIssuer
	}
	if errors.Is(err, errInsecure) {
		return errInsecure
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.Response.StatusCode < http.StatusInternalServerError {
		if refusal.ErrorCode == "invalid_grant" {
			return ErrStale
		}
		return errClient
	}
	return errUnreachable
}
