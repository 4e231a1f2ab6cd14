package pdf

import (
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
)

// The limits of a file, and of each of its pages.
const (
	maxBytes    = 100 << 20
	maxPages    = 2000
	maxMemory   = 512 << 20
	maxTime     = 10 * time.Minute
	maxPageTime = 30 * time.Second
	maxGlyphs   = 50_000
	maxObjects  = 200_000
	maxDepth    = 32
	// maxSide is the longest side that the PDF standard allows a page, in points.
	maxSide = 14400
)

// The parts that are left out, as Record.Omitted names them.
const (
	omittedAnnotation = "annotation"
	omittedAttachment = "attachment"
	omittedCharacter  = "unreadable character"
	omittedDrawing    = "drawing or outlined text"
	omittedForm       = "form value"
	omittedHidden     = "hidden text"
	omittedImage      = "image"
	omittedLink       = "link target"
	omittedStruck     = "struck-out text"
)

func errDamaged() error {
	return fault.Errorf("pdf-damaged", "the PDF is damaged, or needs more than the limit of %d MiB in memory: print it to a new PDF", maxMemory>>20)
}

func errLocked() error {
	return fault.Errorf("pdf-locked", "%w (a PDF with a password): save it without one", layout.ErrUnsupported)
}

func errTooLarge() error {
	return fault.Errorf("pdf-too-large", "the PDF has more than the limit of %d MiB or %d pages: split it", maxBytes>>20, maxPages)
}

func errTooSlow() error {
	return fault.Errorf("pdf-too-slow", "the PDF takes longer to read than the limit of %d seconds a page or %d minutes in all: split it, or print it to a new PDF", int(maxPageTime.Seconds()), int(maxTime.Minutes()))
}

func errTooComplex() error {
	return fault.Errorf("pdf-too-complex", "it has more than the limit of %d characters, %d objects, %d levels of nesting or %d points a side", maxGlyphs, maxObjects, maxDepth, maxSide)
}

func errScanned() error {
	return fault.Errorf("pdf-scanned", "it is a scan or a picture, with no text to examine: have OCR software save it as text or .docx")
}

func errGarbled() error {
	return fault.Errorf("pdf-garbled", "its text is garbled, since a font does not say which characters it shows: export it again as PDF/A, text or .docx")
}
