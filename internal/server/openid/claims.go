package openid

import (
	"context"
	"maps"
	"strings"

	"golang.org/x/oauth2"

	"nanashi/internal/fault"
	"nanashi/internal/store"
	"nanashi/internal/workbench/account"
)

var (
	errOverage = fault.New(fault.Forbidden, "provider-too-many-groups", "the identity provider left out your groups because there are too many: it must send only those assigned to this application")
	errGroups  = fault.New(fault.Conflict, "provider-groups", "the identity provider sends groups that are neither a name nor a list of names")
	errNoName  = fault.New(fault.Conflict, "provider-no-name", "the identity provider sends no user name in the claim that the server reads")
)

// claims are what a provider says of a person.
type claims map[string]any

// identify asks the userinfo endpoint only for what the ID token lacks.
func (p *Provider) identify(ctx context.Context, found *endpoints, token *oauth2.Token, said claims) (store.Identity, error) {
	nameClaim, groupsClaim := p.config.NameClaim, p.config.GroupsClaim
	// Beyond 200 groups, Entra ID sends a pointer to its own API in their place.
	if elsewhere, _ := said["_claim_names"].(map[string]any); said[groupsClaim] == nil && (elsewhere[groupsClaim] != nil || groupsClaim == "groups" && said["hasgroups"] != nil) {
		return store.Identity{}, errOverage
	}
	if (said[nameClaim] == nil || said[groupsClaim] == nil) && found.UserInfoEndpoint() != "" {
		if err := said.addUserInfo(ctx, found, token); err != nil {
			return store.Identity{}, err
		}
	}
	name, _ := said[nameClaim].(string)
	if account.Name(name) == "" {
		return store.Identity{}, errNoName
	}
	groups, err := namesIn(said[groupsClaim])
	subject, _ := said["sub"].(string)
	return store.Identity{Issuer: p.config.Issuer, Subject: subject, Name: name, Grants: p.config.Roles.grantsOf(groups)}, err
}

func (c claims) addUserInfo(ctx context.Context, found *endpoints, token *oauth2.Token) error {
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		// AD FS omits the claim for someone in no group, and its endpoint may refuse its own
		// access token. The library gives the status only as the start of its message.
		if strings.HasPrefix(err.Error(), "401 ") {
			return nil
		}
		return faultOf(err)
	}
	var more claims
	if info.Subject != c["sub"] || info.Claims(&more) != nil {
		return errToken
	}
	maps.DeleteFunc(more, func(claim string, _ any) bool { return c[claim] != nil })
	maps.Copy(c, more)
	return nil
}

// namesIn also takes a lone string, which is how AD FS sends a single group.
func namesIn(claim any) (names []string, err error) {
	items, isList := claim.([]any)
	if !isList && claim != nil {
		items = []any{claim}
	}
	for _, item := range items {
		name, ok := item.(string)
		if !ok {
			return nil, errGroups
		}
		names = append(names, name)
	}
	return names, nil
}
