package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"nanashi/internal/format/labelled"
	"nanashi/training/lesson"
)

// writeLessons writes what the encoders learn from, a file a round, and what the teacher is asked afterwards.
func writeLessons(folder string, rounds int, s *swapper, t texts) error {
	var writing errgroup.Group
	writing.SetLimit(runtime.GOMAXPROCS(0))
	write := func(name string, documents func() []labelled.Document) {
		writing.Go(func() error { return lesson.Write(filepath.Join(folder, name+".jsonl"), documents()) })
	}
	write("questions", func() []labelled.Document { return s.questions(t) })
	write("notes", func() []labelled.Document { return t.notes })
	write("held", func() []labelled.Document { return t.held })
	write("unlabelled", func() []labelled.Document { return t.unlabelled })
	for number := range rounds {
		write(fmt.Sprintf("round-%03d", number), func() []labelled.Document { return s.seeded(uint64(100+number)).round(number, t) })
	}
	return writing.Wait()
}

func (s *swapper) seeded(seed uint64) *swapper {
	other := *s
	other.random = rand.New(rand.NewPCG(seed, seed))
	return &other
}

// questions returns the text on which the CRF learns the teacher's probabilities.
func (s *swapper) questions(t texts) []labelled.Document {
	return slices.Concat(s.seeded(3).copies(t.notes, swappedCopies), t.unlabelled)
}

// round returns every note, two times in three with other names, and a share of the other
// kinds of text. Sentences with nothing to find teach little, so most are left out.
func (s *swapper) round(number int, t texts) []labelled.Document {
	var documents []labelled.Document
	for i, note := range t.notes {
		if utf8.RuneCountInString(note.Text) >= longNote {
			note = s.excerpt(note, 0.3)
		}
		if (number+i)%3 != 0 {
			note = s.swap(note)
		}
		documents = append(documents, s.recase(note))
	}
	for _, d := range t.prose {
		named := slices.ContainsFunc(d.Spans, isIdentifier)
		if !s.chance(0.12) && (!named && !strings.Contains(string(d.ID), "clinical") || !s.chance(0.2)) {
			continue
		}
		if named && s.chance(0.3) {
			d = s.swap(d)
		}
		documents = append(documents, d)
	}
	for _, d := range slices.Concat(s.cells(t.notes), s.figures(t.notes)) {
		if s.chance(0.1) {
			documents = append(documents, d)
		}
	}
	return s.forTopUp(documents)
}

// forTopUp keeps the new notes, and enough of the rest that nothing is forgotten.
func (s *swapper) forTopUp(documents []labelled.Document) []labelled.Document {
	const rehearsed = 0.15
	return slices.DeleteFunc(documents, func(d labelled.Document) bool {
		return !strings.Contains(string(d.ID), *topUp) && !s.chance(rehearsed)
	})
}
