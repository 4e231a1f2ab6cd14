package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/server/openid"
	"nanashi/internal/store"
)

const clientSecretVariable = "NANASHI_OIDC_CLIENT_SECRET" //nolint:gosec // The name, not the secret.

// oidcFlags set up sign-in through an OpenID Connect provider.
type oidcFlags struct {
	Issuer       string   `name:"oidc-issuer" env:"NANASHI_OIDC_ISSUER" placeholder:"URL" help:"Sign people in through this OpenID Connect provider."`
	ClientID     string   `name:"oidc-client-id" env:"NANASHI_OIDC_CLIENT_ID" placeholder:"ID" help:"This server's client ID there."`
	SecretFile   string   `name:"oidc-client-secret-file" env:"NANASHI_OIDC_CLIENT_SECRET_FILE" placeholder:"FILE" help:"A file with the client secret. Or set NANASHI_OIDC_CLIENT_SECRET."`
	Roles        string   `name:"oidc-roles" env:"NANASHI_OIDC_ROLES" placeholder:"FILE" help:"A TOML file that maps the provider's groups to roles."`
	GroupsClaim  string   `name:"oidc-groups-claim" env:"NANASHI_OIDC_GROUPS_CLAIM" default:"groups" placeholder:"CLAIM" help:"The claim with the groups. The default is groups."`
	NameClaim    string   `name:"oidc-name-claim" env:"NANASHI_OIDC_NAME_CLAIM" default:"preferred_username" placeholder:"CLAIM" help:"The claim that names a new account. The default is preferred_username."`
	Scopes       []string `name:"oidc-scope" env:"NANASHI_OIDC_SCOPE" placeholder:"SCOPE" help:"A scope to ask for besides openid and profile. May be repeated."`
	SingleSignOn bool     `name:"oidc-single-sign-on" env:"NANASHI_OIDC_SINGLE_SIGN_ON" help:"Accept a session that the browser already has at the provider. Not for shared computers."`
	NoPasswords  bool     `env:"NANASHI_NO_PASSWORDS" help:"Turn off sign-in by password, leaving only the provider."`
}

// provider returns nil if there is none. site is the server's own address.
func (f oidcFlags) provider(site string) (*openid.Provider, error) {
	switch {
	case f.Issuer == "" && (f.NoPasswords || f.ClientID != "" || f.SecretFile != "" || f.Roles != ""):
		return nil, errors.New("--no-passwords and the --oidc flags need --oidc-issuer")
	case f.Issuer == "":
		return nil, nil
	case f.ClientID == "" || f.Roles == "":
		return nil, errors.New("--oidc-issuer needs --oidc-client-id and --oidc-roles")
	}
	secret, err := f.clientSecret()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(f.Roles)
	if err != nil {
		return nil, fmt.Errorf("--oidc-roles: %w", err)
	}
	roles, err := openid.ParseRoles(source)
	if err != nil {
		return nil, fmt.Errorf("--oidc-roles %s: %w", f.Roles, err)
	}
	if f.NoPasswords && len(roles.Administrators) == 0 {
		return nil, fmt.Errorf("with --no-passwords, %s must name a group of administrators", f.Roles)
	}
	provider, err := openid.New(openid.Config{
		Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: secret, Site: site, Scopes: f.Scopes,
		NameClaim: f.NameClaim, GroupsClaim: f.GroupsClaim, Roles: roles, SingleSignOn: f.SingleSignOn,
	})
	if err != nil {
		return nil, fmt.Errorf("--oidc-issuer: %w", err)
	}
	return provider, nil
}

func (f oidcFlags) clientSecret() (string, error) {
	secret := os.Getenv(clientSecretVariable)
	if f.SecretFile != "" {
		content, err := os.ReadFile(f.SecretFile)
		if err != nil {
			// The error would repeat the path, which may be the secret itself, given by mistake.
			return "", fmt.Errorf("--oidc-client-secret-file: %w", errors.Unwrap(err))
		}
		secret = strings.TrimPrefix(string(content), "\uFEFF")
	}
	if secret = strings.TrimSpace(secret); secret == "" {
		return "", fmt.Errorf("--oidc-issuer needs the client secret, in --oidc-client-secret-file or %s", clientSecretVariable)
	}
	return secret, nil
}

// announceProvider prints what to register at the provider, and warns of roles in projects that do not exist.
func announceProvider(ctx context.Context, provider *openid.Provider, st *store.Store, log *slog.Logger) error {
	if provider == nil {
		return nil
	}
	fmt.Printf("The identity provider must allow the redirect URL %s%s\n", provider.Site(), openid.CallbackPath)
	for name := range provider.Roles().Projects {
		if _, err := st.ProjectByName(ctx, store.Local, name); fault.Is(err, fault.NotFound) {
			log.Warn("--oidc-roles names a project that does not exist yet", "project", name)
		} else if err != nil {
			return err
		}
	}
	return nil
}
