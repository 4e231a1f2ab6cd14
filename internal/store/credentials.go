package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/account"
)

// How long a sign-in lasts: without use, and at most.
const (
	SignInIdleLimit = 30 * time.Minute
	SignInLifetime  = 12 * time.Hour
)

// A credentialKind is a sort of secret, with its time limits. Zero is no limit.
type credentialKind struct {
	name           string
	idle, lifetime time.Duration
}

var (
	signInCredential = credentialKind{"sign-in", SignInIdleLimit, SignInLifetime}
	tokenCredential  = credentialKind{name: "token"}
	setUpCredential  = credentialKind{name: "set-up", lifetime: 24 * time.Hour}
	entryCredential  = credentialKind{name: "entry", lifetime: 24 * time.Hour}
	// A sign-in at the provider that has had its answer is remembered for as long as it could be valid.
	spentFlowCredential = credentialKind{name: "spent-flow", lifetime: 2 * ProviderFlowLifetime}
)

// oldest returns the earliest last use and creation that are still valid.
func (k credentialKind) oldest(now int64) (usedAt, createdAt int64) {
	if k.idle > 0 {
		usedAt = now - k.idle.Milliseconds()
	}
	if k.lifetime > 0 {
		createdAt = now - k.lifetime.Milliseconds()
	}
	return usedAt, createdAt
}

// credentialTouchEvery spares most requests a write.
const credentialTouchEvery = time.Minute

// ErrWrongPassword also answers for an unknown or disabled user.
var ErrWrongPassword = fault.New(fault.Invalid, "wrong-password", "the name or password is wrong")

var errBadLink = fault.New(fault.Invalid, "bad-link", "this link has been used or has expired")

// hashSecret needs no salt or cost, since a secret has 128 random bits.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (t *tx) dropExpired(kind credentialKind) {
	usedAt, createdAt := kind.oldest(t.now)
	t.exec(`DELETE FROM credentials WHERE kind = $1 AND (used_at < $2 OR created_at < $3)`, kind.name, usedAt, createdAt)
}

// issueCredential also clears away the expired ones of its kind. user is 0 for none.
func (t *tx) issueCredential(kind credentialKind, user int64, name string) (id int64, secret string, err error) {
	// A request that was under way when its user was disabled must leave nothing for enabling to revive.
	var disabled bool
	if err := t.row(`SELECT EXISTS (SELECT 1 FROM users WHERE id = $1 AND disabled)`, user).scan(&disabled); err != nil {
		return 0, "", err
	} else if disabled {
		return 0, "", errSignedOut
	}
	t.dropExpired(kind)
	secret = rand.Text()
	err = t.row(`INSERT INTO credentials (kind, hash, user_id, name, created_at, used_at) VALUES ($1, $2, NULLIF($3, 0), $4, $5, $5) RETURNING id`,
		kind.name, hashSecret(secret), user, name, t.now).scan(&id)
	return id, secret, err
}

// spendLink uses up a one-time secret, and returns its user.
func (t *tx) spendLink(kind credentialKind, secret string) (user int64, err error) {
	_, createdAt := kind.oldest(t.now)
	err = t.row(`DELETE FROM credentials WHERE kind = $1 AND hash = $2 AND created_at >= $3 RETURNING COALESCE(user_id, 0)`,
		kind.name, hashSecret(secret), createdAt).scan(&user)
	if errors.Is(err, errNotFound) {
		err = errBadLink
	}
	return user, err
}

// A Session is a new sign-in. Only the hash of its secret is kept.
type Session struct {
	User   User
	Secret string
}

func (t *tx) startSession(user int64) (session Session, err error) {
	if err := t.row(selectUsers+` WHERE id = $1`, user).scan(userColumns(&session.User)...); err != nil {
		return session, err
	}
	t.forgetFailures()
	if _, session.Secret, err = t.issueCredential(signInCredential, user, ""); err != nil {
		return session, err
	}
	return session, t.audit(session.User.Actor(), "sign-in", 0, 0, "")
}

// SignIn checks a password. It does the same work whether or not the user exists.
func (s *Store) SignIn(ctx context.Context, name, password string) (session Session, err error) {
	var id int64
	var hash string
	if s.PasswordsOff {
		return session, errPasswordsOff
	}
	err = s.read(ctx, func(t *tx) error {
		return t.row(`SELECT id, password_hash FROM users WHERE name = $1`, account.Name(name)).scan(&id, &hash)
	})
	if err != nil && !errors.Is(err, errNotFound) {
		return session, err
	}
	matches, err := account.PasswordMatches(ctx, password, hash)
	if err != nil {
		return session, err
	}
	// A guess is logged even if its sender hangs up.
	err = s.write(context.WithoutCancel(ctx), func(t *tx) error {
		var current bool
		if err := t.row(`SELECT EXISTS (SELECT 1 FROM users WHERE id = $1 AND password_hash = $2 AND NOT disabled)`, id, hash).scan(&current); err != nil {
			return err
		}
		if !matches || !current {
			return t.audit(Actor{UserID: id}, "sign-in-failed", 0, 0, "")
		}
		session, err = t.startSession(id)
		return err
	})
	if err == nil && session.Secret == "" {
		err = ErrWrongPassword
	}
	return session, err
}

// SignOut ends a sign-in, if it has not ended.
func (s *Store) SignOut(ctx context.Context, a Actor, secret string) error {
	return s.write(ctx, func(t *tx) error {
		n, err := t.changed(`DELETE FROM credentials WHERE kind = $1 AND hash = $2 AND user_id = $3`, signInCredential.name, hashSecret(secret), a.UserID)
		if err != nil || n == 0 {
			return err
		}
		return t.audit(a, "sign-out", 0, 0, "")
	})
}

// ActorOfSignIn returns whose sign-in a secret is. Only an active call restarts the idle clock.
func (s *Store) ActorOfSignIn(ctx context.Context, secret string, active bool) (Actor, error) {
	return s.actorOfCredential(ctx, signInCredential, secret, active)
}

// ActorOfToken returns whose API token a secret is.
func (s *Store) ActorOfToken(ctx context.Context, secret string) (Actor, error) {
	return s.actorOfCredential(ctx, tokenCredential, secret, true)
}

func (s *Store) actorOfCredential(ctx context.Context, kind credentialKind, secret string, active bool) (Actor, error) {
	var a Actor
	var id, idleMillis int64
	err := s.read(ctx, func(t *tx) error {
		usedAt, createdAt := kind.oldest(t.now)
		return t.row(`SELECT c.id, $5 - c.used_at, u.id, u.admin FROM credentials c JOIN users u ON u.id = c.user_id
			WHERE c.hash = $1 AND c.kind = $2 AND c.used_at >= $3 AND c.created_at >= $4 AND (c.expires_at = 0 OR c.expires_at > $5)
			AND NOT u.disabled AND (u.issuer = '' OR u.vouched_at >= $6)`,
			hashSecret(secret), kind.name, usedAt, createdAt, t.now, t.now-ProviderTokenLapse.Milliseconds()).scan(&id, &idleMillis, &a.UserID, &a.Admin)
	})
	if errors.Is(err, errNotFound) {
		return Actor{}, errSignedOut
	}
	if err == nil && active && idleMillis >= credentialTouchEvery.Milliseconds() {
		err = s.writeUnlocked(ctx, func(t *tx) error { return t.exec(`UPDATE credentials SET used_at = $2 WHERE id = $1`, id, t.now) })
	}
	return a, err
}

// SetUpLink returns the one-time secret that makes the first administrator, or
// "" if there is one or passwords are off. It replaces any earlier secret.
func (s *Store) SetUpLink(ctx context.Context) (secret string, err error) {
	err = s.write(ctx, func(t *tx) error {
		// On PostgreSQL, another server may just have printed its link. The first administrator ends them all.
		t.exec(`DELETE FROM credentials WHERE kind = $1 AND $2`, setUpCredential.name, !t.postgres)
		if found, err := t.hasAdmin(s.PasswordsOff); found || s.PasswordsOff || err != nil {
			return err
		}
		_, secret, err = t.issueCredential(setUpCredential, 0, "")
		return err
	})
	return secret, err
}

// SetUp makes the first administrator and signs them in. A refused name or password leaves the link valid.
func (s *Store) SetUp(ctx context.Context, secret, name, password string) (session Session, err error) {
	hash, err := s.hashNewPassword(ctx, password)
	if err != nil {
		return session, err
	}
	err = s.write(ctx, func(t *tx) error {
		if _, err := t.spendLink(setUpCredential, secret); err != nil {
			return err
		}
		if found, err := t.hasAdmin(s.PasswordsOff); err != nil {
			return err
		} else if found {
			return errBadLink
		}
		user, err := t.addUser(Local, name, hash, true)
		if err == nil {
			session, err = t.startSession(user.ID)
		}
		return err
	})
	return session, err
}

// EntryLink returns a one-time secret that signs a user in, for the demo.
func (s *Store) EntryLink(ctx context.Context, user int64) (secret string, err error) {
	err = s.write(ctx, func(t *tx) error {
		_, secret, err = t.issueCredential(entryCredential, user, "")
		return err
	})
	return secret, err
}

// Enter signs in with the secret of an EntryLink.
func (s *Store) Enter(ctx context.Context, secret string) (session Session, err error) {
	err = s.write(ctx, func(t *tx) error {
		user, err := t.spendLink(entryCredential, secret)
		if err == nil {
			session, err = t.startSession(user)
		}
		return err
	})
	return session, err
}
