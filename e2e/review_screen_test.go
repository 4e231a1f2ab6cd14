package e2e

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review/desk"
)

const (
	saveState  = `document.querySelector(".review")?.dataset.save`
	queueState = `document.querySelector(".review-empty")?.dataset.queue`
	shownID    = `document.querySelector(".review")?.dataset.record`
)

// A note is a record's text and its candidates, written in order as "鈴木/NAME 山田病院/FACILITY".
type note struct{ text, marks string }

// doccano returns the note as a line of a label file.
func (n note) doccano() string {
	labels, from := [][]any{}, 0
	for mark := range strings.FieldsSeq(n.marks) {
		cut := strings.LastIndex(mark, "/")
		start := from + strings.Index(n.text[from:], mark[:cut])
		from = start + cut
		labels = append(labels, []any{utf8.RuneCountInString(n.text[:start]), utf8.RuneCountInString(n.text[:from]), mark[cut+1:]})
	}
	return js(map[string]any{"text": n.text, "label": labels}) + "\n"
}

// A screen is a tab on the review screen.
type screen struct {
	*tab
	site    *site
	user    store.User
	project int64
	line    *line
	// first is the id of the record that was shown first.
	first string
}

// addNotes makes a project of notes, with their candidates.
func (s *site) addNotes(notes ...note) int64 {
	s.t.Helper()
	var records, labels strings.Builder
	for _, n := range notes {
		records.WriteString(`"` + n.text + "\"\n")
		labels.WriteString(n.doccano())
	}
	project := s.addProject("notes", "notes.csv", "note\n"+records.String())
	_, err := s.Release.ImportLabels(s.t.Context(), store.Local, project, strings.NewReader(labels.String()), "")
	check(s.t, err)
	return project
}

func newScreen(t testing.TB, notes ...note) *screen {
	t.Helper()
	site := newSite(t)
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addNotes(notes...), line: site.addLine()}
	s.open()
	s.wantMarks(strings.TrimSpace(notes[0].marks))
	return s
}

func (s *screen) open() {
	s.tab = s.site.signIn(s.user)
	s.visit(projectPage(s.project, "review"))
	s.wait(".review-text")
	s.first = s.value(shownID)
}

// secondTab opens the same record as the same user.
func (s *screen) secondTab() *screen {
	second := *s
	second.open()
	return &second
}

// useTable switches the project's table from the screen.
func (s *screen) useTable(name string) {
	s.t.Helper()
	s.press("p")
	s.choose(".table-editor select", name)
	s.click(".table-editor [name=use]")
	s.waitGone(".table-editor [name=use]")
	s.click(".review-table [name=close]")
}

func (s *screen) value(expression string) string {
	s.t.Helper()
	return eval[string](s.tab, "String("+expression+")")
}

// want waits for a JavaScript expression to have a value.
func (s *screen) want(expression, want string) {
	s.t.Helper()
	var got string
	if !eventually(func() bool { got = s.value(expression); return got == want }) {
		s.t.Fatalf("%s\ngot  %q\nwant %q\nThe page says:\n%s", expression, got, want, s.value("document.body.innerText"))
	}
}

func (s *screen) wantMarks(want string) {
	s.t.Helper()
	s.want(`[...document.querySelectorAll("[data-side=original] mark")].map(m => m.textContent + "/" + /label-(\w+)/.exec(m.className)[1]).join(" ")`, want)
}

func (s *screen) wantOutput(want string) {
	s.t.Helper()
	s.want(`document.querySelector("[data-current=true] [data-side=output]")?.textContent`, want)
}

// wantStored checks what the server holds of the first record.
func (s *screen) wantStored(state, marks string) {
	s.t.Helper()
	var stored desk.Review
	s.api("POST", fmt.Sprintf("/projects/%d/records/%s/open", s.project, s.first), nil, &stored)
	var got []string
	text := []rune(stored.Fields[0].Text)
	for _, span := range stored.Result.Spans[0] {
		got = append(got, string(text[span.Start:span.End])+"/"+string(span.Label))
	}
	if string(stored.State) != state || strings.Join(got, " ") != marks {
		s.t.Fatalf("stored %s %q, want %s %q", stored.State, got, state, marks)
	}
}

// confirm presses Enter on the last record of the queue.
func (s *screen) confirm() {
	s.t.Helper()
	s.press(kb.Enter)
	s.want(queueState, "done")
}

// press types keys. It gives those that act on a record the time that a reader would.
func (s *screen) press(keys string, modifiers ...chromedp.Modifier) {
	s.t.Helper()
	for _, key := range keys {
		if strings.ContainsRune("\rhsbo12345", key) {
			s.glance()
		}
		check(s.t, s.driver.press(key, modifiers...))
	}
}

// pressThroughIME sends a key as Windows does while an IME is on.
func (s *screen) pressThroughIME(code string) {
	s.t.Helper()
	check(s.t, s.driver.keyDown(code, "Process", 229, false))
}

func (s *screen) repeatEnter() {
	s.t.Helper()
	s.glance()
	check(s.t, s.driver.keyDown("Enter", "Enter", 13, true))
}

// compose starts an IME's conversion in the focused box, which insert ends.
func (s *screen) compose(text string) {
	s.t.Helper()
	check(s.t, s.driver.compose(text))
}

func (s *screen) insert(text string) {
	s.t.Helper()
	s.until(`document.activeElement.matches("input, textarea")`)
	check(s.t, s.driver.insert(text))
}

// edges returns the points just inside both ends of a text's first occurrence on a side.
func (s *screen) edges(side, text string) [2]point {
	s.t.Helper()
	s.settle()
	return eval[[2]point](s.tab, fmt.Sprintf(`((views, text) => {
		const view = [...document.querySelectorAll(views)].find(view => view.textContent.includes(text));
		const box = (offset, size) => {
			const nodes = document.createTreeWalker(view, NodeFilter.SHOW_TEXT);
			while (offset >= nodes.nextNode().length) offset -= nodes.currentNode.length;
			const range = document.createRange();
			range.setStart(nodes.currentNode, offset);
			range.setEnd(nodes.currentNode, offset + size);
			nodes.currentNode.parentElement.scrollIntoView({block: "nearest"});
			return range.getBoundingClientRect();
		};
		const start = view.textContent.indexOf(text), chars = [...text];
		const first = box(start, chars[0].length), last = box(start + text.length - chars.at(-1).length, chars.at(-1).length);
		return [[first.left + 1, first.top + first.height / 2], [last.right - 1, last.top + last.height / 2]];
	})(%s, %s)`, js("[data-side="+side+"]"), js(text)))
}

func (s *screen) centre(selector string) point {
	s.t.Helper()
	return eval[point](s.tab, "(b => [b.x + b.width / 2, b.y + b.height / 2])("+element(selector)+".getBoundingClientRect())")
}

func (s *screen) clickText(side, text string) {
	s.t.Helper()
	at := s.edges(side, text)[0]
	check(s.t, s.driver.mouse(clickAt(point{at[0] + 2, at[1]}, 1)...))
}

// drag selects a text with the mouse.
func (s *screen) drag(side, text string) {
	s.t.Helper()
	edges := s.edges(side, text)
	s.dragBetween(edges[0], edges[1])
}

func (s *screen) dragBetween(from, to point) {
	s.t.Helper()
	halfway := point{(from[0] + to[0]) / 2, (from[1] + to[1]) / 2}
	check(s.t, s.driver.mouse(mouseStep{"press", from, 1}, mouseStep{"move", halfway, 0}, mouseStep{"move", to, 0}, mouseStep{"release", to, 1}))
}
