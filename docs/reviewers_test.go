package docs

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"regexp"
)

// review stands in for people at their browsers, who confirm each record as the machine marked it.
func (t terminal) review(reviewers int) {
	const password = "a password for the test"
	for i := range reviewers {
		if out, err := t.command(fmt.Sprintf("echo %s | nanashi user add reader%d --admin", password, i)).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	address, stop := t.serve()
	defer stop()
	for i := range reviewers {
		cookies, _ := cookiejar.New(nil) // It never fails.
		browser := &http.Client{Jar: cookies}
		t.post(browser, address+"/api/sign-in", map[string]any{"name": fmt.Sprint("reader", i), "password": password})
		project := address + "/api/projects/1"
		for open := t.post(browser, project+"/next", struct{}{}); open != nil; {
			open = t.post(browser, fmt.Sprintf("%s/records/%d/confirm", project, open.ID), map[string]any{"version": open.Version, "result": open.Result})
		}
	}
}

func (t terminal) serve() (address string, stop func()) {
	var log bytes.Buffer
	server := t.command("exec nanashi serve --listen 127.0.0.1:0")
	server.Stderr = &log
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = server.Process.Signal(os.Interrupt) // It may have ended.
		if err := server.Wait(); err != nil {
			t.Errorf("serve: %v: %s", err, &log)
		}
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	if address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line); address == "" {
		stop()
		t.Fatalf("serve printed no address: %q", line)
	}
	return address, stop
}

type openRecord struct {
	ID, Version int64
	Result      json.RawMessage
}

// post returns the record that the answer opens, if any.
func (t terminal) post(browser *http.Client, address string, body any) *openRecord {
	request, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	response, err := browser.Post(address, "application/json", bytes.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // It is only read.
	content, err := io.ReadAll(response.Body)
	var answer struct{ Review *openRecord }
	if err != nil || response.StatusCode != http.StatusOK || json.Unmarshal(content, &answer) != nil {
		t.Fatalf("%s: %v: %s", address, err, content)
	}
	return answer.Review
}
