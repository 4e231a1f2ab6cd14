// Package pgtest gives tests PostgreSQL databases of their own.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Variable names a server on which the tests may create databases.
const Variable = "NANASHI_TEST_DATABASE"

// Database returns the URL of an empty database that is dropped after the test,
// or "" if Variable is not set.
func Database(t testing.TB) string {
	t.Helper()
	if os.Getenv(Variable) == "" {
		return ""
	}
	return create(t, "template0")
}

// Copy returns the URL of a copy of one of Database's, to which nobody may be connected.
func Copy(t testing.TB, database string) string {
	t.Helper()
	_, name, _ := strings.Cut(database, "/"+prefix)
	name, _, _ = strings.Cut(name, "?")
	// A pooler keeps its connections after their clients have gone.
	administer(t, os.Getenv(Variable), `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '`+prefix+name+`'`)
	return create(t, prefix+name)
}

const prefix = "nanashi_test_"

func create(t testing.TB, template string) string {
	t.Helper()
	server := os.Getenv(Variable)
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(Variable, "is not a URL")
	}
	name := prefix + strings.ToLower(rand.Text())
	administer(t, server, `CREATE DATABASE `+name+` TEMPLATE `+template+` ENCODING 'UTF8'`)
	t.Cleanup(func() { administer(t, server, `DROP DATABASE `+name+` WITH (FORCE)`) })
	address.Path = "/" + name
	return address.String()
}

func administer(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.Background() // The test's own has ended before its clean-up.
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx) //nolint:errcheck // Nothing depends on it.
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
