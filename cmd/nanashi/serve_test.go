package main

import (
	"bufio"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestServingOthersNeedsHTTPSAndAName(t *testing.T) {
	hosts := []string{"review.example"}
	listening := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8300}
	for _, c := range []struct {
		serveCommand
		want string // The address to open, or part of the refusal.
	}{
		{serveCommand{Listen: "127.0.0.1:8300"}, "http://127.0.0.1:8300"},
		{serveCommand{Listen: "localhost:8300", TLSCert: "c", TLSKey: "k"}, "https://127.0.0.1:8300"},
		{serveCommand{Listen: ":8300", Host: hosts, TLSCert: "c", TLSKey: "k"}, "https://review.example:8300"},
		{serveCommand{Listen: "[::1]:8300", Host: hosts, BehindProxy: true}, "https://review.example"},
		{serveCommand{Listen: ":8300"}, "needs HTTPS"},
		{serveCommand{Listen: "0.0.0.0:8300", Host: hosts}, "needs HTTPS"},
		{serveCommand{Listen: "127.0.0.1:8300", Host: hosts}, "needs HTTPS"},
		{serveCommand{Listen: "[::]:8300", BehindProxy: true}, "needs --host"},
		{serveCommand{Listen: ":8300", Host: hosts, TLSCert: "c"}, "go together"},
		{serveCommand{Listen: ":8300", Host: []string{"https://review.example/"}, BehindProxy: true}, "not a bare name"},
		{serveCommand{Listen: "8300"}, "not an address and port"},
	} {
		if err := c.check(); err != nil && !strings.Contains(err.Error(), c.want) || err == nil && c.publicURL(listening) != c.want {
			t.Errorf("%+v: got %v and %s", c, err, c.publicURL(listening))
		}
	}
}

// followLink starts nanashi, posts the secret of the link that it prints, and interrupts it.
func followLink(t *testing.T, temporary, moreFields string, args ...string) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	command := exec.CommandContext(t.Context(), "nanashi", args...) // TestMain has put this test's own on the path.
	command.Dir, command.Env, command.Stderr = t.TempDir(), append(os.Environ(), "TMPDIR="+temporary), os.Stderr
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	pattern := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/#/([a-z-]+)/(\w+)`)
	var link []string
	for lines := bufio.NewScanner(stdout); link == nil; link = pattern.FindStringSubmatch(lines.Text()) {
		if !lines.Scan() {
			t.Fatal("no link was printed")
		}
	}
	for _, want := range []int{http.StatusOK, http.StatusUnprocessableEntity} {
		response, err := http.Post(link[1]+"/api/"+link[2], "application/json", strings.NewReader(`{"token":"`+link[3]+`"`+moreFields+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != want {
			t.Errorf("got %d, want %d", response.StatusCode, want)
		}
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
}

func TestFirstServePrintsTheSetUpLink(t *testing.T) {
	followLink(t, t.TempDir(), `,"name":"aoi","password":"correct horse battery"`, "serve", "--listen", "127.0.0.1:0")
}

func TestDemoAvoidsATakenPortAndLeavesNothing(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close() //nolint:errcheck // A test.
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	temporary := t.TempDir()
	followLink(t, temporary, "", "demo", "--port", port)
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}
