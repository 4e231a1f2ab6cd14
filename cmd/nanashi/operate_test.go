package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// An operated is a running command whose log is read line by line.
type operated struct {
	*exec.Cmd
	t   *testing.T
	log *bufio.Scanner
	// ops and main are the URLs of its two ports.
	ops, main string
}

func startOperated(t *testing.T, workspace string, args ...string) operated {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a signal")
	}
	p := operated{t: t, Cmd: exec.CommandContext(t.Context(), "nanashi", append(args, "--workspace", workspace, "--log-format", "json", "--ops-listen", "127.0.0.1:0")...)}
	stdout, errOut := p.StdoutPipe()
	stderr, errLog := p.StderrPipe()
	if err := errors.Join(errOut, errLog, p.Start()); err != nil {
		t.Fatal(err)
	}
	p.log = bufio.NewScanner(stderr)
	p.ops = "http://" + p.await("started")
	if args[0] == "serve" {
		serving, _ := bufio.NewReader(stdout).ReadString('\n')
		p.main = strings.TrimSpace(serving[strings.LastIndex(serving, " "):])
	}
	return p
}

// await reads up to a message, and returns the address that its line may have.
func (p operated) await(message string) string {
	p.t.Helper()
	for p.log.Scan() {
		var line struct{ Msg, Ops string }
		if err := json.Unmarshal(p.log.Bytes(), &line); err != nil {
			p.t.Fatalf("not JSON: %s", p.log.Text())
		}
		if line.Msg == message {
			return line.Ops
		}
	}
	p.t.Fatalf("the log ended without %q", message)
	return ""
}

func (p operated) probe(url, want string) {
	p.t.Helper()
	if said, err := exec.CommandContext(p.t.Context(), "nanashi", "health", url).CombinedOutput(); !strings.Contains(string(said), want) || (err == nil) != (want == "ok") {
		p.t.Errorf("%s: %s, %v", url, said, err)
	}
}

func (p operated) send(signal os.Signal) {
	if err := p.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func TestSignalsStopGracefullyAndThenAtOnce(t *testing.T) {
	t.Parallel()
	workspace := t.TempDir()
	for _, args := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"worker"}} {
		p := startOperated(t, workspace, args...)
		p.probe(p.ops+"/readyz", "ok")
		p.probe(p.ops+"/metrics", "ok")
		p.send(syscall.SIGTERM)
		p.await("stopped")
		if err := p.Wait(); err != nil {
			t.Errorf("%s: %v", args[0], err)
		}
	}

	p := startOperated(t, workspace, "serve", "--listen", "127.0.0.1:0", "--drain", "1h")
	p.probe(p.main+"/readyz", "ok")
	p.send(syscall.SIGTERM)
	p.await("stopping")
	p.probe(p.main+"/readyz", "503")
	p.probe(p.ops+"/readyz", "503")
	p.probe(p.main+"/", "ok")
	p.send(os.Interrupt)
	if _ = p.Wait(); p.ProcessState.ExitCode() != exitInterrupted {
		t.Error(p.ProcessState)
	}
}
