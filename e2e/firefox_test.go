package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// firefoxProgram, if set, takes the place of Chromium.
var firefoxProgram = os.Getenv("NANASHI_FIREFOX")

// A firefox is a browser of its own for one tab. It is driven through Marionette, the protocol
// below geckodriver, since WebDriver itself cannot compose text as an IME does.
type firefox struct {
	conn    net.Conn
	answers *bufio.Reader
}

type object = map[string]any

// Without names to look up, Firefox reaches the test's server and nothing else.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("intl.accept_languages", "en-US");
user_pref("focusmanager.testmode", true);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
`

func (s *site) newFirefoxTab(page string) *tab {
	s.t.Helper()
	profile, downloads := s.t.TempDir(), s.t.TempDir()
	check(s.t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxSettings, downloads), 0o600))
	process := exec.Command(firefoxProgram, "--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile) //nolint:gosec,noctx // The developer names it, and it is ended below.
	check(s.t, process.Start())
	f := &firefox{}
	s.t.Cleanup(func() {
		if f.conn == nil || f.call("Marionette:Quit", object{"flags": []string{"eForceQuit"}}, nil) != nil {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
	})
	for tries := 0; !eventually(func() bool { return f.connect(profile) }); tries++ {
		if tries == 3 {
			s.t.Fatal("Firefox did not start")
		}
	}
	b := &tab{t: s.t, origin: s.url, driver: f, downloads: downloads}
	check(s.t, f.call("WebDriver:NewSession", object{"unhandledPromptBehavior": "accept"}, nil))
	check(s.t, f.call("WebDriver:Navigate", object{"url": s.url + "/#" + page}, nil))
	frame := eval[[2]int](b, "[outerWidth - innerWidth, outerHeight - innerHeight]")
	check(s.t, f.call("WebDriver:SetWindowRect", object{"width": 1366 + frame[0], "height": 768 + frame[1]}, nil))
	s.t.Cleanup(func() {
		var logged []string
		check(s.t, f.inBrowser(`return Services.console.getMessageArray()
			.filter(m => m instanceof Ci.nsIScriptError && m.flags === 0 && m.sourceName.startsWith(`+js(s.url)+`)).map(m => m.errorMessage)`, &logged))
		for _, message := range logged {
			s.t.Errorf("console: %s", message)
		}
		if s.t.Failed() {
			b.screenshot("failed-" + strings.ReplaceAll(s.t.Name(), "/", "-"))
		}
	})
	return b
}

func (f *firefox) connect(profile string) bool {
	port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	if err != nil {
		return false
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))) //nolint:noctx // On loopback.
	if err != nil {
		return false
	}
	f.conn, f.answers = conn, bufio.NewReader(conn)
	return f.read(new(object)) == nil // Its greeting.
}

// read decodes a message, which is its length, a colon and JSON.
func (f *firefox) read(into any) error {
	var length int
	if err := f.conn.SetReadDeadline(time.Now().Add(4 * patience)); err != nil {
		return err
	}
	if _, err := fmt.Fscanf(f.answers, "%d:", &length); err != nil {
		return err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.answers, message); err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

func (f *firefox) call(command string, parameters object, value any) error {
	message := js([]any{0, 1, command, parameters})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	result := struct{ Value any }{value}
	if err := f.read(&[]any{nil, nil, &failure, &result}); err != nil || failure.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
}

func (f *firefox) evaluate(expression string, value any) error {
	return f.call("WebDriver:ExecuteScript", object{"script": "return (" + expression + ")", "args": []any{}}, value)
}

// inBrowser runs a script in the browser's own window, where input methods attach.
func (f *firefox) inBrowser(script string, value any) error {
	if err := f.call("Marionette:SetContext", object{"value": "chrome"}, nil); err != nil {
		return err
	}
	if err := f.call("WebDriver:ExecuteScript", object{"script": script, "args": []any{}}, value); err != nil {
		return err
	}
	return f.call("Marionette:SetContext", object{"value": "content"}, nil)
}

func (f *firefox) perform(device string, actions []object) error {
	return f.call("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// Firefox counts clicks itself, and starts again after each move.
func (f *firefox) mouse(steps ...mouseStep) error {
	var actions []object
	for _, step := range steps {
		if step.kind == "move" || step.kind == "press" && step.clicks < 2 {
			actions = append(actions, object{"type": "pointerMove", "x": math.Round(step.at[0]), "y": math.Round(step.at[1]), "duration": 0})
		}
		if action, ok := map[string]string{"press": "pointerDown", "release": "pointerUp"}[step.kind]; ok {
			actions = append(actions, object{"type": action, "button": 0})
		}
	}
	return f.perform("pointer", actions)
}

var (
	webDriverKeys = map[string]string{
		kb.Enter: "\ue006", kb.Escape: "\ue00c", kb.Tab: "\ue004", kb.Backspace: "\ue003", kb.Delete: "\ue017", kb.End: "\ue010",
		kb.ArrowLeft: "\ue012", kb.ArrowUp: "\ue013", kb.ArrowRight: "\ue014", kb.ArrowDown: "\ue015",
	}
	webDriverModifiers = map[chromedp.Modifier]string{chromedp.ModifierShift: "\ue008", chromedp.ModifierCtrl: "\ue009"}
)

func (f *firefox) press(key rune, modifiers ...chromedp.Modifier) error {
	var keys []string
	if kb.Keys[key].Shift {
		modifiers = append(modifiers, chromedp.ModifierShift)
	}
	for _, modifier := range modifiers {
		keys = append(keys, webDriverModifiers[modifier])
	}
	name, special := webDriverKeys[string(key)]
	if !special {
		name = string(key)
	}
	keys = append(keys, name)
	var actions []object
	for _, name := range keys {
		actions = append(actions, object{"type": "keyDown", "value": name})
	}
	for _, name := range slices.Backward(keys) {
		actions = append(actions, object{"type": "keyUp", "value": name})
	}
	return f.perform("key", actions)
}

// throughIME runs a script with ime, Firefox's own stand-in for an input method.
func (f *firefox) throughIME(script string) error {
	if err := f.inBrowser(`gBrowser.selectedBrowser.focus();
		const ime = window.testIME ??= Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
		ime.beginInputTransactionForTests(window);`+script, nil); err != nil {
		return err
	}
	// The events reach the page's process in their own time.
	return f.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))", nil)
}

func (f *firefox) keyDown(code, key string, keyCode int64, repeat bool) error {
	return f.throughIME(`ime.keydown(new KeyboardEvent("", ` + js(object{"code": code, "key": key, "keyCode": keyCode, "repeat": repeat}) + `))`)
}

func (f *firefox) compose(text string) error {
	return f.throughIME(`const text = ` + js(text) + `;
		ime.setPendingCompositionString(text);
		ime.appendClauseToPendingComposition(text.length, ime.ATTR_RAW_CLAUSE);
		ime.flushPendingComposition()`)
}

func (f *firefox) insert(text string) error {
	return f.throughIME(`ime.commitCompositionWith(` + js(text) + `)`)
}

func (f *firefox) picture() (png []byte, err error) {
	err = f.call("WebDriver:TakeScreenshot", object{"full": false}, &png)
	return png, err
}
