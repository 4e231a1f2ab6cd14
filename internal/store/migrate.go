package store

import (
	"context"
	"database/sql"
	"embed"
	"log/slog"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"nanashi/internal/fault"
)

// Migrations run in order of name. A released one never changes.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// AUTOINCREMENT keeps the audit log's numbers from being given to new rows.
var sqliteTypes = strings.NewReplacer("{{id}}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{{bytes}}", "BLOB",
	"{{refuse}}", "BEGIN SELECT RAISE(ABORT, 'the table is append-only'); END")

func (s *Store) migrate(ctx context.Context) error {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return err
	}
	var migrations []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return err
		}
		script, err := migrationFiles.ReadFile("migrations/" + file.Name())
		if err != nil {
			return err
		}
		migrations = append(migrations, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, sqliteTypes.Replace(string(script)))
			return err
		}}, nil))
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer, nil, goose.WithGoMigrations(migrations...))
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fault.New(fault.Conflict, "newer-workspace", "it was written by a newer nanashi (format %d, and this one knows %d): upgrade nanashi", current, latest)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riversqlite.New(s.writer), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}
