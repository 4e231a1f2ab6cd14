package release

import (
	"nanashi/internal/detect"
	"nanashi/internal/store"
)

// A wellKnown is the search for a subject's known values, which is costly to build if they are many.
type wellKnown struct {
	mark  string
	known *detect.Known
}

// recallKnown gives the renderer the search for a subject of whom much is known, from an
// earlier request if nothing has changed.
func (r *renderer) recallKnown(subject string, kept *recent[wellKnown]) error {
	const longMark = 16 * store.ManyValues
	mark, err := r.view.KnownMark(subject)
	if err != nil || subject == "" || len(mark) < longMark {
		return err
	}
	key := subjectKey{r.project, subject}
	w, _ := kept.get(key)
	if w.mark != mark {
		values, err := r.view.Known(subject)
		if err != nil {
			return err
		}
		w = wellKnown{mark, detect.KnownOf(values)}
		w.known.Values() // It is sorted before it is shared.
	}
	r.known[subject] = w.known
	kept.put(key, w)
	return nil
}
