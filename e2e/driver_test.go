package e2e

import (
	"context"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A driver is a person's hands and eyes on one window. Tests that use nothing else run in Firefox too.
type driver interface {
	mouse(steps ...mouseStep) error
	// press types no character for a key whose press the page cancels.
	press(key rune, modifiers ...chromedp.Modifier) error
	// keyDown sends a key that types nothing, as an IME or a held key does.
	keyDown(code, key string, keyCode int64, repeat bool) error
	// compose starts an IME's conversion in the focused box, which insert ends.
	compose(text string) error
	insert(text string) error
	picture() ([]byte, error)
}

type point = [2]float64

// A mouseStep moves the pointer, or works its left button. clicks is 2 for the second half of a double click.
type mouseStep struct {
	kind   string
	at     point
	clicks int
}

func clickAt(at point, clicks int) []mouseStep {
	return []mouseStep{{"press", at, clicks}, {"release", at, clicks}}
}

type chromiumDriver struct{ ctx context.Context }

func (c chromiumDriver) mouse(steps ...mouseStep) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	for _, step := range steps {
		kind := chromedp.MouseMoved
		switch step.kind {
		case "press":
			kind = chromedp.MousePressed
		case "release":
			kind = chromedp.MouseReleased
		}
		if err := chromedp.Do(ctx, chromedp.MouseEvent(kind, step.at[0], step.at[1], chromedp.ButtonLeft, chromedp.ClickCount(step.clicks))); err != nil {
			return err
		}
	}
	return nil
}

func (c chromiumDriver) press(key rune, modifiers ...chromedp.Modifier) error {
	events := kb.Encode(key)
	down, up := events[0], events[len(events)-1]
	if len(modifiers) == 0 {
		down.Text = kb.Keys[key].Text
	}
	for _, event := range []*input.DispatchKeyEventParams{down, up} {
		chromedp.KeyModifiers(modifiers...)(event)
		if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event); err != nil {
			return err
		}
	}
	return nil
}

func (c chromiumDriver) keyDown(code, key string, keyCode int64, repeat bool) error {
	_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Code: code, Key: key, WindowsVirtualKeyCode: keyCode, AutoRepeat: &repeat})
	return err
}

func (c chromiumDriver) compose(text string) error {
	_, err := chromedp.Call(c.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text})
	return err
}

func (c chromiumDriver) insert(text string) error {
	_, err := chromedp.Call(c.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

func (c chromiumDriver) picture() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}
