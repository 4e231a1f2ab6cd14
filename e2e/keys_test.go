package e2e

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab or Shift+Tab until the focus is on an element, which must then show that it has it.
func (s *screen) tabTo(selector string) {
	s.t.Helper()
	const mostStops = 80
	selector += ":not(:disabled)"
	s.wait(selector)
	way := fmt.Sprintf(`(now => now.matches(%s) ? "here" : now.compareDocumentPosition(%s ?? now) & Node.DOCUMENT_POSITION_PRECEDING ? "back" : "on")(document.activeElement)`, js(selector), element(selector))
	for range mostStops {
		switch s.value(way) {
		case "back":
			s.press(kb.Tab, chromedp.ModifierShift)
		case "on":
			s.press(kb.Tab)
		default:
			if !eval[bool](s.tab, `(style => style.outlineStyle !== "none" || style.boxShadow !== "none")(getComputedStyle(document.activeElement))`) {
				s.t.Errorf("%s does not show the focus", selector)
			}
			return
		}
	}
	s.t.Fatalf("Tab does not reach %s. The page says:\n%s", selector, s.value("document.body.innerText"))
}

// enterOn presses Shift first, since a second Enter that comes at once is taken for a slip.
func (s *screen) enterOn(selector string) {
	s.t.Helper()
	s.tabTo(selector)
	s.press(kb.Shift)
	check(s.t, s.driver.press('\r'))
}

func (s *screen) spaceOn(selector string) {
	s.t.Helper()
	s.tabTo(selector)
	s.press(" ")
}

// typeInto presses a key for each character. Japanese arrives as an IME hands it over.
func (s *screen) typeInto(selector, text string) {
	s.t.Helper()
	s.tabTo(selector)
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		s.insert(text)
		return
	}
	for _, key := range text {
		check(s.t, s.driver.press(key))
	}
}

// stepsTo returns the arrow keys that lead from a select's option to another.
func (s *screen) stepsTo(selector, value string) string {
	s.t.Helper()
	s.until(element(selector + " option[value=" + js(value) + "]"))
	s.tabTo(selector)
	steps := eval[int](s.tab, fmt.Sprintf("(e => [...e.options].findIndex(o => o.value === %s) - e.selectedIndex)(document.activeElement)", js(value)))
	return strings.Repeat(kb.ArrowDown, max(steps, 0)) + strings.Repeat(kb.ArrowUp, max(-steps, 0))
}

// arrowTo chooses in a closed select.
func (s *screen) arrowTo(selector, value string) {
	s.t.Helper()
	for _, key := range s.stepsTo(selector, value) {
		s.press(string(key))
		s.settle()
	}
	s.want("document.activeElement.value", value)
}

// chooseInList is for a select whose choice starts something, where the first arrow key opens the list.
func (s *screen) chooseInList(selector, value string) {
	s.t.Helper()
	steps := s.stepsTo(selector, value)
	s.press(kb.ArrowDown)
	s.until(element(selector + ":open"))
	s.press(steps + kb.Enter)
}

// pickFile sees that the key asks for the file chooser, which is the system's, and answers in its place.
func (s *screen) pickFile(within, name, content string) {
	s.t.Helper()
	s.wait(within)
	s.until(`!addEventListener("click", e => e.target.type === "file" && (e.preventDefault(), e.target.id = "asked"), true)`)
	s.enterOn(within + " button:has(+ [type=file]:not([webkitdirectory]))")
	s.until(element("#asked"))
	s.upload("#asked", name, []byte(content))
}

// agree submits the open dialog.
func (s *screen) agree() {
	s.t.Helper()
	s.enterOn("dialog [type=submit]")
	s.waitGone("dialog")
}

// follow takes the links that end so, one after the other, each of which must become the current one.
func (s *screen) follow(ends ...string) {
	s.t.Helper()
	for _, end := range ends {
		link := "nav [href$=" + js("/"+end) + "]"
		s.enterOn(link)
		s.wait(link + "[aria-current]")
		s.wantFocus("body *")
	}
}

// wantFocus waits until the focus is on an element that matches, and that can be seen and used.
func (s *screen) wantFocus(selector string) {
	s.t.Helper()
	s.want(fmt.Sprintf(`(e => e.matches(%s) && !e.disabled && e.offsetHeight > 0 || e.outerHTML.slice(0, 200))(document.activeElement)`, js(selector)), "true")
}
