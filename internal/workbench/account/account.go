// Package account has the rules for users' names and passwords.
package account

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"nanashi/internal/fault"
)

// Lengths are in characters.
const (
	MaxNameLength     = 64
	minPasswordLength = 12
	maxPasswordLength = 256
)

// Name returns the one spelling under which a name is stored and looked up.
func Name(typed string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(typed)), " "))
}

// NewName is Name for a new account, and refuses one that people could not read or type.
func NewName(typed string) (string, error) {
	name, invisible := Name(typed), func(r rune) bool { return !unicode.IsGraphic(r) }
	if name == "" || utf8.RuneCountInString(name) > MaxNameLength || strings.ContainsFunc(name, invisible) {
		return "", fault.New(fault.Invalid, "bad-name", "a name has 1 to %d visible characters", MaxNameLength)
	}
	return name, nil
}

// cost is stored with each hash, so that it can rise later.
var cost = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// slots keeps a crowd of sign-ins from taking the memory and the cores.
var slots = semaphore.NewWeighted(2)

// HashPassword refuses a password of the wrong length. NFKC lets one typed in full-width letters match.
func HashPassword(ctx context.Context, password string) (string, error) {
	switch length := utf8.RuneCountInString(password); {
	case length < minPasswordLength:
		return "", fault.New(fault.Invalid, "short-password", "a password needs at least %d characters", minPasswordLength)
	case length > maxPasswordLength:
		return "", fault.New(fault.Invalid, "long-password", "a password may have at most %d characters", maxPasswordLength)
	}
	if err := slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer slots.Release(1)
	return argon2id.CreateHash(norm.NFKC.String(password), cost)
}

// PasswordMatches takes as long to refuse an empty hash, which stands for an unknown user or one without a password.
func PasswordMatches(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := HashPassword(ctx, rand.Text())
		return false, err
	}
	if err := slots.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer slots.Release(1)
	return argon2id.ComparePasswordAndHash(norm.NFKC.String(password), hash)
}
