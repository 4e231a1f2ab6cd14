package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/account"
)

const (
	// ProviderFlowLifetime is how long someone may take at the identity provider.
	ProviderFlowLifetime = 10 * time.Minute
	// ProviderTokenLapse is how long API tokens outlive their owner's last sign-in through
	// the provider, which tells nobody when it removes a person.
	ProviderTokenLapse = 30 * 24 * time.Hour
)

// An Identity is a person whom the identity provider has just signed in.
type Identity struct {
	// Issuer and Subject alone say whose account it is.
	Issuer, Subject string
	// Name is what a new account is called.
	Name string
	Grants
}

// Grants are what a person's groups give them.
type Grants struct {
	// Admin is for the whole workspace.
	Admin        bool
	EveryProject Role
	// Projects has the roles by project name.
	Projects map[string]Role
}

func (g Grants) empty() bool { return !g.Admin && g.EveryProject == "" && len(g.Projects) == 0 }

var (
	errNoAccess     = fault.New(fault.Forbidden, "no-access", "none of your groups gives access to nanashi: ask its administrator")
	errDisabled     = fault.New(fault.Forbidden, "account-disabled", "your account is disabled: ask an administrator")
	errFromProvider = fault.New(fault.Conflict, "from-provider", "the identity provider decides this: change it there")
	errPasswordsOff = fault.New(fault.Forbidden, "passwords-off", "passwords are turned off: people sign in through the identity provider")
)

// SpendProviderFlow reports whether this is the first answer to a sign-in at the provider.
func (s *Store) SpendProviderFlow(ctx context.Context, state string) (first bool, err error) {
	err = s.writeUnlocked(ctx, func(t *tx) error {
		n, err := t.changed(`INSERT INTO credentials (kind, hash, created_at, used_at) VALUES ($1, $2, $3, $3) ON CONFLICT (hash) DO NOTHING`,
			spentFlowCredential.name, hashSecret(state), t.now)
		first = n == 1
		return err
	})
	return first, err
}

// AuditProviderFailure records, by its fault's code, a sign-in that ended before anyone was identified.
func (s *Store) AuditProviderFailure(ctx context.Context, failure error) error {
	return s.writeUnlocked(context.WithoutCancel(ctx), func(t *tx) error { return t.auditRefusal(0, failure) })
}

func (t *tx) auditRefusal(user int64, refusal error) error {
	f, ok := errors.AsType[*fault.Error](refusal)
	if !ok {
		return refusal
	}
	return t.audit(Actor{UserID: user}, "sign-in-failed", 0, 0, "reason="+f.Code)
}

// SignInIdentity brings the person's roles into line with their groups, and signs them
// in if any is left. Their first sign-in makes the account.
func (s *Store) SignInIdentity(ctx context.Context, id Identity) (session Session, err error) {
	var refusal error
	err = s.write(context.WithoutCancel(ctx), func(t *tx) error {
		t.dropExpired(spentFlowCredential)
		user, err := t.admitIdentity(id)
		if fault.Is(err, fault.Forbidden) {
			refusal = err // What the groups took away is committed all the same.
			return t.auditRefusal(user, refusal)
		} else if err != nil {
			return err
		}
		// Tokens that have lapsed stay so.
		t.exec(`DELETE FROM credentials WHERE user_id IN (SELECT id FROM users WHERE id = $1 AND vouched_at < $2)`,
			user, t.now-ProviderTokenLapse.Milliseconds())
		t.exec(`UPDATE users SET vouched_at = $2 WHERE id = $1`, user, t.now)
		session, err = t.startSession(user)
		return err
	})
	if err != nil {
		return Session{}, err
	}
	return session, refusal
}

// admitIdentity returns the account's id, if there is one, also with a refusal.
func (t *tx) admitIdentity(id Identity) (int64, error) {
	var user User
	err := t.row(selectUsers+` WHERE issuer = $1 AND subject = $2 AND issuer <> ''`, id.Issuer, id.Subject).scan(userColumns(&user)...)
	if errors.Is(err, errNotFound) {
		if id.empty() {
			return 0, errNoAccess
		}
		user, err = t.addIdentity(id)
	}
	if err != nil {
		return 0, err
	}
	if user.Disabled {
		return user.ID, errDisabled
	}
	member, err := t.applyGrants(user, id.Grants)
	if err != nil || member || !id.empty() {
		return user.ID, err
	}
	t.exec(`DELETE FROM credentials WHERE user_id = $1`, user.ID)
	return user.ID, errNoAccess
}

// addIdentity numbers a name that is taken. The name stays, since the audit log holds it.
func (t *tx) addIdentity(id Identity) (User, error) {
	visible := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return '?'
		}
		return r
	}, account.Name(id.Name)))
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		user, err := t.addUser(Local, string(visible[:min(len(visible), account.MaxNameLength-len(suffix))])+suffix, "", false)
		if errors.Is(err, errNameTaken) {
			continue
		} else if err != nil {
			return user, err
		}
		return user, t.exec(`UPDATE users SET issuer = $2, subject = $3 WHERE id = $1`, user.ID, id.Issuer, id.Subject)
	}
}

// applyGrants reports whether the user is then a member of any project. It may demote
// the last administrator: the provider's word stands, and can also appoint the next.
func (t *tx) applyGrants(user User, grants Grants) (member bool, err error) {
	changed := user.Admin != grants.Admin
	if changed {
		t.exec(`UPDATE users SET admin = $2 WHERE id = $1`, user.ID, grants.Admin)
		t.exec(`DELETE FROM credentials WHERE kind = $1`, setUpCredential.name)
		t.audit(user.Actor(), "apply-provider-groups", 0, 0, fmt.Sprintf("user=%d admin=%t", user.ID, grants.Admin))
	}
	type place struct {
		membership
		name string
	}
	places, err := list(t, func(p *place) []any { return []any{&p.project, &p.name, &p.granted, &p.byGroup} },
		`SELECT p.id, p.name, COALESCE(m.granted_role, ''), COALESCE(m.group_role, '')
		FROM projects p LEFT JOIN members m ON m.project_id = p.id AND m.user_id = $1 ORDER BY p.id`, user.ID)
	if err != nil {
		return false, err
	}
	for _, p := range places {
		role := higher(grants.EveryProject, grants.Projects[p.name])
		member = member || role != "" || p.granted != ""
		if role == p.byGroup {
			continue
		}
		changed, p.user, p.byGroup = true, user.ID, role
		if err := t.saveMembership(p.membership); err != nil {
			return false, err
		}
		t.audit(user.Actor(), "apply-provider-groups", p.project, 0, fmt.Sprintf("user=%d role=%s", user.ID, cmp.Or(role, "none")))
	}
	if changed {
		t.markDisputesDue()
	}
	return member, err
}
