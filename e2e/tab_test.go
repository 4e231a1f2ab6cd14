package e2e

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"nanashi/internal/workbench/release/manifest"
)

// A tab has cookies of its own, and a window of 1366x768. Any console error,
// a breach of the content security policy included, fails its test.
type tab struct {
	t         testing.TB
	ctx       context.Context
	origin    string
	downloads string
	driver    driver
}

// newTab opens a page of the site in English, signed out.
func (s *site) newTab(page string) *tab {
	s.t.Helper()
	if firefoxProgram != "" {
		return s.newFirefoxTab(page)
	}
	shared, err := sharedBrowser()
	check(s.t, err)
	ctx, closeTab := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
	b := &tab{s.t, ctx, s.url, s.t.TempDir(), chromiumDriver{ctx}}
	messages := chromedp.Console(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			if err != nil {
				return
			}
			// Chromium also logs each refusal of the API, which the pages expect and handle.
			refusal := strings.HasPrefix(message.Text, "Failed to load resource") && strings.Contains(message.URL, "/api/") && !strings.Contains(message.Text, "status of 5")
			if (message.Type == "error" || message.Type == chromedp.ConsoleException) && !refusal {
				s.t.Errorf("console: %s (%s)", message.Text, message.URL)
			}
		}
	}()
	s.t.Cleanup(func() {
		if s.t.Failed() {
			b.screenshot("failed-" + strings.ReplaceAll(s.t.Name(), "/", "-"))
		}
		closeTab()
		<-watched
	})
	_, err = chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, BrowserContextID: chromedp.FromContext(ctx).BrowserContextID, DownloadPath: b.downloads,
	})
	check(s.t, err)
	_, err = chromedp.Call(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "en-US"})
	check(s.t, err)
	b.do(chromedp.EmulateViewport(1366, 768), chromedp.Navigate(s.url+"/#"+page))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

// js writes a value as JavaScript.
func js(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// eval returns the value of a JavaScript expression, or of its promise.
func eval[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := tryEval[T](b, expression)
	check(b.t, err)
	return value
}

func tryEval[T any](b *tab, expression string) (value T, err error) {
	if f, ok := b.driver.(*firefox); ok {
		err = f.evaluate(expression, &value)
		return value, err
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// until waits for a JavaScript expression to be true, also across a reload.
func (b *tab) until(expression string) {
	b.t.Helper()
	var err error
	if !eventually(func() (met bool) {
		met, err = tryEval[bool](b, "Boolean("+expression+")")
		return met
	}) {
		b.t.Fatalf("never true: %s (%v)\nThe page says:\n%s", expression, err, eval[string](b, "document.body.innerText"))
	}
}

func element(selector string) string { return "document.querySelector(" + js(selector) + ")" }

// wait waits for an element to be visible.
func (b *tab) wait(selector string) {
	b.t.Helper()
	b.until(element(selector) + "?.checkVisibility({visibilityProperty: true})")
}

// waitGone waits until nothing matches the selector.
func (b *tab) waitGone(selector string) {
	b.t.Helper()
	b.until("!" + element(selector))
}

// waitText waits until some element that matches the selector holds the text.
func (b *tab) waitText(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%s)].some(e => e.textContent.includes(%s))", js(selector), js(text)))
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	b.wait(selector)
	return eval[string](b, element(selector)+".textContent")
}

// visit goes to a page such as "/p/1/records", as a link would.
func (b *tab) visit(page string) {
	b.t.Helper()
	b.until(fmt.Sprintf("location.hash = %s", js(page)))
	b.settle()
}

// settle waits until the page has drawn what it was last told.
func (b *tab) settle() {
	b.t.Helper()
	eval[bool](b, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
}

// glance waits until a review screen takes what it shows to have been seen.
func (b *tab) glance() {
	b.t.Helper()
	b.waitGone(".review[data-fresh=true]")
}

// click presses the mouse on the middle of an element, once it is enabled.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.wait(selector + ":not(:disabled)")
	b.glance()
	at := eval[[2]float64](b, fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, element(selector+":not(:disabled)")))
	check(b.t, b.driver.mouse(clickAt(at, 1)...))
}

// fill replaces the text of an input.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.wait(selector)
	b.until(fmt.Sprintf("(e => (e.focus(), e.select(), document.activeElement === e))(%s)", element(selector)))
	check(b.t, b.driver.insert(text))
}

// choose picks the option of a select that has the value.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => e && (e.value = %[1]s, e.value === %[1]s) && e.dispatchEvent(new Event("change", {bubbles: true})))(%[2]s)`, js(value), element(selector)))
}

// upload gives a file to a file input.
func (b *tab) upload(selector, name string, content []byte) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	check(b.t, os.WriteFile(path, content, 0o600))
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// download clicks a button, and returns the file that the browser saves.
func (b *tab) download(selector string) (name string, content []byte) {
	b.t.Helper()
	b.click(selector)
	return b.downloaded()
}

// downloaded waits for the browser to save a file.
func (b *tab) downloaded() (name string, content []byte) {
	b.t.Helper()
	if !eventually(func() bool {
		files, err := os.ReadDir(b.downloads)
		check(b.t, err)
		if len(files) != 1 {
			return false
		}
		name = files[0].Name()
		return !strings.HasSuffix(name, ".crdownload") && !strings.HasSuffix(name, ".part") && !strings.HasPrefix(name, ".")
	}) {
		b.t.Fatalf("nothing was downloaded. The page says:\n%s", b.text("body"))
	}
	content, err := os.ReadFile(filepath.Join(b.downloads, name))
	check(b.t, err)
	check(b.t, os.Remove(filepath.Join(b.downloads, name)))
	return name, content
}

// release downloads a release of one data file, checks the zip against its manifest, and returns that file.
func (b *tab) release(selector string) (name string, content []byte) {
	b.t.Helper()
	b.wait(selector)
	b.waitGone(".loading-state") // The sweep moves the button when it has ended.
	_, zipped := b.download(selector)
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	check(b.t, err)
	m, mismatches, err := manifest.Verify(archive)
	check(b.t, err)
	if len(mismatches) > 0 || len(m.Files) != 1 {
		b.t.Fatalf("the zip has %v, and its manifest %v", mismatches, m.Files)
	}
	content, err = fs.ReadFile(archive, m.Files[0].Path)
	check(b.t, err)
	return m.Files[0].Path, content
}

// api calls a route below /api as the tab's user, and decodes the answer into reply unless that is nil.
func (b *tab) api(method, path string, body, reply any) {
	b.t.Helper()
	answer := eval[struct {
		OK   bool   `json:"ok"`
		Text string `json:"text"`
	}](b, fmt.Sprintf(`fetch(%s, {method: %s, headers: {"Content-Type": "application/json"}, body: JSON.stringify(%s ?? undefined)})
		.then(async r => ({ok: r.ok, text: await r.text()}))`, js("/api"+path), js(method), js(body)))
	if !answer.OK {
		b.t.Fatalf("%s %s: %s", method, path, answer.Text)
	}
	if reply != nil {
		check(b.t, json.Unmarshal([]byte(answer.Text), reply))
	}
}

// speak switches the interface to "en" or "ja".
func (b *tab) speak(language string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.documentElement.lang === %s || (%s?.click(), false)`, js(language), element("[name=language]")))
	b.settle()
}

// screenshot saves the window as NAME.png, if $NANASHI_SCREENSHOTS names a folder.
func (b *tab) screenshot(name string) {
	b.t.Helper()
	folder := os.Getenv("NANASHI_SCREENSHOTS")
	if folder == "" {
		return
	}
	picture, err := b.driver.picture()
	check(b.t, err)
	check(b.t, os.MkdirAll(folder, 0o750))
	check(b.t, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
}

// setOffline makes every request of the tab fail, or stop failing.
func (b *tab) setOffline(offline bool) {
	b.t.Helper()
	var blocked network.SetBlockedURLsParams
	if offline {
		blocked.URLPatterns = []*network.BlockPattern{{URLPattern: b.origin + "/api/*", Block: true}}
	}
	_, err := chromedp.Call(b.ctx, network.SetBlockedURLs, blocked)
	check(b.t, err)
}
