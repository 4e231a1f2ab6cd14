// Package openidtest runs an identity provider on loopback, for tests.
package openidtest

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"nanashi/internal/server/openid"
)

// Start returns a provider that signs in whoever is next in its queue, and its client's configuration.
func Start(t testing.TB, roles string, middleware ...func(http.Handler) http.Handler) (*mockoidc.MockOIDC, openid.Config) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	mock, err := mockoidc.NewServer(nil)
	must(err)
	for _, wrap := range middleware {
		must(mock.AddMiddleware(wrap))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	must(mock.Start(listener, nil))
	t.Cleanup(func() { _ = mock.Server.Close() })
	config := openid.Config{Issuer: mock.Issuer(), ClientID: mock.ClientID, ClientSecret: mock.ClientSecret, NameClaim: "preferred_username", GroupsClaim: "groups"}
	config.Roles, err = openid.ParseRoles([]byte(roles))
	must(err)
	return mock, config
}

// Claims are what the provider says of someone.
type Claims = map[string]any

// A Person has claims in their ID token and at the userinfo endpoint, which replace the usual ones.
type Person struct {
	Subject     string
	Token, Info Claims
}

// Member returns someone whose name and groups are in the ID token.
func Member(subject, name string, groups ...string) Person {
	return Person{Subject: subject, Token: Claims{"preferred_username": name, "groups": groups}}
}

// ID is for mockoidc.User.
func (p Person) ID() string { return p.Subject }

// Userinfo is for mockoidc.User.
func (p Person) Userinfo([]string) ([]byte, error) {
	info := Claims{"sub": p.Subject}
	maps.Copy(info, p.Info)
	return json.Marshal(info)
}

// Claims is for mockoidc.User.
func (p Person) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{"iss": usual.Issuer, "sub": usual.Subject, "aud": usual.Audience, "exp": usual.ExpiresAt, "nonce": usual.Nonce, "auth_time": usual.IssuedAt}
	maps.Copy(claims, p.Token)
	return claims, nil
}
