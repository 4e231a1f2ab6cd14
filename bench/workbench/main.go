// Command workbench measures how quickly the server answers a reviewer in a large
// project. From the repository's root:
//
//	go run ./bench/workbench
//
// It builds the binary, imports fictional notes with it and serves them. Each time
// runs from sending a request over loopback to the last byte of its answer.
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"nanashi/internal/store"
)

const projectName = "bench"

func main() {
	records := flag.Int("records", 100_000, "short notes in the project")
	flag.Parse()
	log.SetFlags(0)
	if *records < 2 {
		log.Fatal("-records must be at least 2")
	}
	if err := run(*records); err != nil {
		log.Fatal(err)
	}
}

func run(records int) error {
	folder, err := os.MkdirTemp("", "nanashi-workbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // Nothing depends on it.
	b := bench{folder: folder, binary: filepath.Join(folder, "nanashi.exe"), workspace: filepath.Join(folder, "workspace")}
	if err := quietly(exec.Command("go", "build", "-o", b.binary, "./cmd/nanashi")); err != nil { //nolint:gosec // Our own path.
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	began := time.Now()
	if err := b.importFile("notes.csv", shortNotes(records)); err != nil {
		return err
	}
	fmt.Printf("%d records imported and examined in %.1f s\n", records, time.Since(began).Seconds())
	long, _ := longNote()
	if err := b.importFile("long.txt", long); err != nil {
		return err
	}
	project, token, err := b.addReviewer(context.Background())
	if err != nil {
		return err
	}
	return b.serve(func(address string) error {
		c := client{project: fmt.Sprintf("%s/api/projects/%d", address, project), token: token}
		return c.measure(records)
	})
}

type bench struct{ folder, binary, workspace string }

func (b bench) command(args ...string) *exec.Cmd {
	return exec.Command(b.binary, append(args, "--workspace", b.workspace)...) //nolint:gosec // Our own binary.
}

func quietly(command *exec.Cmd) error {
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func (b bench) importFile(name, content string) error {
	path := filepath.Join(b.folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		return err
	}
	return quietly(b.command("import", path, "--project", projectName))
}

func (b bench) addReviewer(ctx context.Context) (project int64, token string, err error) {
	st, err := store.Open(ctx, b.workspace)
	if err != nil {
		return 0, "", err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	p, err := st.ProjectByName(ctx, store.Local, projectName)
	if err != nil {
		return 0, "", err
	}
	user, err := st.AddUser(ctx, store.Local, "reviewer", rand.Text(), false)
	if err != nil {
		return 0, "", err
	}
	if err := st.SetMember(ctx, store.Local, p.ID, user.Name, store.Reviewer); err != nil {
		return 0, "", err
	}
	made, err := st.AddToken(ctx, store.Actor{UserID: user.ID}, "bench")
	return p.ID, made.Secret, err
}

// serve runs work against a server of the workspace.
func (b bench) serve(work func(address string) error) error {
	server := b.command("serve", "--listen", "127.0.0.1:0")
	server.Stderr = os.Stderr
	out, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	return work(strings.TrimSpace(line[strings.LastIndex(line, " "):]))
}
