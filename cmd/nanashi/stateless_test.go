package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestStatelessServingOfOthersNeedsATokenAndHTTPS(t *testing.T) {
	hosts, open, guarded := []string{"text.example"}, statelessFlags{Stateless: true}, statelessFlags{true, "token"}
	for _, c := range []struct {
		serveCommand
		refusal string
	}{
		{serveCommand{Listen: "127.0.0.1:8300", statelessFlags: open}, ""},
		{serveCommand{Listen: ":8300", Host: hosts, TLSCert: "c", TLSKey: "k", statelessFlags: guarded}, ""},
		{serveCommand{Listen: ":8300", Host: hosts, statelessFlags: guarded}, "needs HTTPS"},
		{serveCommand{Listen: ":8300", Host: hosts, TLSCert: "c", TLSKey: "k", statelessFlags: open}, "needs --token-file"},
		{serveCommand{Listen: "127.0.0.1:8300", Host: hosts, BehindProxy: true, statelessFlags: open}, "needs --token-file"},
		{serveCommand{Listen: "127.0.0.1:8300", statelessFlags: statelessFlags{TokenFile: "token"}}, "needs --stateless"},
		{serveCommand{Listen: "127.0.0.1:8300", statelessFlags: open, oidcFlags: oidcFlags{Issuer: "https://id.example"}}, "no accounts"},
	} {
		if err := c.check(); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func tokenFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnEmptyOrShortTokenIsRefused(t *testing.T) {
	for _, content := range []string{"", "\n", "secret"} {
		if _, err := (statelessFlags{true, tokenFile(t, content)}).token(); err == nil {
			t.Errorf("%q passed", content)
		}
	}
}

// serveIn runs a server in a folder until the test ends, and returns a way to call it.
// It has no temporary folder, so writing there would fail.
func serveIn(t *testing.T, folder string, flags ...string) func(method, path, body string, want int, headers ...string) string {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	command := exec.Command("nanashi", append([]string{"serve", "--fast", "--listen", "127.0.0.1:0"}, flags...)...)
	command.Dir, command.Env = folder, append(os.Environ(), "HOME="+folder, "TMPDIR="+filepath.Join(folder, "missing"))
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt) // Wait tells if it has ended.
		if err := command.Wait(); err != nil {
			t.Error(err)
		}
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	site := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	return func(method, path, body string, want int, headers ...string) string {
		t.Helper()
		request, _ := http.NewRequest(method, site+path, strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close() //nolint:errcheck // Only read.
		answer, _ := io.ReadAll(response.Body)
		if response.StatusCode != want {
			t.Errorf("%s %s %q: got %d, want %d: %s", method, path, headers, response.StatusCode, want, answer)
		}
		return string(answer)
	}
}

func TestStatelessServerOffersOnlyTheTextCallsAndWritesNothing(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	call := serveIn(t, folder, "--stateless")
	const text = "山田太郎さん、090-0000-1234"
	var hidden struct {
		Text    string `json:"text"`
		Mapping string `json:"mapping"`
	}
	err := json.Unmarshal([]byte(call("POST", "/api/anonymize", `{"text":"`+text+`","mapping":""}`, 200)), &hidden)
	if err != nil || strings.Contains(hidden.Text, "山田") {
		t.Errorf("got %q, %v", hidden.Text, err)
	}
	back, _ := json.Marshal(hidden)
	if got := call("POST", "/api/reveal", string(back), 200); !strings.Contains(got, text) {
		t.Errorf("revealed %s", got)
	}

	var document struct{ Paths map[string]any }
	if err := json.Unmarshal([]byte(call("GET", "/api/openapi.json", "", 200)), &document); err != nil || len(document.Paths) != 3 {
		t.Errorf("%d routes, %v", len(document.Paths), err)
	}
	for _, path := range []string{"/", "/app.js", "/metrics", "/api/projects", "/api/me"} {
		call("GET", path, "", 404)
	}
	call("GET", "/readyz", "", 200)
	call("POST", "/api/detect", `{"text":""}`, 200)
	call("POST", "/api/detect", `{"text":""}`, 403, "Origin: https://other.example")
	call("POST", "/api/detect", `{"text":""}`, 421, "Host: other.example")
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestStatelessServerAsksForItsToken(t *testing.T) {
	t.Parallel()
	token := strings.Repeat("0f", 16)
	call := serveIn(t, t.TempDir(), "--stateless", "--token-file", tokenFile(t, "\uFEFF"+token+"\r\n"))
	for _, path := range []string{"/api/detect", "/api/anonymize", "/api/reveal"} {
		call("POST", path, `{"text":""}`, 401)
		call("POST", path, `{"text":""}`, 401, "Authorization: Bearer "+token[1:])
	}
	call("POST", "/api/detect", `{"text":""}`, 200, "Authorization: Bearer "+token)
}

func TestACommandsTokenOpensTheWorkspacesAPI(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run := func(args ...string) string {
		command := exec.Command("nanashi", args...)
		command.Dir, command.Stdin = folder, strings.NewReader("correct horse battery")
		printed, err := command.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return strings.TrimSpace(string(printed))
	}
	run("user", "add", "aoi")
	header := "Authorization: Bearer " + run("token", "new", "aoi")
	call := serveIn(t, folder)
	if me := call("GET", "/api/me", "", 200, header); !strings.Contains(me, `"aoi"`) {
		t.Errorf("the token is that of %s", me)
	}
	call("GET", "/api/audit", "", 403, header)
	run("token", "revoke", "aoi", "1")
	call("GET", "/api/me", "", 401, header)
}
