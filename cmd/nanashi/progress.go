package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"nanashi/internal/pipeline"
)

const (
	// progressDelay spares a short run the flicker of a bar.
	progressDelay = 2 * time.Second
	progressEvery = 100 * time.Millisecond
)

// progress draws a bar for each pass of a long run.
type progress struct {
	bar  *progressbar.ProgressBar
	pass string
	next time.Time
}

// onTerminal returns the function that moves the bar, or nil if nobody would see it.
func (p *progress) onTerminal() func(string, int64, int64) {
	if !term.IsTerminal(int(os.Stderr.Fd())) { //nolint:gosec // A descriptor fits.
		return nil
	}
	p.next = time.Now().Add(progressDelay)
	return p.update
}

func (p *progress) update(pass string, done, total int64) {
	// The bar must be gone before standard output is written.
	if pass == pipeline.Writing && done == total {
		p.clear()
		return
	}
	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(progressEvery)
	if p.bar == nil || pass != p.pass {
		p.clear()
		size := total
		if total == 0 {
			size = -1 // A pipe has no size, and gets a spinner.
		}
		p.pass, p.bar = pass, progressbar.NewOptions64(size,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(pass),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionClearOnFinish(),
		)
	}
	if total > 0 {
		done = min(done, total-1) // The reading runs ahead of the examination.
	}
	_ = p.bar.Set64(done)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
