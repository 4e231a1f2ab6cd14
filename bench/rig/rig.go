// Package rig drives the real binary for the benchmarks.
package rig

import (
	"bufio"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"nanashi/bench/fiction"
	"nanashi/internal/pipeline"
	"nanashi/internal/store"
)

// Build compiles nanashi into a folder, from the repository's root.
func Build(folder string) (binary string, err error) {
	binary = filepath.Join(folder, "nanashi.exe")
	if out, err := exec.Command("go", "build", "-o", binary, "./cmd/nanashi").CombinedOutput(); err != nil { //nolint:gosec // Our own path.
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
}

// Machine describes what the benchmark runs on.
func Machine() string {
	return fmt.Sprintf("%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
}

// Project is the number of the one project that a Workspace has.
const Project = 1

// A Workspace is in Folder, where the commands run, or in the PostgreSQL database at the URL Database.
type Workspace struct{ Binary, Folder, Database string }

func (w Workspace) path() string { return filepath.Join(w.Folder, "nanashi-workspace") }

// InNewWorkspace builds the binary and runs work in a temporary folder, which it then removes unless told to keep it.
func InNewWorkspace(keep bool, work func(Workspace) error) error {
	folder, err := os.MkdirTemp("", "nanashi-bench-")
	if err != nil {
		return err
	}
	if keep {
		fmt.Println("kept:", folder)
	} else {
		defer os.RemoveAll(folder) //nolint:errcheck // Nothing depends on it.
	}
	binary, err := Build(folder)
	if err != nil {
		return err
	}
	fmt.Println(Machine())
	return work(Workspace{Binary: binary, Folder: folder})
}

// Import writes a file, and imports and examines it with --fast.
func (w Workspace) Import(name, content string) error {
	if err := os.WriteFile(filepath.Join(w.Folder, name), []byte(content), 0o600); err != nil {
		return err
	}
	_, err := w.Run("import " + name + " --project bench --fast")
	return err
}

// Command returns a command of nanashi, whose arguments are separated by spaces.
func (w Workspace) Command(line string) *exec.Cmd {
	command := exec.Command(w.Binary, strings.Fields(line)...) //nolint:gosec // Our own binary.
	command.Dir, command.Env = w.Folder, append(os.Environ(), "NANASHI_DATABASE="+w.Database)
	return command
}

// A Usage is what a process took. Peak is in bytes.
type Usage struct {
	Wall, CPU time.Duration
	Peak      int64
}

// UsageOf describes a command that has ended.
func UsageOf(command *exec.Cmd, began time.Time) Usage {
	state := command.ProcessState
	return Usage{time.Since(began), state.UserTime() + state.SystemTime(), PeakMemory(state)}
}

// Run runs a command to its end.
func (w Workspace) Run(line string) (Usage, error) {
	command, began := w.Command(line), time.Now()
	if out, err := command.CombinedOutput(); err != nil {
		return Usage{}, fmt.Errorf("%s: %w: %s", line, err, out)
	}
	return UsageOf(command, began), nil
}

// WriteNotes writes fictional notes, from the one numbered first, into the folder.
func (w Workspace) WriteNotes(name string, first, records int) error {
	file, err := os.Create(filepath.Join(w.Folder, name)) //nolint:gosec // Our own path.
	if err != nil {
		return err
	}
	return errors.Join(fiction.NotesFrom(file, first, records), file.Close())
}

// Serve runs work against a server, given the address of the project's API, and returns what the server took.
func (w Workspace) Serve(flags string, work func(project string) error) (usage Usage, err error) {
	server, began := w.Command("serve --listen 127.0.0.1:0 "+flags), time.Now()
	log, err := os.Create(filepath.Join(w.Folder, "serve.log"))
	if err != nil {
		return usage, err
	}
	defer log.Close() //nolint:errcheck // The server wrote it.
	server.Stderr = log
	out, err := server.StdoutPipe()
	if err != nil {
		return usage, err
	}
	if err := server.Start(); err != nil {
		return usage, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err == nil {
		err = work(fmt.Sprintf("%s/api/projects/%d", strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), Project))
	}
	Stop(server)
	if err != nil {
		logged, _ := os.ReadFile(log.Name())
		err = fmt.Errorf("%w\nthe server's log ends:\n%s", err, logged[max(0, len(logged)-1000):])
	}
	return UsageOf(server, began), err
}

// Stop interrupts a command, or kills it where there is no such signal, and waits for it.
func Stop(command *exec.Cmd) {
	if command.Process.Signal(os.Interrupt) != nil {
		_ = command.Process.Kill()
	}
	_ = command.Wait() // It was told to end.
}

// WithStore runs work on the workspace's store, which it makes if there is none.
func (w Workspace) WithStore(ctx context.Context, work func(*store.Store) error) (err error) {
	var st *store.Store
	if w.Database != "" {
		st, err = store.Connect(ctx, w.Database, true, pipeline.Facts{})
	} else {
		st, err = (store.Folder{Path: w.path()}).Create(ctx, pipeline.Facts{})
	}
	if err != nil {
		return err
	}
	return errors.Join(work(st), st.Close())
}

// SQL opens the database itself.
func (w Workspace) SQL() (*sql.DB, error) {
	if w.Database != "" {
		return sql.Open("pgx", w.Database)
	}
	return sql.Open("sqlite3", filepath.Join(w.path(), "nanashi.db"))
}

// AddReviewers adds people to the project, and returns an API token for each.
func (w Workspace) AddReviewers(ctx context.Context, count int) (tokens []string, err error) {
	return w.AddMembers(ctx, count, store.Reviewer)
}

// AddMembers is AddReviewers for any role.
func (w Workspace) AddMembers(ctx context.Context, count int, role store.Role) (tokens []string, err error) {
	err = w.WithStore(ctx, func(st *store.Store) error {
		for i := range count {
			user, err := st.AddUser(ctx, store.Local, fmt.Sprint(role, i), rand.Text(), false)
			if err != nil {
				return err
			}
			if err := st.SetMember(ctx, store.Local, Project, user.Name, role); err != nil {
				return err
			}
			made, err := st.AddToken(ctx, store.Actor{UserID: user.ID}, "bench", 0)
			if err != nil {
				return err
			}
			tokens = append(tokens, made.Secret)
		}
		return nil
	})
	return tokens, err
}
