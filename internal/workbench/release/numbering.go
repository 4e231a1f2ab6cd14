package release

import (
	"cmp"
	"fmt"
	"slices"

	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

const (
	// A bookmark is set once so many records had to be gone through.
	bookmarkEvery = 12
	// Several are kept, since people who share a subject do not confirm in order.
	mostBookmarks = 8
)

// A bookmark is a subject's numbering after one of its records. Its scope is only ever cloned.
type bookmark struct {
	after store.Position
	scope *replace.Scope
}

// A numbering spares the previews of a subject going through all its earlier records. It never changes.
type numbering struct {
	mark store.SubjectMark
	// bookmarks has the newest last.
	bookmarks []bookmark
	// guesses is set if they depend on what the machine knows, and says what that was.
	guesses string
}

// scopeBefore returns a subject's numbering as an export would have it on coming to a record.
func (r *renderer) scopeBefore(subject string, recordID int64, numberings *recent[numbering]) (*replace.Scope, error) {
	scope := r.Table.NewScope(r)
	if subject == "" {
		return scope, nil
	}
	at, err := r.view.PositionOf(recordID)
	if err != nil {
		return nil, err
	}
	overrides, err := r.overridesOf(subject, recordID)
	if err != nil {
		return nil, err
	}
	key := subjectKey{r.project, subject}
	n, found := numberings.get(key)
	if found {
		if n, err = r.renewed(subject, overrides, n); err != nil {
			return nil, err
		}
	}
	var from bookmark
	for _, b := range n.bookmarks {
		if b.after.Compare(at) < 0 && b.after.Compare(from.after) > 0 {
			from = b
		}
	}
	if from.scope != nil {
		scope = from.scope.Clone(r)
	}
	if err := override(scope, overrides); err != nil {
		return nil, err
	}
	applied, guessed := 0, r.Table.UsesSurrogates()
	err = r.view.Between(subject, from.after, at, func(at store.Position, earlier store.Stored) error {
		result, err := r.resultOf(earlier)
		scope.Apply(r.rare.Mark(earlier.Record, result.Spans))
		from.after, applied, guessed = at, applied+1, guessed || earlier.State != review.Confirmed && hasText(earlier.Record)
		return err
	})
	if err = cmp.Or(err, r.err); err != nil {
		return nil, err
	}
	if applied >= bookmarkEvery {
		if !found {
			n.mark, err = r.markOf(subject, overrides)
		}
		if guessed && err == nil {
			n.guesses, err = r.guessesOf(subject, n.mark)
		}
		n.bookmarks = append(slices.Clone(n.bookmarks[max(0, len(n.bookmarks)+1-mostBookmarks):]), bookmark{from.after, scope.Clone(nil)})
	}
	if err == nil && len(n.bookmarks) > 0 {
		numberings.put(key, n)
	}
	return scope, err
}

// renewed returns n with the bookmarks that still hold.
func (r *renderer) renewed(subject string, overrides []review.Override, n numbering) (numbering, error) {
	mark, err := r.markOf(subject, overrides)
	if err != nil || mark.Basis != n.mark.Basis {
		return numbering{mark: mark}, err
	}
	if n.guesses != "" {
		if guesses, err := r.guessesOf(subject, mark); err != nil || guesses != n.guesses {
			return numbering{mark: mark}, err
		}
	}
	// If another request has seen further than this view, its changes are simply looked at again next time.
	moved, err := r.view.MovedSince(subject, n.mark)
	n.mark, n.bookmarks = mark, slices.DeleteFunc(slices.Clone(n.bookmarks), func(b bookmark) bool {
		return slices.ContainsFunc(moved, func(p store.Position) bool { return p.Compare(b.after) <= 0 })
	})
	return n, err
}

// markOf adds the table, which was fetched before the view began and so may be older.
func (r *renderer) markOf(subject string, overrides []review.Override) (store.SubjectMark, error) {
	mark, err := r.view.Mark(subject)
	mark.Basis += fmt.Sprintf(" %p", r.Table)
	if r.Table.WidensDates() {
		mark.Basis += fmt.Sprintf(" %q", overrides)
	}
	return mark, err
}

// guessesOf sums up what candidates and surrogates depend on.
func (r *renderer) guessesOf(subject string, mark store.SubjectMark) (string, error) {
	known, err := r.view.KnownMark(subject)
	return fmt.Sprint(mark.Learned, " ", known), err
}
