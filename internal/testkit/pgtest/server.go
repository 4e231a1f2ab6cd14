package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// A Server is a PostgreSQL cluster of one test's own, which writes to disk as it does by default.
type Server struct {
	// URL is that of an empty database.
	URL string

	t                testing.TB
	programs, folder string
}

// Start makes and starts a cluster that is removed after the test. Without PostgreSQL's
// programs it skips the test, or fails it if CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, programs: findPrograms()}
	if s.programs == "" {
		if os.Getenv("CI") != "" {
			t.Fatal("PostgreSQL's initdb is not installed")
		}
		t.Skip("PostgreSQL's initdb is not installed")
	}
	// Not t.TempDir, which another user cannot enter.
	folder, err := os.MkdirTemp("", "nanashi-postgres-") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	s.folder = folder
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	if os.Geteuid() == 0 {
		s.run(exec.Command("chown", unprivileged, folder)) //nolint:gosec // The test's own folder.
	}
	s.run(s.command("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"))
	listener := listen(t)
	port := listener.Addr().(*net.TCPAddr).Port
	_ = listener.Close()
	s.URL = fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres", port)
	t.Cleanup(func() { _ = s.command("pg_ctl", "stop", "--mode=immediate").Run() })
	s.control("start", fmt.Sprintf("--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=", port))
	return s
}

// Crash ends the server without a checkpoint, as a power cut would, and returns once it has recovered.
func (s *Server) Crash() {
	s.t.Helper()
	s.control("restart", "--mode=immediate")
}

func (s *Server) control(args ...string) {
	s.t.Helper()
	s.run(s.command("pg_ctl", append(args, "--wait", "--log="+filepath.Join(s.folder, "log"))...))
}

// unprivileged runs the server for root, whom PostgreSQL refuses.
const unprivileged = "nobody"

func (s *Server) command(program string, args ...string) *exec.Cmd {
	line := append([]string{filepath.Join(s.programs, program), "--pgdata=" + filepath.Join(s.folder, "data")}, args...)
	if os.Geteuid() == 0 {
		line = append([]string{"runuser", "-u", unprivileged, "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...) //nolint:gosec,noctx // Fixed programs, which must also run in the clean-up.
	command.Dir = s.folder
	return command
}

func (s *Server) run(command *exec.Cmd) {
	s.t.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.folder, "log"))
		s.t.Fatalf("%v: %v\n%s%s", command, err, output, log)
	}
}

// findPrograms looks on the path, and then where Debian keeps them.
func findPrograms() string {
	if runtime.GOOS == "windows" {
		return "" // The server would keep the pipes of pg_ctl open.
	}
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path)
	}
	if paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(paths) > 0 {
		return filepath.Dir(paths[len(paths)-1])
	}
	return ""
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}
