package store

import (
	"strings"
	"testing"

	"nanashi/internal/fault"
)

func TestSecretsAreStoredOnlyAsHashes(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	const password = "correct horse battery"
	if _, err := s.AddUser(ctx, Local, "Aoi", password, false); err != nil {
		t.Fatal(err)
	}
	if _, err := s.AddUser(ctx, Local, "ａｏｉ ", password, false); !fault.Is(err, fault.Conflict) {
		t.Errorf("a second spelling of the name: %v", err)
	}
	session, err := s.SignIn(ctx, "aoi", "ｃｏｒｒｅｃｔ horse battery")
	if err != nil {
		t.Fatal(err)
	}
	var passwordHash, secretHash string
	if err := s.readers.QueryRow(`SELECT password_hash, hash FROM users, credentials`).Scan(&passwordHash, &secretHash); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(passwordHash, "$argon2id$v=19$m=19456,t=2,p=1$") || strings.Contains(passwordHash, password) || strings.Contains(secretHash, session.Secret) {
		t.Errorf("stored %s and %s", passwordHash, secretHash)
	}
}

func TestAuditLogPagesAndOnlyGrows(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	project, err := s.CreateProject(ctx, Local, "a")
	if err != nil {
		t.Fatal(err)
	}
	const record, views = 7, auditPageSize + 3
	if err := s.write(ctx, func(t *tx) (err error) {
		for i := int64(0); i < 2*views && err == nil; i++ {
			err = t.audit(Local, "view", project.ID+i%2, record, "")
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{`UPDATE audit SET user_id = 9`, `DELETE FROM audit`} {
		if _, err := s.writer.Exec(statement); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: %v", statement, err)
		}
	}
	first, err := s.Audit(ctx, Local, project.ID, AuditFilter{Record: record})
	if err != nil || len(first) != auditPageSize {
		t.Fatalf("%d entries, %v", len(first), err)
	}
	rest, err := s.Audit(ctx, Local, project.ID, AuditFilter{Record: record, Before: first[len(first)-1].ID})
	if err != nil || len(first)+len(rest) != views {
		t.Errorf("%d more entries, %v", len(rest), err)
	}
}
