package store

import (
	"context"
	"errors"
	"fmt"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/account"
)

// A User is an account. It is disabled rather than deleted, since the audit log names it.
type User struct {
	ID       int64  `json:"id"`
	Name     string `json:"name"`
	Admin    bool   `json:"admin"`
	Disabled bool   `json:"disabled"`
	// FromProvider is set if the identity provider signs the user in, and decides Admin.
	FromProvider bool `json:"fromProvider"`
}

// Actor returns the user as the maker of calls.
func (u User) Actor() Actor { return Actor{UserID: u.ID, Admin: u.Admin} }

const selectUsers = `SELECT id, name, admin, disabled, issuer <> '' FROM users`

func userColumns(u *User) []any { return []any{&u.ID, &u.Name, &u.Admin, &u.Disabled, &u.FromProvider} }

var errNameTaken = fault.New(fault.Conflict, "name-taken", "there is already a user of that name")

// requireUser admits anyone with an account.
func (a Actor) requireUser() error {
	if a.UserID == 0 {
		return errSignedOut
	}
	return nil
}

// Me returns the actor's own account.
func (s *Store) Me(ctx context.Context, a Actor) (user User, err error) {
	if err := a.requireUser(); err != nil {
		return user, err
	}
	err = s.read(ctx, func(t *tx) error { return t.row(selectUsers+` WHERE id = $1`, a.UserID).scan(userColumns(&user)...) })
	return user, err
}

// Users lists the accounts by name, for an administrator.
func (s *Store) Users(ctx context.Context, a Actor) (users []User, err error) {
	if err := a.requireAdmin(); err != nil {
		return nil, err
	}
	err = s.read(ctx, func(t *tx) error {
		users, err = list(t, userColumns, selectUsers+` ORDER BY name`)
		return err
	})
	return users, err
}

// UserNamed finds an account, for an administrator.
func (s *Store) UserNamed(ctx context.Context, a Actor, name string) (user User, err error) {
	if err := a.requireAdmin(); err != nil {
		return user, err
	}
	err = s.read(ctx, func(t *tx) error {
		user, err = t.userNamed(name)
		return err
	})
	return user, err
}

func (t *tx) userNamed(name string) (user User, err error) {
	err = t.row(selectUsers+` WHERE name = $1`, account.Name(name)).scan(userColumns(&user)...)
	if errors.Is(err, errNotFound) {
		err = fault.New(fault.Invalid, "unknown-user", "there is no user of that name")
	}
	return user, err
}

// AddUser makes an account, for an administrator.
func (s *Store) AddUser(ctx context.Context, a Actor, name, password string, admin bool) (user User, err error) {
	if err := a.requireAdmin(); err != nil {
		return user, err
	}
	hash, err := s.hashNewPassword(ctx, password)
	if err != nil {
		return user, err
	}
	err = s.write(ctx, func(t *tx) error {
		user, err = t.addUser(a, name, hash, admin)
		return err
	})
	return user, err
}

func (t *tx) addUser(a Actor, name, passwordHash string, admin bool) (User, error) {
	name, err := account.NewName(name)
	if err != nil {
		return User{}, err
	}
	user := User{Name: name, Admin: admin}
	err = t.row(`INSERT INTO users (name, password_hash, admin, disabled, created_at) VALUES ($1, $2, $3, FALSE, $4)
		ON CONFLICT (name) DO NOTHING RETURNING id`, user.Name, passwordHash, admin, t.now).scan(&user.ID)
	if errors.Is(err, errNotFound) {
		return User{}, errNameTaken
	} else if err != nil {
		return User{}, err
	}
	return user, t.audit(a, "add-user", 0, 0, fmt.Sprintf("user=%d admin=%t", user.ID, admin))
}

// A UserChange leaves alone what is nil.
type UserChange struct {
	Admin    *bool   `json:"admin,omitempty"`
	Disabled *bool   `json:"disabled,omitempty"`
	Password *string `json:"password,omitempty"`
}

// ChangeUser is for an administrator. Disabling an account or resetting its
// password ends its sign-ins and tokens. The last administrator stays one.
func (s *Store) ChangeUser(ctx context.Context, a Actor, id int64, change UserChange) (user User, err error) {
	if err := a.requireAdmin(); err != nil {
		return user, err
	}
	var newHash *string
	if change.Password != nil {
		hash, err := s.hashNewPassword(ctx, *change.Password)
		if err != nil {
			return user, err
		}
		newHash = &hash
	}
	err = s.write(ctx, func(t *tx) error {
		hadAdmin, err := t.hasAdmin(s.PasswordsOff)
		if err != nil {
			return err
		}
		if err := t.row(`UPDATE users SET admin = COALESCE($2, admin), disabled = COALESCE($3, disabled), password_hash = COALESCE($4, password_hash)
			WHERE id = $1 RETURNING id, name, admin, disabled, issuer <> ''`, id, change.Admin, change.Disabled, newHash).scan(userColumns(&user)...); err != nil {
			return err
		}
		if user.FromProvider && (change.Admin != nil || newHash != nil) {
			return errFromProvider
		}
		if hasAdmin, err := t.hasAdmin(s.PasswordsOff); err != nil {
			return err
		} else if hadAdmin && !hasAdmin {
			return fault.New(fault.Conflict, "last-admin", "this is the last administrator: appoint another first")
		}
		if user.Disabled || newHash != nil {
			t.exec(`DELETE FROM credentials WHERE user_id = $1`, id)
		}
		t.markDisputesDue()
		return t.audit(a, "change-user", 0, 0, fmt.Sprintf("user=%d admin=%t disabled=%t reset=%t", id, user.Admin, user.Disabled, newHash != nil))
	})
	return user, err
}

// hasAdmin counts only those who have a way to sign in.
func (t *tx) hasAdmin(passwordsOff bool) (found bool, err error) {
	err = t.row(`SELECT EXISTS (SELECT 1 FROM users WHERE admin AND NOT disabled AND (issuer <> '' OR NOT $1))`, passwordsOff).scan(&found)
	return found, err
}

// ChangePassword changes the actor's own password, and ends their sign-ins but for the one given.
func (s *Store) ChangePassword(ctx context.Context, a Actor, current, password, keptSignIn string) error {
	if err := a.requireUser(); err != nil {
		return err
	}
	var oldHash string
	if err := s.read(ctx, func(t *tx) error {
		return t.row(`SELECT password_hash FROM users WHERE id = $1`, a.UserID).scan(&oldHash)
	}); err != nil {
		return err
	} else if oldHash == "" {
		return errFromProvider
	}
	newHash, err := s.hashNewPassword(ctx, password)
	if err != nil {
		return err
	}
	if matches, err := account.PasswordMatches(ctx, current, oldHash); err != nil {
		return err
	} else if !matches {
		return ErrWrongPassword
	}
	return s.write(ctx, func(t *tx) error {
		// An administrator's reset in the meantime must stand.
		if n, err := t.changed(`UPDATE users SET password_hash = $3 WHERE id = $1 AND password_hash = $2`, a.UserID, oldHash, newHash); err != nil {
			return err
		} else if n == 0 {
			return ErrWrongPassword
		}
		t.exec(`DELETE FROM credentials WHERE user_id = $1 AND kind = $2 AND hash <> $3`, a.UserID, signInCredential.name, hashSecret(keptSignIn))
		return t.audit(a, "change-password", 0, 0, "")
	})
}

func (s *Store) hashNewPassword(ctx context.Context, password string) (string, error) {
	if s.PasswordsOff {
		return "", errPasswordsOff
	}
	return account.HashPassword(ctx, password)
}
