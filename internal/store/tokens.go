package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"nanashi/internal/fault"
)

// A Token lets a program call the API with its owner's roles.
type Token struct {
	ID        int64  `json:"id"`
	Name      string `json:"name"`
	CreatedAt int64  `json:"createdAt"`
	UsedAt    int64  `json:"usedAt"`
	// ExpiresAt is 0 for a token that was made before tokens expired.
	ExpiresAt int64 `json:"expiresAt"`
	// Secret is known only when the token is made.
	Secret string `json:"secret,omitempty"`
}

const (
	maxTokens          = 100
	maxTokenNameLength = 100
	usualTokenDays     = 90
	maxTokenDays       = 366
)

// Tokens lists the actor's own tokens.
func (s *Store) Tokens(ctx context.Context, a Actor) (tokens []Token, err error) {
	if err := a.requireUser(); err != nil {
		return nil, err
	}
	err = s.read(ctx, func(t *tx) error {
		tokens, err = list(t, func(k *Token) []any { return []any{&k.ID, &k.Name, &k.CreatedAt, &k.UsedAt, &k.ExpiresAt} },
			`SELECT id, name, created_at, used_at, expires_at FROM credentials WHERE user_id = $1 AND kind = $2 ORDER BY id`, a.UserID, tokenCredential.name)
		return err
	})
	return tokens, err
}

// AddToken makes a token for the actor that lasts so many days, or the usual number for 0.
func (s *Store) AddToken(ctx context.Context, a Actor, name string, days int) (Token, error) {
	return s.AddTokenOf(ctx, a, a.UserID, name, days)
}

// requireKeeperOf admits a token's owner and the command line. An administrator could otherwise act in another's name.
func (a Actor) requireKeeperOf(owner int64) error {
	switch {
	case owner == 0:
		return errSignedOut
	case a.UserID != owner && a != Local:
		return errForbidden
	}
	return nil
}

// tokenDetail names the owner in the audit log, unless the entry is their own.
func tokenDetail(a Actor, owner, token int64) string {
	if a.UserID == owner {
		return fmt.Sprintf("token=%d", token)
	}
	return fmt.Sprintf("token=%d user=%d", token, owner)
}

// AddTokenOf is AddToken for the command line, which makes tokens for any user.
func (s *Store) AddTokenOf(ctx context.Context, a Actor, owner int64, name string, days int) (token Token, err error) {
	if err := a.requireKeeperOf(owner); err != nil {
		return token, err
	}
	if name = strings.TrimSpace(name); name == "" || utf8.RuneCountInString(name) > maxTokenNameLength {
		return token, fault.New(fault.Invalid, "bad-name.token", "a token's name has 1 to %d characters", maxTokenNameLength)
	}
	if days = cmp.Or(days, usualTokenDays); days < 1 || days > maxTokenDays {
		return token, fault.New(fault.Invalid, "bad-request.token-days", "a token lasts 1 to %d days", maxTokenDays)
	}
	err = s.write(ctx, func(t *tx) error {
		var owned int
		if err := t.row(`SELECT COUNT(*) FROM credentials WHERE user_id = $1 AND kind = $2`, owner, tokenCredential.name).scan(&owned); err != nil {
			return err
		}
		if owned >= maxTokens {
			return fault.New(fault.Conflict, "too-many-tokens", "a user may have %d tokens: revoke one first", maxTokens)
		}
		token = Token{Name: name, CreatedAt: t.now, UsedAt: t.now, ExpiresAt: time.UnixMilli(t.now).AddDate(0, 0, days).UnixMilli()}
		if token.ID, token.Secret, err = t.issueCredential(tokenCredential, owner, name); err != nil {
			return err
		}
		t.exec(`UPDATE credentials SET expires_at = $2 WHERE id = $1`, token.ID, token.ExpiresAt)
		return t.audit(a, "add-token", 0, 0, tokenDetail(a, owner, token.ID))
	})
	return token, err
}

// RevokeToken deletes one of the actor's own tokens.
func (s *Store) RevokeToken(ctx context.Context, a Actor, id int64) error {
	return s.RevokeTokenOf(ctx, a, a.UserID, id)
}

// RevokeTokenOf is RevokeToken for the command line.
func (s *Store) RevokeTokenOf(ctx context.Context, a Actor, owner, id int64) error {
	if err := a.requireKeeperOf(owner); err != nil {
		return err
	}
	return s.write(ctx, func(t *tx) error {
		if err := t.row(`DELETE FROM credentials WHERE id = $1 AND user_id = $2 AND kind = $3 RETURNING id`, id, owner, tokenCredential.name).scan(&id); err != nil {
			return err
		}
		return t.audit(a, "revoke-token", 0, 0, tokenDetail(a, owner, id))
	})
}
